/* Evaluates every rule of some families from one set of long tests.
 *
 * A rule only decides where a test ends, so a person's figures under it are those of their long
 * test at that step. The levels under which a test is still running after a step form a rectangle
 * with a corner at the origin. The change in the person's figures at the next step is added at the
 * far corner alone, and running sums over the levels and the steps then give every rule's totals.
 * The work is one addition per step and family, however many rules there are. */
#ifndef TAILOR_SIMS_TUNING_SWEEP_H
#define TAILOR_SIMS_TUNING_SWEEP_H

#include "sims/simulation/population.h"
#include "sims/simulation/sums.h"
#include "sims/tuning/rule.h"

enum { SIM_LONGEST_SWEEP = 300 };

typedef struct {
    sim_family family;
    sim_terms *terms;      /* lengths by SE levels by own levels */
    int64_t *band_squares; /* the same by bands: squared errors; NULL unless asked for */
} sim_table;

static inline size_t sim_table_cell(const sim_table *table, size_t length, size_t se, size_t own)
{
    return (length * table->family.se.count + se) * table->family.own.count + own;
}

typedef struct sim_sweep {
    size_t shortest, longest; /* of any test */
    size_t lowest_limit;      /* the least max-items that is tried */
    size_t traits;
    tailor_ability_bands bands;
    int64_t band_terms[TAILOR_MAX_ABILITY_BANDS];
    size_t table_count;
    sim_table tables[TAILOR_MOST_RULE_FAMILIES];
} sim_sweep;

/* The population has at most SIM_MOST_TERMS people. Exposure gates are held as the settings give
 * them, or open. */
tailor_status sim_sweep_run(const tailor_design *design, const tailor_simulees *population,
                            const sim_family *families, size_t count, bool by_band,
                            const tailor_progress *progress, sim_sweep **out, tailor_error *err);
void sim_sweep_free(sim_sweep *sweep);
size_t sim_sweep_rules(const sim_sweep *sweep);

tailor_tuned_rule sim_sweep_rule(const sim_sweep *sweep, tailor_rule_place place);
sim_sums sim_sweep_sums(const sim_sweep *sweep, tailor_rule_place place);
/* Fills lengths[0] to lengths[place.max_items] with how many tests had each. */
void sim_sweep_lengths(const sim_sweep *sweep, tailor_rule_place place, uint64_t *lengths);
/* Needs by_band. NAN for an empty band. */
tailor_measure sim_sweep_band_rmse(const sim_sweep *sweep, tailor_rule_place place, size_t band);

#endif
