/* Reads the options for stopping and for pass or fail decisions. */
#include "design/design.h"
#include "design/list.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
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

static tailor_status read_cuts(void *context, tailor_list *list, tailor_error *err)
{
    tailor_design *design = context;
    tailor_stopping_rules *rules = &design->stopping;
    /* The likelihood ratios look this far either side of a cut. */
    double inset = rules->classifier >= TAILOR_CLASSIFY_SPRT ? rules->indifference : 0;
    rules->cut_count = list->count;
    if (tailor_list_rising(list, design->grid.lowest, design->grid.highest, TAILOR_MAX_CUTS,
                           rules->cuts, err) != TAILOR_OK)
        return TAILOR_ERR_DESIGN;
    if (rules->cuts[0] - inset < design->grid.lowest ||
        rules->cuts[list->count - 1] + inset > design->grid.highest)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "the indifference region, %g either side of a cut, crosses theta-min or theta-max",
            inset);
    return TAILOR_OK;
}

double tailor_interval_certainty(double confidence)
{
    return gsl_cdf_ugaussian_Pinv((1 + confidence) / 2);
}

double tailor_ratio_certainty(double alpha, double beta)
{
    return log((1 - beta) / alpha);
}

static tailor_status read_classification(tailor_design *design, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_stopping_rules *rules = &design->stopping;
    rules->classifier = (tailor_classifier)tailor_settings_number(settings, "classify");
    rules->indifference = tailor_settings_number(settings, "indifference");
    double false_pass = tailor_settings_number(settings, "alpha");
    double false_fail = tailor_settings_number(settings, "beta");
    rules->certainty = tailor_ratio_certainty(false_pass, false_fail);
    rules->fail_scale = rules->certainty / tailor_ratio_certainty(false_fail, false_pass);
    if (rules->classifier == TAILOR_CLASSIFY_INTERVAL)
        rules->certainty =
            tailor_interval_certainty(tailor_settings_number(settings, "confidence"));
    tailor_status status = tailor_list_read(settings, "cut", read_cuts, design, err);
    if (status != TAILOR_OK || rules->classifier == TAILOR_CLASSIFY_NONE)
        return status;
    if (rules->cut_count == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "classify = %s needs a pass mark: set cut",
                           tailor_settings_text(settings, "classify"));
    if (!tailor_settings_is_set(settings, "se"))
        rules->se = 0;
    return TAILOR_OK;
}

tailor_status tailor_design_read_stopping(tailor_design *design, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    tailor_stopping_rules *rules = &design->stopping;
    rules->min_items = (size_t)tailor_settings_number(settings, "min-items");
    rules->max_items = (size_t)tailor_settings_number(settings, "max-items");
    rules->se = tailor_settings_number(settings, "se");
    rules->theta_change = tailor_settings_number(settings, "theta-change");
    rules->se_change = tailor_settings_number(settings, "se-change");
    rules->min_information = tailor_settings_number(settings, "min-information");
    rules->min_gain = tailor_settings_number(settings, "min-gain");
    if (tailor_settings_is_set(settings, "min-items") && rules->min_items > rules->max_items)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "min-items (%zu) is above max-items (%zu); change one of them",
                           rules->min_items, rules->max_items);
    if (tailor_design_changes(design, "min-items") && rules->min_items > design->bank->count)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "min-items is %zu, but the bank has %zu items",
                           rules->min_items, design->bank->count);
    tailor_status status = tailor_list_read(settings, "se-bands", read_se_bands, rules, err);
    return status != TAILOR_OK ? status : read_classification(design, err);
}

size_t tailor_design_cuts(const tailor_design *design, const double **cuts)
{
    *cuts = design->stopping.cuts;
    return design->stopping.cut_count;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t tailor_design_longest(const tailor_design *design)
{
    return smaller(design->stopping.max_items, design->content.reachable);
}

size_t tailor_design_shortest(const tailor_design *design)
{
    const tailor_stopping_rules *rules = &design->stopping;
    bool stops_early = rules->se > 0 || rules->band_count > 0 || rules->theta_change > 0 ||
                       rules->se_change > 0 || rules->min_information > 0 || rules->min_gain > 0 ||
                       rules->classifier != TAILOR_CLASSIFY_NONE;
    size_t longest = tailor_design_longest(design);
    return stops_early ? smaller(rules->min_items ? rules->min_items : 1, longest) : longest;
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
