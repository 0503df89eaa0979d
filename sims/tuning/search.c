/* An exhaustive search of the sweep. Rules are ordered by their miss on length, then by their miss
 * on precision, then by cost (1 + penalty parts), where parts counts the thresholds in use. */
#include "sims/tuning/search.h"

#include <glib.h>

static const double COMPLEXITY_PENALTY = 0.004;

double sim_search_cost(const sim_search *search, const tailor_goal_figures *figures)
{
    bool shortest = sim_goals_any(&search->goals, SIM_PRECISION_GOALS);
    return figures->of[shortest ? TAILOR_GOAL_MEAN_LENGTH : search->precision].value;
}

bool sim_rule_is_better(const tailor_evaluated_rule *pick, const tailor_evaluated_rule *other)
{
    if (pick->length_miss != other->length_miss)
        return pick->length_miss < other->length_miss;
    if (pick->precision_miss != other->precision_miss)
        return pick->precision_miss < other->precision_miss;
    return pick->cost < other->cost;
}

static tailor_evaluated_rule evaluate(const sim_sweep *sweep, tailor_rule_place place,
                                      const sim_search *search, bool with_lengths)
{
    const tailor_goals *goals = &search->goals;
    tailor_evaluated_rule pick = {.place = place,
                                  .rule = sim_sweep_rule(sweep, place),
                                  .figures =
                                      sim_goal_figures_in_sweep(sweep, place, goals, with_lengths)};
    tailor_goal_figures expected = pick.figures;
    for (tailor_goal goal = 0; goal < TAILOR_GOAL_COUNT; goal++)
        expected.of[goal].value += search->offset[goal];
    pick.precision_miss =
        fmax(sim_goals_miss(goals, &expected, SIM_PRECISION_GOALS, search->margin), 0);
    pick.length_miss = fmax(sim_goals_miss(goals, &expected, SIM_LENGTH_GOALS, search->margin), 0);
    int parts = (pick.rule.se > 0) + (pick.rule.own > 0) + (place.max_items < sweep->longest) +
                pick.rule.kind->sets_tail_se;
    pick.cost = sim_search_cost(search, &expected) * (1 + COMPLEXITY_PENALTY * parts);
    return pick;
}

static tailor_rule_place first_place(const sim_sweep *sweep, size_t table)
{
    return (tailor_rule_place){.table = table, .max_items = sweep->longest};
}

/* Steps through a table, from the longest max-items down to shortest. */
static bool next_place(const sim_sweep *sweep, tailor_rule_place *place, size_t shortest)
{
    const sim_family *family = &sweep->tables[place->table].family;
    if (++place->own < family->own.count)
        return true;
    place->own = 0;
    if (++place->se < family->se.count)
        return true;
    place->se = 0;
    return place->max_items-- > shortest;
}

tailor_evaluated_rule sim_search_table(const sim_sweep *sweep, size_t table,
                                       const sim_search *search)
{
    bool with_lengths = !isnan(search->goals.limit[TAILOR_GOAL_P95_LENGTH]);
    tailor_rule_place place = first_place(sweep, table);
    tailor_evaluated_rule best = evaluate(sweep, place, search, with_lengths);
    while (
        next_place(sweep, &place, search->keep_max_items ? sweep->longest : sweep->lowest_limit)) {
        tailor_evaluated_rule pick = evaluate(sweep, place, search, with_lengths);
        if (sim_rule_is_better(&pick, &best))
            best = pick;
    }
    return evaluate(sweep, best.place, search, true);
}

void sim_search_frontier(const sim_sweep *sweep, const sim_search *search, bool plain,
                         tailor_frontier *out)
{
    struct {
        tailor_rule_place place;
        int64_t loss;
        bool filled;
    } bins[TAILOR_FRONTIER_POINTS] = {0};
    double span = (double)(sweep->longest - sweep->shortest) + 1e-9;
    for (size_t table = 0; table < (plain ? 1 : sweep->table_count); table++) {
        const sim_table *totals = &sweep->tables[table];
        tailor_rule_place place = first_place(sweep, table);
        do {
            const int64_t *sum =
                totals->terms[sim_table_cell(totals, place.max_items, place.se, place.own)].of;
            double beyond =
                (double)sum[SIM_LENGTH] / (double)MAX(sum[SIM_COUNT], 1) - (double)sweep->shortest;
            /* Short tests differ most, so their bins are narrower. */
            size_t bin = (size_t)(sqrt(MAX(beyond, 0) / span) * TAILOR_FRONTIER_POINTS);
            int64_t loss = search->precision == TAILOR_GOAL_RMSE
                               ? sum[SIM_ERROR_SQUARED]
                               : sum[SIM_FALSE_PASS] + sum[SIM_FALSE_FAIL];
            bin = MIN(bin, TAILOR_FRONTIER_POINTS - 1);
            if (!bins[bin].filled || loss < bins[bin].loss) {
                bins[bin].place = place;
                bins[bin].loss = loss;
                bins[bin].filled = true;
            }
        } while (next_place(sweep, &place, plain ? sweep->longest : sweep->lowest_limit));
    }
    out->count = 0;
    int64_t least = INT64_MAX;
    for (size_t bin = 0; bin < TAILOR_FRONTIER_POINTS; bin++)
        if (bins[bin].filled && bins[bin].loss < least) {
            least = bins[bin].loss;
            out->points[out->count++] = evaluate(sweep, bins[bin].place, search, true);
        }
}
