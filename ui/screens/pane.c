#include "ui/screens/pane.h"

#include "itembank/questions/markdown.h"
#include "ui/report/text.h"
#include "ui/screens/bidi.h"
#include "ui/screens/wording.h"

#include <math.h>

typedef struct {
    char *label, *text;
    guint8 *styles; /* of each byte of the text, or NULL */
    int indent;
    ui_role label_role, role;
    bool right_to_left; /* its paragraph */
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
    g_free(old->styles);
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
    for (char *paragraph = expanded, *next; paragraph; paragraph = next) {
        next = strchr(paragraph, '\n');
        if (next)
            *next++ = '\0';
        g_autofree char *safe = ui_text_safe(paragraph);
        bool right_to_left = ui_is_right_to_left(safe, pane->right_to_left);
        g_auto(GStrv) wrapped = ui_text_wrap(safe, MAX(2, pane->width - indent));
        guint count = g_strv_length(wrapped);
        for (guint i = 0; i < MAX(count, 1); i++) {
            line added = {.label = g_strdup(label),
                          .text = g_strdup(count ? wrapped[i] : ""),
                          .indent = indent,
                          .label_role = label_role,
                          .role = role,
                          .right_to_left = right_to_left};
            g_array_append_val(pane->lines, added);
            label = NULL;
        }
    }
}

static bool is_blank(const char *at)
{
    g_autofree char *character = g_strndup(at, (size_t)(g_utf8_next_char(at) - at));
    g_autofree char *safe = ui_text_safe(character);
    return g_ascii_isspace(*safe);
}

/* Wrapping changes only white space, so the other characters pair off in order. *at moves on. */
static void style_line(line *shown, const char *text, const guint8 *styles, const char **at)
{
    shown->styles = g_malloc0(strlen(shown->text) + 1);
    for (const char *to = shown->text; *to && **at; to = g_utf8_next_char(to)) {
        bool is_space = *to == ' ';
        while (!is_space && **at && is_blank(*at))
            *at = g_utf8_next_char(*at);
        if (!**at || (is_space && **at != ' '))
            continue;
        memset(shown->styles + (to - shown->text), styles[*at - text],
               (size_t)(g_utf8_next_char(to) - to));
        *at = g_utf8_next_char(*at);
    }
}

void ui_pane_wording(ui_pane *pane, ui_role label_role, const char *label, ui_role role,
                     const char *wording, bool is_markdown)
{
    /* A terminal that cannot underline gets the marks of plain lines. */
    bool is_styled = is_markdown && termattrs() & A_UNDERLINE;
    g_autoptr(GByteArray) styles = is_styled ? g_byte_array_new() : NULL;
    g_autofree char *text = tailor_wording_lines(wording, is_markdown, styles);
    guint first = pane->lines->len;
    ui_pane_add(pane, label_role, label, role, text);
    const char *at = text;
    for (guint i = first; is_styled && i < pane->lines->len; i++)
        style_line(&g_array_index(pane->lines, line, i), text, styles->data, &at);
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

static attr_t attributes_of(ui_role role, unsigned style)
{
    attr_t attributes = ui_screen_style(role);
    if (style & TAILOR_STYLE_CODE && role != UI_ROLE_SELECTED)
        attributes = ui_screen_style(UI_ROLE_ACCENT) & ~A_BOLD;
    if (style & TAILOR_STYLE_ITALIC)
        attributes |= termattrs() & A_ITALIC ? A_ITALIC : A_UNDERLINE;
    return attributes | (style & TAILOR_STYLE_BOLD ? A_BOLD : A_NORMAL) |
           (style & TAILOR_STYLE_UNDERLINE ? A_UNDERLINE : A_NORMAL);
}

static void draw_text(const line *shown, int row, int column, int width)
{
    size_t length = strlen(shown->text);
    for (size_t start = 0, end = 0; start < length && width > 0; start = end) {
        unsigned style = shown->styles ? shown->styles[start] : 0;
        while (end < length && (!shown->styles || shown->styles[end] == style))
            end++;
        g_autofree char *run = g_strndup(shown->text + start, end - start);
        int used = ui_screen_put_styled(row, column, width, attributes_of(shown->role, style), run);
        column += used;
        width -= used;
    }
}

static void draw_line(const ui_pane *pane, const line *shown, int row, int column)
{
    int width = pane->width - shown->indent;
    bool mirrored = shown->indent ? pane->right_to_left : shown->right_to_left;
    if (shown->role == UI_ROLE_SELECTED)
        ui_put_repeated(row, column, pane->width, shown->role, " ");
    if (shown->label) {
        g_autofree char *label = ui_visual_order(shown->label, mirrored, NULL);
        ui_screen_put_styled(row, mirrored ? column + width : column, shown->indent,
                             ui_screen_style(shown->label_role), label ? label : shown->label);
    }
    line visual = *shown;
    visual.styles = shown->styles ? g_memdup2(shown->styles, strlen(shown->text)) : NULL;
    g_autofree char *reordered = ui_visual_order(shown->text, shown->right_to_left, &visual.styles);
    visual.text = reordered ? reordered : shown->text;
    int offset = mirrored ? MAX(0, width - ui_text_width(visual.text)) : shown->indent;
    draw_text(&visual, row, column + offset, pane->width - offset);
    g_free(visual.styles);
}

void ui_pane_draw(ui_pane *pane, int row, int column, int height)
{
    pane->height = height;
    ui_pane_scroll(pane, 0);
    for (int i = 0; i < height && pane->top + i < ui_pane_length(pane); i++)
        draw_line(pane, &g_array_index(pane->lines, line, pane->top + i), row + i, column);
    if (ui_pane_overflows(pane))
        draw_scroll_bar(pane, row, column + pane->width + 1);
}
