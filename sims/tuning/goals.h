/* What the tuner is asked for, and how a rule stands against it. */
#ifndef TAILOR_SIMS_TUNING_GOALS_H
#define TAILOR_SIMS_TUNING_GOALS_H

#include "sims/simulation/run.h"
#include "sims/tuning/sweep.h"

/* A bit per goal. */
typedef enum {
    SIM_ESTIMATION_GOALS = 1 << TAILOR_GOAL_RMSE | 1 << TAILOR_GOAL_RELIABILITY |
                           1 << TAILOR_GOAL_WORST_RMSE | 1 << TAILOR_GOAL_POINTS,
    SIM_DECISION_GOALS = 1 << TAILOR_GOAL_MISCLASSIFIED | 1 << TAILOR_GOAL_CONSISTENCY,
    SIM_PRECISION_GOALS = SIM_ESTIMATION_GOALS | SIM_DECISION_GOALS,
    SIM_LENGTH_GOALS = 1 << TAILOR_GOAL_MEAN_LENGTH | 1 << TAILOR_GOAL_P95_LENGTH,
    SIM_ALL_GOALS = SIM_PRECISION_GOALS | SIM_LENGTH_GOALS,
} sim_goal_set;

static inline bool sim_goal_in(sim_goal_set set, tailor_goal goal)
{
    return (unsigned)set >> goal & 1U;
}

tailor_goal_figures sim_goal_figures_of_run(const tailor_simulation *result,
                                            const tailor_goals *goals);
/* The worst RMSE is NAN in a sweep without bands, and the 95th percentile unless with_lengths. */
tailor_goal_figures sim_goal_figures_in_sweep(const sim_sweep *sweep, tailor_rule_place place,
                                              const tailor_goals *goals, bool with_lengths);

/* By what share of its limit a figure misses, after moving it this many standard errors the wrong
 * way. Zero or less means that it is met; minus infinity that there is no such goal. */
double sim_goal_miss(const tailor_goals *goals, tailor_goal goal, tailor_measure figure,
                     double margin);
/* The greatest miss in the set. */
double sim_goals_miss(const tailor_goals *goals, const tailor_goal_figures *figures,
                      sim_goal_set set, double margin);
bool sim_goals_any(const tailor_goals *goals, sim_goal_set set);

#endif
