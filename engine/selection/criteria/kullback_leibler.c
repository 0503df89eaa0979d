/* Global information (Chang and Ying 1996): the highest integral of w(theta) K(theta), where K is
 * the sum over categories of P(k | aim) log(P(k | aim) / P(k | theta)), and the weight w is the
 * likelihood or the posterior, scaled to integrate to 1. */
#include "selection/criteria/criteria.h"

static void score_bank(const tailor_situation *now, tailor_curve_matrix *matrix, bool with_prior)
{
    const tailor_theta_grid *grid = &matrix->design->grid;
    tailor_stencil stencil = tailor_theta_grid_stencil(grid, *now->aim);
    tailor_criterion_weigh(now->evidence, with_prior);
    /* Weighing a curve by contrast gives its mean less its value at the aim. */
    double *contrast = now->evidence->weights, *pick = now->evidence->scratch;
    for (size_t i = 0; i < TAILOR_STENCIL; i++) {
        pick[stencil.first + i] = stencil.weights[i];
        contrast[stencil.first + i] -= stencil.weights[i];
    }
    tailor_weighting at_aim = {pick, stencil.first, stencil.first + TAILOR_STENCIL};
    tailor_weighting by = tailor_weighting_of(grid, contrast);
    double *restrict lowest = matrix->columns[0], *restrict logs = matrix->columns[1];
    double *restrict chances = matrix->columns[2], *restrict values = matrix->values;
    /* P(0) is 1 less the other probabilities, so it need not be weighed. */
    tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_LOG_PROBABILITY, 0, by, lowest);
    for (size_t i = 0, count = matrix->width[0]; i < count; i++)
        values[i] = -lowest[i];
    for (size_t k = 1; k < TAILOR_MAX_CATEGORIES && matrix->width[k] > 0; k++) {
        tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_LOG_PROBABILITY, k, by, logs);
        tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_PROBABILITY, k, at_aim, chances);
        for (size_t i = 0, count = matrix->width[k]; i < count; i++)
            values[i] += chances[i] * (lowest[i] - logs[i]);
    }
}

static void score_by_likelihood(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    score_bank(now, matrix, false);
}

static void score_by_posterior(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    score_bank(now, matrix, true);
}

const tailor_criterion tailor_criterion_kl = {
    .phrase = "greatest divergence",
    .adds_over_items = true,
    .score_bank = score_by_likelihood,
    .tables = 1U << TAILOR_TABLE_LOG_PROBABILITY | 1U << TAILOR_TABLE_PROBABILITY,
};

const tailor_criterion tailor_criterion_posterior_kl = {
    .phrase = "greatest posterior divergence",
    .adds_over_items = true,
    .score_bank = score_by_posterior,
    .tables = 1U << TAILOR_TABLE_LOG_PROBABILITY | 1U << TAILOR_TABLE_PROBABILITY,
};
