/* Finds the best rules in a sweep. */
#ifndef TAILOR_SIMS_TUNING_SEARCH_H
#define TAILOR_SIMS_TUNING_SEARCH_H

#include "sims/tuning/goals.h"

typedef struct {
    sim_goals goals;
    sim_goal precision;            /* the RMSE, or the share misclassified */
    double margin;                 /* in standard errors */
    double offset[SIM_GOAL_COUNT]; /* added to the sweep's figures, to correct a known bias */
    bool keep_max_items;
} sim_search;

typedef struct {
    sim_place place;
    sim_rule rule;
    sim_standing standing;              /* in the sweep, without the offsets */
    double length_miss, precision_miss; /* zero where met */
    double cost;
} sim_pick;

/* With a goal for precision the cost is the mean length; with only limits on length it is the
 * imprecision. Each extra part of a rule adds a little, so that the simpler of two equals wins. */
double sim_search_cost(const sim_search *search, const sim_standing *standing);
/* Misses on length count first, then misses on precision, then the cost. */
bool sim_pick_is_better(const sim_pick *pick, const sim_pick *other);
sim_pick sim_search_table(const sim_sweep *sweep, size_t table, const sim_search *search);

enum { SIM_FRONTIER_POINTS = 40 };

typedef struct {
    size_t count;
    sim_pick points[SIM_FRONTIER_POINTS]; /* by rising length */
} sim_frontier;

/* The most precise rule at each mean length: of all rules, or of plain SE thresholds alone. */
void sim_search_frontier(const sim_sweep *sweep, const sim_search *search, bool plain,
                         sim_frontier *out);

#endif
