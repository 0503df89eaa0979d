/* The part of the tuner's report on what security costs. */
#include "ui/commands/tune/tuning.h"

#include <math.h>
#include <string.h>

static double figure_of(const tailor_security_cost *row, tailor_goal goal)
{
    return row->reached ? row->figures.of[goal].value : NAN;
}

static double length_of(const tailor_security_cost *row)
{
    return figure_of(row, TAILOR_GOAL_MEAN_LENGTH);
}

static void add_row(ui_table *table, const tailor_security_cost *row, tailor_goal precision)
{
    g_autofree char *flags = row->reached ? ui_rule_flags(&row->rule) : NULL;
    const ui_goal *shown = &UI_GOALS[precision];
    ui_table_add(table, ui_number(row->cap, 3));
    ui_table_add(table, ui_text(row->method));
    ui_table_add(table, ui_boolean(row->reached));
    ui_table_add(table, ui_number(length_of(row), 1));
    ui_table_add(table, (shown->is_share ? ui_percent : ui_number)(figure_of(row, precision),
                                                                   shown->decimals));
    ui_table_add(table, ui_percent(row->reached ? row->exposure.highest_optional.value : NAN, 1));
    ui_table_add(table, ui_percent(row->reached ? row->exposure.overlap.value : NAN, 1));
    ui_table_add(table, ui_boolean(row->shortest));
    ui_table_add(table, ui_text(flags));
}

static void add_rows(ui_report *report, const tailor_security *security, tailor_goal precision)
{
    ui_table *table = ui_report_table(report, "security", "Each method at each cap");
    ui_table_column(table, "cap", "Cap");
    ui_table_column(table, "exposure", "Method");
    ui_table_column(table, "reached", NULL);
    ui_table_column(table, "mean_length", "Mean length");
    ui_table_column(table, UI_GOALS[precision].key, UI_GOALS[precision].label);
    ui_table_column(table, "max_exposure", "Highest exposure");
    ui_table_column(table, "overlap", "Overlap");
    ui_table_column(table, "shortest", NULL);
    ui_table_column(table, "rule", "Rule");
    add_row(table, &security->uncapped, precision);
    for (size_t i = 0; i < security->cap_count * security->method_count; i++)
        add_row(table, &security->costs[i], precision);
}

static void add_lengths(ui_report *report, const tailor_security *security)
{
    size_t methods = security->method_count;
    ui_table *table = ui_report_table(report, NULL, "Mean length");
    ui_table_column(table, NULL, "Cap");
    for (size_t method = 0; method < methods; method++)
        ui_table_column(table, NULL, security->costs[method].method);
    ui_table_column(table, NULL, "Shortest");
    for (size_t cap = 0; cap < security->cap_count; cap++) {
        const tailor_security_cost *rows = &security->costs[cap * methods];
        const char *shortest = "out of reach";
        ui_table_add(table, ui_number(rows->cap, 3));
        for (const tailor_security_cost *row = rows; row < rows + methods; row++) {
            ui_table_add(table, ui_number(length_of(row), 1));
            shortest = row->shortest ? row->method : shortest;
        }
        ui_table_add(table, ui_text(shortest));
    }
}

static void add_chart(ui_report *report, const tailor_security *security)
{
    ui_chart *chart =
        ui_report_chart(report, "Length against the exposure cap", "Cap", "Mean length");
    for (size_t method = 0; method < security->method_count; method++) {
        double x[TAILOR_MOST_CAPS], y[TAILOR_MOST_CAPS];
        size_t count = 0;
        for (size_t cap = security->cap_count; cap-- > 0;) {
            const tailor_security_cost *row =
                &security->costs[cap * security->method_count + method];
            x[count] = row->cap;
            y[count] = length_of(row);
            count += row->reached;
        }
        const char *name = security->costs[method].method;
        ui_mark line = strcmp(name, security->recommended) == 0 ? UI_LINE : UI_DASHED_LINE;
        if (count > 0)
            ui_chart_add(chart, &(ui_series){.mark = count > 1 ? line : UI_POINTS,
                                             .name = name,
                                             .count = count,
                                             .x = x,
                                             .y = y});
    }
    ui_chart_reference(chart, UI_Y, length_of(&security->uncapped), "no cap");
}

void ui_report_security(ui_report *report, const tailor_tuning *tuning,
                        const tailor_security *security)
{
    ui_report_section(report, "What security costs");
    ui_report_field(report, "recommended_exposure", "Recommended method",
                    ui_text(security->recommended));
    ui_report_field(report, "uncapped_length", "Mean length with no cap",
                    ui_number(length_of(&security->uncapped), 1));
    ui_report_note(report,
                   "Each length is that of the best rule for its method and cap, at the goal's "
                   "precision on the same %zu examinees, without a margin.",
                   security->examinees);
    ui_report_show(report, UI_IN_TEXT | UI_IN_HTML);
    add_lengths(report, security);
    if (security->recommended) {
        add_chart(report, security);
        ui_report_note(report,
                       "To confirm and save one, tune with --exposure %s --max-exposure CAP.",
                       security->recommended);
    } else {
        ui_report_note(report, "No method meets the goal under any of these caps. Raise the caps "
                               "or max-items, or add items.");
    }
    ui_report_show(report, UI_IN_HTML | UI_IN_DATA);
    add_rows(report, security, tuning->precision);
    ui_report_show(report, UI_IN_ALL);
}
