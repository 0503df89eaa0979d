#include "ui/report/render/plot.h"

#include <math.h>

static void *own(ui_chart *chart, void *block)
{
    g_ptr_array_add(chart->owned, block);
    return block;
}

static const char *keep_text(ui_chart *chart, const char *text)
{
    return own(chart, g_strdup(text));
}

static const double *keep_numbers(ui_chart *chart, const double *numbers, size_t count)
{
    return own(chart, g_memdup2(numbers, count * sizeof *numbers));
}

static const char *const *keep_texts(ui_chart *chart, const char *const *texts, size_t count)
{
    if (!texts)
        return NULL;
    const char **copies = own(chart, g_new(const char *, count));
    for (size_t i = 0; i < count; i++)
        copies[i] = keep_text(chart, texts[i]);
    return copies;
}

ui_chart *ui_chart_new(const char *title, const char *x_label, const char *y_label)
{
    ui_chart *chart = g_new(ui_chart, 1);
    *chart = (ui_chart){
        .series = g_array_new(FALSE, FALSE, sizeof(ui_series)),
        .references = g_array_new(FALSE, FALSE, sizeof(ui_reference)),
        .low = {NAN, NAN},
        .high = {NAN, NAN},
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
    chart->title = keep_text(chart, title);
    chart->labels[UI_X] = keep_text(chart, x_label);
    chart->labels[UI_Y] = keep_text(chart, y_label);
    return chart;
}

void ui_chart_free(ui_chart *chart)
{
    if (!chart)
        return;
    g_array_unref(chart->series);
    g_array_unref(chart->references);
    g_ptr_array_unref(chart->owned);
    g_free(chart);
}

void ui_chart_add(ui_chart *chart, const ui_series *series)
{
    size_t count = series->count;
    double *x = own(chart, g_new(double, count));
    for (size_t i = 0; i < count; i++)
        x[i] = series->x ? series->x[i] : (double)i + 1;
    bool has_range = series->low && series->high;
    ui_series copy = {
        .mark = series->mark,
        .name = keep_text(chart, series->name),
        .count = count,
        .x = x,
        .y = keep_numbers(chart, series->y, count),
        .low = has_range ? keep_numbers(chart, series->low, count) : NULL,
        .high = has_range ? keep_numbers(chart, series->high, count) : NULL,
        .x_end = keep_numbers(chart, series->x_end, count),
        .y_end = keep_numbers(chart, series->y_end, count),
        .labels = keep_texts(chart, series->labels, count),
        .colour = series->colour > 0 ? series->colour : chart->colours_used + 1,
    };
    chart->colours_used = MAX(chart->colours_used, copy.colour);
    g_array_append_val(chart->series, copy);
}

void ui_chart_grid(ui_chart *chart, const ui_grid *grid)
{
    bool is_matrix = grid->row_labels || grid->column_labels;
    double reach = fabs(grid->x_min) + fabs(grid->x_max) + fabs(grid->y_min) + fabs(grid->y_max);
    if (!is_matrix && !(reach < UI_LARGEST))
        return;
    chart->grid = *grid;
    chart->grid.values = keep_numbers(chart, grid->values, grid->columns * grid->rows);
    chart->grid.column_labels = keep_texts(chart, grid->column_labels, grid->columns);
    chart->grid.row_labels = keep_texts(chart, grid->row_labels, grid->rows);
}

void ui_chart_categories(ui_chart *chart, const char *const *names, size_t count)
{
    chart->categories = keep_texts(chart, names, count);
    chart->category_count = count;
}

void ui_chart_reference(ui_chart *chart, ui_axis axis, double value, const char *label)
{
    ui_reference reference = {axis, value, keep_text(chart, label)};
    if (fabs(value) < UI_LARGEST)
        g_array_append_val(chart->references, reference);
}

void ui_chart_range(ui_chart *chart, ui_axis axis, double low, double high)
{
    chart->low[axis] = fabs(low) < UI_LARGEST ? low : NAN;
    chart->high[axis] = fabs(high) < UI_LARGEST ? high : NAN;
}

void ui_chart_percent(ui_chart *chart, ui_axis axis)
{
    chart->percent[axis] = true;
}

void ui_chart_square(ui_chart *chart)
{
    chart->square = true;
}
