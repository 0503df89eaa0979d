/* The inside of a chart, and the geometry that its renderers share. */
#ifndef UI_REPORT_RENDER_PLOT_H
#define UI_REPORT_RENDER_PLOT_H

#include "ui/report/chart.h"

#include <glib.h>

/* Larger values are left out, so that differences stay finite. */
#define UI_LARGEST 1e150

/* Points are drawn as a density beyond this many. */
enum { UI_MOST_POINTS = 2500 };

typedef struct {
    ui_axis axis;
    double value;
    const char *label;
} ui_reference;

struct ui_chart {
    const char *title, *labels[2];
    GArray *series;     /* of ui_series, each with its x and its colour filled in */
    GArray *references; /* of ui_reference */
    ui_grid grid;       /* values is NULL if there is none */
    const char *const *categories;
    size_t category_count;
    double low[2], high[2];
    bool percent[2], square;
    int colours_used;
    GPtrArray *owned;
};

static inline const ui_series *ui_chart_series(const ui_chart *chart, size_t index)
{
    return &g_array_index(chart->series, ui_series, index);
}

static inline bool ui_chart_is_matrix(const ui_chart *chart)
{
    return chart->grid.values && (chart->grid.row_labels || chart->grid.column_labels);
}

static inline bool ui_series_is_line(const ui_series *series)
{
    return series->mark == UI_LINE || series->mark == UI_DASHED_LINE;
}

static inline bool ui_series_is_bars(const ui_series *series)
{
    return series->mark == UI_BARS || series->mark == UI_HISTOGRAM;
}

/* An axis: the values low and high lie at the positions start and end. */
typedef struct {
    double low, high;
    double step; /* between ticks, which lie at its multiples */
    bool percent;
    double start, end;
} ui_scale;

/* With about this many ticks, and as yet no position. */
ui_scale ui_chart_scale(const ui_chart *chart, ui_axis axis, int ticks);
/* The colour scale of the chart's grid, symmetric if any value is negative. */
ui_scale ui_chart_grid_scale(const ui_chart *chart);
/* Widens one of two placed scales until a unit on x is aspect times as long as a unit on y. */
void ui_scales_equalise(ui_scale *x, ui_scale *y, double aspect);

double ui_scale_place(const ui_scale *scale, double value);
int ui_scale_tick_count(const ui_scale *scale);
double ui_scale_tick(const ui_scale *scale, int index);

typedef struct {
    char text[32];
} ui_label;

ui_label ui_scale_label(const ui_scale *scale, double value);
/* A bar's own value, to about three digits. */
ui_label ui_scale_value_label(const ui_scale *scale, double value);
/* A value of a matrix, to two digits. */
ui_label ui_scale_cell_label(const ui_scale *scale, double value);

/* Where a series' bars lie along x, relative to each x. Other marks have no width. */
typedef struct {
    double offset, width;
} ui_slot;

ui_slot ui_chart_slot(const ui_chart *chart, const ui_series *series);

#endif
