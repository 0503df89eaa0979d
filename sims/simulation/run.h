/* Simulates one design on one population. */
#ifndef TAILOR_SIMS_SIMULATION_RUN_H
#define TAILOR_SIMS_SIMULATION_RUN_H

#include "sims/simulation/population.h"
#include "sims/simulation/sums.h"

enum { SIM_SAMPLE_SIZE = 1500 };

typedef struct {
    size_t examinees, items, traits, longest;
    sim_bands bands;
    /* People without a truth, who in a replay are those without answers, are not in the sums. */
    sim_sums overall;
    sim_sums *by_band; /* of the first trait's truth, with the traits pooled */
    sim_sums *by_trait;
    uint64_t *lengths;       /* examinees, per length from 0 to longest */
    uint64_t *given;         /* per item */
    uint64_t *given_by_band; /* bands by items */
    uint64_t stops[TAILOR_STOP_COUNT];
    uint64_t relaxed_items[TAILOR_RELAX_COUNT], relaxed_tests[TAILOR_RELAX_COUNT];
    uint64_t flagged; /* estimates at a bound, or set by the rule for extreme patterns */
    uint64_t decisions[TAILOR_MAX_CUTS + 1];
    /* The first examinees: their first trait, and their tests, each with room for the longest. */
    size_t sampled;
    double sample_truth[SIM_SAMPLE_SIZE], sample_theta[SIM_SAMPLE_SIZE];
    size_t sample_length[SIM_SAMPLE_SIZE];
    tailor_item_id *sample_items;
} sim_result;

typedef struct {
    const double *truth, *theta, *se; /* a value per trait */
    const tailor_item_id *items;      /* NULL unless asked for */
    size_t length;
    tailor_stop stop;
    int decision, true_class; /* -1 without cuts */
} sim_record;

/* Receives every examinee, in order. Returning false ends the run early, without an error. */
typedef struct {
    bool (*take)(void *context, size_t first, const sim_record *records, size_t count);
    void *context;
    bool wants_items;
} sim_sink;

/* The design's gates must have been derived. sink and progress may be NULL. */
tailor_status sim_run(const tailor_design *design, const sim_population *population,
                      const sim_sink *sink, const tailor_progress *progress, sim_result **out,
                      tailor_error *err);
void sim_result_free(sim_result *result);

/* The least length that this share of tests do not exceed. */
size_t sim_length_quantile(const uint64_t *lengths, size_t longest, double share);

typedef struct {
    sim_measure highest;
    tailor_item_id most_exposed;
    double overlap; /* items that two examinees share, over the mean length */
    size_t unused;
} sim_exposure;

sim_exposure sim_exposure_of(const uint64_t *given, size_t items, size_t examinees);
sim_measure sim_overlap_of(const sim_result *result);

/* How many times in all items were given beyond the cap; 0 if chance explains the highest. */
uint64_t sim_given_beyond_cap(const sim_result *result, double cap);

/* Per area, the mean number of its items in a test. Free with g_free. */
double *sim_area_means(const tailor_design *design, const sim_result *result);

#endif
