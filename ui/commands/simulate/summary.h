/* The parts of a report on one simulated design. */
#ifndef UI_COMMANDS_SIMULATE_SUMMARY_H
#define UI_COMMANDS_SIMULATE_SUMMARY_H

#include "tailor/check.h"
#include "tailor/exposure.h"
#include "tailor/simulate.h"
#include "ui/report/report.h"

#include <math.h>

static inline ui_value ui_measure(tailor_measure figure, int decimals)
{
    return ui_with_error(ui_number(figure.value, decimals), figure.error);
}

static inline ui_value ui_share(tailor_measure figure, int decimals)
{
    return ui_with_error(ui_percent(figure.value, decimals), figure.error);
}

/* The options that the design sets, as flags, or "the defaults". Free with g_free. */
char *ui_design_flags(const tailor_settings *settings);
/* For the page: a table of every option that bears on the test. */
void ui_report_design(ui_report *report, const tailor_design *design);

/* Figures, warnings, tables and charts. page says whether HTML will be written from it. */
void ui_report_run(ui_report *report, const tailor_design *design, const tailor_simulation *result,
                   bool page);
/* name, which may be NULL, says of which design. */
void ui_report_warnings(ui_report *report, const char *name, const tailor_simulation *result);
void ui_report_usage(ui_report *report, const tailor_design *design,
                     const tailor_simulation *result);
/* The columns that describe a blueprint's rule, and one rule's cells in them. */
void ui_table_rule_columns(ui_table *table);
void ui_table_add_rule(ui_table *table, const tailor_blueprint_rule *rule);
/* Of rules that match nothing, and of rules and options that forms do not follow. */
void ui_warn_of_design(ui_report *report, const tailor_design *design);
void ui_report_attainment(ui_report *report, const tailor_design *design,
                          const tailor_blueprint_tally *tally);
/* The tables of conditional.csv and items.csv. */
ui_table *ui_report_bands(ui_report *report, const tailor_design *design,
                          const tailor_simulation *result);
ui_table *ui_report_items(ui_report *report, const tailor_design *design,
                          const tailor_simulation *result);

typedef enum { UI_BAND_LENGTH, UI_BAND_RMSE, UI_BAND_BIAS, UI_BAND_MISCLASSIFIED } ui_band_figure;

/* Each adds one run as a series. name may be NULL. */
void ui_chart_by_band(ui_chart *chart, const tailor_simulation *result, ui_band_figure figure,
                      const char *name);
void ui_chart_exposure(ui_chart *chart, const tailor_simulation *result, const char *name);
void ui_chart_lengths(ui_chart *chart, const uint64_t *lengths, size_t longest);

void ui_report_precision_charts(ui_report *report, const tailor_design *design, int trait,
                                const tailor_precision *precision);

#endif
