/* What a reader of a run must not overlook. */
#include "ui/commands/simulate/summary.h"

#include <glib.h>
#include <string.h>

static void warn_of_missed_target(ui_report *report, const char *whose, const tailor_design *design,
                                  const sim_result *result)
{
    double target = tailor_design_target_se(design, 0);
    double cut_short =
        (double)(result->stops[TAILOR_STOP_MAX_ITEMS] + result->stops[TAILOR_STOP_BANK_EXHAUSTED]) /
        (double)result->examinees;
    if (target == 0 || cut_short < 0.1)
        return;
    g_autofree char *reason = NULL;
    if (result->traits == 1) {
        g_autofree sim_precision *precision = g_new(sim_precision, 1);
        sim_check_precision(design, 0, 1, precision);
        g_autofree char *range = ui_reach_text(&precision->whole_bank);
        if (precision->whole_bank.share_outside > 0.01)
            reason = g_strdup_printf(" The whole bank reaches it %s%s.",
                                     precision->whole_bank.range_count ? "only for abilities " : "",
                                     range);
    }
    ui_report_warning(report,
                      "%s%.0f%% of tests ended before reaching SE %g.%s See tailor bank check.",
                      whose, 100 * cut_short, target, reason ? reason : "");
}

static void warn_of_broken_cap(ui_report *report, const char *whose, const tailor_design *design,
                               const sim_result *result)
{
    double cap = ui_design_cap(design);
    if (sim_given_beyond_cap(result, cap) == 0)
        return;
    double highest = sim_exposure_of(result->given, result->items, result->examinees).highest.value;
    double length = sim_figures_of(&result->overall, result->traits).length.value;
    double even = length / sim_check_supply(design, SIZE_MAX, 1).supply;
    g_autofree char *cause = even < 0.8 * cap && !tailor_design_shares_exposure(design) &&
                                     !tailor_design_has_area_rules(design)
                                 ? g_strdup("The gates were derived for people from the prior; "
                                            "exposure = eligibility adapts to others.")
                                 : g_strdup_printf("With %.1f items a test, even use of the whole "
                                                   "bank gives %.3f. See tailor bank check.",
                                                   length, even);
    ui_report_warning(report, "%sThe exposure cap of %g was not held: one item reached %.3f. %s",
                      whose, cap, highest, cause);
}

static void warn_of_idle_options(ui_report *report, const char *whose,
                                 const tailor_settings *settings)
{
    static const struct {
        const char *option, *under, *values;
    } NEEDS[] = {
        {"confidence", "classify", "interval"},
        {"indifference", "classify", "sprt or glr"},
        {"alpha", "classify", "sprt or glr"},
        {"beta", "classify", "sprt or glr"},
    };
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        tailor_method_words readers = tailor_exposure_readers(option->name);
        if (*readers.text && tailor_settings_is_set(settings, option->name) &&
            !tailor_exposure_reads(settings, option->name))
            ui_report_warning(report, "%s%s has no effect unless exposure is %s.", whose,
                              option->name, readers.text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++)
        if (tailor_settings_is_set(settings, NEEDS[i].option) &&
            !strstr(NEEDS[i].values, tailor_settings_text(settings, NEEDS[i].under)))
            ui_report_warning(report, "%s%s has no effect unless %s is %s.", whose, NEEDS[i].option,
                              NEEDS[i].under, NEEDS[i].values);
}

void ui_report_warnings(ui_report *report, const char *name, const tailor_design *design,
                        const sim_result *result)
{
    g_autofree char *whose = name ? g_strconcat(name, ": ", NULL) : g_strdup("");
    warn_of_idle_options(report, whose, tailor_design_settings(design));
    warn_of_missed_target(report, whose, design, result);
    warn_of_broken_cap(report, whose, design, result);
}
