/* Revuelta and Ponsoda's (1998) progressive-restricted method: the highest (1 - s) R + s V, where V
 * is the criterion, R is uniform between 0 and the best V, and s is the progress, so that chance
 * gives way to the criterion as the test goes on. An item that has reached the cap is closed. */
#include "selection/exposure/method.h"

static tailor_status prepare(tailor_design *design, tailor_error *err)
{
    const tailor_criterion *criterion = design->selection.criterion;
    if (!criterion->is_distance && !criterion->is_random)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "exposure = progressive blends chance with a measure of information, "
                       "which select = %s is not",
                       tailor_settings_text(design->settings, "select"));
}

static double ratio_of_errors(double ratio)
{
    return ratio;
}

static tailor_item_id pick(tailor_selector *selector, const tailor_situation *now,
                           tailor_query *query, double share)
{
    if (share == 0)
        return tailor_selector_any(selector, now);
    query->key = now->noise_key;
    double best = 0;
    if (selector->index.design) {
        /* The index's floor is within a fraction of a percent, which is all that R needs. */
        tailor_index_contenders(&selector->index, *now->aim, query, NULL);
        best = query->floor;
    } else {
        tailor_item_id item = tailor_selector_best(selector, now, query);
        best = item == TAILOR_NO_ITEM ? 0 : tailor_criterion_value(now, &selector->matrix, item);
    }
    query->noise = (float)(tailor_max(best, 0) * ((1 - share) / share));
    return tailor_selector_best(selector, now, query);
}

static void blend(tailor_selector *selector, const tailor_situation *now, size_t count,
                  double share)
{
    double best = TAILOR_TIE_SHARE;
    for (size_t i = 0; i < count; i++)
        best = tailor_max(selector->values[i], best);
    for (size_t i = 0; i < count; i++)
        selector->values[i] = share * selector->values[i] +
                              (1 - share) * best * tailor_noise(now->noise_key, selector->items[i]);
}

/* Open for as much of the next batch as the cap has room. */
static double move_gate(const tailor_exposure *exposure, const tailor_exposure_rules *rules,
                        size_t cell, double visits)
{
    double tests = (double)exposure->tests, cap = rules->cap;
    double batch = (double)tailor_exposure_next_update(exposure->tests) - tests;
    double coming = tailor_max(batch * visits / tailor_max(tests, 1), 1);
    return tailor_clamp((cap * (visits + coming - 1) + 1 - exposure->given[cell]) / coming, 0, 1);
}

const tailor_exposure_method tailor_exposure_progressive = {
    .phrase = "best blend of chance and the criterion",
    .random = true,
    .adds_noise = true,
    .holds_cap = true,
    .prepare = prepare,
    .progress_by_se = ratio_of_errors,
    .pick = pick,
    .blend = blend,
    .move_gate = move_gate,
};
