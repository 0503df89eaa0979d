/* The posterior in one dimension, as weights on the grid. */
#ifndef TAILOR_ESTIMATION_POSTERIOR_H
#define TAILOR_ESTIMATION_POSTERIOR_H

#include "estimation/evidence.h"

#include <math.h>

/* Fills evidence->weights so that, for any curve f of the bank, the sum of weights times f over
 * mass is its posterior mean. That holds even for a posterior narrower than the grid, where some
 * weights are negative. */
tailor_moments tailor_posterior_weigh(tailor_evidence *evidence, const double *log_prior);

/* By the law of total variance, an item's expected drop in posterior variance is the sum of these
 * over its categories. shift is the answer's chance times the move that it would give the mean. The
 * floor covers rounding in an all but impossible answer. */
static inline double tailor_gain_term(double chance, double shift)
{
    return shift * shift / (fabs(chance) + 1e-9);
}

/* The expected drop in posterior variance from giving this item. */
double tailor_posterior_gain(tailor_evidence *evidence, tailor_item_id item);

#endif
