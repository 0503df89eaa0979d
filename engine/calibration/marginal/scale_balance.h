/* Keeps learned priors from setting the scale, which is the population's to set. */
#ifndef TAILOR_CALIBRATION_MARGINAL_SCALE_BALANCE_H
#define TAILOR_CALIBRATION_MARGINAL_SCALE_BALANCE_H

#include "calibration/marginal/marginal.h"

/* Sets each prior's balance. information[i] and linear[i] are item i's log-likelihood as a
 * quadratic, for the items that have a prior. */
void tailor_scale_balance(const tailor_marginal_likelihood *self, double *const *information,
                          double *const *linear);
/* Moves the items to the scale on which the last E-step's abilities are standard, unless they are
 * so already. Returns whether it did. */
bool tailor_scale_standardise(const tailor_marginal_likelihood *self);

#endif
