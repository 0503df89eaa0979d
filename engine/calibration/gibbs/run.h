/* Runs chains side by side until their draws have converged. */
#ifndef TAILOR_CALIBRATION_GIBBS_RUN_H
#define TAILOR_CALIBRATION_GIBBS_RUN_H

#include "calibration/gibbs/chain.h"

/* options has no zeros but sweeps, and spec none for max_iterations or threads. posterior comes
 * with its marginals named, and gets the rest. Sets the calibration's converged and iterations. */
tailor_status tailor_run_chains(const tailor_target *target, const tailor_calibration_spec *spec,
                                const tailor_gibbs_options *options, tailor_posterior *posterior,
                                tailor_calibration *calibration, tailor_error *err);

#endif
