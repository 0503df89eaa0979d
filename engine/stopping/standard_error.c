/* Fixed precision (Weiss and Kingsbury 1984): stop when the SE is at most its target, which is se,
 * or the value in se-bands for this estimate. */
#include "design/list.h"
#include "stopping/stopping.h"

#include <string.h>

static tailor_status read_se_bands(void *context, tailor_list *list, tailor_error *err)
{
    tailor_stopping_rules *rules = context;
    if (list->count > TAILOR_MAX_BANDS)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the limit is %d bands", TAILOR_MAX_BANDS);
    for (size_t i = 0; i < list->count; i++) {
        tailor_se_band *band = &rules->bands[rules->band_count++];
        char *to = list->entries[i].name, *from = strsep(&to, ":");
        if (!to || !list->entries[i].value)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "write each band as FROM:TO=SE, as 2:4=0.4");
        if (tailor_list_number(from, -INFINITY, INFINITY, &band->from, err) != TAILOR_OK ||
            tailor_list_number(to, band->from, INFINITY, &band->to, err) != TAILOR_OK ||
            tailor_list_number(list->entries[i].value, 0, 100, &band->se, err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        for (const tailor_se_band *other = rules->bands; other < band; other++)
            if (band->from < other->to && other->from < band->to)
                return tailor_fail(err, TAILOR_ERR_DESIGN, "%g:%g overlaps %g:%g", band->from,
                                   band->to, other->from, other->to);
    }
    return TAILOR_OK;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_stopping_rules *rules = &design->stopping;
    /* A classifier turns the default target off. */
    bool has_target = !rules->classifier->verdict || tailor_settings_is_set(settings, "se");
    rules->se = has_target ? tailor_settings_number(settings, "se") : 0;
    tailor_status status = tailor_list_read(settings, "se-bands", read_se_bands, rules, err);
    *in_force = rules->se > 0 || rules->band_count > 0;
    return status;
}

double tailor_design_target_se(const tailor_design *design, double theta)
{
    const tailor_stopping_rules *rules = &design->stopping;
    for (size_t i = 0; i < rules->band_count; i++)
        if (theta >= rules->bands[i].from - TAILOR_THETA_TIE &&
            theta <= rules->bands[i].to + TAILOR_THETA_TIE)
            return rules->bands[i].se;
    return rules->se;
}

static bool is_met(const tailor_test_state *state, double threshold)
{
    (void)threshold;
    double target = tailor_design_target_se(state->evidence->design, state->estimate.theta);
    return state->estimate.se <= tailor_tie_ceiling(target);
}

const tailor_stopping_descriptor tailor_stopping_se = {
    .reason = TAILOR_STOP_SE,
    .name = "se",
    .description = "the score is precise enough",
    .one_trait_options = {"se-bands"},
    .read = read_options,
    .is_met = is_met,
};
