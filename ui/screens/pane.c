#include "ui/screens/pane.h"

#include "ui/report/text.h"
#include "ui/screens/wording.h"

#include <math.h>

typedef struct {
    char *label, *text;
    int indent;
    ui_role label_role, role;
} line;

const char *ui_glyph(const char *unicode, const char *ascii)
{
    return ui_unicode() ? unicode : ascii;
}

void ui_put_repeated(int row, int column, int count, ui_role role, const char *glyph)
{
    for (int i = 0; i < count; i++)
        ui_screen_put(row, column + i, 1, role, glyph);
}

int ui_put_right(int row, int end, ui_role role, const char *text)
{
    g_autofree char *fitted = ui_text_fit(text, end);
    int width = ui_text_width(fitted);
    return ui_screen_put(row, end - width, width, role, fitted);
}

void ui_put_bar(int row, const char *left, const char *right)
{
    g_autofree char *fitted = ui_text_fit(right, COLS / 2);
    ui_put_repeated(row, 0, COLS, UI_ROLE_BAR, " ");
    int used = ui_put_right(row, COLS - 2, UI_ROLE_BAR, fitted);
    ui_screen_put(row, 2, COLS - used - (used ? 6 : 3), UI_ROLE_BAR, left);
}

void ui_put_meter(int row, int column, int width, ui_role role, double fraction)
{
    int filled = (int)lround(width * CLAMP(fraction, 0, 1));
    ui_put_repeated(row, column, filled, role, ui_glyph("━", "#"));
    ui_put_repeated(row, column + filled, width - filled, UI_ROLE_MUTED, ui_glyph("─", "-"));
}

static void clear_line(gpointer element)
{
    line *old = element;
    g_free(old->label);
    g_free(old->text);
}

void ui_pane_reset(ui_pane *pane, int width)
{
    ui_pane_clear(pane);
    pane->lines = g_array_new(FALSE, FALSE, sizeof(line));
    g_array_set_clear_func(pane->lines, clear_line);
    pane->width = width;
}

void ui_pane_clear(ui_pane *pane)
{
    g_clear_pointer(&pane->lines, g_array_unref);
}

void ui_pane_add(ui_pane *pane, ui_role label_role, const char *label, ui_role role,
                 const char *text)
{
    int indent = label ? ui_text_width(label) : 0;
    g_autofree char *expanded = ui_expand_tabs(text);
    g_auto(GStrv) wrapped = ui_text_wrap(expanded, MAX(2, pane->width - indent));
    guint count = g_strv_length(wrapped);
    for (guint i = 0; i < MAX(count, 1); i++) {
        line added = {g_strdup(i == 0 ? label : NULL), g_strdup(count ? wrapped[i] : ""), indent,
                      label_role, role};
        g_array_append_val(pane->lines, added);
    }
}

void ui_pane_text(ui_pane *pane, ui_role role, const char *text)
{
    ui_pane_add(pane, role, NULL, role, text);
}

int ui_pane_length(const ui_pane *pane)
{
    return pane->lines ? (int)pane->lines->len : 0;
}

bool ui_pane_overflows(const ui_pane *pane)
{
    return ui_pane_length(pane) > pane->height;
}

bool ui_pane_scroll(ui_pane *pane, int lines)
{
    int before = pane->top;
    pane->top = MAX(0, MIN(before + lines, ui_pane_length(pane) - pane->height));
    return pane->top != before;
}

int ui_pane_step(const ui_pane *pane, ui_key key)
{
    int page = MAX(1, pane->height - 1);
    switch (key.code) {
    case KEY_UP:
        return -1;
    case KEY_DOWN:
        return 1;
    case KEY_PPAGE:
        return -page;
    case KEY_NPAGE:
        return page;
    default:
        return 0;
    }
}

static void draw_scroll_bar(const ui_pane *pane, int row, int column)
{
    for (int i = 0; i < pane->height; i++)
        ui_screen_put(row + i, column, 1, UI_ROLE_MUTED, ui_glyph("│", "|"));
    if (pane->top > 0)
        ui_screen_put(row, column, 1, UI_ROLE_ACCENT, ui_glyph("▲", "^"));
    if (pane->top + pane->height < ui_pane_length(pane))
        ui_screen_put(row + pane->height - 1, column, 1, UI_ROLE_ACCENT, ui_glyph("▼", "v"));
}

void ui_pane_draw(ui_pane *pane, int row, int column, int height)
{
    pane->height = height;
    ui_pane_scroll(pane, 0);
    for (int i = 0; i < height && pane->top + i < ui_pane_length(pane); i++) {
        const line *shown = &g_array_index(pane->lines, line, pane->top + i);
        if (shown->role == UI_ROLE_SELECTED)
            ui_put_repeated(row + i, column, pane->width, shown->role, " ");
        if (shown->label)
            ui_screen_put(row + i, column, shown->indent, shown->label_role, shown->label);
        ui_screen_put(row + i, column + shown->indent, pane->width - shown->indent, shown->role,
                      shown->text);
    }
    if (ui_pane_overflows(pane))
        draw_scroll_bar(pane, row, column + pane->width + 1);
}
