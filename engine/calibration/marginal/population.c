/* The normal population's part of the likelihood. With W its precision, r the summed residuals
 * theta - mean and S their summed squares, the gradient is W r for the mean and
 * (W S W - n W) / 2 for the covariance. */
#include "algebra/matrix.h"
#include "calibration/marginal/groups.h"

#include <math.h>
#include <string.h>

bool tailor_population_normal(const tailor_marginal_likelihood *self, tailor_normal *out)
{
    size_t n = self->dimensions;
    memcpy(out->factor, self->fit->covariance, n * n * sizeof *out->factor);
    if (!tailor_matrix_factor(out->factor, n))
        return false;
    tailor_matrix_invert(out->factor, n, out->precision);
    out->log_constant = -(double)n / 2 * log(2 * M_PI);
    for (size_t m = 0; m < n; m++)
        out->log_constant -= log(out->factor[m * n + m]);
    return true;
}

void tailor_population_scores(const tailor_marginal_likelihood *self, const tailor_normal *normal,
                              const tailor_latent_moments *moments, double *scores)
{
    size_t n = self->dimensions;
    const double *mean = self->fit->mean;
    double residuals[TAILOR_MAX_DIMENSIONS], squares[TAILOR_MAX_MATRIX];
    for (size_t i = 0; i < n; i++) {
        residuals[i] = moments->first[i] - moments->count * mean[i];
        for (size_t j = 0; j < n; j++)
            squares[i * n + j] =
                moments->second[i * n + j] - mean[i] * moments->first[j] - residuals[i] * mean[j];
    }
    for (size_t p = 0; p < self->population->size; p++) {
        const tailor_free_parameter *parameter = &self->parameters[self->population->first + p];
        const double *row = normal->precision + (size_t)parameter->index * n;
        if (parameter->column < 0) {
            scores[p] = tailor_dot(row, residuals, n);
            continue;
        }
        const double *column = normal->precision + (size_t)parameter->column * n;
        scores[p] = -moments->count * row[parameter->column];
        for (size_t i = 0; i < n; i++)
            scores[p] += row[i] * tailor_dot(squares + i * n, column, n);
        /* A covariance appears twice in the matrix, a variance once. */
        if (parameter->index == parameter->column)
            scores[p] /= 2;
    }
}

static double information_between(const double *precision, int n, const tailor_free_parameter *left,
                                  const tailor_free_parameter *right)
{
    int i = left->index, j = left->column, k = right->index, l = right->column;
    if (j < 0 || l < 0)
        return j == l ? precision[i * n + k] : 0;
    double sum =
        precision[i * n + k] * precision[j * n + l] + precision[i * n + l] * precision[j * n + k];
    return sum / (i == j ? 2 : 1) / (k == l ? 2 : 1);
}

void tailor_population_store(tailor_marginal_likelihood *self)
{
    const tailor_block *block = self->population;
    const tailor_free_parameter *parameters = self->parameters + block->first;
    if (self->fit->population_count > 0) {
        tailor_groups_store(self);
        return;
    }
    tailor_normal normal;
    if (block->size == 0 || !tailor_population_normal(self, &normal))
        return;
    tailor_population_scores(self, &normal, &self->moments, self->gradient + block->first);
    for (size_t p = 0; p < block->size; p++)
        for (size_t q = 0; q < block->size; q++)
            block->information[p * block->size + q] =
                self->moments.count * information_between(normal.precision, (int)self->dimensions,
                                                          &parameters[p], &parameters[q]);
}
