/* The evidence for decisions, as tables. */
#include "ui/report/scores.h"

#include <glib.h>

static void add_agreement(ui_table *table, const tailor_agreement *agreement)
{
    ui_table_add(table, ui_percent(agreement->accuracy, 1));
    ui_table_add(table, ui_percent(agreement->too_high, 1));
    ui_table_add(table, ui_percent(agreement->too_low, 1));
    ui_table_add(table, ui_percent(agreement->consistency, 1));
    ui_table_add(table, ui_number(agreement->kappa, 2));
}

static ui_table *add_cuts(ui_report *report, const tailor_scale *scale,
                          const tailor_decision_evidence *evidence)
{
    static const char *const COLUMNS[][2] = {
        {"level", "To reach"},          {"theta", NULL},          {"score", "Score"},
        {"accuracy", "Accuracy"},       {"too_high", "Too high"}, {"too_low", "Too low"},
        {"consistency", "Consistency"}, {"kappa", "Kappa"}};
    ui_table *table = ui_report_table(report, "cuts", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        ui_table_column(table, COLUMNS[i][0], COLUMNS[i][1]);
    for (size_t cut = 0; cut < evidence->cut_count; cut++) {
        tailor_level_name name = tailor_scale_level_name(scale, (int)cut + 1);
        ui_table_add(table, ui_text(name.text));
        ui_table_add(table, ui_number(scale->cuts[cut], 3));
        ui_table_add(table, ui_number(scale->cut_scores[cut], scale->decimals));
        add_agreement(table, &evidence->by_cut[cut]);
    }
    if (evidence->cut_count > 1) {
        ui_table_add(table, ui_text("all levels"));
        ui_table_add(table, ui_missing());
        ui_table_add(table, ui_missing());
        add_agreement(table, &evidence->overall);
    }
    return table;
}

static void add_true_levels(ui_report *report, const tailor_scale *scale,
                            const tailor_decision_evidence *evidence)
{
    ui_table *table = ui_report_table(report, "true_levels", "True level against the level given");
    ui_table_column(table, "level", "True level");
    for (size_t level = 0; level <= evidence->cut_count; level++) {
        g_autofree char *key = g_strdup_printf("given_%zu", level);
        tailor_level_name name = tailor_scale_level_name(scale, (int)level);
        ui_table_column(table, key, name.text);
    }
    for (size_t truth = 0; truth <= evidence->cut_count; truth++) {
        tailor_level_name name = tailor_scale_level_name(scale, (int)truth);
        ui_table_add(table, ui_text(name.text));
        for (size_t level = 0; level <= evidence->cut_count; level++)
            ui_table_add(table, ui_percent(evidence->table[truth][level], 1));
    }
}

ui_table *ui_report_decisions(ui_report *report, const tailor_scale *scale,
                              const tailor_decision_evidence *evidence)
{
    ui_report_note(report, "Accuracy is the share placed as their true ability would place them. "
                           "Consistency is the share whom a second sitting would place alike, and "
                           "kappa is the part of that which is beyond chance.");
    ui_table *cuts = add_cuts(report, scale, evidence);
    add_true_levels(report, scale, evidence);
    return cuts;
}

ui_report *ui_decisions_report_new(const tailor_settings *settings,
                                   const tailor_decision_evidence *evidence)
{
    tailor_scale scale = tailor_scale_of(settings);
    ui_report *report = ui_report_new("Decisions");
    ui_report_field(report, "people", "Scores", ui_count(evidence->people));
    ui_report_headline(report, "accuracy", "Accuracy", ui_percent(evidence->overall.accuracy, 1));
    ui_report_headline(report, "consistency", "Consistency",
                       ui_percent(evidence->overall.consistency, 1));
    ui_report_field(report, "kappa", "Kappa", ui_number(evidence->overall.kappa, 2));
    ui_table_set_main(ui_report_decisions(report, &scale, evidence));
    return report;
}
