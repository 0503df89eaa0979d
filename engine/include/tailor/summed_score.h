/* The distribution of the summed score on one-dimensional items of any model. */
#ifndef TAILOR_SUMMED_SCORE_H
#define TAILOR_SUMMED_SCORE_H

#include "tailor/item.h"

#include <stddef.h>

TAILOR_BEGIN_DECLS

/* The sum of the items' highest categories. */
size_t tailor_summed_score_highest(const tailor_item *const *items, size_t count);

/* out[sum * nodes + node] becomes the probability of each sum, from 0 to the highest, at
 * theta[node]. Items are on the metric D = 1. Probabilities below 1e-280 may be lost. */
tailor_status tailor_summed_score_likelihoods(const tailor_item *const *items, size_t count,
                                              const double *theta, size_t nodes, double *out,
                                              tailor_error *err);

/* One step of that. likelihoods holds the sums 0 to highest, and has room for categories - 1 more;
 * before any item it is one row of ones. probability[category * nodes + node] is the next item's.
 * Returns the new highest sum. */
size_t tailor_summed_score_add(double *likelihoods, size_t highest, const double *probability,
                               int categories, size_t nodes);

TAILOR_END_DECLS

#endif
