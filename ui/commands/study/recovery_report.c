#include "ui/commands/calibrate/table.h"
#include "ui/commands/study/conditions.h"

#include <math.h>

static tailor_recovery_summary summary_of(const ui_recovery_conditions *grid, size_t condition,
                                          tailor_quantity quantity)
{
    return tailor_recovery_summarise(grid->fits + condition * grid->replications,
                                     grid->replications, quantity);
}

static size_t count_unconverged(const tailor_recovery_fit *fits, size_t count)
{
    size_t unconverged = 0;
    for (size_t i = 0; i < count; i++)
        unconverged += fits[i].converged ? 0 : 1;
    return unconverged;
}

static double published_rmse(const ui_recovery_conditions *grid, size_t index,
                             tailor_quantity quantity)
{
    const tailor_paper_prior *prior = ui_recovery_priors(grid, index)->paper;
    const tailor_recovery_condition *condition = &grid->conditions[index];
    if (!grid->is_paper || !prior || prior->about != quantity)
        return NAN;
    return tailor_paper_rmse(prior, condition->people, condition->items);
}

static void add_row(const ui_recovery_conditions *grid, size_t index, tailor_quantity quantity,
                    ui_table *table)
{
    tailor_recovery_summary of = summary_of(grid, index, quantity);
    if (of.estimates == 0)
        return;
    ui_value row[] = {
        ui_text(tailor_quantity_name(quantity)),
        ui_text(ui_recovery_priors(grid, index)->name),
        ui_count(grid->conditions[index].items),
        ui_count(grid->conditions[index].people),
        ui_with_error(ui_number(of.rmse, 4), of.rmse_error),
        ui_number(of.claimed, 4),
        ui_with_error(ui_number(of.bias, 3), of.bias_error),
        ui_with_error(ui_percent(of.coverage, 1), of.coverage_error),
        ui_count(of.estimates),
        ui_count(count_unconverged(grid->fits + index * grid->replications, grid->replications)),
    };
    ui_table_add_row(table, row, G_N_ELEMENTS(row));
    if (grid->is_paper)
        ui_table_add(table, ui_number(published_rmse(grid, index, quantity), 4));
}

static void add_table(const ui_recovery_conditions *grid, ui_report *report)
{
    static const ui_column_name HEADINGS[] = {
        {"parameter", "Of"}, {"priors", "Priors"},    {"items", "Items"}, {"people", "People"},
        {"rmse", "RMSE"},    {"claimed", "Claimed"},  {"bias", "Bias"},   {"coverage", "Coverage"},
        {"estimates", NULL}, {"not_converged", NULL}, {NULL, NULL},
    };
    ui_report_note(report, "Claimed is the error that the method expects of itself: the root mean "
                           "square of its SEs or posterior SDs. Coverage is of 95%% intervals.");
    ui_table *table = ui_report_table_of(report, "results", NULL, HEADINGS);
    ui_table_set_main(table);
    if (grid->is_paper)
        ui_table_column(table, "published", "Published");
    for (int quantity = 0; quantity < TAILOR_RECOVERED; quantity++)
        for (size_t index = 0; index < grid->count; index++)
            add_row(grid, index, (tailor_quantity)quantity, table);
}

/* One line, over the sizes from this condition on. */
static void add_line(const ui_recovery_conditions *grid, size_t first, tailor_quantity quantity,
                     ui_chart *chart)
{
    size_t count = grid->sizes->len;
    g_autofree double *values = g_new(double, 3 * count);
    for (size_t i = 0; i < count; i++) {
        values[i] = grid->conditions[first + i].people;
        values[count + i] = summary_of(grid, first + i, quantity).rmse;
        values[2 * count + i] = published_rmse(grid, first + i, quantity);
    }
    g_autofree char *name = g_strdup_printf("%u items", grid->conditions[first].items);
    ui_series series = {.mark = count > 1 ? UI_LINE : UI_POINTS,
                        .name = name,
                        .count = count,
                        .x = values,
                        .y = values + count,
                        .colour = (int)(first / count % grid->lengths->len) + 1};
    ui_chart_add(chart, &series);
    series.mark = UI_POINTS;
    series.name = NULL;
    series.y = values + 2 * count;
    if (grid->is_paper)
        ui_chart_add(chart, &series);
}

static void add_charts(const ui_recovery_conditions *grid, ui_report *report)
{
    size_t per_prior = (size_t)grid->sizes->len * grid->lengths->len;
    if (grid->is_paper)
        ui_report_note(report, "Lines are these results, and points the published ones.");
    for (size_t first = 0; first < grid->count; first += per_prior)
        for (tailor_quantity quantity = 0; (int)quantity < TAILOR_RECOVERED; quantity++) {
            const ui_prior_set *set = ui_recovery_priors(grid, first);
            if (summary_of(grid, first + per_prior - 1, quantity).estimates == 0 ||
                (set->paper && set->paper->about != quantity))
                continue;
            g_autofree char *title =
                g_strdup_printf("RMSE of %s, priors %s", tailor_quantity_name(quantity), set->name);
            ui_chart *chart = ui_report_chart(report, title, "People", "RMSE");
            ui_chart_range(chart, UI_Y, 0, NAN);
            for (size_t line = first; line < first + per_prior; line += grid->sizes->len)
                add_line(grid, line, quantity, chart);
        }
}

ui_report *ui_recovery_report(const ui_recovery_conditions *grid)
{
    size_t fits = grid->count * grid->replications;
    size_t unconverged = count_unconverged(grid->fits, fits);
    ui_report *report = ui_report_new("Parameter recovery");
    ui_report_field(report, "method", "Method", ui_text(grid->method));
    ui_report_field(report, "model", "Model", ui_text(grid->model));
    ui_report_field(report, "scale", "Scale D", ui_number(grid->conditions->scale, 3));
    ui_report_field(report, "conditions", "Conditions", ui_count(grid->count));
    ui_report_field(report, "replications", "Replications", ui_count(grid->replications));
    ui_report_field(report, "not_converged", "Not converged", ui_count(unconverged));
    if (unconverged > 0)
        ui_report_warning(report, "%zu of %zu fits did not converge; their estimates still count.",
                          unconverged, fits);
    add_table(grid, report);
    if (grid->count > grid->priors->len)
        add_charts(grid, report);
    return report;
}
