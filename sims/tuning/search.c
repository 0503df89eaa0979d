#include "sims/tuning/search.h"

#include <glib.h>

static const double PRICE_OF_A_PART = 0.004;

double sim_search_cost(const sim_search *search, const sim_standing *standing)
{
    bool shortest = sim_goals_any(&search->goals, SIM_GOAL_RMSE, SIM_GOAL_MEAN_LENGTH);
    return standing->of[shortest ? SIM_GOAL_MEAN_LENGTH : search->precision].value;
}

bool sim_pick_is_better(const sim_pick *pick, const sim_pick *other)
{
    if (pick->length_miss != other->length_miss)
        return pick->length_miss < other->length_miss;
    if (pick->precision_miss != other->precision_miss)
        return pick->precision_miss < other->precision_miss;
    return pick->cost < other->cost;
}

static sim_pick judge(const sim_sweep *sweep, sim_place place, const sim_search *search,
                      bool with_lengths)
{
    const sim_goals *goals = &search->goals;
    sim_pick pick = {.place = place,
                     .rule = sim_sweep_rule(sweep, place),
                     .standing = sim_standing_in_sweep(sweep, place, goals, with_lengths)};
    sim_standing expected = pick.standing;
    for (sim_goal goal = 0; goal < SIM_GOAL_COUNT; goal++)
        expected.of[goal].value += search->offset[goal];
    pick.precision_miss = fmax(
        sim_goals_miss(goals, &expected, SIM_GOAL_RMSE, SIM_GOAL_MEAN_LENGTH, search->margin), 0);
    pick.length_miss = fmax(
        sim_goals_miss(goals, &expected, SIM_GOAL_MEAN_LENGTH, SIM_GOAL_COUNT, search->margin), 0);
    int parts = (pick.rule.se > 0) + (pick.rule.own > 0) + (place.max_items < sweep->longest) +
                (pick.rule.kind == SIM_TAIL_SE);
    pick.cost = sim_search_cost(search, &expected) * (1 + PRICE_OF_A_PART * parts);
    return pick;
}

static sim_place first_place(const sim_sweep *sweep, size_t table)
{
    return (sim_place){.table = table, .max_items = sweep->longest};
}

/* Steps through a table, from the longest max-items down to shortest. */
static bool next_place(const sim_sweep *sweep, sim_place *place, size_t shortest)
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

sim_pick sim_search_table(const sim_sweep *sweep, size_t table, const sim_search *search)
{
    bool with_lengths = !isnan(search->goals.limit[SIM_GOAL_LONG_LENGTH]);
    sim_place place = first_place(sweep, table);
    sim_pick best = judge(sweep, place, search, with_lengths);
    while (next_place(sweep, &place, search->keep_max_items ? sweep->longest : sweep->shortest)) {
        sim_pick pick = judge(sweep, place, search, with_lengths);
        if (sim_pick_is_better(&pick, &best))
            best = pick;
    }
    return judge(sweep, best.place, search, true);
}

void sim_search_frontier(const sim_sweep *sweep, const sim_search *search, bool plain,
                         sim_frontier *out)
{
    struct {
        sim_place place;
        int64_t loss;
        bool filled;
    } bins[SIM_FRONTIER_POINTS] = {0};
    double span = (double)(sweep->longest - sweep->shortest) + 1e-9;
    for (size_t table = 0; table < (plain ? 1 : sweep->table_count); table++) {
        const sim_table *prices = &sweep->tables[table];
        sim_place place = first_place(sweep, table);
        do {
            const int64_t *sum =
                prices->terms[sim_table_cell(prices, place.max_items, place.se, place.own)].of;
            double beyond =
                (double)sum[SIM_LENGTH] / (double)MAX(sum[SIM_COUNT], 1) - (double)sweep->shortest;
            /* Short tests differ most, so their bins are narrower. */
            size_t bin = (size_t)(sqrt(MAX(beyond, 0) / span) * SIM_FRONTIER_POINTS);
            int64_t loss = search->precision == SIM_GOAL_RMSE
                               ? sum[SIM_ERROR_SQUARED]
                               : sum[SIM_FALSE_PASS] + sum[SIM_FALSE_FAIL];
            bin = MIN(bin, SIM_FRONTIER_POINTS - 1);
            if (!bins[bin].filled || loss < bins[bin].loss) {
                bins[bin].place = place;
                bins[bin].loss = loss;
                bins[bin].filled = true;
            }
        } while (next_place(sweep, &place, plain ? sweep->longest : sweep->shortest));
    }
    out->count = 0;
    int64_t least = INT64_MAX;
    for (size_t bin = 0; bin < SIM_FRONTIER_POINTS; bin++)
        if (bins[bin].filled && bins[bin].loss < least) {
            least = bins[bin].loss;
            out->points[out->count++] = judge(sweep, bins[bin].place, search, true);
        }
}
