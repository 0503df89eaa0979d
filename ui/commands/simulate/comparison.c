#include "ui/commands/simulate/comparison.h"

#include "ui/commands/simulate/summary.h"

#include "tailor/scale.h"

static bool all_have_cuts(const ui_setup *setup)
{
    const double *cuts;
    for (size_t i = 0; i < setup->design_count; i++)
        if (tailor_design_cuts(setup->designs[i].design, &cuts) == 0)
            return false;
    return true;
}

static void add_figures(ui_report *report, const ui_setup *setup, tailor_simulation *const *results)
{
    bool decides = all_have_cuts(setup);
    ui_report_section(report, "Side by side");
    ui_table *table = ui_report_table(report, "designs", NULL);
    ui_table_set_main(table);
    ui_table_column(table, "design", "Design");
    ui_table_column(table, "options", NULL);
    ui_table_column(table, "examinees", NULL);
    ui_table_column(table, "mean_length", "Length");
    ui_table_column(table, "length_p95", "95%");
    ui_table_column(table, "rmse", "RMSE");
    ui_table_column(table, "bias", NULL);
    ui_table_column(table, "coverage", NULL);
    ui_table_column(table, "misclassified", decides ? "Wrong" : NULL);
    ui_table_column(table, "max_exposure", "Exposure");
    ui_table_column(table, "overlap", "Overlap");
    ui_table_column(table, "unused_items", "Unused");
    ui_table_column(table, "length_difference", NULL);
    ui_table_column(table, "rmse_difference", NULL);
    ui_table_column(table, "misclassified_difference", NULL);
    bool any_blueprint = false;
    for (size_t i = 0; i < setup->design_count; i++)
        any_blueprint |= results[i]->blueprint != NULL;
    if (any_blueprint)
        ui_table_column(table, "blueprint_met", "Blueprint met");
    for (size_t i = 0; i < setup->design_count; i++) {
        const tailor_simulation *result = results[i];
        tailor_figures figures = result->overall;
        tailor_exposure_figures exposure = result->exposure;
        g_autofree char *flags = ui_design_flags(setup->designs[i].settings);
        ui_table_add(table, ui_text(setup->designs[i].name));
        ui_table_add(table, ui_text(flags));
        ui_table_add(table, ui_count(result->examinees));
        ui_table_add(table, ui_measure(figures.length, 2));
        ui_table_add(table,
                     ui_count(tailor_length_quantile(result->lengths, result->longest, 0.95)));
        ui_table_add(table, ui_measure(figures.rmse, 4));
        ui_table_add(table, ui_measure(figures.bias, 4));
        ui_table_add(table, ui_share(figures.coverage, 1));
        ui_table_add(table, decides ? ui_share(figures.misclassified, 2) : ui_missing());
        ui_table_add(table, ui_percent(exposure.highest.value, 1));
        ui_table_add(table, ui_percent(exposure.overlap.value, 1));
        ui_table_add(table, ui_count(exposure.unused));
        ui_table_add(table, ui_measure(results[i]->difference.length, 2));
        ui_table_add(table, ui_measure(results[i]->difference.rmse, 4));
        ui_table_add(table,
                     decides ? ui_share(results[i]->difference.misclassified, 2) : ui_missing());
        if (any_blueprint)
            ui_table_add(
                table,
                ui_percent(result->blueprint ? tailor_blueprint_tally_met(result->blueprint) : NAN,
                           1));
    }
}

static void add_differences(ui_report *report, const ui_setup *setup,
                            tailor_simulation *const *results)
{
    bool decides = all_have_cuts(setup);
    g_autofree char *title =
        g_strdup_printf("Differences from %s, with paired errors", setup->designs[0].name);
    ui_report_section(report, title);
    ui_table *table = ui_report_table(report, NULL, NULL);
    ui_table_column(table, NULL, "Design");
    ui_table_column(table, NULL, "Length");
    ui_table_column(table, NULL, "RMSE");
    ui_table_column(table, NULL, decides ? "Wrong" : NULL);
    for (size_t i = 1; i < setup->design_count; i++) {
        ui_table_add(table, ui_text(setup->designs[i].name));
        ui_table_add(table, ui_measure(results[i]->difference.length, 2));
        ui_table_add(table, ui_measure(results[i]->difference.rmse, 4));
        ui_table_add(table, ui_share(results[i]->difference.misclassified, 2));
    }
}

void ui_report_comparison(ui_report *report, const ui_setup *setup,
                          tailor_simulation *const *results)
{
    for (size_t i = 0; i < setup->design_count; i++) {
        g_autofree char *flags = ui_design_flags(setup->designs[i].settings);
        ui_report_field(report, NULL, setup->designs[i].name, ui_text(flags));
    }
    for (size_t i = 0; i < setup->design_count; i++)
        ui_report_warnings(report, setup->designs[i].name, results[i]);
    add_figures(report, setup, results);
    add_differences(report, setup, results);
    ui_report_section(report, "By ability, and by item");
    ui_chart *length = ui_report_chart(report, "Length by ability", "True ability", "Items");
    ui_chart *exposure =
        ui_report_chart(report, "Items from most to least used", "Items", "Exposure");
    ui_report_show(report, UI_IN_HTML);
    ui_chart *rmse = ui_report_chart(report, "RMSE by ability", "True ability", "RMSE");
    ui_chart *bias = ui_report_chart(report, "Bias by ability", "True ability", "Bias");
    ui_report_show(report, UI_IN_ALL);
    for (size_t i = 0; i < setup->design_count; i++) {
        const char *name = setup->designs[i].name;
        ui_chart_by_band(length, results[i], UI_BAND_LENGTH, name);
        ui_chart_by_band(rmse, results[i], UI_BAND_RMSE, name);
        ui_chart_by_band(bias, results[i], UI_BAND_BIAS, name);
        ui_chart_exposure(exposure, results[i], name);
    }
}

ui_table *ui_sections_table(ui_report *report, bool several_designs)
{
    const char *const columns[][2] = {{"section", "Section"},
                                      {"design", several_designs ? "Design" : NULL},
                                      {"bank_size", "Items"},
                                      {"examinees", NULL},
                                      {"mean_length", "Mean length"},
                                      {"rmse", "RMSE"},
                                      {"bias", NULL},
                                      {"reliability", "Reliability"},
                                      {"coverage", NULL},
                                      {"misclassified", NULL},
                                      {"max_exposure", NULL}};
    ui_table *table = ui_report_table(report, "sections", NULL);
    ui_table_set_main(table);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        ui_table_column(table, columns[i][0], columns[i][1]);
    return table;
}

void ui_sections_add(ui_report *report, ui_table *table, const ui_setup *section,
                     tailor_simulation *const *results)
{
    for (size_t i = 0; i < section->design_count; i++) {
        const ui_design *design = &section->designs[i];
        const tailor_simulation *result = results[i];
        const tailor_figures *figures = &result->overall;
        const char *name = tailor_settings_text(design->settings, "section");
        bool decides = tailor_scale_of(design->settings).cut_count > 0;
        const ui_value values[] = {ui_text(name),
                                   ui_text(design->name),
                                   ui_count(result->items),
                                   ui_count(result->examinees),
                                   ui_measure(figures->length, 2),
                                   ui_measure(figures->rmse, 3),
                                   ui_measure(figures->bias, 3),
                                   ui_measure(figures->reliability, 3),
                                   ui_share(figures->coverage, 1),
                                   decides ? ui_share(figures->misclassified, 1) : ui_missing(),
                                   ui_share(result->exposure.highest, 1)};
        for (size_t j = 0; j < G_N_ELEMENTS(values); j++)
            ui_table_add(table, values[j]);
        g_autofree char *whose =
            g_strjoin(", ", name, section->design_count > 1 ? design->name : NULL, NULL);
        ui_report_warnings(report, whose, result);
    }
}
