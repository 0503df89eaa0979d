/* Minimum expected posterior variance (Owen 1975; van der Linden 1998). By the law of total
 * variance, the expected drop is the sum over categories of P(k) (E(theta | k) - E(theta))^2. */
#include "estimation/posterior.h"
#include "selection/criteria/criteria.h"

static void score_bank(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    const tailor_theta_grid *grid = &matrix->design->grid;
    double mean = tailor_criterion_weigh(now->evidence, true);
    for (size_t q = 0; q < grid->nodes; q++)
        now->evidence->scratch[q] = now->evidence->weights[q] * (grid->abilities[q] - mean);
    tailor_weighting by_chance = tailor_weighting_of(grid, now->evidence->weights);
    tailor_weighting by_shift = {now->evidence->scratch, by_chance.first, by_chance.end};
    double *restrict chances = matrix->columns[0], *restrict shifts = matrix->columns[1];
    double *restrict all_chances = matrix->columns[2], *restrict all_shifts = matrix->columns[3];
    double *restrict values = matrix->values;
    size_t items = matrix->width[0];
    tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_PROBABILITY, 1, by_chance, all_chances);
    tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_PROBABILITY, 1, by_shift, all_shifts);
    for (size_t i = 0; i < items; i++)
        values[i] = tailor_gain_term(all_chances[i], all_shifts[i]);
    for (size_t k = 2; k < TAILOR_MAX_CATEGORIES && matrix->width[k] > 0; k++) {
        tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_PROBABILITY, k, by_chance, chances);
        tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_PROBABILITY, k, by_shift, shifts);
        for (size_t i = 0, count = matrix->width[k]; i < count; i++) {
            values[i] += tailor_gain_term(chances[i], shifts[i]);
            all_chances[i] += chances[i];
            all_shifts[i] += shifts[i];
        }
    }
    for (size_t i = 0; i < items; i++)
        values[i] += tailor_gain_term(1 - all_chances[i], all_shifts[i]);
}

const tailor_criterion tailor_criterion_variance = {
    .phrase = "greatest drop in variance",
    .score_bank = score_bank,
    .tables = 1U << TAILOR_TABLE_PROBABILITY,
};
