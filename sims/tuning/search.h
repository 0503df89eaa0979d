/* Finds the best rules in a sweep. */
#ifndef TAILOR_SIMS_TUNING_SEARCH_H
#define TAILOR_SIMS_TUNING_SEARCH_H

#include "sims/tuning/goals.h"

typedef struct {
    tailor_goals goals;
    tailor_goal precision;            /* the RMSE, or the share misclassified */
    double margin;                    /* in standard errors */
    double offset[TAILOR_GOAL_COUNT]; /* added to the sweep's figures, to correct a known bias */
    bool keep_max_items;
} sim_search;

/* With a goal for precision the cost is the mean length; with only limits on length it is the
 * imprecision. Each extra part of a rule adds a little, so that the simpler of two equals wins. */
double sim_search_cost(const sim_search *search, const tailor_goal_figures *figures);
/* Misses on length count first, then misses on precision, then the cost. */
bool sim_rule_is_better(const tailor_evaluated_rule *pick, const tailor_evaluated_rule *other);
tailor_evaluated_rule sim_search_table(const sim_sweep *sweep, size_t table,
                                       const sim_search *search);

/* The most precise rule at each mean length: of all rules, or of plain SE thresholds alone. */
void sim_search_frontier(const sim_sweep *sweep, const sim_search *search, bool plain,
                         tailor_frontier *out);

#endif
