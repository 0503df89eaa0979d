/* Reads one rule's figures from a finished sweep. */
#include "sims/tuning/sweep.h"

#include <glib.h>

void sim_sweep_free(sim_sweep *sweep)
{
    for (size_t f = 0; sweep && f < sweep->table_count; f++) {
        g_free(sweep->tables[f].terms);
        g_free(sweep->tables[f].band_squares);
    }
    g_free(sweep);
}

size_t sim_sweep_rules(const sim_sweep *sweep)
{
    size_t rules = 0;
    for (size_t f = 0; f < sweep->table_count; f++)
        rules += sim_table_cell(&sweep->tables[f], sweep->longest - sweep->lowest_limit + 1, 0, 0);
    return rules;
}

tailor_tuned_rule sim_sweep_rule(const sim_sweep *sweep, tailor_rule_place place)
{
    const sim_family *family = &sweep->tables[place.table].family;
    tailor_tuned_rule rule = family->base;
    rule.se = family->se.value[place.se];
    rule.own = family->own.value[place.own];
    rule.max_items = place.max_items;
    return rule;
}

static size_t cell_at(const sim_sweep *sweep, tailor_rule_place place, size_t max_items)
{
    return sim_table_cell(&sweep->tables[place.table], max_items, place.se, place.own);
}

sim_sums sim_sweep_sums(const sim_sweep *sweep, tailor_rule_place place)
{
    sim_sums sums = {0};
    sim_sums_add_terms(&sums,
                       &sweep->tables[place.table].terms[cell_at(sweep, place, place.max_items)]);
    return sums;
}

/* Raising max-items by one adds an item for each test that would have gone on. */
void sim_sweep_lengths(const sim_sweep *sweep, tailor_rule_place place, uint64_t *lengths)
{
    const sim_terms *terms = sweep->tables[place.table].terms;
    int64_t reaching = terms[cell_at(sweep, place, 0)].of[SIM_COUNT];
    for (size_t length = 0; length <= place.max_items; length++) {
        int64_t going_on = 0;
        if (length < place.max_items)
            going_on = terms[cell_at(sweep, place, length + 1)].of[SIM_LENGTH] -
                       terms[cell_at(sweep, place, length)].of[SIM_LENGTH];
        lengths[length] = (uint64_t)(reaching - going_on) / sweep->traits;
        reaching = going_on;
    }
}

tailor_measure sim_sweep_band_rmse(const sim_sweep *sweep, tailor_rule_place place, size_t band)
{
    size_t cell = cell_at(sweep, place, place.max_items) * sweep->bands.count + band;
    double terms = (double)sweep->band_terms[band];
    double rmse = sqrt((double)sweep->tables[place.table].band_squares[cell] * SIM_QUANTUM / terms);
    /* Normal errors would give 0.71; those of adaptive tests have somewhat longer tails. */
    return (tailor_measure){rmse, 0.8 * rmse / sqrt(terms / (double)sweep->traits)};
}
