/* A run's headline figures, and its figures by ability. */
#include "ui/commands/simulate/summary.h"

#include "ui/report/scores.h"

#include <glib.h>
#include <string.h>

static bool has_cuts(const tailor_design *design)
{
    const double *cuts;
    return tailor_design_cuts(design, &cuts) > 0;
}

/* With several cuts nobody passes or fails. */
static bool has_levels(const tailor_design *design)
{
    const double *cuts;
    return tailor_design_cuts(design, &cuts) > 1;
}

static bool bears_on_test(const tailor_option *option)
{
    return strcmp(option->group, "Delivery") != 0 && strcmp(option->name, "gates") != 0;
}

/* A blueprint's rows and a form's items are too long to stand among other options. */
static char *short_value(const tailor_settings *settings, const tailor_option *option)
{
    const char *value = tailor_settings_text(settings, option->name);
    bool rows = strcmp(option->name, "blueprint") == 0;
    if ((!rows && strcmp(option->name, "form-items") != 0) || !*value)
        return g_strdup(value);
    g_auto(GStrv) parts = g_strsplit(value, rows ? "\n" : ",", -1);
    return g_strdup_printf("(%u %s%s)", g_strv_length(parts), rows ? "row" : "set",
                           parts[1] ? "s" : "");
}

char *ui_design_flags(const tailor_settings *settings)
{
    GString *flags = g_string_new(NULL);
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        g_autofree char *value = short_value(settings, option);
        /* Even at its default, a cap that is set turns exposure control on. */
        bool cap = strcmp(option->name, "max-exposure") == 0 &&
                   tailor_settings_is_set(settings, option->name);
        if (bears_on_test(option) && (cap || strcmp(value, option->fallback) != 0))
            g_string_append_printf(flags, "%s--%s %s", flags->len ? " " : "", option->name, value);
    }
    return g_string_free(flags->len ? flags : g_string_append(flags, "the defaults"), false);
}

void ui_report_design(ui_report *report, const tailor_design *design)
{
    static const char *const ALWAYS[] = {"scale",     "estimator", "theta-min", "theta-max",
                                         "select",    "start",     "se",        "min-items",
                                         "max-items", "exposure",  NULL};
    const tailor_settings *settings = tailor_design_settings(design);
    ui_report_show(report, UI_IN_HTML);
    ui_report_section(report, "The design");
    ui_table *table = ui_report_table(report, NULL, NULL);
    ui_table_column(table, NULL, "Option");
    ui_table_column(table, NULL, "Value");
    ui_table_column(table, NULL, "Meaning");
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++) {
        bool capped = tailor_design_has_cap(design) && strcmp(option->name, "max-exposure") == 0;
        bool overruled =
            tailor_design_has_blueprint(design) && g_str_has_suffix(option->name, "-items");
        bool always = capped || (g_strv_contains(ALWAYS, option->name) && !overruled);
        if (!bears_on_test(option) || !(always || tailor_settings_is_set(settings, option->name)))
            continue;
        ui_table_add(table, ui_text(option->name));
        /* A bound that follows the prior has a number but no text. */
        g_autofree char *text = short_value(settings, option);
        g_autofree char *number =
            g_strdup_printf("%g", tailor_settings_number(settings, option->name));
        ui_table_add(table, ui_text(*text ? text : number));
        ui_table_add(table, ui_text(option->help));
    }
    ui_report_show(report, UI_IN_ALL);
}

static void add_decisions(ui_report *report, const tailor_design *design,
                          const tailor_simulation *result, const tailor_figures *figures)
{
    bool levels = has_levels(design);
    tailor_measure accuracy = {1 - figures->misclassified.value, figures->misclassified.error};
    ui_report_headline(report, "accuracy", "Decisions right", ui_share(accuracy, 2));
    ui_report_field(report, "false_pass", levels ? "Placed too high" : "False passes",
                    ui_share(figures->false_pass, 2));
    ui_report_field(report, "false_fail", levels ? "Placed too low" : "False fails",
                    ui_share(figures->false_fail, 2));
    ui_report_field(report, "consistency", "Same at a second sitting",
                    ui_share(result->consistency, 2));
    ui_report_field(report, "kappa", NULL, ui_number(result->classification.overall.kappa, 2));
    tailor_measure passed = tailor_share((double)result->decisions[1], (double)result->examinees);
    ui_report_field(report, "pass_rate", levels ? NULL : "Pass rate",
                    levels ? ui_missing() : ui_share(passed, 2));
}

static void add_levels(ui_report *report, const tailor_design *design,
                       const tailor_simulation *result)
{
    const double *cuts;
    size_t count = tailor_design_cuts(design, &cuts);
    ui_report_section(report, "Levels given");
    ui_table *table = ui_report_table(report, "levels", NULL);
    tailor_scale scale = tailor_scale_of(tailor_design_settings(design));
    ui_table_column(table, "level", NULL);
    ui_table_column(table, "name", "Level");
    ui_table_column(table, "from", "From theta");
    ui_table_column(table, "to", "To");
    ui_table_column(table, "examinees", "People");
    ui_table_column(table, "share", "Share");
    for (size_t level = 0; level <= count; level++) {
        uint64_t people = result->decisions[level];
        tailor_level_name name = tailor_scale_level_name(&scale, (int)level);
        ui_table_add(table, ui_count(level));
        ui_table_add(table, ui_text(name.text));
        ui_table_add(table, level > 0 ? ui_number(cuts[level - 1], 2) : ui_missing());
        ui_table_add(table, level < count ? ui_number(cuts[level], 2) : ui_missing());
        ui_table_add(table, ui_count(people));
        ui_table_add(table, ui_share(tailor_share((double)people, (double)result->examinees), 2));
    }
}

static void add_points(ui_report *report, const tailor_design *design,
                       const tailor_figures *figures)
{
    const tailor_settings *settings = tailor_design_settings(design);
    if (!tailor_scale_is_chosen(settings))
        return;
    tailor_scale scale = tailor_scale_of(settings);
    ui_report_field(report, "score_rmse", "RMSE in points",
                    ui_number(scale.sd * figures->rmse.value, scale.decimals + 1));
    ui_report_field(report, "score_se", "Mean SE in points",
                    ui_number(scale.sd * figures->mean_se, scale.decimals + 1));
}

static void add_figures(ui_report *report, const tailor_design *design,
                        const tailor_simulation *result)
{
    static const struct {
        const char *key;
        double share;
    } QUANTILES[] = {{"min_length", 0},      {"length_p05", 0.05}, {"length_p25", 0.25},
                     {"median_length", 0.5}, {"length_p75", 0.75}, {"length_p95", 0.95},
                     {"max_length", 1}};
    tailor_figures figures = result->overall;
    ui_report_headline(report, "mean_length", "Mean length", ui_measure(figures.length, 2));
    size_t lengths[G_N_ELEMENTS(QUANTILES)];
    for (size_t i = 0; i < G_N_ELEMENTS(QUANTILES); i++) {
        lengths[i] = tailor_length_quantile(result->lengths, result->longest, QUANTILES[i].share);
        ui_report_field(report, QUANTILES[i].key, NULL, ui_count(lengths[i]));
    }
    g_autofree char *spread =
        g_strdup_printf("5%%: %zu, 25%%: %zu, 50%%: %zu, 75%%: %zu, 95%%: %zu", lengths[1],
                        lengths[2], lengths[3], lengths[4], lengths[5]);
    ui_report_field(report, NULL, "Length percentiles", ui_text(spread));
    ui_report_headline(report, "rmse", "RMSE", ui_measure(figures.rmse, 4));
    ui_report_field(report, "bias", "Bias", ui_measure(figures.bias, 4));
    ui_report_field(report, "mean_se", "Mean SE", ui_number(figures.mean_se, 4));
    add_points(report, design, &figures);
    ui_report_field(report, "coverage", "Within 1.96 SE", ui_share(figures.coverage, 2));
    ui_report_headline(report, "reliability", "Reliability", ui_measure(figures.reliability, 4));
    ui_report_field(report, "flagged", result->flagged ? "Estimates at a bound" : NULL,
                    ui_share(tailor_share((double)result->flagged, (double)result->examinees), 2));
    if (has_cuts(design))
        add_decisions(report, design, result, &figures);
    if (result->blueprint)
        ui_report_headline(report, "blueprint_met", "Blueprint met",
                           ui_percent(tailor_blueprint_tally_met(result->blueprint), 2));
    tailor_exposure_figures exposure = result->exposure;
    ui_report_headline(report, "max_exposure", "Highest exposure", ui_share(exposure.highest, 2));
    ui_report_field(report, "overlap", "Overlap", ui_share(exposure.overlap, 2));
    ui_report_field(report, "unused_items", "Unused items", ui_count(exposure.unused));
}

ui_table *ui_report_bands(ui_report *report, const tailor_design *design,
                          const tailor_simulation *result)
{
    ui_table *table = ui_report_table(report, "conditional", NULL);
    ui_table_column(table, "theta", result->traits > 1 ? "Trait 1" : "Ability");
    ui_table_column(table, "examinees", "People");
    ui_table_column(table, "mean_length", "Length");
    ui_table_column(table, "bias", "Bias");
    ui_table_column(table, "rmse", "RMSE");
    ui_table_column(table, "mean_se", NULL);
    ui_table_column(table, "coverage", has_cuts(design) ? NULL : "Coverage");
    if (has_cuts(design)) {
        ui_table_column(table, "accuracy", NULL);
        ui_table_column(table, "false_pass", has_levels(design) ? "Too high" : "False pass");
        ui_table_column(table, "false_fail", has_levels(design) ? "Too low" : "False fail");
    }
    ui_table_column(table, "max_exposure", has_cuts(design) ? NULL : "Exposure");
    ui_table_column(table, "overlap", NULL);
    for (size_t band = 0; band < result->bands.count; band++) {
        tailor_figures figures = result->by_band[band];
        if (figures.count == 0)
            continue;
        ui_table_add(table, ui_number(tailor_band_centre(&result->bands, band), 2));
        ui_table_add(table, ui_count(figures.count));
        ui_table_add(table, ui_measure(figures.length, 1));
        ui_table_add(table, ui_measure(figures.bias, 3));
        ui_table_add(table, ui_measure(figures.rmse, 3));
        ui_table_add(table, ui_number(figures.mean_se, 3));
        ui_table_add(table, ui_share(figures.coverage, 1));
        if (has_cuts(design)) {
            ui_table_add(table, ui_share((tailor_measure){1 - figures.misclassified.value,
                                                          figures.misclassified.error},
                                         1));
            ui_table_add(table, ui_share(figures.false_pass, 1));
            ui_table_add(table, ui_share(figures.false_fail, 1));
        }
        tailor_exposure_figures exposure = result->exposure_by_band[band];
        ui_table_add(table, ui_percent(exposure.highest.value, 1));
        ui_table_add(table, ui_percent(exposure.overlap.value, 1));
    }
    return table;
}

static void add_traits(ui_report *report, const tailor_simulation *result)
{
    ui_report_section(report, "By trait");
    ui_table *table = ui_report_table(report, "traits", NULL);
    ui_table_column(table, "trait", "Trait");
    ui_table_column(table, "bias", "Bias");
    ui_table_column(table, "rmse", "RMSE");
    ui_table_column(table, "mean_se", "Mean SE");
    ui_table_column(table, "coverage", "Coverage");
    ui_table_column(table, "reliability", "Reliability");
    for (size_t m = 0; m < result->traits; m++) {
        tailor_figures figures = result->by_trait[m];
        ui_table_add(table, ui_count(m + 1));
        ui_table_add(table, ui_measure(figures.bias, 4));
        ui_table_add(table, ui_measure(figures.rmse, 4));
        ui_table_add(table, ui_number(figures.mean_se, 4));
        ui_table_add(table, ui_share(figures.coverage, 1));
        ui_table_add(table, ui_number(figures.reliability.value, 3));
    }
}

static void add_stops(ui_report *report, const tailor_simulation *result)
{
    ui_report_section(report, "Why tests stopped");
    ui_table *table = ui_report_table(report, "stop_reasons", NULL);
    ui_table_column(table, "reason", "Reason");
    ui_table_column(table, NULL, "Meaning");
    ui_table_column(table, "examinees", "People");
    ui_table_column(table, "share", "Share");
    const char *names[TAILOR_STOP_COUNT];
    double shares[TAILOR_STOP_COUNT];
    size_t count = 0;
    for (tailor_stop stop = 0; stop < TAILOR_STOP_COUNT; stop++) {
        if (result->stops[stop] == 0)
            continue;
        tailor_measure share = tailor_share((double)result->stops[stop], (double)result->examinees);
        ui_table_add(table, ui_text(tailor_stop_name(stop)));
        ui_table_add(table, ui_text(tailor_stop_description(stop)));
        ui_table_add(table, ui_count(result->stops[stop]));
        ui_table_add(table, ui_share(share, 2));
        names[count] = tailor_stop_name(stop);
        shares[count++] = share.value;
    }
    ui_chart_lengths(ui_report_chart(report, "Test length", "Items", "Examinees"), result->lengths,
                     result->longest);
    ui_report_show(report, UI_IN_HTML);
    ui_chart *chart = ui_report_chart(report, "Stop reasons", NULL, "Examinees");
    ui_chart_categories(chart, names, count);
    ui_chart_add(chart, &(ui_series){.mark = UI_BARS, .count = count, .y = shares});
    ui_chart_percent(chart, UI_Y);
    ui_report_show(report, UI_IN_ALL);
}

static void add_ability_charts(ui_report *report, const tailor_design *design,
                               const tailor_simulation *result)
{
    const char *axis = result->traits > 1 ? "True trait 1" : "True ability";
    ui_report_show(report, UI_IN_HTML);
    ui_chart *chart = ui_report_chart(report, "Estimate against truth", axis, "Estimate");
    ui_chart_add(chart, &(ui_series){.mark = UI_POINTS,
                                     .count = result->sampled,
                                     .x = result->sample_truth,
                                     .y = result->sample_theta});
    double ends[] = {tailor_band_centre(&result->bands, 0),
                     tailor_band_centre(&result->bands, result->bands.count - 1)};
    ui_chart_add(chart, &(ui_series){.mark = UI_DASHED_LINE, .count = 2, .x = ends, .y = ends});
    chart = ui_report_chart(report, "Bias by ability", axis, "Bias");
    ui_chart_by_band(chart, result, UI_BAND_BIAS, NULL);
    ui_chart_reference(chart, UI_Y, 0, NULL);
    ui_chart_by_band(ui_report_chart(report, "RMSE by ability", axis, "RMSE"), result, UI_BAND_RMSE,
                     NULL);
    ui_chart_by_band(ui_report_chart(report, "Length by ability", axis, "Items"), result,
                     UI_BAND_LENGTH, NULL);
    if (has_cuts(design))
        ui_chart_by_band(ui_report_chart(report, "Wrong decisions by ability", axis, "Examinees"),
                         result, UI_BAND_MISCLASSIFIED, NULL);
    ui_report_show(report, UI_IN_ALL);
}

static void add_bank_charts(ui_report *report, const tailor_design *design, double cap)
{
    ui_report_show(report, UI_IN_HTML);
    ui_report_section(report, "What the bank can measure");
    g_autofree tailor_precision *precision = g_new(tailor_precision, 1);
    for (int trait = 0; trait < tailor_bank_dimensions(tailor_design_bank(design)); trait++) {
        tailor_check_precision(design, trait, cap, precision);
        ui_report_precision_charts(report, design, trait, precision);
    }
    ui_report_show(report, UI_IN_ALL);
}

void ui_report_warnings(ui_report *report, const char *name, const tailor_simulation *result)
{
    for (size_t i = 0; i < result->warning_count; i++)
        ui_report_warning(report, "%s%s%s", name ? name : "", name ? ": " : "",
                          result->warnings[i]);
}

void ui_report_run(ui_report *report, const tailor_design *design, const tailor_simulation *result,
                   bool page)
{
    add_figures(report, design, result);
    ui_report_warnings(report, NULL, result);
    if (result->unanswered > 0)
        ui_report_warning(
            report, "People without any answer (%zu) are left out of the length and the errors.",
            result->unanswered);
    ui_report_design(report, design);
    if (page)
        add_bank_charts(report, design, result->cap);
    if (result->traits > 1)
        add_traits(report, result);
    if (has_levels(design))
        add_levels(report, design, result);
    if (has_cuts(design)) {
        tailor_scale scale = tailor_scale_of(tailor_design_settings(design));
        ui_report_section(report, "Decisions");
        ui_report_decisions(report, &scale, &result->classification);
    }
    add_stops(report, result);
    ui_report_section(report, "By true ability");
    add_ability_charts(report, design, result);
    ui_report_bands(report, design, result);
    ui_report_usage(report, design, result);
}
