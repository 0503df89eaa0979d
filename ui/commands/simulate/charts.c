/* Series that several reports draw. */
#include "ui/commands/simulate/summary.h"

#include <glib.h>
#include <stdlib.h>

void ui_chart_by_band(ui_chart *chart, const tailor_simulation *result, ui_band_figure figure,
                      const char *name)
{
    double x[TAILOR_MAX_ABILITY_BANDS], y[TAILOR_MAX_ABILITY_BANDS], low[TAILOR_MAX_ABILITY_BANDS],
        high[TAILOR_MAX_ABILITY_BANDS];
    for (size_t band = 0; band < result->bands.count; band++) {
        tailor_figures figures = result->by_band[band];
        tailor_measure measure =
            (tailor_measure[]){[UI_BAND_LENGTH] = figures.length,
                               [UI_BAND_RMSE] = figures.rmse,
                               [UI_BAND_BIAS] = figures.bias,
                               [UI_BAND_MISCLASSIFIED] = figures.misclassified}[figure];
        x[band] = tailor_band_centre(&result->bands, band);
        y[band] = figures.count > 1 ? measure.value : NAN;
        low[band] = y[band] - 2 * measure.error;
        high[band] = y[band] + 2 * measure.error;
    }
    ui_chart_add(chart, &(ui_series){.mark = UI_LINE,
                                     .name = name,
                                     .count = result->bands.count,
                                     .x = x,
                                     .y = y,
                                     .low = low,
                                     .high = high});
    if (figure != UI_BAND_BIAS)
        ui_chart_range(chart, UI_Y, 0, NAN);
    if (figure == UI_BAND_MISCLASSIFIED)
        ui_chart_percent(chart, UI_Y);
}

static int compare_falling(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first < second) - (first > second);
}

void ui_chart_exposure(ui_chart *chart, const tailor_simulation *result, const char *name)
{
    g_autofree double *rates = g_new0(double, result->items);
    size_t used = 0;
    for (size_t item = 0; item < result->items; item++)
        if (result->given[item] > 0)
            rates[used++] = (double)result->given[item] / (double)result->examinees;
    qsort(rates, used, sizeof *rates, compare_falling);
    ui_chart_add(chart,
                 &(ui_series){.mark = UI_LINE, .name = name, .count = result->items, .y = rates});
    ui_chart_percent(chart, UI_Y);
    ui_chart_range(chart, UI_Y, 0, NAN);
}

void ui_chart_lengths(ui_chart *chart, const uint64_t *lengths, size_t longest)
{
    g_autofree double *shares = g_new(double, longest);
    double people = 0;
    for (size_t length = 0; length <= longest; length++)
        people += (double)lengths[length];
    for (size_t length = 1; length <= longest; length++)
        shares[length - 1] = (double)lengths[length] / people;
    ui_chart_add(chart, &(ui_series){.mark = UI_HISTOGRAM, .count = longest, .y = shares});
    ui_chart_percent(chart, UI_Y);
}

void ui_report_precision_charts(ui_report *report, const tailor_design *design, int trait,
                                const tailor_precision *precision)
{
    bool single = tailor_bank_dimensions(tailor_design_bank(design)) == 1;
    g_autofree char *axis = single ? g_strdup("Ability") : g_strdup_printf("Trait %d", trait + 1);
    g_autofree char *best = g_strdup_printf(
        "Best %zu items%s", tailor_design_longest(design),
        tailor_settings_is_set(tailor_design_settings(design), "exposure-bands") ? " under the cap"
                                                                                 : "");
    ui_chart *information = ui_report_chart(report, "Information", axis, NULL);
    ui_chart *error = ui_report_chart(report, "The lowest SE in reach", axis, "SE");
    const tailor_reach *reaches[] = {&precision->whole_bank, &precision->longest_test};
    ui_series series = {.mark = UI_LINE, .count = TAILOR_CURVE_POINTS, .x = precision->abilities};
    for (size_t i = 0; i < (single ? 2 : 1); i++) {
        series.name = i ? best : "Whole bank";
        series.y = reaches[i]->information;
        ui_chart_add(information, &series);
        series.y = reaches[i]->se;
        ui_chart_add(error, &series);
    }
    double target = precision->target[TAILOR_CURVE_POINTS / 2];
    if (target > 0)
        ui_chart_add(error, &(ui_series){.mark = UI_DASHED_LINE,
                                         .name = "Target",
                                         .count = TAILOR_CURVE_POINTS,
                                         .x = precision->abilities,
                                         .y = precision->target});
    ui_chart_range(information, UI_Y, 0, NAN);
    ui_chart_range(error, UI_Y, 0, MAX(1, 2 * precision->whole_bank.se[TAILOR_CURVE_POINTS / 2]));
}
