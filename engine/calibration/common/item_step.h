/* One item's likelihood from counts of answers at known abilities: the M-step of EM, and all of
 * calibration when the abilities really are known.
 *
 * An item's parameters are ordered as its slopes, its intercepts and, if it is binary, its lower
 * and upper asymptotes. A nominal item's scoring follows its intercepts, and is estimated in place
 * of its slope. */
#ifndef TAILOR_CALIBRATION_COMMON_ITEM_STEP_H
#define TAILOR_CALIBRATION_COMMON_ITEM_STEP_H

#include "tailor/calibrate.h"

enum { TAILOR_MAX_PARAMETERS = TAILOR_MAX_DIMENSIONS + TAILOR_MAX_CATEGORIES - 1 };

typedef struct {
    int dimensions;
    size_t nodes;
    const double *theta;  /* theta[node * dimensions + m] */
    const double *counts; /* counts[category * nodes + node], which may be fractions */
} tailor_node_counts;

typedef struct {
    int size;
    double gradient[TAILOR_MAX_PARAMETERS];
    double information[TAILOR_MAX_PARAMETERS * TAILOR_MAX_PARAMETERS]; /* expected; size by size */
} tailor_item_derivatives;

int tailor_parameter_count(const tailor_item *item, int dimensions);
/* The address of parameter number index. */
double *tailor_parameter(tailor_item *item, int dimensions, int index);

/* scores[k * parameters + p] is the derivative of log P(k) at theta with respect to parameter p. */
void tailor_item_scores(const tailor_item *item, int dimensions, const double *theta,
                        tailor_curves *curves, double *scores);

/* The gradient and information of the log-likelihood of the counts. */
void tailor_item_differentiate(const tailor_item *item, const tailor_node_counts *counts,
                               tailor_item_derivatives *out);

/* Bit p is set if the family estimates parameter p. Rasch and 1PL slopes are not an item's own. */
uint64_t tailor_family_parameters(tailor_family family, const tailor_item *item, int dimensions);

/* Returns the log prior density of the parameters in the mask, up to a constant, and adds its
 * derivatives to sum unless that is NULL. The difficulty's prior applies in one dimension. */
double tailor_item_log_prior(const tailor_item *item, int dimensions, uint64_t mask,
                             const tailor_item_priors *priors, tailor_item_derivatives *sum);

#endif
