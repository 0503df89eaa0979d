/* One simulated test, step by step. */
#ifndef TAILOR_SIMS_SIMULATION_TRACE_H
#define TAILOR_SIMS_SIMULATION_TRACE_H

#include "sims/simulation/population.h"
#include "tailor/interval.h"

#include <glib.h>

enum { SIM_TRACE_CANDIDATES = 3 };

typedef struct {
    double aim;
    const char *choice; /* how the item was chosen */
    tailor_candidate candidates[SIM_TRACE_CANDIDATES + 1];
    size_t candidate_count;
    unsigned relaxed; /* a bit per tailor_relaxation */
    tailor_answer answer;
    tailor_profile after;
    tailor_interval interval; /* of the first trait */
} sim_trace_step;

typedef struct {
    double truth[TAILOR_MAX_DIMENSIONS];
    GArray *steps;
    tailor_stop stop;
    int decision;
} sim_trace;

/* The test that sim_run gives this examinee. Release out->steps even on failure. */
tailor_status sim_trace_examinee(const tailor_design *design, const sim_population *population,
                                 size_t index, sim_trace *out, tailor_error *err);

#endif
