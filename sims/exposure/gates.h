/* Derives the gates of Sympson-Hetter and eligibility, by simulating people from the design's prior
 * under a fixed seed, so that a design and a bank always give the same gates. */
#ifndef TAILOR_SIMS_EXPOSURE_GATES_H
#define TAILOR_SIMS_EXPOSURE_GATES_H

#include "tailor/bank.h"
#include "tailor/settings.h"

/* Sets the option "gates", unless the design has no need of them or they are current. A cap that
 * cannot be held is refused with the lowest that can; beside area rules, which may be the cause,
 * the gates for that lowest cap are set instead. progress may be NULL. */
tailor_status sim_derive_gates(const tailor_bank *bank, tailor_settings *settings,
                               const tailor_progress *progress, tailor_error *err);

#endif
