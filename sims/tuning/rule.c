#include "sims/tuning/rule.h"

#include "sims/check/check.h"
#include "tailor/numbers.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *label, *option;
    double lowest, highest; /* of the own threshold, for a prior SD of 1 */
    int power;              /* of the ability scale's unit, in that threshold */
} KINDS[] = {
    [SIM_PLAIN] = {"se", "SE alone", NULL, 0, 0, 0},
    [SIM_GAIN] = {"min_gain", "Predicted gain", "min-gain", 2e-4, 0.04, 2},
    [SIM_INFORMATION] = {"min_information", "Information left", "min-information", 0.02, 3, -2},
    [SIM_TAIL_SE] = {"se_bands", "SE in the tails", NULL, 0.2, 0.9, 1},
    [SIM_SE_CHANGE] = {"se_change", "Change in SE", "se-change", 2e-4, 0.05, 1},
    [SIM_THETA_CHANGE] = {"theta_change", "Change in theta", "theta-change", 2e-3, 0.25, 1},
    [SIM_INTERVAL] = {"interval", "Interval", NULL, 1e-4, 0.8, 0},
    [SIM_SPRT] = {"sprt", "SPRT", NULL, 1e-4, 0.45, 0},
    [SIM_GLR] = {"glr", "GLR", NULL, 1e-4, 0.45, 0},
};

const char *sim_kind_name(sim_kind kind)
{
    return KINDS[kind].name;
}

const char *sim_kind_label(sim_kind kind)
{
    return KINDS[kind].label;
}

static sim_option number_option(const char *name, double value)
{
    sim_option option = {.name = name};
    tailor_format(option.value, sizeof option.value, "%.10g", value);
    return option;
}

size_t sim_rule_options(const sim_rule *rule, sim_option out[SIM_RULE_OPTIONS])
{
    size_t count = 0;
    if (rule->kind >= SIM_INTERVAL && rule->own > 0) {
        out[count].name = "classify";
        g_strlcpy(out[count++].value, KINDS[rule->kind].name, SIM_OPTION_SIZE);
        if (rule->kind == SIM_INTERVAL) {
            out[count++] = number_option("confidence", 1 - rule->own);
        } else {
            out[count++] = number_option("indifference", rule->indifference);
            out[count++] = number_option("alpha", rule->own);
            out[count++] = number_option("beta", rule->own);
        }
    }
    out[count++] = number_option("se", rule->se);
    if (rule->kind == SIM_TAIL_SE) {
        out[count].name = "se-bands";
        tailor_format(out[count++].value, SIM_OPTION_SIZE, "-20:%g=%g,%g:20=%g", rule->tail_low,
                      rule->own, rule->tail_high, rule->own);
    } else if (KINDS[rule->kind].option && rule->own > 0) {
        out[count++] = number_option(KINDS[rule->kind].option, rule->own);
    }
    out[count++] = number_option("max-items", (double)rule->max_items);
    return count;
}

tailor_status sim_rule_apply(const sim_rule *rule, tailor_settings *settings, tailor_error *err)
{
    static const char *const REPLACED[] = {
        "se-bands",   "theta-change", "se-change", "min-information", "min-gain", "classify",
        "confidence", "alpha",        "beta",      "indifference",
    };
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(REPLACED); i++)
        status = tailor_settings_set(settings, REPLACED[i], "", err);
    sim_option options[SIM_RULE_OPTIONS];
    for (size_t i = 0, count = sim_rule_options(rule, options); status == TAILOR_OK && i < count;
         i++)
        status = tailor_settings_set(settings, options[i].name, options[i].value, err);
    return status;
}

/* Exactly the number that the engine will read back from the option's text. */
static double as_written(const char *format, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return tailor_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
}

static double threshold_of(sim_kind kind, double value)
{
    if (value == 0)
        return -INFINITY;
    if (kind == SIM_INTERVAL)
        return -tailor_interval_certainty(as_written("%.10g", 1 - value));
    if (kind > SIM_INTERVAL)
        return -tailor_ratio_certainty(value, value);
    /* The SE stops a test at its threshold; the others only below theirs. */
    return kind == SIM_PLAIN || kind == SIM_TAIL_SE ? value * (1 + TAILOR_TIE_SHARE)
                                                    : value * (1 - TAILOR_TIE_SHARE);
}

static void add_level(sim_axis *axis, sim_kind kind, double value)
{
    value = as_written("%.3g", value);
    if (axis->count > 0 && axis->value[axis->count - 1] == value)
        return;
    axis->value[axis->count] = value;
    axis->threshold[axis->count++] = threshold_of(kind, value);
}

/* Error rates step evenly in the root of their logarithm, and the rest in the logarithm. */
static void add_levels(sim_axis *axis, sim_kind kind, double lowest, double highest, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double along = (double)i / (double)(count - 1);
        double root = (1 - along) * sqrt(fabs(log(lowest))) + along * sqrt(fabs(log(highest)));
        add_level(axis, kind,
                  kind >= SIM_INTERVAL ? exp(-root * root) : lowest * pow(highest / lowest, along));
    }
}

/* Sets the tails where the bank's information has halved, and returns the least SE in reach. */
static double survey_bank(const tailor_design *design, sim_rule *rule)
{
    g_autofree sim_precision *precision = g_new(sim_precision, 1);
    sim_check_precision(design, 0, 1, precision);
    bool single = tailor_bank_dimensions(tailor_design_bank(design)) == 1;
    const sim_reach *reach = single ? &precision->longest_test : &precision->whole_bank;
    size_t best = 0;
    for (size_t point = 0; point < SIM_CURVE_POINTS; point++)
        best = reach->se[point] < reach->se[best] ? point : best;
    size_t low = best, high = best;
    while (low > 0 && reach->information[low] > reach->information[best] / 2)
        low--;
    while (high + 1 < SIM_CURVE_POINTS && reach->information[high] > reach->information[best] / 2)
        high++;
    rule->tail_low = as_written("%.2f", precision->abilities[low]);
    rule->tail_high = as_written("%.2f", precision->abilities[high]);
    return reach->se[best];
}

static bool is_searched(const tailor_design *design, bool classifying, sim_kind kind)
{
    if (kind == SIM_PLAIN || classifying != (kind >= SIM_INTERVAL))
        return kind == SIM_PLAIN;
    if (!classifying)
        return kind >= SIM_SE_CHANGE || tailor_bank_dimensions(tailor_design_bank(design)) == 1;
    const char *asked = tailor_settings_text(tailor_design_settings(design), "classify");
    return strcmp(asked, "none") == 0 || strcmp(asked, KINDS[kind].name) == 0;
}

static bool region_fits(const tailor_design *design, double indifference)
{
    const tailor_settings *settings = tailor_design_settings(design);
    const double *cuts;
    size_t count = tailor_design_cuts(design, &cuts);
    return cuts[0] - indifference >= tailor_settings_number(settings, "theta-min") &&
           cuts[count - 1] + indifference <= tailor_settings_number(settings, "theta-max");
}

/* SPRT and GLR also try half and twice the default indifference region, unless one was set. */
static size_t choose_bases(const tailor_design *design, bool classifying, sim_rule base,
                           sim_family *out)
{
    const tailor_settings *settings = tailor_design_settings(design);
    size_t count = 0;
    for (base.kind = SIM_PLAIN; base.kind <= SIM_GLR; base.kind++) {
        int reach = base.kind > SIM_INTERVAL && !tailor_settings_is_set(settings, "indifference");
        for (int step = -reach; is_searched(design, classifying, base.kind) && step <= reach;
             step++) {
            base.indifference = ldexp(tailor_settings_number(settings, "indifference"), step);
            if (base.kind <= SIM_INTERVAL || region_fits(design, base.indifference))
                out[count++] = (sim_family){.base = base};
        }
    }
    return count;
}

size_t sim_families_for(const tailor_design *design, bool classifying,
                        sim_family out[SIM_MOST_FAMILIES])
{
    const tailor_settings *settings = tailor_design_settings(design);
    double unit = MIN(tailor_settings_number(settings, "prior-sd"), 2);
    sim_rule base = {0};
    double least = survey_bank(design, &base), most = MAX(0.9 * unit, 1.5 * least);
    /* The tables grow with the length, so long tests get fewer levels. */
    size_t levels = tailor_design_longest(design) > 100 ? 20 : 40;
    size_t count = choose_bases(design, classifying, base, out);
    for (sim_family *family = out; family < out + count; family++) {
        sim_kind kind = family->base.kind;
        add_level(&family->se, SIM_PLAIN, 0);
        add_level(&family->own, kind, 0);
        size_t se_levels = kind >= SIM_INTERVAL ? 8 : levels;
        add_levels(&family->se, SIM_PLAIN, least, most,
                   kind == SIM_PLAIN ? SIM_MOST_LEVELS - 1 : se_levels);
        /* Predicted gain usually wins, so it is searched most finely. */
        size_t own_levels = kind == SIM_GAIN ? 4 * levels : levels;
        double scale = pow(unit, KINDS[kind].power);
        if (kind != SIM_PLAIN)
            add_levels(&family->own, kind, KINDS[kind].lowest * scale, KINDS[kind].highest * scale,
                       kind >= SIM_INTERVAL ? 64 : own_levels);
    }
    return count;
}

double sim_rule_gauge(const sim_rule *rule, const tailor_test *test, const tailor_gauges *gauges,
                      int *likeliest_class)
{
    tailor_estimate estimate = tailor_test_estimate(test);
    switch (rule->kind) {
    case SIM_PLAIN:
        return INFINITY;
    case SIM_GAIN:
        return gauges->gain;
    case SIM_INFORMATION:
        return gauges->information;
    case SIM_TAIL_SE:
        return sim_rule_in_tail(rule, estimate.theta) ? estimate.se : INFINITY;
    case SIM_SE_CHANGE:
        return gauges->se_change;
    case SIM_THETA_CHANGE:
        return gauges->theta_change;
    default:
        break;
    }
    tailor_verdict verdict = tailor_test_verdict(
        test, (tailor_classifier)(rule->kind - SIM_INTERVAL + TAILOR_CLASSIFY_INTERVAL),
        rule->indifference);
    *likeliest_class = verdict.likeliest_class;
    return -verdict.certainty;
}
