/* A normal prior on each item's free parameters, in one dimension, and the posterior that follows.
 */
#ifndef TAILOR_CALIBRATION_MARGINAL_NORMAL_PRIORS_H
#define TAILOR_CALIBRATION_MARGINAL_NORMAL_PRIORS_H

#include "calibration/marginal/marginal.h"

/* Gives a prior to each item that is refined, from its uncertainty, and room for one to each item
 * whose prior is to be learned. */
tailor_status tailor_normal_priors_start(tailor_marginal_likelihood *self, tailor_error *err);
/* The log density up to a constant. Unless gradient is NULL, its derivatives are added to it. */
double tailor_normal_prior_at(const tailor_marginal_likelihood *self, const tailor_block *block,
                              double *gradient);
/* Sets each prior's skew, so that the maximum is at the posterior mean. It needs an E-step at the
 * current values. */
void tailor_normal_priors_aim_at_means(tailor_marginal_likelihood *self,
                                       tailor_integrator *integrator);

/* The share of the abilities' variance that the answers reveal, after an E-step. */
double tailor_marginal_reliability(const tailor_marginal_likelihood *self);
/* Sets the item's own uncertainty from the covariance of its free parameters, in which a parameter
 * that counts as fixed has zeros. */
void tailor_item_keep_uncertainty(const tailor_marginal_likelihood *self, size_t index,
                                  const double *covariance);
/* Gives the estimated items the error of their scale: the anchors', or else the sample's. */
void tailor_items_keep_scale_error(const tailor_marginal_likelihood *self, double reliability);

#endif
