#include "ui/report/render/canvas.h"

#include "ui/report/text.h"

#include <math.h>
#include <string.h>

enum { BRAILLE = 0x2800 };

static const ui_cell BLANK = {.glyph = " "};

ui_canvas *ui_canvas_new(int width, int height)
{
    ui_canvas *canvas = g_new(ui_canvas, 1);
    *canvas = (ui_canvas){MAX(width, 0), MAX(height, 0), ui_unicode(), NULL};
    size_t count = (size_t)canvas->width * (size_t)canvas->height;
    canvas->cells = g_new(ui_cell, count);
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = BLANK;
    return canvas;
}

void ui_canvas_free(ui_canvas *canvas)
{
    g_free(canvas->cells);
    g_free(canvas);
}

ui_cell *ui_canvas_cell(const ui_canvas *canvas, int x, int y)
{
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
        return NULL;
    return &canvas->cells[(size_t)y * (size_t)canvas->width + (size_t)x];
}

/* Empties a cell, and the other half of any wide character in it. */
static ui_cell *claim(ui_canvas *canvas, int x, int y, int colour)
{
    ui_cell *cell = ui_canvas_cell(canvas, x, y);
    if (!cell)
        return NULL;
    if (!cell->glyph[0] && x > 0)
        cell[-1] = BLANK;
    if (x + 1 < canvas->width && !cell[1].glyph[0])
        cell[1] = BLANK;
    *cell = (ui_cell){.colour = (signed char)(colour > 0 ? (colour - 1) % UI_COLOURS + 1 : colour)};
    return cell;
}

void ui_canvas_put(ui_canvas *canvas, int x, int y, int colour, const char *unicode, char ascii)
{
    ui_cell *cell = claim(canvas, x, y, colour);
    if (cell && canvas->unicode)
        g_strlcpy(cell->glyph, unicode, sizeof cell->glyph);
    else if (cell)
        cell->glyph[0] = ascii;
}

int ui_canvas_text(ui_canvas *canvas, int x, int y, int width, int colour, const char *text)
{
    x = MAX(x, 0);
    g_autofree char *fitted = ui_text_fit(text, MIN(width, canvas->width - x));
    int used = 0;
    ui_cell *cell = NULL;
    for (const char *at = fitted; *at; at = g_utf8_next_char(at)) {
        char character[8] = "";
        g_unichar_to_utf8(g_utf8_get_char(at), character);
        int columns = ui_text_width(character);
        for (int half = columns - 1; half >= 0; half--) {
            cell = claim(canvas, x + used + half, y, colour);
            if (cell)
                cell->glyph[0] = ' ';
        }
        if (cell && columns > 0)
            g_strlcpy(cell->glyph, character, sizeof cell->glyph);
        else if (cell && strlen(cell->glyph) + strlen(character) < sizeof cell->glyph)
            g_strlcat(cell->glyph, character, sizeof cell->glyph);
        if (cell && columns == 2)
            cell[1].glyph[0] = '\0';
        used += columns;
    }
    return used;
}

void ui_canvas_text_right(ui_canvas *canvas, int x, int y, int width, int colour, const char *text)
{
    width = MIN(ui_text_width(text), MIN(width, x));
    ui_canvas_text(canvas, x - width, y, width, colour, text);
}

void ui_canvas_dot(ui_canvas *canvas, double x, double y, int colour, char ascii)
{
    static const unsigned char BITS[4][2] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    ui_cell *cell = x >= 0 && y >= 0 ? ui_canvas_cell(canvas, (int)x, (int)y) : NULL;
    if (!cell)
        return;
    unsigned char dots = cell->dots | BITS[(int)(4 * y) % 4][(int)(2 * x) % 2];
    char glyph[8] = "";
    g_unichar_to_utf8(BRAILLE + dots, glyph);
    ui_canvas_put(canvas, (int)x, (int)y, colour, glyph, ascii);
    cell->dots = dots;
}

void ui_canvas_shade(ui_canvas *canvas, int x, int y, int colour, double share)
{
    static const char *const SHADES[] = {" ", "░", "▒", "▓", "█"};
    if (!isfinite(share))
        return;
    int level = (int)lround(4 * fmin(fabs(share), 1));
    ui_canvas_put(canvas, x, y, colour + (share < 0), SHADES[level], " .:*#"[level]);
}

void ui_canvas_paste(ui_canvas *canvas, const ui_canvas *part, int x, int y)
{
    for (int row = 0; row < part->height; row++)
        for (int column = 0; column < part->width; column++) {
            ui_cell *cell = ui_canvas_cell(canvas, x + column, y + row);
            if (cell)
                *cell = part->cells[row * part->width + column];
        }
}

int ui_ansi_colour(int colour)
{
    static const int CYAN_YELLOW_GREEN_RED_MAGENTA_BLUE[UI_COLOURS] = {6, 3, 2, 1, 5, 4};
    return CYAN_YELLOW_GREEN_RED_MAGENTA_BLUE[(colour - 1) % UI_COLOURS];
}

static void append_style(GString *out, int colour)
{
    g_string_append(out, UI_ANSI_PLAIN);
    if (colour > 0)
        g_string_append_printf(out, "\033[3%dm", ui_ansi_colour(colour));
    else if (colour < 0)
        g_string_append(out, colour == UI_COLOUR_MUTED ? UI_ANSI_DIM : UI_ANSI_BOLD);
}

void ui_canvas_append_line(const ui_canvas *canvas, int y, bool styled, GString *out)
{
    const ui_cell *cells = ui_canvas_cell(canvas, 0, y);
    int end = cells ? canvas->width : 0, colour = UI_COLOUR_PLAIN;
    while (end > 0 && strcmp(cells[end - 1].glyph, " ") == 0)
        end--;
    for (int x = 0; x < end; x++) {
        if (styled && cells[x].colour != colour && strcmp(cells[x].glyph, " ") != 0) {
            colour = (int)cells[x].colour;
            append_style(out, colour);
        }
        g_string_append(out, cells[x].glyph);
    }
    if (colour != UI_COLOUR_PLAIN)
        g_string_append(out, UI_ANSI_PLAIN);
}
