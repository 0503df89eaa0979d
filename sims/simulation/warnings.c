/* What a reader of a run must not overlook. */
#include "sims/check/check.h"
#include "sims/simulation/run.h"
#include "tailor/numbers.h"

#include <glib.h>
#include <string.h>

enum { SENTENCE_SIZE = 1024 };

G_GNUC_PRINTF(2, 3) static void warn(GPtrArray *warnings, const char *format, ...)
{
    char text[SENTENCE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tailor_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    g_ptr_array_add(warnings, g_strdup(text));
}

static void warn_of_missed_target(GPtrArray *warnings, const tailor_design *design,
                                  const tailor_simulation *result)
{
    double target = tailor_design_target_se(design, 0);
    double cut_short =
        (double)(result->stops[TAILOR_STOP_MAX_ITEMS] + result->stops[TAILOR_STOP_BANK_EXHAUSTED]) /
        (double)result->examinees;
    if (target == 0 || cut_short < 0.1)
        return;
    g_autofree char *reason = NULL;
    if (result->traits == 1) {
        g_autofree tailor_precision *precision = g_new(tailor_precision, 1);
        tailor_check_precision(design, 0, 1, precision);
        const char *range = precision->whole_bank.description;
        if (precision->whole_bank.share_outside > 0.01)
            reason = g_strdup_printf(" The whole bank reaches it %s%s.",
                                     precision->whole_bank.range_count ? "only for abilities " : "",
                                     range);
    }
    warn(warnings, "%.0f%% of tests ended before reaching SE %g.%s See tailor bank check.",
         100 * cut_short, target, reason ? reason : "");
}

static void warn_of_broken_cap(GPtrArray *warnings, const tailor_design *design,
                               const tailor_simulation *result)
{
    double cap = result->cap;
    if (result->given_beyond_cap == 0)
        return;
    double highest = result->exposure.highest.value;
    double length = result->overall.length.value;
    double even = length / sim_bank_supply(design, 1);
    char cause[SENTENCE_SIZE] = "The gates were derived for people from the prior; "
                                "exposure = eligibility adapts to others.";
    if (!(even < 0.8 * cap) || tailor_design_shares_exposure(design) ||
        tailor_design_has_area_rules(design))
        tailor_format(cause, sizeof cause,
                      "With %.1f items a test, even use of the whole bank gives %.3f. See tailor "
                      "bank check.",
                      length, even);
    warn(warnings, "The exposure cap of %g was not held: one item reached %.3f. %s", cap, highest,
         cause);
}

static void warn_of_idle_options(GPtrArray *warnings, const tailor_settings *settings)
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
            warn(warnings, "%s has no effect unless exposure is %s.", option->name, readers.text);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++)
        if (tailor_settings_is_set(settings, NEEDS[i].option) &&
            !strstr(NEEDS[i].values, tailor_settings_text(settings, NEEDS[i].under)))
            warn(warnings, "%s has no effect unless %s is %s.", NEEDS[i].option, NEEDS[i].under,
                 NEEDS[i].values);
}

void sim_add_warnings(const tailor_design *design, tailor_simulation *result)
{
    GPtrArray *warnings = g_ptr_array_new();
    warn_of_idle_options(warnings, tailor_design_settings(design));
    warn_of_missed_target(warnings, design, result);
    warn_of_broken_cap(warnings, design, result);
    result->warning_count = warnings->len;
    g_ptr_array_add(warnings, NULL);
    result->warnings = (char **)g_ptr_array_free(warnings, false);
}
