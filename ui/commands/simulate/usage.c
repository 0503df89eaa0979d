/* How a run used the bank: exposure, content, and the rules that had to give way. */
#include "ui/commands/simulate/summary.h"

#include <glib.h>

ui_table *ui_report_items(ui_report *report, const tailor_design *design,
                          const tailor_simulation *result)
{
    const tailor_bank *bank = tailor_design_bank(design);
    ui_table *table = ui_report_table(report, "items", NULL);
    ui_table_column(table, "id", "Item");
    ui_table_column(table, "area", "Area");
    ui_table_column(table, "model", "Model");
    ui_table_column(table, "given", "Given");
    ui_table_column(table, "exposure", "Exposure");
    for (tailor_item_id item = 0; item < result->items; item++) {
        ui_table_add(table, ui_text(tailor_bank_labels(bank, item)->id));
        ui_table_add(table, ui_text(tailor_bank_labels(bank, item)->area));
        ui_table_add(table, ui_text(tailor_item_model_name(tailor_bank_item(bank, item))));
        ui_table_add(table, ui_count(result->given[item]));
        ui_table_add(
            table,
            ui_share(tailor_share((double)result->given[item], (double)result->examinees), 2));
    }
    return table;
}

static void add_overlap_chart(ui_report *report, const tailor_simulation *result)
{
    double centres[TAILOR_MAX_ABILITY_BANDS], overlaps[TAILOR_MAX_ABILITY_BANDS],
        highest[TAILOR_MAX_ABILITY_BANDS];
    for (size_t band = 0; band < result->bands.count; band++) {
        size_t people = result->by_band[band].count;
        tailor_exposure_figures exposure = result->exposure_by_band[band];
        centres[band] = tailor_band_centre(&result->bands, band);
        overlaps[band] = exposure.overlap.value;
        highest[band] = people > 1 ? exposure.highest.value : NAN;
    }
    ui_chart *chart = ui_report_chart(report, "Among people of like ability", "True ability", NULL);
    ui_series series = {.mark = UI_LINE,
                        .name = "Overlap",
                        .count = result->bands.count,
                        .x = centres,
                        .y = overlaps};
    ui_chart_add(chart, &series);
    series.name = "Highest exposure";
    series.y = highest;
    ui_chart_add(chart, &series);
    ui_chart_percent(chart, UI_Y);
    ui_chart_range(chart, UI_Y, 0, 1);
}

static void add_content(ui_report *report, const tailor_design *design,
                        const tailor_simulation *result)
{
    size_t count = tailor_design_area_count(design);
    const double *means = result->area_means;
    g_autofree double *shares = g_new(double, count), *targets = g_new(double, count);
    g_autofree const char **names = g_new(const char *, count);
    double length = 0;
    for (size_t area = 0; area < count; area++)
        length += means[area];
    ui_report_section(report, "Content");
    ui_table *table = ui_report_table(report, "areas", NULL);
    ui_table_column(table, "area", "Area");
    ui_table_column(table, "items", "Usable items");
    ui_table_column(table, "mean_items", "Per test");
    ui_table_column(table, "share", "Share");
    bool balanced = tailor_settings_is_set(tailor_design_settings(design), "balance");
    ui_table_column(table, "target", balanced ? "Target" : NULL);
    ui_table_limit(table, 20);
    for (size_t area = 0; area < count; area++) {
        tailor_area_rule rule = tailor_design_area(design, area);
        names[area] = *rule.name ? rule.name : "(none)";
        shares[area] = means[area] / length;
        targets[area] = rule.share;
        ui_table_add(table, ui_text(names[area]));
        ui_table_add(table, ui_count(rule.items));
        ui_table_add(table, ui_number(means[area], 2));
        ui_table_add(table, ui_percent(shares[area], 1));
        ui_table_add(table, ui_percent(rule.share, 1));
    }
    ui_report_show(report, UI_IN_HTML);
    ui_chart *chart = ui_report_chart(report, "Content mix", NULL, "Share of items given");
    ui_chart_categories(chart, names, count);
    ui_chart_add(chart, &(ui_series){.mark = UI_BARS,
                                     .name = balanced ? "Given" : NULL,
                                     .count = count,
                                     .y = shares});
    if (balanced)
        ui_chart_add(chart,
                     &(ui_series){.mark = UI_BARS, .name = "Target", .count = count, .y = targets});
    ui_chart_percent(chart, UI_Y);
    ui_report_show(report, UI_IN_ALL);
}

static void add_relaxations(ui_report *report, const tailor_simulation *result)
{
    ui_report_section(report, "Rules relaxed, in the order in which they give way");
    ui_table *table = ui_report_table(report, "relaxed", NULL);
    ui_table_column(table, "rule", "Rule");
    ui_table_column(table, "items", "Items");
    ui_table_column(table, "tests", "Tests");
    ui_table_column(table, "share_of_tests", "Share of tests");
    for (tailor_relaxation rule = 0; rule < TAILOR_RELAX_COUNT; rule++) {
        if (rule == TAILOR_RELAX_SEEN) /* simulated examinees take the test once */
            continue;
        if (rule == TAILOR_RELAX_OPTIMALITY && !result->blueprint)
            continue;
        ui_table_add(table, ui_text(tailor_relaxation_name(rule)));
        ui_table_add(table, ui_count(result->relaxed_items[rule]));
        ui_table_add(table, ui_count(result->relaxed_tests[rule]));
        ui_table_add(
            table, ui_percent((double)result->relaxed_tests[rule] / (double)result->examinees, 2));
    }
    /* Gates set for a higher cap than was asked are a relaxation that no one test records. */
    uint64_t beyond = result->given_beyond_cap;
    if (beyond > 0) {
        ui_table_add(table, ui_text("max_exposure"));
        ui_table_add(table, ui_count(beyond));
        ui_table_add(table, ui_missing());
        ui_table_add(table, ui_missing());
    }
}

void ui_report_usage(ui_report *report, const tailor_design *design,
                     const tailor_simulation *result)
{
    ui_report_section(report, "Exposure");
    ui_chart *chart = ui_report_chart(report, "Items from most to least used", "Items", "Exposure");
    ui_chart_exposure(chart, result, NULL);
    if (tailor_design_has_cap(design))
        ui_chart_reference(chart, UI_Y, result->cap, "cap");
    ui_report_show(report, UI_IN_HTML);
    add_overlap_chart(report, result);
    ui_report_show(report, UI_IN_ALL);
    if (result->blueprint)
        ui_report_attainment(report, design, result->blueprint);
    if (tailor_design_area_count(design) > 1)
        add_content(report, design, result);
    if (tailor_design_may_relax(design))
        add_relaxations(report, result);
}
