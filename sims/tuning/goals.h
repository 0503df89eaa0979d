/* What the tuner is asked for, and how a rule stands against it. */
#ifndef TAILOR_SIMS_TUNING_GOALS_H
#define TAILOR_SIMS_TUNING_GOALS_H

#include "sims/simulation/run.h"
#include "sims/tuning/sweep.h"

typedef enum {
    SIM_GOAL_RMSE,
    SIM_GOAL_RELIABILITY, /* the only one that is a floor */
    SIM_GOAL_WORST_RMSE,
    SIM_GOAL_MISCLASSIFIED,
    SIM_GOAL_MEAN_LENGTH,
    SIM_GOAL_LONG_LENGTH, /* the 95th percentile */
    SIM_GOAL_COUNT
} sim_goal;

typedef struct {
    double limit[SIM_GOAL_COUNT]; /* NAN for none */
    double from, to;              /* the worst RMSE is over the bands centred in this range */
} sim_goals;

typedef struct {
    sim_measure of[SIM_GOAL_COUNT];
} sim_standing;

sim_standing sim_standing_of_run(const sim_result *result, const sim_goals *goals);
/* The worst RMSE is NAN in a sweep without bands, and the 95th percentile unless with_lengths. */
sim_standing sim_standing_in_sweep(const sim_sweep *sweep, sim_place place, const sim_goals *goals,
                                   bool with_lengths);

/* By what share of its limit a figure misses, after moving it this many standard errors the wrong
 * way. Zero or less means that it is met; minus infinity that there is no such goal. */
double sim_goal_miss(const sim_goals *goals, sim_goal goal, sim_measure figure, double margin);
/* The greatest miss among goals from first up to, but without, end. */
double sim_goals_miss(const sim_goals *goals, const sim_standing *standing, sim_goal first,
                      sim_goal end, double margin);
bool sim_goals_any(const sim_goals *goals, sim_goal first, sim_goal end);

#endif
