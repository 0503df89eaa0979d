/* Designs that are ready to run. */
#ifndef TAILOR_SIMS_EXPOSURE_GATES_H
#define TAILOR_SIMS_EXPOSURE_GATES_H

#include "tailor/simulate.h"

/* A copy of the design with its gates derived, or NULL if it can run as it is. */
tailor_status sim_design_with_gates(const tailor_design *design, const tailor_progress *progress,
                                    tailor_design **out, tailor_error *err);

/* As tailor_derive_gates, but a cap that is not held is refused at once, with TAILOR_ERR_DESIGN. */
tailor_status sim_derive_gates_for_cap(const tailor_bank *bank, tailor_settings *settings,
                                       const tailor_progress *progress, tailor_error *err);

#endif
