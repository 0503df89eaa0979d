/* With r_kq answers in category k at the ability theta_q, and s_kq the derivative of
 * log P(k | theta_q), the gradient is sum r_kq s_kq and the expected information is
 * sum n_q P(k | theta_q) s_kq s_kq' (Fisher scoring, as in Bock and Aitkin 1981). */
#include "calibration/common/item_step.h"

#include "model/model.h"

#include <math.h>
#include <string.h>

int tailor_parameter_count(const tailor_item *item, int dimensions)
{
    int steps = (item->categories - 1) * (tailor_model_of(item)->unordered ? 2 : 1);
    return dimensions + steps + (tailor_model_of(item)->asymptotes ? 2 : 0);
}

double *tailor_parameter(tailor_item *item, int dimensions, int index)
{
    if (index < dimensions)
        return &item->slopes[index];
    index -= dimensions;
    if (index < item->categories - 1)
        return &item->intercepts[index];
    if (tailor_model_of(item)->unordered)
        return &item->scoring[index - (item->categories - 1)];
    return index == 1 ? &item->lower : &item->upper;
}

void tailor_item_scores(const tailor_item *item, int dimensions, const double *theta,
                        tailor_curves *curves, double *scores)
{
    double jacobian[TAILOR_MAX_CATEGORIES * TAILOR_MAX_CATEGORIES];
    double eta = tailor_item_predictor(item, dimensions, theta);
    tailor_item_curves(item, eta, curves);
    tailor_item_jacobian(item, eta, curves, jacobian);
    int size = tailor_parameter_count(item, dimensions);
    for (int k = 0; k < item->categories; k++, scores += size) {
        double reciprocal = 1 / curves->probability[k];
        for (int m = 0; m < dimensions; m++)
            scores[m] = curves->first[k] * reciprocal * theta[m];
        for (int p = dimensions; p < size; p++)
            scores[p] = jacobian[(p - dimensions) * item->categories + k] * reciprocal;
    }
}

static void add_category(tailor_item_derivatives *sum, const double *scores, double observed,
                         double expected)
{
    for (int p = 0; p < sum->size; p++) {
        if (scores[p] == 0)
            continue;
        sum->gradient[p] += observed * scores[p];
        double weighted = expected * scores[p];
        for (int q = 0; q <= p; q++)
            sum->information[p * sum->size + q] += weighted * scores[q];
    }
}

void tailor_item_differentiate(const tailor_item *item, const tailor_node_counts *counts,
                               tailor_item_derivatives *out)
{
    size_t size = (size_t)tailor_parameter_count(item, counts->dimensions);
    size_t categories = (size_t)item->categories;
    out->size = (int)size;
    memset(out->gradient, 0, size * sizeof *out->gradient);
    memset(out->information, 0, size * size * sizeof *out->information);
    for (size_t node = 0; node < counts->nodes; node++) {
        double total = 0;
        for (size_t k = 0; k < categories; k++)
            total += counts->counts[k * counts->nodes + node];
        if (total == 0)
            continue;
        tailor_curves curves;
        double scores[TAILOR_MAX_CATEGORIES * TAILOR_MAX_PARAMETERS];
        tailor_item_scores(item, counts->dimensions,
                           counts->theta + node * (size_t)counts->dimensions, &curves, scores);
        for (size_t k = 0; k < categories; k++)
            add_category(out, scores + k * size, counts->counts[k * counts->nodes + node],
                         total * curves.probability[k]);
    }
    for (size_t p = 0; p < size; p++)
        for (size_t q = 0; q < p; q++)
            out->information[q * size + p] = out->information[p * size + q];
}

uint64_t tailor_family_parameters(tailor_family family, const tailor_item *item, int dimensions)
{
    const tailor_family_properties *fitted = tailor_family_of(family);
    int count = dimensions + item->categories - 1;
    if (tailor_model_of(item)->asymptotes)
        count += fitted->lower + fitted->upper;
    bool scored = tailor_model_of(item)->unordered;
    count += scored ? item->categories - 1 : 0;
    int first = fitted->slopes == TAILOR_SLOPES_OWN && !scored ? 0 : dimensions;
    return (UINT64_C(1) << count) - (UINT64_C(1) << first);
}

typedef struct {
    double value, gradient, information;
} log_density;

static log_density prior_at(tailor_parameter_prior prior, double x)
{
    double precision = 1 / (prior.second * prior.second);
    if (prior.kind == TAILOR_PRIOR_NORMAL) {
        double distance = x - prior.first;
        return (log_density){-distance * distance * precision / 2, -distance * precision,
                             precision};
    }
    if (prior.kind == TAILOR_PRIOR_NONE)
        return (log_density){0};
    if (x <= 0 || (prior.kind == TAILOR_PRIOR_BETA && x >= 1))
        return (log_density){.value = -INFINITY};
    if (prior.kind == TAILOR_PRIOR_LOGNORMAL) {
        double distance = log(x) - prior.first;
        return (log_density){-log(x) - distance * distance * precision / 2,
                             -(1 + distance * precision) / x, precision / (x * x)};
    }
    double hits = prior.first - 1, misses = prior.second - 1;
    return (log_density){hits * log(x) + misses * log1p(-x), hits / x - misses / (1 - x),
                         fmax(hits / (x * x) + misses / ((1 - x) * (1 - x)), 0)};
}

static double add_prior(tailor_parameter_prior prior, double x, int p, uint64_t mask,
                        tailor_item_derivatives *sum)
{
    if (!(mask >> p & 1))
        return 0;
    log_density density = prior_at(prior, x);
    if (sum) {
        sum->gradient[p] += density.gradient;
        sum->information[p * sum->size + p] += density.information;
    }
    return density.value;
}

/* The prior is on b = -d / a, so it bears on both the slope and the intercept. */
static double add_difficulty_prior(tailor_parameter_prior prior, const tailor_item *item, int step,
                                   tailor_item_derivatives *sum)
{
    double b = tailor_item_threshold(item, step);
    log_density density = prior_at(prior, b);
    const int index[] = {0, 1 + step};
    const double derivative[] = {-b / item->slopes[0], -1 / item->slopes[0]};
    for (int p = 0; sum && p < 2; p++) {
        sum->gradient[index[p]] += density.gradient * derivative[p];
        for (int q = 0; q < 2; q++)
            sum->information[index[p] * sum->size + index[q]] +=
                density.information * derivative[p] * derivative[q];
    }
    return density.value;
}

/* The slopes' squares about their mean are the sum of s_i s_j (i + 1) (n - j - 1) / n over the
 * steps s between them, where i is the lower of the two numbers and n the categories. */
static double add_category_prior(double sd, const tailor_item *item, int first,
                                 tailor_item_derivatives *sum)
{
    int n = item->categories;
    double total = 0, precision = item->slopes[0] * item->slopes[0] / (sd * sd);
    for (int i = 0; i + 1 < n; i++)
        for (int j = 0; j + 1 < n; j++) {
            double weight = precision * (i < j ? (i + 1) * (n - j - 1) : (j + 1) * (n - i - 1)) / n;
            total -= weight * item->scoring[i] * item->scoring[j] / 2;
            if (!sum)
                continue;
            sum->gradient[first + i] -= weight * item->scoring[j];
            sum->information[(first + i) * sum->size + first + j] += weight;
        }
    return total;
}

double tailor_item_log_prior(const tailor_item *item, int dimensions, uint64_t mask,
                             const tailor_item_priors *priors, tailor_item_derivatives *sum)
{
    if (tailor_model_of(item)->unordered)
        return mask && priors->category_slope_sd > 0
                   ? add_category_prior(priors->category_slope_sd, item,
                                        dimensions + item->categories - 1, sum)
                   : 0;
    double total = 0;
    for (int m = 0; m < dimensions; m++)
        total += add_prior(priors->slope, item->slopes[m], m, mask, sum);
    if (dimensions == 1 && priors->difficulty.kind != TAILOR_PRIOR_NONE)
        for (int step = 0; step + 1 < item->categories; step++)
            if (mask >> (1 + step) & 1)
                total += add_difficulty_prior(priors->difficulty, item, step, sum);
    if (tailor_model_of(item)->asymptotes) {
        total += add_prior(priors->lower, item->lower, dimensions + 1, mask, sum);
        total += add_prior(priors->upper, item->upper, dimensions + 2, mask, sum);
    }
    return total;
}
