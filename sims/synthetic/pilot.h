/* A simulated pilot study: answers to a fixed form, or to items chosen at random. */
#ifndef TAILOR_SIMS_SYNTHETIC_PILOT_H
#define TAILOR_SIMS_SYNTHETIC_PILOT_H

#include "sims/simulation/population.h"

/* Sets one category per item of the bank, or TAILOR_UNSCORED for all but length of them. The
 * answers are those that the same examinee gives in an adaptive simulation. */
void sim_pilot_answers(const tailor_bank *bank, const tailor_simulees *population, size_t examinee,
                       size_t length, int *categories);

#endif
