#include "selection/criteria/criteria.h"

#include "estimation/posterior.h"
#include "estimation/traits.h"
#include "model/model.h"
#include "rounding.h"

#include <math.h>

double tailor_criterion_difficulty(const tailor_item *item)
{
    double total = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        total += tailor_item_threshold(item, k);
    return total / (item->categories - 1);
}

double tailor_criterion_at(const tailor_design *design, tailor_item_id item, double theta)
{
    const tailor_item *model = &design->bank->items[item];
    if (design->selection.criterion == TAILOR_SELECT_NEAREST)
        return -fabs(tailor_criterion_difficulty(model) - theta);
    return tailor_item_information(model, theta);
}

/* Fills evidence->weights from the posterior or the likelihood, as the criterion asks, to sum to 1.
 * Returns their mean. */
static double weigh(tailor_evidence *evidence)
{
    const tailor_design *design = evidence->design;
    bool flat = design->selection.criterion == TAILOR_SELECT_LIKELIHOOD_INFORMATION ||
                design->selection.criterion == TAILOR_SELECT_KL;
    tailor_moments moments =
        tailor_posterior_weigh(evidence, flat ? design->grid.zeros : evidence->log_prior);
    double scale = 1 / moments.mass;
    for (size_t q = 0; q < design->grid.nodes; q++)
        evidence->weights[q] *= scale;
    return moments.mean;
}

/* Veerkamp and Berger (1997), van der Linden (1998): the weighted mean of the information. */
static void score_mean_information(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    weigh(now->evidence);
    tailor_curve_matrix_weigh(matrix, TAILOR_TABLE_INFORMATION, 0,
                              tailor_weighting_of(&matrix->design->grid, now->evidence->weights),
                              matrix->values);
}

/* After Chang and Ying (1996): the weighted mean over theta of the sum over categories of
 * P(k | aim) log(P(k | aim) / P(k | theta)). */
static void score_divergence(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    const tailor_theta_grid *grid = &matrix->design->grid;
    tailor_stencil stencil = tailor_theta_grid_stencil(grid, *now->aim);
    weigh(now->evidence);
    /* The contrast gives a curve's mean less its value at the aim. */
    double *contrast = now->evidence->weights, *pick = now->evidence->scratch;
    for (size_t i = 0; i < TAILOR_STENCIL; i++) {
        pick[stencil.first + i] = stencil.weights[i];
        contrast[stencil.first + i] -= stencil.weights[i];
    }
    tailor_weighting at_aim = {pick, stencil.first, stencil.first + TAILOR_STENCIL};
    tailor_weighting by = tailor_weighting_of(grid, contrast);
    double *restrict lowest = matrix->columns[0], *restrict logs = matrix->columns[1];
    double *restrict chances = matrix->columns[2], *restrict values = matrix->values;
    /* Category 0 has the chance that the others leave. */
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

/* Owen (1975): the least expected posterior variance, which is the greatest expected drop. */
static void score_gain(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    const tailor_theta_grid *grid = &matrix->design->grid;
    double mean = weigh(now->evidence);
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

static void score_at_random(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    for (tailor_item_id item = 0; item < matrix->width[0]; item++)
        matrix->values[matrix->position[item]] = tailor_random_uniform(now->stream, item);
}

/* Segall (1996), van der Linden (1999). An item adds w a a' to the precision, whose inverse is S.
 * That multiplies its determinant by 1 + w a'Sa, and lowers S's trace by w |Sa|^2 / (1 + w a'Sa).
 */
static double optimality(const tailor_curve_matrix *matrix, size_t position, double weight)
{
    double along = matrix->columns[0][position], square = matrix->columns[1][position];
    return matrix->design->selection.criterion == TAILOR_SELECT_D_OPTIMAL
               ? weight * along
               : weight * square / (1 + weight * along);
}

/* Both rise with w, the costly part, so the most that it can be gives a ceiling. */
static void bound_optimality(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    const tailor_bank *bank = matrix->design->bank;
    int size = bank->dimensions;
    tailor_matrix covariance;
    tailor_traits_uncertainty(now->evidence, now->aim, covariance.at);
    for (size_t i = 0; i < bank->count; i++) {
        const tailor_item *item = &bank->items[i];
        double along = 0, square = 0;
        for (int row = 0; row < size; row++) {
            double product = 0;
            for (int column = 0; column < size; column++)
                product += covariance.at[row * size + column] * item->slopes[column];
            along += product * item->slopes[row];
            square += product * product;
        }
        size_t position = matrix->position[i];
        matrix->columns[0][position] = along;
        matrix->columns[1][position] = square;
        matrix->values[position] = optimality(matrix, position, tailor_item_most_information(item));
    }
}

double tailor_criterion_value(const tailor_situation *now, const tailor_curve_matrix *matrix,
                              tailor_item_id item)
{
    const tailor_bank *bank = matrix->design->bank;
    if (matrix->design->selection.criterion < TAILOR_SELECT_D_OPTIMAL)
        return matrix->values[matrix->position[item]];
    const tailor_item *model = &bank->items[item];
    tailor_curves curves;
    tailor_item_curves(model, tailor_item_predictor(model, bank->dimensions, now->aim), &curves);
    return optimality(matrix, matrix->position[item],
                      tailor_curves_information(&curves, model->categories));
}

enum {
    LOGS = 1 << TAILOR_TABLE_LOG_PROBABILITY,
    CHANCES = 1 << TAILOR_TABLE_PROBABILITY,
    INFORMATION = 1 << TAILOR_TABLE_INFORMATION,
};

static const struct {
    void (*score)(const tailor_situation *now, tailor_curve_matrix *matrix);
    unsigned tables;
    const char *best;
} CRITERIA[] = {
    [TAILOR_SELECT_INFORMATION] = {NULL, 0, "most information"},
    [TAILOR_SELECT_NEAREST] = {NULL, 0, "nearest difficulty"},
    [TAILOR_SELECT_LIKELIHOOD_INFORMATION] = {score_mean_information, INFORMATION,
                                              "most likelihood-weighted information"},
    [TAILOR_SELECT_POSTERIOR_INFORMATION] = {score_mean_information, INFORMATION,
                                             "most posterior-weighted information"},
    [TAILOR_SELECT_KL] = {score_divergence, LOGS | CHANCES, "greatest divergence"},
    [TAILOR_SELECT_POSTERIOR_KL] = {score_divergence, LOGS | CHANCES,
                                    "greatest posterior divergence"},
    [TAILOR_SELECT_VARIANCE] = {score_gain, CHANCES, "greatest drop in variance"},
    [TAILOR_SELECT_RANDOM] = {score_at_random, 0, "drawn at random"},
    [TAILOR_SELECT_CUT] = {NULL, 0, "most information at the cut"},
    [TAILOR_SELECT_D_OPTIMAL] = {bound_optimality, 0, "greatest determinant"},
    [TAILOR_SELECT_A_OPTIMAL] = {bound_optimality, 0, "least total variance"},
};

double tailor_criterion_tie_floor(const tailor_design *design, double value)
{
    /* Information is right to a share of itself however small; the others are differences. */
    tailor_criterion criterion = design->selection.criterion;
    bool relative = criterion == TAILOR_SELECT_INFORMATION || criterion == TAILOR_SELECT_CUT;
    return tailor_tie_floor(value) - (relative ? 0 : 1e-12);
}

unsigned tailor_criterion_tables(const tailor_design *design)
{
    return CRITERIA[design->selection.criterion].tables;
}

const char *tailor_criterion_phrase(const tailor_design *design)
{
    return CRITERIA[design->selection.criterion].best;
}

void tailor_criterion_score(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    CRITERIA[matrix->design->selection.criterion].score(now, matrix);
}
