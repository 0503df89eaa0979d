/* A grid of character cells on which charts are drawn. Lines use Braille dots, two across and four
 * down in a cell, or one ASCII mark per cell outside a UTF-8 locale. */
#ifndef UI_REPORT_RENDER_CANVAS_H
#define UI_REPORT_RENDER_CANVAS_H

#include "ui/report/render/plot.h"

#define UI_ANSI_PLAIN "\033[0m"
#define UI_ANSI_BOLD "\033[1m"
#define UI_ANSI_DIM "\033[2m"
#define UI_ANSI_WARNING "\033[1;33m"

/* A series' colour counts from 1, and wraps round after UI_COLOURS. */
enum { UI_COLOUR_TITLE = -2, UI_COLOUR_MUTED = -1, UI_COLOUR_PLAIN = 0, UI_COLOURS = 6 };

typedef struct {
    char glyph[14]; /* empty in the right half of a wide character */
    unsigned char dots;
    signed char colour;
} ui_cell;

typedef struct {
    int width, height;
    bool unicode;
    ui_cell *cells;
} ui_canvas;

ui_canvas *ui_canvas_new(int width, int height);
void ui_canvas_free(ui_canvas *canvas);
/* NULL outside the canvas. */
ui_cell *ui_canvas_cell(const ui_canvas *canvas, int x, int y);

/* All drawing is clipped to the canvas. */
void ui_canvas_put(ui_canvas *canvas, int x, int y, int colour, const char *unicode, char ascii);
/* Made safe and cut to width. Returns the columns used. */
int ui_canvas_text(ui_canvas *canvas, int x, int y, int width, int colour, const char *text);
/* The same, ending just before column x. */
void ui_canvas_text_right(ui_canvas *canvas, int x, int y, int width, int colour, const char *text);
/* A dot at a position counted in cells. */
void ui_canvas_dot(ui_canvas *canvas, double x, double y, int colour, char ascii);
void ui_canvas_paste(ui_canvas *canvas, const ui_canvas *part, int x, int y);

void ui_canvas_append_line(const ui_canvas *canvas, int y, bool styled, GString *out);
/* The terminal's number, 1 to 6, for a series' colour. */
int ui_ansi_colour(int colour);

/* The chart with its axes and legend, but not its title. */
ui_canvas *ui_chart_draw(const ui_chart *chart, int width, int height);
/* The lines that it needs, given the usual height of a plot. */
int ui_chart_height(const ui_chart *chart, int width, int usual);

/* For ui_chart_draw: the chart's grid, references and series, on scales placed in cells. */
void ui_canvas_marks(ui_canvas *canvas, const ui_chart *chart, const ui_scale scales[2]);
/* What stands for a series in the legend, and tells it from the others without colour. */
void ui_canvas_symbol(ui_canvas *canvas, int x, int y, const ui_series *series);
/* A cell shaded by a share from -1 to 1. */
void ui_canvas_shade(ui_canvas *canvas, int x, int y, int colour, double share);

#endif
