/* A blueprint's rules in reports, and what simulated tests attained of them. */
#include "ui/commands/simulate/summary.h"
#include "ui/report/text.h"

#include <glib.h>
#include <string.h>

enum { CONDITION_WIDTH = 60, ROWS_ON_A_TERMINAL = 60 };

static char *bounds_text(const tailor_blueprint_rule *rule)
{
    if (isnan(rule->lower))
        return isnan(rule->upper) ? NULL : g_strdup_printf("at most %g", rule->upper);
    if (isnan(rule->upper))
        return g_strdup_printf("at least %g", rule->lower);
    if (rule->lower == rule->upper)
        return g_strdup_printf("%g", rule->lower);
    return g_strdup_printf("%g to %g", rule->lower, rule->upper);
}

static char *rule_text(const tailor_blueprint_rule *rule)
{
    bool of_passages = strcmp(rule->what, "passage") == 0;
    g_autofree char *condition = ui_text_fit(rule->condition, CONDITION_WIDTH);
    if (strcmp(rule->type, "count") != 0)
        return g_strdup_printf("%s%s: %s", rule->type, of_passages ? ", passages" : "", condition);
    if (!*rule->condition)
        return g_strdup(of_passages ? "passages" : "items");
    return g_strconcat(of_passages ? "passages: " : "", condition, NULL);
}

void ui_table_rule_columns(ui_table *table)
{
    ui_table_column(table, "id", "Row");
    ui_table_column(table, NULL, "Rule");
    ui_table_column(table, NULL, "Asks for");
    static const char *const KEYS[] = {"type", "what", "condition", "min", "max"};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        ui_table_column(table, KEYS[i], NULL);
}

void ui_table_add_rule(ui_table *table, const tailor_blueprint_rule *rule)
{
    g_autofree char *text = rule_text(rule), *bounds = bounds_text(rule);
    ui_table_add(table, ui_text(rule->id));
    ui_table_add(table, ui_text(text));
    ui_table_add(table, ui_text(bounds));
    ui_table_add(table, ui_text(rule->type));
    ui_table_add(table, ui_text(rule->what));
    ui_table_add(table, ui_text(rule->condition));
    ui_table_add(table, ui_number(rule->lower, 2));
    ui_table_add(table, ui_number(rule->upper, 2));
}

static void add_warning(void *report, const char *sentence)
{
    ui_report_warning(report, "%s", sentence);
}

void ui_warn_of_design(ui_report *report, const tailor_design *design)
{
    tailor_design_warnings(design, add_warning, report, NULL);
}

static ui_value attained(double value)
{
    return ui_number(value, value == floor(value) ? 0 : 2);
}

void ui_report_attainment(ui_report *report, const tailor_design *design,
                          const tailor_blueprint_tally *tally)
{
    ui_report_section(report, "Blueprint");
    ui_table *table = ui_report_table(report, "blueprint", NULL);
    ui_table_rule_columns(table);
    ui_table_column(table, "matches", "In bank");
    ui_table_column(table, "least", "Least");
    ui_table_column(table, "mean", "Mean");
    ui_table_column(table, "most", "Most");
    ui_table_column(table, "met", "Met");
    ui_table_limit(table, ROWS_ON_A_TERMINAL);
    for (size_t i = 0; i < tailor_design_rule_count(design); i++) {
        tailor_rule_summary summary = tailor_design_rule(design, i);
        tailor_attainment attainment = tailor_blueprint_tally_rule(tally, i);
        ui_table_add_rule(table, &summary.rule);
        ui_table_add(table, ui_count(summary.matches));
        ui_table_add(table, attained(attainment.least));
        ui_table_add(table, ui_number(attainment.mean, 2));
        ui_table_add(table, attained(attainment.most));
        ui_table_add(table, ui_percent(attainment.share_met, 1));
    }
}
