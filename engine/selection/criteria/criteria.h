/* What the criteria have in common. Their descriptor and table are in design/criterion.h. */
#ifndef TAILOR_SELECTION_CRITERIA_CRITERIA_H
#define TAILOR_SELECTION_CRITERIA_CRITERIA_H

#include "estimation/evidence.h"
#include "selection/criteria/curve_matrix.h"

/* What a criterion sees of a test. */
typedef struct tailor_situation {
    tailor_evidence *evidence;
    const double *aim; /* a value per trait */
    tailor_stream stream;
    uint64_t noise_key; /* for tailor_noise */
} tailor_situation;

/* For a criterion with value_at. */
static inline double tailor_criterion_at(const tailor_design *design, tailor_item_id item,
                                         double theta)
{
    return design->selection.criterion->value_at(&design->bank->items[item], theta);
}

/* For a criterion with score_bank, after that call. */
static inline double tailor_criterion_value(const tailor_situation *now,
                                            const tailor_curve_matrix *matrix, tailor_item_id item)
{
    const tailor_criterion *criterion = matrix->design->selection.criterion;
    return criterion->exact_value ? criterion->exact_value(now, matrix, item)
                                  : matrix->values[matrix->position[item]];
}

/* The least value of the design's criterion that ties with this one. Information is right to a
 * share of itself however small it is; the others are differences, which have an absolute error. */
static inline double tailor_criterion_tie_floor(const tailor_design *design, double value)
{
    const tailor_criterion *criterion = design->selection.criterion;
    return tailor_tie_floor(value) - (criterion->value_at && !criterion->is_distance ? 0 : 1e-12);
}

/* The mean of the thresholds stands for a rating item's difficulty. */
double tailor_criterion_difficulty(const tailor_item *item);

/* Fills evidence->weights with the posterior, or the likelihood alone, scaled to sum to 1. Returns
 * their mean. */
double tailor_criterion_weigh(tailor_evidence *evidence, bool with_prior);

#endif
