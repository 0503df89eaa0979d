/* The posterior in one dimension, as weights on the grid. */
#ifndef TAILOR_POSTERIOR_H
#define TAILOR_POSTERIOR_H

#include "estimation/evidence.h"

/* Fills evidence->weights so that, for any curve f of the bank, the sum of weights times f over
 * mass is its posterior mean. That holds even for a posterior narrower than the grid, where some
 * weights are negative. */
tailor_moments tailor_posterior_weigh(tailor_evidence *evidence, const double *log_prior);

/* Weighs the posterior for tailor_posterior_gain. */
tailor_moments tailor_posterior_prepare_gain(tailor_evidence *evidence);
/* The expected drop in posterior variance from giving this item. */
double tailor_posterior_gain(tailor_evidence *evidence, double mass, tailor_item_id item);

#endif
