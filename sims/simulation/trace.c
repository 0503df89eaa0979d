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
        step->interval = tailor_test_interval(test, 0);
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

static tailor_status follow_alone(sim_walker *walker, const tailor_design *design,
                                  const sim_population *population, sim_visitor *visitor,
                                  tailor_error *err)
{
    tailor_exposure *exposure = NULL;
    tailor_status status = TAILOR_OK;
    if (tailor_design_shares_exposure(design))
        status = tailor_exposure_new(design, &exposure, err);
    if (status == TAILOR_OK && exposure) {
        /* This examinee meets the gates that the earlier ones leave. */
        sim_population earlier = *population;
        earlier.count = visitor->followed;
        status = sim_walk(walker, &earlier,
                          &(sim_visitor){.batch_size = SIM_MOST_TERMS, .exposure = exposure}, err);
        visitor->gates = exposure->gates;
    }
    if (status == TAILOR_OK)
        status = sim_walk_one(walker, population, visitor->followed, visitor, err);
    tailor_exposure_free(exposure);
    return status;
}

tailor_status sim_trace_examinee(const tailor_design *design, const sim_population *population,
                                 size_t index, sim_trace *out, tailor_error *err)
{
    *out = (sim_trace){.steps = g_array_new(false, false, sizeof(sim_trace_step))};
    sim_population_abilities(population, index, 1, out->truth);
    sim_walker *walker;
    tailor_status status = sim_walker_new(design, &walker, err);
    if (status != TAILOR_OK)
        return status;
    tracer state = {.trace = out};
    sim_visitor visitor = {
        .context = &state, .stepped = stepped, .batch_size = SIM_MOST_TERMS, .followed = index};
    size_t room = sim_room_size(design, population);
    sim_population so_far = *population;
    so_far.count = MIN((index / room + 1) * room, population->count);
    status = room > 1 ? sim_walk(walker, &so_far, &visitor, err)
                      : follow_alone(walker, design, population, &visitor, err);
    sim_walker_free(walker);
    return status;
}
