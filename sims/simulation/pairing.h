/* Differences between designs that were run on the same examinees. Their luck is largely shared,
 * so the error of a difference is far smaller than the two runs' own errors suggest. */
#ifndef TAILOR_SIMS_SIMULATION_PAIRING_H
#define TAILOR_SIMS_SIMULATION_PAIRING_H

#include "sims/simulation/run.h"

typedef struct sim_pairing sim_pairing;

sim_pairing *sim_pairing_new(size_t examinees, size_t traits);
void sim_pairing_free(sim_pairing *pairing);
/* Give it every examinee of the baseline's run, then of each other run in turn. */
void sim_pairing_take(sim_pairing *pairing, bool baseline, size_t first, const sim_record *records,
                      size_t count);

typedef struct {
    sim_measure length, rmse, misclassified;
} sim_difference;

/* The run just taken, less the baseline. */
sim_difference sim_pairing_difference(const sim_pairing *pairing);

#endif
