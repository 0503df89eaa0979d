/* Lays a chart out in character cells: axes and legend, or rows of bars, or a matrix. */
#include "ui/report/render/canvas.h"

#include "ui/report/text.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 40, VALUE_WIDTH = 8, MATRIX_CELL = 8, LONGEST_NAME = 28 };

/* Draws the legend from line top, unless canvas is NULL. Returns how many lines it takes. */
static int lay_legend(ui_canvas *canvas, const ui_chart *chart, int width, int top)
{
    int lines = 0, x = width, named_lines = 0;
    for (size_t i = 0; i < chart->series->len; i++)
        named_lines +=
            ui_chart_series(chart, i)->name && ui_series_is_line(ui_chart_series(chart, i));
    for (size_t i = 0; i < chart->series->len; i++) {
        const ui_series *series = ui_chart_series(chart, i);
        if (!series->name)
            continue;
        int needed = 2 + MIN(ui_text_width(series->name), LONGEST_NAME);
        if (x + needed > width) {
            x = 0;
            lines++;
        }
        if (canvas) {
            ui_canvas_symbol(canvas, x, top + lines - 1, series);
            if (named_lines == 1 && ui_series_is_line(series) && canvas->unicode)
                ui_canvas_put(canvas, x, top + lines - 1, series->colour, "⠒", '-');
            ui_canvas_text(canvas, x + 2, top + lines - 1, needed - 2, 0, series->name);
        }
        x += needed + 2;
    }
    return lines;
}

static int widest(const char *const *texts, size_t count, int most)
{
    int width = 0;
    for (size_t i = 0; texts && i < count; i++)
        width = MAX(width, ui_text_width(texts[i]));
    return MIN(width, most);
}

static int widest_tick(const ui_scale *scale)
{
    int width = 0;
    for (int i = 0; i < ui_scale_tick_count(scale); i++)
        width = MAX(width, (int)strlen(ui_scale_label(scale, ui_scale_tick(scale, i)).text));
    return width;
}

static void draw_y_axis(ui_canvas *canvas, const ui_scale *scale, int x, int top, int height)
{
    for (int y = 0; y < height; y++)
        ui_canvas_put(canvas, x, top + y, UI_COLOUR_MUTED, "│", '|');
    for (int i = 0, taken = -1; i < ui_scale_tick_count(scale); i++) {
        double value = ui_scale_tick(scale, i);
        int y = CLAMP((int)ui_scale_place(scale, value), 0, height - 1);
        if (y == taken)
            continue;
        taken = y;
        ui_canvas_put(canvas, x, top + y, UI_COLOUR_MUTED, "┤", '+');
        ui_canvas_text_right(canvas, x, top + y, x, UI_COLOUR_MUTED,
                             ui_scale_label(scale, value).text);
    }
}

static void draw_x_axis(ui_canvas *canvas, const ui_scale *scale, int left, int y)
{
    ui_canvas_put(canvas, left - 1, y, UI_COLOUR_MUTED, "└", '+');
    for (int x = left; x < canvas->width; x++)
        ui_canvas_put(canvas, x, y, UI_COLOUR_MUTED, "─", '-');
    for (int i = 0, free_from = 0; i < ui_scale_tick_count(scale); i++) {
        ui_label label = ui_scale_label(scale, ui_scale_tick(scale, i));
        /* A tick on the border of two cells goes in the right one, whatever the rounding. */
        int x = left + (int)fmin(ui_scale_place(scale, ui_scale_tick(scale, i)) + 1e-3, scale->end);
        int length = (int)strlen(label.text), start = MIN(x - length / 2, canvas->width - length);
        if (start < free_from)
            continue;
        ui_canvas_put(canvas, x, y, UI_COLOUR_MUTED, "┬", '+');
        free_from =
            start + ui_canvas_text(canvas, start, y + 1, length, UI_COLOUR_MUTED, label.text) + 1;
    }
}

static void draw_captions(ui_canvas *canvas, const ui_chart *chart, int left, int bottom)
{
    const char *x_label = chart->labels[UI_X];
    int room = canvas->width - left, start = left + MAX(room - ui_text_width(x_label), 0) / 2;
    ui_canvas_text(canvas, 0, 0, canvas->width, UI_COLOUR_MUTED, chart->labels[UI_Y]);
    ui_canvas_text(canvas, start, bottom, room, UI_COLOUR_MUTED, x_label);
}

static bool has_bars(const ui_chart *chart)
{
    for (size_t i = 0; i < chart->series->len; i++)
        if (ui_series_is_bars(ui_chart_series(chart, i)))
            return true;
    return false;
}

/* Ticks look even only when a whole number of rows apart. This takes the step that then wastes the
 * fewest rows, and gives those to the top of the axis. */
static ui_scale scale_for_rows(const ui_chart *chart, int rows)
{
    ui_scale best = ui_chart_scale(chart, UI_Y, CLAMP(rows / 2, 3, 6));
    double least_span = 1.5 * (best.high - best.low);
    /* Bars stand on the floor of their row; other marks are level with the middle of theirs. */
    double below = has_bars(chart) ? 1e-3 : 0.5;
    for (int ticks = 6; ticks >= 2 && !chart->square && !chart->grid.values; ticks--) {
        ui_scale even = ui_chart_scale(chart, UI_Y, ticks);
        double rows_per_step = floor((rows - 1) * even.step / (even.high - even.low) + 1e-6);
        double row = even.step / fmax(rows_per_step, 1);
        if (rows_per_step < 2 || row * rows >= least_span)
            continue;
        least_span = row * rows;
        best = even;
        best.low -= below * row;
        best.high = best.low + least_span;
    }
    return best;
}

static void draw_plot(ui_canvas *canvas, const ui_chart *chart, int height)
{
    /* In a low box the axes' names give way to the data. */
    bool captions = height >= 9;
    int top = captions && chart->labels[UI_Y];
    int rows = height - top - 2 - (captions && chart->labels[UI_X]);
    ui_scale scales[2];
    scales[UI_Y] = scale_for_rows(chart, rows);
    int left = widest_tick(&scales[UI_Y]) + 1 + chart->square, columns = canvas->width - left;
    if (rows < 1 || columns < 1)
        return;
    scales[UI_X] = ui_chart_scale(chart, UI_X, CLAMP(columns / 8, 4, 10));
    /* Just inside, so that the extreme values fall in the last cells. */
    scales[UI_X].start = scales[UI_Y].end = 1e-6;
    scales[UI_X].end = columns - 1e-6;
    scales[UI_Y].start = rows - 1e-6;
    if (chart->square)
        ui_scales_equalise(&scales[UI_X], &scales[UI_Y], 2);

    ui_canvas *plot = ui_canvas_new(columns, rows);
    ui_canvas_marks(plot, chart, scales);
    ui_canvas_paste(canvas, plot, left, top);
    ui_canvas_free(plot);
    draw_y_axis(canvas, &scales[UI_Y], left - 1, top, rows);
    draw_x_axis(canvas, &scales[UI_X], left, top + rows);
    if (captions)
        draw_captions(canvas, chart, left, height - 1);
}

static void draw_row_bar(ui_canvas *canvas, const ui_scale *scale, const ui_series *series,
                         double value, int y)
{
    static const char *const EIGHTHS[] = {"▏", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    double tip = CLAMP(ui_scale_place(scale, value), scale->start, scale->end);
    double base = CLAMP(round(ui_scale_place(scale, 0)), scale->start, scale->end);
    if (!isfinite(tip))
        return;
    if (!ui_series_is_bars(series))
        base = tip;
    int end = (int)fmax(base, tip);
    for (int x = (int)lround(fmin(base, tip)); x < end; x++)
        ui_canvas_symbol(canvas, x, y, series);
    if (!ui_series_is_bars(series))
        ui_canvas_symbol(canvas, end++, y, series);
    else if (value > 0 && tip > end && (series->colour == 1 || end == (int)base))
        ui_canvas_put(canvas, end, y, series->colour, EIGHTHS[(int)(8 * (tip - end))], '|');
    ui_canvas_text(canvas, (int)ceil(fmax(end, tip)) + 1, y, VALUE_WIDTH, 0,
                   ui_scale_value_label(scale, value).text);
}

/* How many of count entries, each this many lines, fit; if not all, says so on the last line. */
static size_t entries_that_fit(ui_canvas *canvas, size_t count, size_t lines, int top, int height)
{
    size_t room = (size_t)MAX(height - top, 0);
    if (count * lines <= room)
        return count;
    size_t shown = room > 0 ? (room - 1) / lines : 0;
    g_autofree char *more = g_strdup_printf("... and %zu more", count - shown);
    ui_canvas_text(canvas, 0, top + (int)(shown * lines), canvas->width, UI_COLOUR_MUTED, more);
    return shown;
}

static void draw_categories(ui_canvas *canvas, const ui_chart *chart, int height)
{
    int names = widest(chart->categories, chart->category_count, canvas->width * 2 / 5);
    size_t lines = MAX(chart->series->len, 1);
    size_t shown = entries_that_fit(canvas, chart->category_count, lines, 0, height);
    ui_scale scale = ui_chart_scale(chart, UI_Y, 20);
    scale.start = names + 1;
    scale.end = MAX(canvas->width - VALUE_WIDTH, names + 2);
    for (size_t i = 0; i < shown; i++)
        ui_canvas_text(canvas, 0, (int)(i * lines), names, 0, chart->categories[i]);
    for (size_t s = 0; s < chart->series->len; s++) {
        const ui_series *series = ui_chart_series(chart, s);
        for (size_t i = 0; i < series->count; i++)
            if (series->x[i] >= 1 && series->x[i] <= (double)shown)
                draw_row_bar(canvas, &scale, series, series->y[i],
                             (int)(((size_t)series->x[i] - 1) * lines + s));
    }
}

static void draw_matrix(ui_canvas *canvas, const ui_chart *chart, int height)
{
    const ui_grid *grid = &chart->grid;
    ui_scale scale = ui_chart_grid_scale(chart);
    int left = widest(grid->row_labels, grid->rows, canvas->width / 3) + 1;
    int cell = CLAMP((canvas->width - left) / (int)grid->columns, 1, MATRIX_CELL);
    bool numbers = cell >= MATRIX_CELL - 1;
    size_t shown = entries_that_fit(canvas, grid->rows, 1, 1, height);
    for (size_t row = 0; grid->row_labels && row < shown; row++)
        ui_canvas_text(canvas, 0, 1 + (int)row, left - 1, 0, grid->row_labels[row]);
    for (size_t column = 0; column < grid->columns; column++) {
        int end = left + ((int)column + 1) * cell;
        if (grid->column_labels && end <= canvas->width)
            ui_canvas_text_right(canvas, end, 0, cell - 1, UI_COLOUR_MUTED,
                                 grid->column_labels[column]);
        for (size_t row = 0; row < shown; row++) {
            double value = grid->values[row * grid->columns + column];
            for (int x = numbers ? end - 1 : end - cell; x < end; x++)
                ui_canvas_shade(canvas, x, 1 + (int)row, 1, value / scale.high);
            if (numbers && isfinite(value))
                ui_canvas_text_right(canvas, end - 1, 1 + (int)row, cell - 1, 0,
                                     ui_scale_cell_label(&scale, value).text);
        }
    }
}

int ui_chart_height(const ui_chart *chart, int width, int usual)
{
    size_t lines = (size_t)usual;
    if (ui_chart_is_matrix(chart))
        lines = MIN(chart->grid.rows, MOST_ROWS) + 1;
    else if (chart->categories)
        lines = MIN(chart->category_count * MAX(chart->series->len, 1), MOST_ROWS);
    else if (chart->square)
        lines += lines / 2;
    return (int)lines + lay_legend(NULL, chart, width, 0);
}

ui_canvas *ui_chart_draw(const ui_chart *chart, int width, int height)
{
    ui_canvas *canvas = ui_canvas_new(width, height);
    int legend = lay_legend(NULL, chart, width, 0);
    if (height - legend >= (chart->categories ? 1 : 4))
        height -= lay_legend(canvas, chart, width, height - legend);
    if (ui_chart_is_matrix(chart))
        draw_matrix(canvas, chart, height);
    else if (chart->categories)
        draw_categories(canvas, chart, height);
    else
        draw_plot(canvas, chart, height);
    return canvas;
}

char **ui_chart_lines(const ui_chart *chart, int width, int height)
{
    ui_canvas *canvas = ui_chart_draw(chart, width, height);
    char **lines = g_new0(char *, (size_t)canvas->height + 1);
    for (int y = 0; y < canvas->height; y++) {
        GString *line = g_string_new(NULL);
        ui_canvas_append_line(canvas, y, false, line);
        lines[y] = g_string_free(line, FALSE);
    }
    ui_canvas_free(canvas);
    return lines;
}
