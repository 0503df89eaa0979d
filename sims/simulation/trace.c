#include "sims/simulation/trace.h"

#include "sims/simulation/sums.h"
#include "sims/simulation/walk.h"

typedef struct {
    sim_trace *trace;
    sim_trace_step pending;
    unsigned relaxed[TAILOR_RELAX_COUNT];
} tracer;

static void stepped(void *context, int thread, tailor_test *test)
{
    (void)thread;
    tracer *state = context;
    sim_trace_step *step = &state->pending;
    size_t length = tailor_test_length(test);
    if (length > 0) {
        step->answer = tailor_test_answers(test)[length - 1];
        tailor_test_profile(test, &step->after);
        for (tailor_relaxation rule = 0; rule < TAILOR_RELAX_COUNT; rule++) {
            unsigned count = tailor_test_relaxed(test, rule);
            step->relaxed |= (unsigned)(count != state->relaxed[rule]) << rule;
            state->relaxed[rule] = count;
        }
        g_array_append_vals(state->trace->steps, step, 1);
    }
    state->trace->stop = tailor_test_stop_reason(test);
    state->trace->decision = tailor_test_decision(test);
    *step = (sim_trace_step){.aim = tailor_test_aim(test), .choice = tailor_test_choice(test)};
    step->candidate_count = tailor_test_candidates(test, SIM_TRACE_CANDIDATES, step->candidates);
}

tailor_status sim_trace_examinee(const tailor_design *design, const sim_population *population,
                                 size_t index, sim_trace *out, tailor_error *err)
{
    *out = (sim_trace){.steps = g_array_new(false, false, sizeof(sim_trace_step))};
    sim_population_abilities(population, index, 1, out->truth);
    sim_walker *walker;
    tailor_exposure *exposure = NULL;
    tailor_status status = sim_walker_new(design, &walker, err);
    if (status == TAILOR_OK && tailor_design_shares_exposure(design))
        status = tailor_exposure_new(design, &exposure, err);
    if (status == TAILOR_OK && exposure) {
        /* This examinee meets the gates that the earlier ones leave. */
        sim_population earlier = *population;
        earlier.count = index;
        status = sim_walk(walker, &earlier,
                          &(sim_visitor){.batch_size = SIM_MOST_TERMS, .exposure = exposure}, err);
    }
    tracer state = {.trace = out};
    sim_visitor visitor = {
        .context = &state, .stepped = stepped, .gates = exposure ? exposure->gates : NULL};
    if (status == TAILOR_OK)
        status = sim_walk_one(walker, population, index, &visitor, err);
    tailor_exposure_free(exposure);
    sim_walker_free(walker);
    return status;
}
