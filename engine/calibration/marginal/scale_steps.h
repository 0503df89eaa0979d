/* The part of a Newton step that moves all items together along the scale. */
#ifndef TAILOR_CALIBRATION_MARGINAL_SCALE_STEPS_H
#define TAILOR_CALIBRATION_MARGINAL_SCALE_STEPS_H

#include "calibration/marginal/marginal.h"

/* Adds it for this gradient to step, in the parameters whose entry in movable is 1. Adds nothing
 * where anchors, groups or stated priors have a say in the scale. */
void tailor_scale_steps_add(const tailor_marginal_likelihood *marginal, const double *movable,
                            const double *gradient, double *step);

#endif
