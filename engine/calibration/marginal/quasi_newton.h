/* Accelerated EM (after Jamshidian and Jennrich 1997). An E-step gives the gradient g of the
 * marginal likelihood and each block's complete-data information C, and the Newton M-step is C^-1
 * g. That step is too short along the directions in which the abilities' uncertainty matters, so it
 * serves as the starting matrix of a limited-memory BFGS update, which learns those directions from
 * the last few gradients. */
#ifndef TAILOR_CALIBRATION_MARGINAL_QUASI_NEWTON_H
#define TAILOR_CALIBRATION_MARGINAL_QUASI_NEWTON_H

#include "calibration/marginal/marginal.h"

typedef struct tailor_quasi_newton tailor_quasi_newton;

/* From the marginal's arena; NULL when out of memory. */
tailor_quasi_newton *tailor_quasi_newton_new(tailor_marginal_likelihood *marginal,
                                             tailor_integrator *integrator);
/* Takes an E-step at the current values: first of all, and whenever the points have changed. It
 * then returns the log-likelihood by which the change has moved the maximum. */
double tailor_quasi_newton_restart(tailor_quasi_newton *self);
/* How much higher the maximum is predicted to be. Plans the next step. */
double tailor_quasi_newton_plan(tailor_quasi_newton *self);
/* Takes the planned step or a shorter one and returns the rise: 0 if it is lost in the noise. */
double tailor_quasi_newton_step(tailor_quasi_newton *self);

#endif
