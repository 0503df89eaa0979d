/* The tuner: a search of every rule, and then the real simulation of the winner on new examinees.
 */
#ifndef TAILOR_SIMS_TUNING_TUNE_H
#define TAILOR_SIMS_TUNING_TUNE_H

#include "sims/tuning/search.h"

typedef struct {
    sim_rule rule;
    tailor_settings *settings; /* the whole design, with any gates */
    sim_population people;     /* new ones, unless their answers are real */
    sim_result *result;        /* NULL if no rule could hold the exposure cap */
    sim_standing standing;
    bool met;
} sim_finalist;

typedef struct {
    sim_search search;
    double own_length; /* with no goal given, the goal is the design's precision, at this length */
    sim_sweep *sweep;
    sim_pick best[SIM_MOST_FAMILIES]; /* of each family */
    size_t winner;                    /* the best of those */
    sim_frontier frontier, plain_frontier;

    /* After sim_tune_confirm. */
    sim_finalist recommended, plain;
    tailor_error refusal; /* why a finalist has no result */
} sim_tuning;

/* by_band keeps what sim_sweep_band_rmse needs. Free *out even on failure. */
tailor_status sim_tune_search(const tailor_design *design, const sim_population *population,
                              const sim_goals *goals, bool by_band, const tailor_progress *progress,
                              sim_tuning **out, tailor_error *err);
tailor_status sim_tune_confirm(sim_tuning *tuning, const tailor_design *design,
                               const sim_population *population, const tailor_progress *progress,
                               tailor_error *err);
void sim_tuning_free(sim_tuning *tuning);

/* Whether the same options state both, as they do when a third rule is turned off. */
bool sim_rules_equal(const sim_rule *one, const sim_rule *other);
/* Whether the stopping rule changes which items are chosen, so that a sweep is only approximate. */
bool sim_rule_feeds_back(const tailor_design *design);
/* Simulates finalist->rule on finalist->people, with gates derived for it; TAILOR_ERR_DESIGN if it
 * cannot hold the cap. Clear the finalist even on failure. */
tailor_status sim_finalist_run(sim_finalist *finalist, const tailor_design *design,
                               const sim_goals *goals, double margin,
                               const tailor_progress *progress, tailor_error *err);
void sim_finalist_clear(sim_finalist *finalist);

#endif
