/* Mislevy's (1986) hierarchical model, x_i ~ N(mean, covariance), with each item's likelihood taken
 * as normal. The covariance takes an EM step, to the average of (x_i - mean)(x_i - mean)' over the
 * items' posteriors. The mean takes a Newton step, since EM hardly moves one that the answers say
 * little about, such as that of the lower asymptotes. */
#include "calibration/marginal/item_population.h"

#include "algebra/matrix.h"

#include <math.h>
#include <string.h>

enum { MOST = TAILOR_MAX_PARAMETERS };

/* Returns half the logarithm of the determinant. A matrix that rounding has left indefinite gets
 * the inverse of its diagonal. */
static double invert(const double *matrix, size_t n, double *inverse)
{
    double factor[MOST * MOST], product = 1;
    memcpy(factor, matrix, n * n * sizeof *factor);
    if (!tailor_matrix_factor(factor, n))
        for (size_t at = 0; at < n * n; at++)
            factor[at] = at % (n + 1) == 0 ? sqrt(fmax(matrix[at], 1e-12)) : 0;
    tailor_matrix_invert(factor, n, inverse);
    for (size_t p = 0; p < n; p++)
        product *= factor[p * n + p];
    return log(product);
}

static void multiply(const double *matrix, const double *vector, size_t n, double *out)
{
    for (size_t p = 0; p < n; p++)
        out[p] = tailor_dot(matrix + p * n, vector, n);
}

void tailor_item_population_settle(tailor_item_population *self)
{
    self->log_root = -invert(self->covariance, self->size, self->precision);
}

double tailor_item_posterior(const tailor_item_population *prior, const tailor_item_evidence *item,
                             double *mean, double *covariance)
{
    size_t n = prior->size;
    double precision[MOST * MOST], linear[MOST];
    for (size_t at = 0; at < n * n; at++)
        precision[at] = prior->precision[at] + item->information[at];
    double log_root = invert(precision, n, covariance);
    multiply(prior->precision, prior->mean, n, linear);
    double before = tailor_dot(linear, prior->mean, n);
    for (size_t p = 0; p < n; p++)
        linear[p] += item->linear[p];
    multiply(covariance, linear, n, mean);
    return prior->log_root - log_root + (tailor_dot(linear, mean, n) - before) / 2;
}

/* Sums over the items' posteriors, about the population's mean. */
typedef struct {
    double count, first[MOST], squares[MOST * MOST], variances[MOST * MOST];
} moments;

static void add_item(moments *sums, const tailor_item_population *self, double weight,
                     const double *mean, const double *covariance)
{
    size_t n = self->size;
    sums->count += weight;
    for (size_t p = 0; p < n; p++) {
        double away = weight * (mean[p] - self->mean[p]);
        sums->first[p] += away;
        for (size_t q = 0; q < n; q++) {
            sums->squares[p * n + q] += away * (mean[q] - self->mean[q]);
            sums->variances[p * n + q] += covariance ? weight * covariance[p * n + q] : 0;
        }
    }
}

void tailor_item_population_step(tailor_item_population *self, const tailor_item_population *usual,
                                 const tailor_item_evidence *items, size_t count)
{
    size_t n = self->size;
    double usual_weight = (double)n + 1, mean[MOST], matrix[MOST * MOST], step[MOST];
    moments sums = {0};
    add_item(&sums, self, 1, usual->mean, NULL);
    for (const tailor_item_evidence *item = items; item < items + count; item++)
        if (item->weight > 0) {
            tailor_item_posterior(self, item, mean, matrix);
            add_item(&sums, self, item->weight, mean, matrix);
        }
    /* The information about the mean is precision (count covariance - variances) precision. */
    for (size_t at = 0; at < n * n; at++)
        matrix[at] = sums.count * self->covariance[at] - sums.variances[at];
    /* Few answers make an asymptote's likelihood far from normal, and errors that are slight in one
     * item add up over many. So whatever share of an item's asymptote is unknown counts as usual.
     */
    size_t linear = n - usual->asymptotes;
    double doubt[MOST] = {0};
    for (size_t p = linear; p < n; p++) {
        doubt[p] = sums.variances[p * n + p] / self->covariance[p * n + p];
        matrix[p * n + p] += doubt[p] * self->covariance[p * n + p];
        sums.first[p] += doubt[p] * (usual->mean[p] - self->mean[p]);
    }
    if (tailor_matrix_factor(matrix, n)) {
        tailor_matrix_solve(matrix, n, sums.first);
        multiply(self->covariance, sums.first, n, step);
        for (size_t p = 0; p < n; p++)
            self->mean[p] += step[p];
    }
    for (size_t p = 0; p < n; p++)
        for (size_t q = 0; q < n; q++) {
            size_t at = p * n + q;
            double weight = usual_weight + doubt[p] / 2;
            double sum = weight * usual->covariance[at] + sums.squares[at] + sums.variances[at];
            bool related = p == q || (p < linear && q < linear);
            self->covariance[at] = related ? sum / (weight + sums.count - 1) : 0;
        }
    tailor_item_population_settle(self);
}
