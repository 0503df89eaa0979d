/* The highest integral of w(theta) I(theta), where the weight w is the likelihood (Veerkamp and
 * Berger 1997) or the posterior (van der Linden 1998), scaled to integrate to 1. */
#include "selection/criteria/criteria.h"

static void score_bank(const tailor_situation *now, tailor_curve_matrix *matrix, bool with_prior)
{
    tailor_criterion_weigh(now->evidence, with_prior);
    tailor_weighting by = tailor_weighting_of(&matrix->design->grid, now->evidence->weights);
    tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_INFORMATION, 0, by, matrix->values);
}

static void score_by_likelihood(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    score_bank(now, matrix, false);
}

static void score_by_posterior(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    score_bank(now, matrix, true);
}

const tailor_criterion tailor_criterion_likelihood_information = {
    .phrase = "most likelihood-weighted information",
    .adds_over_items = true,
    .score_bank = score_by_likelihood,
    .tables = 1U << TAILOR_TABLE_INFORMATION,
};

const tailor_criterion tailor_criterion_posterior_information = {
    .phrase = "most posterior-weighted information",
    .adds_over_items = true,
    .score_bank = score_by_posterior,
    .tables = 1U << TAILOR_TABLE_INFORMATION,
};
