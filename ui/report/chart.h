/* A chart's description, drawn as SVG or as characters. All data and text are copied. A point with
 * a NaN or infinite coordinate is left out, and breaks its line. */
#ifndef UI_REPORT_CHART_H
#define UI_REPORT_CHART_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ui_chart ui_chart;

typedef enum {
    UI_LINE,
    UI_DASHED_LINE,
    UI_POINTS,    /* drawn as a density when there are thousands */
    UI_BARS,      /* centred on x; bars of several series stand side by side */
    UI_HISTOGRAM, /* bars that touch */
    UI_ARROWS,    /* from (x, y) to (x_end, y_end) */
} ui_mark;

typedef struct {
    ui_mark mark;
    const char *name; /* in the legend; may be NULL */
    size_t count;
    const double *x; /* NULL means 1, 2, 3, ... */
    const double *y;
    const double *low, *high;    /* optional: a band around a line, otherwise error bars */
    const double *x_end, *y_end; /* arrows only */
    const char *const *labels;   /* optional: beside each point or arrow */
    int colour;                  /* from 1, to match another series; 0 takes the next */
} ui_series;

/* A heat map. Colours diverge from zero if any value is negative. */
typedef struct {
    size_t columns, rows;
    const double *values; /* [row * columns + column] */
    /* Either a surface, drawn with contours, whose first value lies at (x_min, y_min)... */
    double x_min, x_max, y_min, y_max;
    /* ...or a labelled matrix, with its first row at the top. */
    const char *const *column_labels, *const *row_labels;
} ui_grid;

typedef enum { UI_X, UI_Y } ui_axis;

/* Any text may be NULL. */
ui_chart *ui_chart_new(const char *title, const char *x_label, const char *y_label);
void ui_chart_free(ui_chart *chart);

void ui_chart_add(ui_chart *chart, const ui_series *series);
void ui_chart_grid(ui_chart *chart, const ui_grid *grid);
/* Names the positions 1, 2, 3, ... of a chart of bars, which then run across the page. */
void ui_chart_categories(ui_chart *chart, const char *const *names, size_t count);
/* A reference line where this axis has this value. label may be NULL. */
void ui_chart_reference(ui_chart *chart, ui_axis axis, double value, const char *label);
/* Fixes an axis, clipping what lies outside. NAN leaves that end to the data. */
void ui_chart_range(ui_chart *chart, ui_axis axis, double low, double high);
/* Labels an axis of fractions as percentages. */
void ui_chart_percent(ui_chart *chart, ui_axis axis);
/* Gives both axes one scale, so that angles are true. */
void ui_chart_square(ui_chart *chart);

/* The chart as height lines at most width columns wide, with axes and legend but no title or
 * colour; ASCII unless the locale is UTF-8. Free with g_strfreev. */
char **ui_chart_lines(const ui_chart *chart, int width, int height);

#endif
