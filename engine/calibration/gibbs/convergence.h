/* Summaries of a parameter's draws, with the convergence diagnostics of Vehtari, Gelman, Simpson,
 * Carpenter and Buerkner (2021). */
#ifndef TAILOR_CALIBRATION_GIBBS_CONVERGENCE_H
#define TAILOR_CALIBRATION_GIBBS_CONVERGENCE_H

#include "tailor/gibbs.h"

/* A workspace for one thread and one shape of draws. */
typedef struct tailor_diagnostics tailor_diagnostics;

/* draws, per chain, is even. NULL when out of memory. */
tailor_diagnostics *tailor_diagnostics_new(size_t chains, size_t draws);
void tailor_diagnostics_free(tailor_diagnostics *self);

/* Chain k's draws start at values[k * stride]. Leaves out's item and quantity alone. */
void tailor_diagnose(tailor_diagnostics *self, const float *values, size_t stride,
                     tailor_marginal *out);

#endif
