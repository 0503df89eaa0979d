#include "sims/tuning/goals.h"

static sim_standing standing_of(const sim_sums *sums, size_t traits)
{
    sim_figures figures = sim_figures_of(sums, traits);
    return (sim_standing){{
        [SIM_GOAL_RMSE] = figures.rmse,
        [SIM_GOAL_RELIABILITY] = figures.reliability,
        [SIM_GOAL_WORST_RMSE] = {NAN, NAN},
        [SIM_GOAL_MISCLASSIFIED] = figures.misclassified,
        [SIM_GOAL_MEAN_LENGTH] = figures.length,
        [SIM_GOAL_LONG_LENGTH] = {NAN, NAN},
    }};
}

/* The error is a third of the way to the percentile that lies three of its own errors higher. */
static sim_measure long_length(const uint64_t *lengths, size_t longest, double people)
{
    double value = (double)sim_length_quantile(lengths, longest, 0.95);
    double share = 0.95 + 3 * sim_share(0.95 * people, people).error;
    return (sim_measure){value, ((double)sim_length_quantile(lengths, longest, share) - value) / 3};
}

static bool in_range(const sim_goals *goals, const sim_bands *bands, size_t band)
{
    double centre = sim_band_centre(bands, band);
    return centre >= goals->from - 1e-9 && centre <= goals->to + 1e-9;
}

static void keep_worse(sim_measure *worst, sim_measure rmse)
{
    if (isnan(worst->value) || rmse.value > worst->value)
        *worst = rmse;
}

sim_standing sim_standing_of_run(const sim_result *result, const sim_goals *goals)
{
    sim_standing standing = standing_of(&result->overall, result->traits);
    standing.of[SIM_GOAL_LONG_LENGTH] =
        long_length(result->lengths, result->longest, (double)result->examinees);
    for (size_t band = 0; band < result->bands.count; band++)
        if (in_range(goals, &result->bands, band))
            keep_worse(&standing.of[SIM_GOAL_WORST_RMSE],
                       sim_figures_of(&result->by_band[band], result->traits).rmse);
    return standing;
}

sim_standing sim_standing_in_sweep(const sim_sweep *sweep, sim_place place, const sim_goals *goals,
                                   bool with_lengths)
{
    sim_sums sums = sim_sweep_sums(sweep, place);
    sim_standing standing = standing_of(&sums, sweep->traits);
    if (with_lengths) {
        uint64_t lengths[SIM_LONGEST_SWEEP + 1];
        sim_sweep_lengths(sweep, place, lengths);
        standing.of[SIM_GOAL_LONG_LENGTH] =
            long_length(lengths, place.max_items, sums.of[SIM_COUNT] / (double)sweep->traits);
    }
    for (size_t band = 0; sweep->tables[place.table].band_squares && band < sweep->bands.count;
         band++)
        if (in_range(goals, &sweep->bands, band))
            keep_worse(&standing.of[SIM_GOAL_WORST_RMSE], sim_sweep_band_rmse(sweep, place, band));
    return standing;
}

double sim_goal_miss(const sim_goals *goals, sim_goal goal, sim_measure figure, double margin)
{
    double limit = goals->limit[goal];
    if (isnan(limit))
        return -INFINITY;
    double excess = goal == SIM_GOAL_RELIABILITY ? limit - figure.value : figure.value - limit;
    double miss = (excess + (margin != 0 ? margin * figure.error : 0)) / limit;
    return isnan(miss) ? INFINITY : miss;
}

double sim_goals_miss(const sim_goals *goals, const sim_standing *standing, sim_goal first,
                      sim_goal end, double margin)
{
    double worst = -INFINITY;
    for (sim_goal goal = first; goal < end; goal++)
        worst = fmax(worst, sim_goal_miss(goals, goal, standing->of[goal], margin));
    return worst;
}

bool sim_goals_any(const sim_goals *goals, sim_goal first, sim_goal end)
{
    for (sim_goal goal = first; goal < end; goal++)
        if (!isnan(goals->limit[goal]))
            return true;
    return false;
}
