#include "sims/tuning/goals.h"

tailor_goals tailor_goals_none(void)
{
    tailor_goals goals = {.from = -2, .to = 2};
    for (tailor_goal goal = 0; goal < TAILOR_GOAL_COUNT; goal++)
        goals.limit[goal] = NAN;
    return goals;
}

bool tailor_goal_limits_length(tailor_goal goal)
{
    return sim_goal_in(SIM_LENGTH_GOALS, goal);
}

static tailor_goal_figures goal_figures_of(tailor_figures all, const tailor_goals *goals)
{
    double points = goals->points_per_theta;
    return (tailor_goal_figures){{
        [TAILOR_GOAL_RMSE] = all.rmse,
        [TAILOR_GOAL_RELIABILITY] = all.reliability,
        [TAILOR_GOAL_WORST_RMSE] = {NAN, NAN},
        [TAILOR_GOAL_POINTS] = {points * all.rmse.value, points * all.rmse.error},
        [TAILOR_GOAL_MISCLASSIFIED] = all.misclassified,
        [TAILOR_GOAL_CONSISTENCY] = {NAN, NAN},
        [TAILOR_GOAL_MEAN_LENGTH] = all.length,
        [TAILOR_GOAL_P95_LENGTH] = {NAN, NAN},
    }};
}

/* The 95th percentile. Its error is by Woodruff's (1952) method: the share is raised by three
 * standard errors, and the change in the percentile is divided by three. */
static tailor_measure long_length(const uint64_t *lengths, size_t longest, double people)
{
    double value = (double)tailor_length_quantile(lengths, longest, 0.95);
    double share = 0.95 + 3 * tailor_share(0.95 * people, people).error;
    return (tailor_measure){value,
                            ((double)tailor_length_quantile(lengths, longest, share) - value) / 3};
}

static bool in_range(const tailor_goals *goals, const tailor_ability_bands *bands, size_t band)
{
    double centre = tailor_band_centre(bands, band);
    return centre >= goals->from - 1e-9 && centre <= goals->to + 1e-9;
}

static void keep_worse(tailor_measure *worst, tailor_measure rmse)
{
    if (isnan(worst->value) || rmse.value > worst->value)
        *worst = rmse;
}

tailor_goal_figures sim_goal_figures_of_run(const tailor_simulation *result,
                                            const tailor_goals *goals)
{
    tailor_goal_figures figures = goal_figures_of(result->overall, goals);
    figures.of[TAILOR_GOAL_CONSISTENCY] = result->consistency;
    figures.of[TAILOR_GOAL_P95_LENGTH] =
        long_length(result->lengths, result->longest, (double)result->examinees);
    for (size_t band = 0; band < result->bands.count; band++)
        if (in_range(goals, &result->bands, band))
            keep_worse(&figures.of[TAILOR_GOAL_WORST_RMSE], result->by_band[band].rmse);
    return figures;
}

tailor_goal_figures sim_goal_figures_in_sweep(const sim_sweep *sweep, tailor_rule_place place,
                                              const tailor_goals *goals, bool with_lengths)
{
    sim_sums sums = sim_sweep_sums(sweep, place);
    tailor_goal_figures figures = goal_figures_of(sim_figures_of(&sums, sweep->traits), goals);
    /* Consistency is no sum over people. Two normal errors differ by sqrt(2) times as much as one
     * is off, and so cross a cut about that much more often. Confirmation corrects the rest. */
    double people = sums.of[SIM_COUNT], wrong = figures.of[TAILOR_GOAL_MISCLASSIFIED].value;
    if (!isnan(goals->limit[TAILOR_GOAL_CONSISTENCY]))
        figures.of[TAILOR_GOAL_CONSISTENCY] = tailor_share((1 - M_SQRT2 * wrong) * people, people);
    if (with_lengths) {
        uint64_t lengths[SIM_LONGEST_SWEEP + 1];
        sim_sweep_lengths(sweep, place, lengths);
        figures.of[TAILOR_GOAL_P95_LENGTH] =
            long_length(lengths, place.max_items, sums.of[SIM_COUNT] / (double)sweep->traits);
    }
    for (size_t band = 0; sweep->tables[place.table].band_squares && band < sweep->bands.count;
         band++)
        if (in_range(goals, &sweep->bands, band))
            keep_worse(&figures.of[TAILOR_GOAL_WORST_RMSE],
                       sim_sweep_band_rmse(sweep, place, band));
    return figures;
}

double sim_goal_miss(const tailor_goals *goals, tailor_goal goal, tailor_measure figure,
                     double margin)
{
    double limit = goals->limit[goal];
    if (isnan(limit))
        return -INFINITY;
    bool is_floor = goal == TAILOR_GOAL_RELIABILITY || goal == TAILOR_GOAL_CONSISTENCY;
    double excess = is_floor ? limit - figure.value : figure.value - limit;
    double miss = (excess + (margin != 0 ? margin * figure.error : 0)) / limit;
    return isnan(miss) ? INFINITY : miss;
}

double sim_goals_miss(const tailor_goals *goals, const tailor_goal_figures *figures,
                      sim_goal_set set, double margin)
{
    double worst = -INFINITY;
    for (tailor_goal goal = 0; goal < TAILOR_GOAL_COUNT; goal++)
        if (sim_goal_in(set, goal))
            worst = fmax(worst, sim_goal_miss(goals, goal, figures->of[goal], margin));
    return worst;
}

bool sim_goals_any(const tailor_goals *goals, sim_goal_set set)
{
    for (tailor_goal goal = 0; goal < TAILOR_GOAL_COUNT; goal++)
        if (sim_goal_in(set, goal) && !isnan(goals->limit[goal]))
            return true;
    return false;
}
