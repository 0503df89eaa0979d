/* The job of simulating: everything that "tailor simulate" decides and reports. Results do not
 * depend on the number of OpenMP's threads. */
#ifndef TAILOR_SIMULATE_H
#define TAILOR_SIMULATE_H

#include "tailor/blueprint_review.h"
#include "tailor/decisions.h"
#include "tailor/inspect.h"
#include "tailor/interval.h"
#include "tailor/simulees.h"

TAILOR_BEGIN_DECLS

/* Sets the option "gates", unless the design has no need of them or they are current. A cap that
 * cannot be held is refused with the lowest that can; beside area rules, which may be the cause,
 * the gates for that lowest cap are set instead. The jobs below call it themselves. */
tailor_status tailor_derive_gates(const tailor_bank *bank, tailor_settings *settings,
                                  const tailor_progress *progress, tailor_error *err);

/* A figure and its Monte Carlo standard error. */
typedef struct {
    double value, error;
} tailor_measure;

/* hits / count, with its error. */
tailor_measure tailor_share(double hits, double count);

typedef struct {
    size_t count;
    tailor_measure length, bias, rmse, coverage;
    tailor_measure reliability; /* the squared correlation of estimate and truth */
    tailor_measure misclassified, false_pass, false_fail; /* shares of everybody */
    double mean_se;
} tailor_figures;

typedef struct {
    tailor_measure highest;
    tailor_item_id most_exposed;
    /* Where a cap is broken: without the items that the blueprint requires. Not by band. */
    tailor_measure highest_optional;
    tailor_measure
        overlap; /* items that two people share, over the mean length; no error by band */
    size_t unused;
} tailor_exposure_figures;

typedef struct {
    tailor_measure length, rmse, misclassified;
} tailor_paired_difference;

enum { TAILOR_SAMPLED_TESTS = 1500 };

/* Borrows the design that was given. */
typedef struct {
    const tailor_design *design; /* as it was run: its settings hold any gates that were derived */
    size_t examinees, items, traits, longest;
    size_t unanswered; /* in a replay: they have no truth, and are left out of the figures */
    tailor_ability_bands bands;                                /* of the first trait's truth */
    tailor_figures overall, by_band[TAILOR_MAX_ABILITY_BANDS]; /* with the traits pooled */
    tailor_figures by_trait[TAILOR_MAX_DIMENSIONS];
    tailor_paired_difference difference; /* in a comparison: this design less the first */
    uint64_t *lengths;                   /* examinees, per length from 0 to longest */
    uint64_t stops[TAILOR_STOP_COUNT];
    uint64_t flagged; /* estimates at a bound, or set by the rule for extreme patterns */
    uint64_t decisions[TAILOR_MAX_CUTS + 1];
    tailor_decision_evidence classification; /* all zero without cuts */
    tailor_measure consistency;              /* its overall figure; NAN without cuts */

    double cap; /* 1 if the exposure method has none */
    tailor_exposure_figures exposure, exposure_by_band[TAILOR_MAX_ABILITY_BANDS];
    uint64_t *given;           /* per item */
    uint64_t *given_by_band;   /* bands by items */
    uint64_t given_beyond_cap; /* over all items; 0 if chance explains the highest exposure */
    double *area_means;        /* per area, the mean number of its items in a test */
    uint64_t relaxed_items[TAILOR_RELAX_COUNT], relaxed_tests[TAILOR_RELAX_COUNT];
    tailor_blueprint_tally *blueprint; /* what the tests attained; NULL without one */
    tailor_blueprint_review *supply;   /* NULL unless a blueprint's tests passed the cap */

    /* The first examinees: their first trait, and their tests, each with room for the longest. */
    size_t sampled;
    double sample_truth[TAILOR_SAMPLED_TESTS], sample_theta[TAILOR_SAMPLED_TESTS];
    size_t sample_length[TAILOR_SAMPLED_TESTS];
    tailor_item_id *sample_items;

    /* Sentences on the design, a target SE that many missed, a broken cap and unproved steps. */
    size_t warning_count;
    char **warnings;

    tailor_design *own_design; /* private */
} tailor_simulation;

typedef struct {
    const double *truth, *theta, *se; /* a value per trait */
    const tailor_item_id *items;      /* NULL unless asked for */
    size_t length;
    tailor_stop stop;
    int decision, true_class; /* -1 without cuts */
} tailor_simulated_test;

/* Receives every examinee, in order. Returning false ends that run early, without an error, and its
 * figures are then of no use. */
typedef struct {
    bool (*take)(void *context, size_t first, const tailor_simulated_test *tests, size_t count);
    void *context;
    bool wants_items;
} tailor_test_sink;

/* simulees, sink and progress may be NULL. After a failure *out is NULL. */
tailor_status tailor_simulate(const tailor_design *design, const tailor_simulees *simulees,
                              const tailor_test_sink *sink, const tailor_progress *progress,
                              tailor_simulation **out, tailor_error *err);
void tailor_simulation_free(tailor_simulation *result);

typedef struct {
    const tailor_design *design;
    const char *name;             /* for messages; may be NULL */
    const tailor_test_sink *sink; /* may be NULL */
} tailor_compared_design;

/* Runs each design on the same simulees, and gives a result for each. The banks must have the same
 * items. Default simulees and a replay's truth follow the first design. */
tailor_status tailor_simulate_several(const tailor_compared_design *designs, size_t count,
                                      const tailor_simulees *simulees,
                                      const tailor_progress *progress, tailor_simulation **out,
                                      tailor_error *err);

/* The least length that this share of tests do not exceed. */
size_t tailor_length_quantile(const uint64_t *lengths, size_t longest, double share);

enum { TAILOR_TRACE_CANDIDATES = 3 };

typedef struct {
    double aim;
    const char *choice; /* how the item was chosen */
    tailor_candidate candidates[TAILOR_TRACE_CANDIDATES + 1];
    size_t candidate_count;
    unsigned relaxed; /* a bit per tailor_relaxation */
    tailor_answer answer;
    tailor_profile after;
    tailor_interval interval; /* of the first trait */
} tailor_trace_step;

typedef struct {
    double truth[TAILOR_MAX_DIMENSIONS];
    size_t length;
    tailor_trace_step *steps;
    tailor_stop stop;
    int decision;
} tailor_trace;

/* Step by step, the test that tailor_simulate gives the simulee of this index, counted from 0. */
tailor_status tailor_trace_examinee(const tailor_design *design, const tailor_simulees *simulees,
                                    size_t index, const tailor_progress *progress,
                                    tailor_trace **out, tailor_error *err);
void tailor_trace_free(tailor_trace *trace);

TAILOR_END_DECLS

#endif
