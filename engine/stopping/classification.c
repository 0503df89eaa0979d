/* Stop when the classifier's certainty of a class reaches the design's. The classifiers are in
 * confidence_interval.c and likelihood_ratio.c. */
#include "reporting/cuts.h"
#include "stopping/stopping.h"
#include "tailor/scale.h"

const tailor_classifier_descriptor tailor_classifier_none = {.id = TAILOR_CLASSIFY_NONE};

#define ADDRESS(name, word) &tailor_classifier_##name,
static const tailor_classifier_descriptor *const CLASSIFIERS[] = {TAILOR_CLASSIFIERS(ADDRESS) NULL};

const tailor_classifier_descriptor *tailor_classifier_find(tailor_classifier id)
{
    for (const tailor_classifier_descriptor *const *method = CLASSIFIERS; *method; method++)
        if ((*method)->id == id)
            return *method;
    return &tailor_classifier_none;
}

int tailor_design_classify(const tailor_design *design, double theta)
{
    const tailor_stopping_rules *rules = &design->stopping;
    return rules->cut_count ? tailor_cuts_reached(rules->cuts, rules->cut_count, theta) : -1;
}

double tailor_nearest_cut(const tailor_stopping_rules *rules, double theta)
{
    double nearest = rules->cuts[0];
    for (size_t cut = 1; cut < rules->cut_count; cut++)
        if (fabs(rules->cuts[cut] - theta) < fabs(nearest - theta) - 2 * TAILOR_THETA_TIE)
            nearest = rules->cuts[cut];
    return nearest;
}

static tailor_status check_cut(const tailor_design *design, const tailor_scale *scale, double cut,
                               tailor_error *err)
{
    const tailor_stopping_rules *rules = &design->stopping;
    double lowest = design->grid.lowest, highest = design->grid.highest;
    if (design->bank->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "pass marks need a bank of one dimension");
    if (cut < lowest || cut > highest)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a pass mark must be an ability from %g to %g, which are the scores %g "
                           "to %g",
                           lowest, highest, scale->mean + scale->sd * lowest,
                           scale->mean + scale->sd * highest);
    /* The likelihood ratios look this far either side of a cut. */
    double inset = rules->classifier->is_likelihood_ratio ? rules->indifference : 0;
    if (cut - inset < lowest || cut + inset > highest)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "the indifference region, %g either side of a cut, crosses theta-min or theta-max",
            inset);
    return TAILOR_OK;
}

static tailor_status read_cuts(tailor_design *design, tailor_error *err)
{
    tailor_stopping_rules *rules = &design->stopping;
    tailor_scale scale;
    tailor_status status = tailor_scale_read(design->settings, &scale, err);
    for (size_t i = 0; status == TAILOR_OK && i < scale.cut_count; i++) {
        rules->cuts[rules->cut_count++] = scale.cuts[i];
        status = check_cut(design, &scale, scale.cuts[i], err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "%s",
                                tailor_design_changes(design, "cut") ? "cut" : "score-cut");
    }
    return status;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_stopping_rules *rules = &design->stopping;
    rules->classifier = CLASSIFIERS[(size_t)tailor_settings_number(settings, "classify")];
    *in_force = rules->classifier->verdict != NULL;
    rules->indifference = tailor_settings_number(settings, "indifference");
    double false_pass = tailor_settings_number(settings, "alpha");
    double false_fail = tailor_settings_number(settings, "beta");
    double to_pass = tailor_ratio_certainty(false_pass, false_fail);
    rules->fail_scale = to_pass / tailor_ratio_certainty(false_fail, false_pass);
    rules->certainty =
        rules->classifier->is_likelihood_ratio
            ? to_pass
            : tailor_interval_certainty(tailor_settings_number(settings, "confidence"));
    tailor_status status = read_cuts(design, err);
    if (status == TAILOR_OK && *in_force && rules->cut_count == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "classify = %s needs a pass mark: set cut",
                           tailor_settings_text(settings, "classify"));
    return status;
}

static bool is_met(const tailor_test_state *state, double threshold)
{
    (void)threshold;
    const tailor_stopping_rules *rules = &state->evidence->design->stopping;
    return rules->classifier->verdict(state, rules->indifference).certainty >=
           tailor_tie_floor(rules->certainty);
}

const tailor_stopping_descriptor tailor_stopping_classified = {
    .reason = TAILOR_STOP_CLASSIFIED,
    .name = "classified",
    .description = "the decision is clear",
    .one_trait_options = {"cut", "classify"},
    .read = read_options,
    .is_met = is_met,
};
