/* The rating scale model within marginal ML: see rating_scale.h. With T the map from locations and
 * shared steps to the items' intercepts, a matrix I is inverted as T (T' I T)^-1 T'. */
#ifndef TAILOR_CALIBRATION_MARGINAL_SHARED_STEPS_H
#define TAILOR_CALIBRATION_MARGINAL_SHARED_STEPS_H

#include "calibration/marginal/marginal.h"

static inline bool tailor_block_shares_steps(const tailor_marginal_likelihood *marginal,
                                             const tailor_block *block)
{
    return block < marginal->population &&
           tailor_is_on_rating_scale(&marginal->fit->items[block - marginal->blocks]);
}

/* Multiplies the scale's part of a vector of all parameters by the inverse of its blocks'
 * information. */
void tailor_shared_steps_solve(const tailor_marginal_likelihood *marginal, double *vector);

/* These take the n by n matrix of the parameters from first, of which they read the lower triangle.
 * Unless it is of all parameters, the steps count as known. */
void tailor_shared_steps_reduce(const tailor_marginal_likelihood *marginal, size_t first, size_t n,
                                double *information);
void tailor_shared_steps_expand(const tailor_marginal_likelihood *marginal, size_t first, size_t n,
                                double *covariance);

#endif
