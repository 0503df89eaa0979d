/* Lines, points, bars, arrows and surfaces in character cells. */
#include "ui/report/render/canvas.h"

#include "ui/report/text.h"

#include <math.h>

enum { FEW_POINTS = 40, SYMBOL_SPACING = 16, LONGEST_LABEL = 14 };

typedef struct {
    double x, y;
} point;

typedef struct {
    ui_canvas *canvas;
    const ui_scale *scales;
    const ui_series *series;
} pen;

static const char ASCII_SYMBOLS[UI_COLOURS] = {'*', 'o', '+', 'x', '@', '%'};

static char ascii_of(const ui_series *series)
{
    return ASCII_SYMBOLS[(series->colour - 1) % UI_COLOURS];
}

void ui_canvas_symbol(ui_canvas *canvas, int x, int y, const ui_series *series)
{
    static const char *const SYMBOLS[UI_COLOURS] = {"●", "○", "▲", "□", "◆", "▽"};
    static const char *const FILLS[] = {"█", "▒", "▓", "░"};
    int index = series->colour - 1;
    if (ui_series_is_bars(series))
        ui_canvas_put(canvas, x, y, series->colour, FILLS[index % 4], "#=%:"[index % 4]);
    else
        ui_canvas_put(canvas, x, y, series->colour, SYMBOLS[index % UI_COLOURS], ascii_of(series));
}

static point place(const pen *with, double x, double y)
{
    return (point){ui_scale_place(&with->scales[UI_X], x), ui_scale_place(&with->scales[UI_Y], y)};
}

static bool is_inside(const ui_canvas *canvas, point at)
{
    return at.x >= 0 && at.x < canvas->width && at.y >= 0 && at.y < canvas->height;
}

/* Draws the dots whose column of dots is a multiple of every. */
static void draw_segment(const pen *with, point from, point to, int every, char ascii)
{
    double dots = ceil(2 * fabs(to.x - from.x) + 4 * fabs(to.y - from.y));
    for (int i = 0; isfinite(dots) && i <= (int)dots; i++) {
        double share = i / fmax(dots, 1);
        point at = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        if ((int)(2 * at.x) % every == 0)
            ui_canvas_dot(with->canvas, at.x, at.y, with->series->colour, ascii);
    }
}

static void draw_line(const pen *with, const double *y, int every, char ascii)
{
    const ui_series *series = with->series;
    point last = {NAN, NAN};
    for (size_t i = 0; i < series->count; i++) {
        point next = place(with, series->x[i], y[i]);
        draw_segment(with, isfinite(last.x + last.y) ? last : next, next, every, ascii);
        last = next;
    }
}

/* Symbols along a line, staggered between series, tell the lines apart without colour. */
static void mark_line(const pen *with)
{
    const ui_series *series = with->series;
    double due = 2 + (5 * series->colour) % SYMBOL_SPACING;
    for (size_t i = 0; i < series->count; i++) {
        point at = place(with, series->x[i], series->y[i]);
        if (at.x >= due && is_inside(with->canvas, at)) {
            ui_canvas_symbol(with->canvas, (int)at.x, (int)at.y, series);
            due = at.x + SYMBOL_SPACING;
        }
    }
}

static void draw_density(const pen *with)
{
    ui_canvas *canvas = with->canvas;
    g_autofree double *counts = g_new0(double, (size_t)(canvas->width * canvas->height));
    double most = 0;
    for (size_t i = 0; i < with->series->count; i++) {
        point at = place(with, with->series->x[i], with->series->y[i]);
        if (is_inside(canvas, at))
            most = fmax(most, ++counts[(int)at.y * canvas->width + (int)at.x]);
    }
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        int x = i % canvas->width, y = i / canvas->width;
        if (counts[i] > most / 50)
            ui_canvas_shade(canvas, x, y, with->series->colour, sqrt(counts[i] / most));
        else if (counts[i] > 0)
            ui_canvas_put(canvas, x, y, with->series->colour, "·", '.');
    }
}

static void draw_points(const pen *with)
{
    const ui_series *series = with->series;
    for (size_t i = 0; i < series->count; i++) {
        point at = place(with, series->x[i], series->y[i]);
        if (series->low)
            draw_segment(with, place(with, series->x[i], series->low[i]),
                         place(with, series->x[i], series->high[i]), 1, '|');
        if (series->count > FEW_POINTS && is_inside(with->canvas, at))
            ui_canvas_dot(with->canvas, at.x, at.y, series->colour, ascii_of(series));
        else if (is_inside(with->canvas, at))
            ui_canvas_symbol(with->canvas, (int)at.x, (int)at.y, series);
    }
}

static void draw_column(const pen *with, int x, double value)
{
    static const char *const EIGHTHS[] = {"▁", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    ui_canvas *canvas = with->canvas;
    double base = round(ui_scale_place(&with->scales[UI_Y], 0));
    double tip = ui_scale_place(&with->scales[UI_Y], value);
    for (int y = 0; y < canvas->height; y++) {
        double filled = fmin(y + 1, fmax(base, tip)) - fmax(y, fmin(base, tip));
        int eighths = (int)lround(8 * filled);
        if (filled > 0 && eighths < 8 && value > 0)
            ui_canvas_put(canvas, x, y, with->series->colour, EIGHTHS[eighths], "_#"[eighths / 4]);
        else if (eighths >= 4)
            ui_canvas_symbol(canvas, x, y, with->series);
    }
}

/* Where bars share a column, the longest is drawn. */
static void draw_bars(const pen *with, ui_slot slot)
{
    const ui_series *series = with->series;
    g_autofree double *longest = g_new0(double, (size_t)with->canvas->width);
    for (size_t i = 0; i < series->count; i++) {
        double edge = series->x[i] + slot.offset - slot.width / 2;
        point left = place(with, edge, series->y[i]), right = place(with, edge + slot.width, 0);
        if (!isfinite(left.x + left.y))
            continue;
        int first = (int)lround(left.x), end = MAX((int)lround(right.x), first + 1);
        first = MIN(first, left.x < with->canvas->width ? with->canvas->width - 1 : first);
        for (int x = MAX(first, 0); x < MIN(end, with->canvas->width); x++)
            if (fabs(series->y[i]) > fabs(longest[x]))
                longest[x] = series->y[i];
    }
    for (int x = 0; x < with->canvas->width; x++)
        if (longest[x] != 0)
            draw_column(with, x, longest[x]);
}

static void draw_arrows(const pen *with)
{
    static const char *const HEADS[] = {"→", "↗", "↑", "↖", "←", "↙", "↓", "↘"};
    const ui_series *series = with->series;
    for (size_t i = 0; i < series->count; i++) {
        point from = place(with, series->x[i], series->y[i]);
        point to = place(with, series->x_end[i], series->y_end[i]);
        draw_segment(with, from, to, 1, '.');
        double angle = atan2(2 * (from.y - to.y), to.x - from.x);
        if (!is_inside(with->canvas, to) || !isfinite(angle))
            continue;
        long octant = (lround(angle / G_PI_4) + 8) % 8;
        ui_canvas_put(with->canvas, (int)to.x, (int)to.y, series->colour, HEADS[octant],
                      ">/^\\</v\\"[octant]);
    }
}

static void draw_labels(const pen *with)
{
    const ui_series *series = with->series;
    bool arrows = series->mark == UI_ARROWS;
    for (size_t i = 0; series->labels && series->count <= FEW_POINTS && i < series->count; i++) {
        point at = arrows ? place(with, series->x_end[i], series->y_end[i])
                          : place(with, series->x[i], series->y[i]);
        if (!is_inside(with->canvas, at))
            continue;
        int x = (int)at.x, y = (int)at.y;
        if (x + MIN(ui_text_width(series->labels[i]), LONGEST_LABEL) < with->canvas->width)
            ui_canvas_text(with->canvas, x + 1, y, LONGEST_LABEL, 0, series->labels[i]);
        else
            ui_canvas_text_right(with->canvas, x, y, LONGEST_LABEL, 0, series->labels[i]);
    }
}

static void draw_series(const pen *with, const ui_chart *chart)
{
    const ui_series *series = with->series;
    if (ui_series_is_line(series)) {
        /* At this resolution, the bands of several series would hide them all. */
        if (series->low && chart->series->len == 1) {
            draw_line(with, series->low, 4, '.');
            draw_line(with, series->high, 4, '.');
        }
        draw_line(with, series->y, series->mark == UI_DASHED_LINE ? 2 : 1, ascii_of(series));
    } else if (ui_series_is_bars(series)) {
        draw_bars(with, ui_chart_slot(chart, series));
    } else if (series->mark == UI_ARROWS) {
        draw_arrows(with);
    } else if (series->count > UI_MOST_POINTS) {
        draw_density(with);
    } else {
        draw_points(with);
    }
}

/* The index of the grid line nearest to a cell's centre; -1 outside the grid. */
static long nearest_node(const ui_scale *scale, int cell, double first, double last, size_t count)
{
    double from = ui_scale_place(scale, first), to = ui_scale_place(scale, last);
    double share = (cell + 0.5 - from) / (to - from);
    return share >= 0 && share <= 1 ? lround(share * (double)(count - 1)) : -1;
}

static void draw_surface(ui_canvas *canvas, const ui_chart *chart, const ui_scale scales[2])
{
    const ui_grid *grid = &chart->grid;
    double top = ui_chart_grid_scale(chart).high;
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++) {
            long column = nearest_node(&scales[UI_X], x, grid->x_min, grid->x_max, grid->columns);
            long row = nearest_node(&scales[UI_Y], y, grid->y_min, grid->y_max, grid->rows);
            if (column >= 0 && row >= 0)
                ui_canvas_shade(canvas, x, y, 1,
                                grid->values[row * (long)grid->columns + column] / top);
        }
}

static void draw_references(ui_canvas *canvas, const ui_chart *chart, const ui_scale scales[2],
                            bool labels)
{
    for (guint i = 0; i < chart->references->len; i++) {
        const ui_reference *line = &g_array_index(chart->references, ui_reference, i);
        int at = (int)floor(ui_scale_place(&scales[line->axis], line->value));
        int width = ui_text_width(line->label), room = canvas->width;
        if (!labels && line->axis == UI_Y)
            for (int x = 0; x < canvas->width; x++)
                ui_canvas_put(canvas, x, at, UI_COLOUR_MUTED, "╌", '-');
        else if (!labels)
            for (int y = 0; y < canvas->height; y++)
                ui_canvas_put(canvas, at, y, UI_COLOUR_MUTED, "╎", ':');
        else if (line->axis == UI_Y)
            ui_canvas_text_right(canvas, room, at, room / 2, UI_COLOUR_MUTED, line->label);
        else if (at >= 0 && at < room)
            ui_canvas_text(canvas, at + width < room ? at + 1 : at - width, 0, room,
                           UI_COLOUR_MUTED, line->label);
    }
}

void ui_canvas_marks(ui_canvas *canvas, const ui_chart *chart, const ui_scale scales[2])
{
    if (chart->grid.values)
        draw_surface(canvas, chart, scales);
    draw_references(canvas, chart, scales, false);
    int named_lines = 0;
    for (size_t i = 0; i < chart->series->len; i++) {
        const ui_series *series = ui_chart_series(chart, i);
        draw_series(&(pen){canvas, scales, series}, chart);
        named_lines += series->name && ui_series_is_line(series);
    }
    draw_references(canvas, chart, scales, true);
    for (size_t i = 0; i < chart->series->len; i++) {
        pen with = {canvas, scales, ui_chart_series(chart, i)};
        if (named_lines > 1 && with.series->name && ui_series_is_line(with.series))
            mark_line(&with);
        draw_labels(&with);
    }
}
