#include "sims/simulation/walker.h"

#include <glib.h>
#include <omp.h>
#include <string.h>

/* Examinees that a thread takes at a time, and the fewest worth starting threads for. */
enum { RUN = 32, PARALLEL_FROM = 64, ABILITY_CHUNK = 1024 };

tailor_status sim_walker_new(const tailor_design *design, sim_walker **out, tailor_error *err)
{
    sim_walker *walker = g_new0(sim_walker, 1);
    walker->design = design;
    walker->bank = tailor_design_bank(design);
    walker->traits = (size_t)tailor_bank_dimensions(walker->bank);
    walker->threads = omp_get_max_threads();
    walker->workers = g_new0(sim_worker, (size_t)walker->threads);
    tailor_status status = TAILOR_OK;
    for (int thread = 0; status == TAILOR_OK && thread < walker->threads; thread++) {
        walker->workers[thread].thread = thread;
        status = tailor_test_new(design, &walker->workers[thread].test, err);
    }
    *out = status == TAILOR_OK ? walker : NULL;
    if (status != TAILOR_OK)
        sim_walker_free(walker);
    return status;
}

void sim_walker_free(sim_walker *walker)
{
    if (!walker)
        return;
    for (int thread = 0; thread < walker->threads; thread++) {
        tailor_test_free(walker->workers[thread].test);
        tailor_exposure_free(walker->workers[thread].counts);
        g_free(walker->workers[thread].replayed);
    }
    g_free(walker->workers);
    g_free(walker);
}

int sim_walker_threads(const sim_walker *walker)
{
    return walker->threads;
}

bool sim_report_progress(sim_walker *walker, const sim_worker *worker, size_t finished)
{
    size_t total = __atomic_add_fetch(&walker->finished, finished, __ATOMIC_RELAXED);
    if (worker->thread == 0 &&
        !tailor_progress_report(walker->visitor->progress, walker->visitor->stage,
                                (double)total / (double)walker->population->count))
        __atomic_store_n(&walker->cancelled, true, __ATOMIC_RELAXED);
    return !__atomic_load_n(&walker->cancelled, __ATOMIC_RELAXED);
}

int sim_answer(const sim_walker *walker, const sim_worker *worker, const sim_member *member,
               tailor_item_id item)
{
    if (walker->population->responses)
        return worker->replayed[item];
    tailor_stream stream = walker->answers;
    stream.examinee = (uint32_t)(walker->batch.first + member->place);
    const tailor_item *truth = sim_true_item(walker, item);
    return tailor_item_draw(truth, sim_predictor(walker, truth, member),
                            tailor_random_uniform(stream, item));
}

void sim_finish_alone(const sim_walker *walker, sim_worker *worker, const sim_member *member,
                      tailor_item_id item)
{
    for (; item != TAILOR_NO_ITEM && worker->status == TAILOR_OK; item = sim_next(walker, worker))
        sim_respond(worker, item, sim_answer(walker, worker, member, item));
    sim_finished(walker, worker, member, 1);
}

/* Offers only the items that the person answered. */
static void load_answers(const sim_walker *walker, sim_worker *worker, size_t person)
{
    const tailor_responses *responses = walker->population->responses;
    size_t items = tailor_bank_size(walker->bank);
    if (!worker->replayed)
        worker->replayed = g_new(int8_t, items);
    memset(worker->replayed, -1, items);
    for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++)
        worker->replayed[responses->answers[i].item] = (int8_t)responses->answers[i].category;
    for (tailor_item_id item = 0; item < items; item++)
        if (worker->replayed[item] < 0)
            tailor_test_withhold(worker->test, item);
}

void sim_start(const sim_walker *walker, sim_worker *worker, const sim_member *member,
               const float *gates)
{
    size_t index = walker->batch.first + member->place;
    tailor_examinee examinee = sim_population_examinee(walker->population, index);
    examinee.gates = gates;
    tailor_test_reset(worker->test, &examinee);
    if (walker->population->responses)
        load_answers(walker, worker, index);
}

static void test_one(const sim_walker *walker, sim_worker *worker, const sim_member *member,
                     const float *gates)
{
    sim_start(walker, worker, member, gates);
    sim_finish_alone(walker, worker, member, sim_next(walker, worker));
}

static void walk_singly(sim_walker *walker, size_t from, size_t to, tailor_exposure *exposure)
{
    const float *gates = walker->visitor->gates;
    if (!gates && exposure)
        gates = exposure->gates;
#pragma omp parallel for schedule(dynamic) if (to - from >= PARALLEL_FROM)
    for (size_t start = from; start < to; start += RUN) {
        sim_worker *worker = &walker->workers[omp_get_thread_num()];
        size_t end = MIN(start + RUN, to);
        if (!sim_report_progress(walker, worker, end - start))
            continue;
        for (size_t place = start; place < end; place++) {
            test_one(walker, worker, &walker->members[place], gates);
            if (exposure)
                tailor_exposure_record(worker->counts, worker->test);
        }
    }
    for (int thread = 0; exposure && thread < walker->threads; thread++)
        tailor_exposure_merge(exposure, walker->workers[thread].counts);
}

/* The gates move at fixed counts of tests, so the number of threads cannot matter. */
static void walk_sharing_exposure(sim_walker *walker, tailor_exposure *exposure)
{
    for (size_t from = 0; from < walker->batch.count && !walker->cancelled;) {
        uint64_t update = tailor_exposure_next_update(exposure->tests);
        size_t to = MIN(from + (size_t)(update - exposure->tests), walker->batch.count);
        walk_singly(walker, from, to, exposure);
        if (exposure->tests == update)
            tailor_exposure_update(exposure, walker->design);
        from = to;
    }
}

static void enrol(sim_walker *walker, double *abilities)
{
    const sim_batch *batch = &walker->batch;
#pragma omp parallel for if (batch->count > ABILITY_CHUNK)
    for (size_t start = 0; start < batch->count; start += ABILITY_CHUNK) {
        size_t count = MIN(ABILITY_CHUNK, batch->count - start);
        double single[ABILITY_CHUNK];
        double *rows = abilities ? abilities + start * walker->traits : single;
        sim_population_abilities(walker->population, batch->first + start, count, rows);
        for (size_t place = start; place < start + count; place++) {
            size_t slot = walker->period > 1 ? sim_cohort_start(walker, place % walker->period) +
                                                   place / walker->period
                                             : place;
            walker->members[slot] =
                (sim_member){rows[(place - start) * walker->traits], (uint32_t)place, 0};
        }
    }
}

static void begin(sim_walker *walker, const sim_population *population, const sim_visitor *visitor)
{
    walker->population = population;
    walker->visitor = visitor;
    walker->answers = tailor_stream_for(population->seed, 0, TAILOR_RANDOM_ANSWER);
    walker->finished = 0;
    walker->cancelled = false;
}

static tailor_status outcome(const sim_walker *walker, tailor_error *err)
{
    for (const sim_worker *worker = walker->workers; worker < walker->workers + walker->threads;
         worker++)
        if (worker->status != TAILOR_OK)
            return tailor_fail(err, worker->status, "%s", worker->err.message);
    return walker->cancelled ? tailor_fail(err, TAILOR_ERR_CANCELLED, "interrupted") : TAILOR_OK;
}

size_t sim_room_size(const tailor_design *design, const sim_population *population)
{
    return tailor_design_has_cap(design) ? MAX(MIN(population->room, population->count), 1) : 1;
}

static tailor_status walk_batches(sim_walker *walker, tailor_exposure *exposure, tailor_error *err)
{
    const sim_population *population = walker->population;
    const sim_visitor *visitor = walker->visitor;
    size_t room = visitor->gates ? 1 : sim_room_size(walker->design, population);
    size_t size = MIN(MAX(visitor->batch_size / room, 1) * room, population->count);
    g_autofree sim_member *members = g_new(sim_member, size);
    walker->members = members;
    g_autofree double *abilities = walker->traits > 1 ? g_new(double, size * walker->traits) : NULL;
    bool alike = !population->responses && !population->prior_sds && !exposure && room == 1;
    walker->period = alike ? tailor_design_period(walker->design) : 0;
    for (size_t first = 0; first < population->count; first += size) {
        walker->batch = (sim_batch){first, MIN(size, population->count - first), abilities};
        enrol(walker, abilities);
        if (walker->period > 0)
            sim_walk_groups(walker);
        else if (room > 1)
            sim_walk_rooms(walker, exposure);
        else if (!visitor->gates && exposure && tailor_design_shares_exposure(walker->design))
            walk_sharing_exposure(walker, exposure);
        else
            walk_singly(walker, 0, walker->batch.count, exposure);
        tailor_status status = outcome(walker, err);
        if (status != TAILOR_OK ||
            (visitor->batch_done && !visitor->batch_done(visitor->context, &walker->batch)))
            return status;
    }
    return TAILOR_OK;
}

tailor_status sim_walk(sim_walker *walker, const sim_population *population,
                       const sim_visitor *visitor, tailor_error *err)
{
    begin(walker, population, visitor);
    tailor_exposure *own = NULL;
    tailor_status status = TAILOR_OK;
    if (!visitor->exposure && !visitor->gates && tailor_design_shares_exposure(walker->design))
        status = tailor_exposure_new(walker->design, &own, err);
    tailor_exposure *exposure = own ? own : visitor->exposure;
    for (int thread = 0; status == TAILOR_OK && exposure && thread < walker->threads; thread++)
        if (!walker->workers[thread].counts)
            status = tailor_exposure_new(walker->design, &walker->workers[thread].counts, err);
    if (status == TAILOR_OK)
        status = walk_batches(walker, exposure, err);
    tailor_exposure_free(own);
    return status;
}

tailor_status sim_walk_one(sim_walker *walker, const sim_population *population, size_t index,
                           const sim_visitor *visitor, tailor_error *err)
{
    begin(walker, population, visitor);
    double abilities[TAILOR_MAX_DIMENSIONS];
    sim_population_abilities(population, index, 1, abilities);
    walker->batch = (sim_batch){index, 1, walker->traits > 1 ? abilities : NULL};
    test_one(walker, &walker->workers[0], &(sim_member){.theta = abilities[0]}, visitor->gates);
    walker->batch.abilities = NULL;
    return outcome(walker, err);
}
