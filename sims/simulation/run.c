#include "sims/simulation/run.h"

#include "sims/simulation/walk.h"

#include <glib.h>
#include <string.h>

/* Bounds the memory that a batch's abilities, or its records, take. */
enum { BATCH_BYTES = 48 << 20 };

/* One thread's counts. The terms cover one batch, the rest the whole run. */
typedef struct {
    sim_terms *terms; /* traits by bands */
    sim_result *counts;
} tally;

typedef struct {
    const tailor_design *design;
    const sim_sink *sink;
    sim_result *result;
    bool has_cuts, may_relax;
    int threads;
    tally *tallies;
    /* The batch's records, if there is a sink. */
    sim_record *records;
    double *numbers;
    tailor_item_id *items;
} run;

static sim_result *result_new(const tailor_design *design, const sim_population *population)
{
    const tailor_bank *bank = tailor_design_bank(design);
    sim_result *result = g_new0(sim_result, 1);
    result->examinees = population->count;
    result->items = tailor_bank_size(bank);
    result->traits = (size_t)tailor_bank_dimensions(bank);
    result->longest = tailor_design_longest(design);
    result->bands = sim_bands_for(population, design);
    result->by_band = g_new0(sim_sums, result->bands.count);
    result->by_trait = g_new0(sim_sums, result->traits);
    result->lengths = g_new0(uint64_t, result->longest + 1);
    result->given = g_new0(uint64_t, result->items);
    result->given_by_band = g_new0(uint64_t, result->bands.count * result->items);
    result->sampled = MIN(population->count, SIM_SAMPLE_SIZE);
    result->sample_items = g_new(tailor_item_id, result->sampled * result->longest);
    return result;
}

void sim_result_free(sim_result *result)
{
    if (!result)
        return;
    g_free(result->by_band);
    g_free(result->by_trait);
    g_free(result->lengths);
    g_free(result->given);
    g_free(result->sample_items);
    g_free(result->given_by_band);
    g_free(result);
}

/* What a group has in common. */
typedef struct {
    double theta[TAILOR_MAX_DIMENSIONS], se[TAILOR_MAX_DIMENSIONS];
    const tailor_answer *answers;
    size_t length;
    tailor_stop stop;
    int decision;
} ending;

static void read_ending(const run *job, tailor_test *test, ending *end)
{
    tailor_estimate estimate = tailor_test_estimate(test);
    end->theta[0] = estimate.theta;
    end->se[0] = estimate.se;
    end->answers = tailor_test_answers(test);
    end->length = tailor_test_length(test);
    end->stop = tailor_test_stop_reason(test);
    end->decision = job->has_cuts ? tailor_test_decision(test) : -1;
    if (job->result->traits == 1)
        return;
    tailor_profile profile;
    tailor_test_profile(test, &profile);
    for (int m = 0; m < profile.dimensions; m++) {
        end->theta[m] = profile.theta[m];
        end->se[m] = tailor_profile_se(&profile, m);
    }
}

static void keep_record(const run *job, size_t place, const double *truth, const ending *end,
                        int true_class)
{
    size_t traits = job->result->traits;
    double *numbers = job->numbers + place * 3 * traits;
    memcpy(numbers, truth, traits * sizeof *truth);
    memcpy(numbers + traits, end->theta, traits * sizeof *truth);
    memcpy(numbers + 2 * traits, end->se, traits * sizeof *truth);
    tailor_item_id *items = job->items ? job->items + place * job->result->longest : NULL;
    for (size_t i = 0; items && i < end->length; i++)
        items[i] = end->answers[i].item;
    job->records[place] =
        (sim_record){numbers,     numbers + traits, numbers + 2 * traits, items,
                     end->length, end->stop,        end->decision,        true_class};
}

static void keep_sample(sim_result *result, size_t index, double truth, const ending *end)
{
    result->sample_truth[index] = truth;
    result->sample_theta[index] = *end->theta;
    result->sample_length[index] = end->length;
    for (size_t i = 0; i < end->length; i++)
        result->sample_items[index * result->longest + i] = end->answers[i].item;
}

static void count_group(const run *job, sim_result *counts, const tailor_test *test,
                        const ending *end, size_t count)
{
    tailor_flag flag = tailor_test_estimate(test).flag;
    counts->lengths[end->length] += count;
    counts->stops[end->stop] += count;
    counts->flagged += flag != TAILOR_FLAG_NONE && flag != TAILOR_FLAG_NO_ANSWERS ? count : 0;
    if (job->has_cuts)
        counts->decisions[end->decision] += count;
    for (tailor_relaxation rule = 0; job->may_relax && rule < TAILOR_RELAX_COUNT; rule++) {
        unsigned items = tailor_test_relaxed(test, rule);
        counts->relaxed_items[rule] += items * count;
        counts->relaxed_tests[rule] += items ? count : 0;
    }
}

static void count_items(sim_result *counts, const ending *end, size_t band, uint64_t examinees)
{
    uint64_t *given = counts->given_by_band + band * counts->items;
    for (size_t i = 0, length = end->length; i < length; i++)
        given[end->answers[i].item] += examinees;
}

static void finished(void *context, int thread, tailor_test *test, const sim_batch *batch,
                     const sim_member *members, size_t count)
{
    const run *job = context;
    const tally *own = &job->tallies[thread];
    const sim_bands bands = job->result->bands;
    size_t traits = job->result->traits;
    ending end = {0};
    read_ending(job, test, &end);
    count_group(job, own->counts, test, &end, count);
    /* A large group counts its items once per band. */
    bool pooled = count > 4;
    uint64_t in_band[SIM_MAX_BANDS];
    if (pooled)
        memset(in_band, 0, bands.count * sizeof *in_band);
    for (const sim_member *member = members; member < members + count; member++) {
        const double *truth =
            traits > 1 ? batch->abilities + member->place * traits : &member->theta;
        int true_class = job->has_cuts ? tailor_design_classify(job->design, *truth) : -1;
        if (job->records)
            keep_record(job, member->place, truth, &end, true_class);
        if (batch->first + member->place < SIM_SAMPLE_SIZE)
            keep_sample(job->result, batch->first + member->place, *truth, &end);
        size_t band = sim_band_of(&bands, *truth);
        if (pooled)
            in_band[band]++;
        else
            count_items(own->counts, &end, band, 1);
        for (size_t m = 0; m < traits && !isnan(*truth); m++) {
            sim_terms terms = sim_terms_for(truth[m], end.theta[m], end.se[m], end.length,
                                            end.decision - true_class);
            sim_terms_add(&own->terms[m * bands.count + band], &terms);
        }
    }
    for (size_t band = 0; pooled && band < bands.count; band++)
        if (in_band[band] > 0)
            count_items(own->counts, &end, band, in_band[band]);
}

static bool batch_done(void *context, const sim_batch *batch)
{
    const run *job = context;
    sim_result *result = job->result;
    for (size_t cell = 0; cell < result->traits * result->bands.count; cell++) {
        sim_terms total = {0};
        for (int thread = 0; thread < job->threads; thread++) {
            sim_terms_add(&total, &job->tallies[thread].terms[cell]);
            job->tallies[thread].terms[cell] = (sim_terms){0};
        }
        sim_sums_add_terms(&result->overall, &total);
        sim_sums_add_terms(&result->by_band[cell % result->bands.count], &total);
        sim_sums_add_terms(&result->by_trait[cell / result->bands.count], &total);
    }
    return !job->sink ||
           job->sink->take(job->sink->context, batch->first, job->records, batch->count);
}

static void add_counts(uint64_t *total, const uint64_t *part, size_t count)
{
    for (size_t i = 0; i < count; i++)
        total[i] += part[i];
}

static void merge(sim_result *result, const sim_result *counts)
{
    add_counts(result->lengths, counts->lengths, result->longest + 1);
    add_counts(result->given_by_band, counts->given_by_band, result->bands.count * result->items);
    for (size_t band = 0; band < result->bands.count; band++)
        add_counts(result->given, counts->given_by_band + band * result->items, result->items);
    add_counts(result->stops, counts->stops, TAILOR_STOP_COUNT);
    add_counts(result->relaxed_items, counts->relaxed_items, TAILOR_RELAX_COUNT);
    add_counts(result->relaxed_tests, counts->relaxed_tests, TAILOR_RELAX_COUNT);
    add_counts(result->decisions, counts->decisions, TAILOR_MAX_CUTS + 1);
    result->flagged += counts->flagged;
}

/* Returns how many examinees a batch may hold. */
static size_t prepare_records(run *job, size_t room)
{
    const sim_result *result = job->result;
    size_t bytes = sizeof(sim_member) + result->traits * sizeof(double);
    if (!job->sink)
        return MIN(BATCH_BYTES / bytes, SIM_MOST_TERMS);
    size_t items = job->sink->wants_items ? result->longest : 0;
    bytes += sizeof(sim_record) + 3 * result->traits * sizeof(double) + items * sizeof *job->items;
    size_t size = MAX(MIN(BATCH_BYTES / bytes, result->examinees), room);
    job->records = g_new(sim_record, size);
    job->numbers = g_new(double, size * 3 * result->traits);
    job->items = g_new(tailor_item_id, size * items);
    return size;
}

tailor_status sim_run(const tailor_design *design, const sim_population *population,
                      const sim_sink *sink, const tailor_progress *progress, sim_result **out,
                      tailor_error *err)
{
    *out = NULL;
    sim_walker *walker;
    tailor_status status = sim_walker_new(design, &walker, err);
    if (status != TAILOR_OK)
        return status;
    const double *cuts;
    run job = {
        .design = design,
        .sink = sink,
        .result = result_new(design, population),
        .has_cuts = tailor_design_cuts(design, &cuts) > 0,
        .may_relax = tailor_design_may_relax(design),
        .threads = sim_walker_threads(walker),
    };
    job.tallies = g_new0(tally, (size_t)job.threads);
    for (int thread = 0; thread < job.threads; thread++) {
        job.tallies[thread].counts = result_new(design, population);
        job.tallies[thread].terms =
            g_new0(sim_terms, job.result->traits * job.result->bands.count + 1);
    }
    sim_visitor visitor = {.context = &job,
                           .finished = finished,
                           .batch_done = batch_done,
                           .batch_size = prepare_records(&job, sim_room_size(design, population)),
                           .progress = progress,
                           .stage = "Simulating"};
    status = sim_walk(walker, population, &visitor, err);
    for (int thread = 0; thread < job.threads; thread++) {
        merge(job.result, job.tallies[thread].counts);
        sim_result_free(job.tallies[thread].counts);
        g_free(job.tallies[thread].terms);
    }
    g_free(job.tallies);
    g_free(job.records);
    g_free(job.numbers);
    g_free(job.items);
    sim_walker_free(walker);
    if (status == TAILOR_OK)
        *out = job.result;
    else
        sim_result_free(job.result);
    return status;
}
