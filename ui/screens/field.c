#include "ui/screens/field.h"

#include "ui/report/text.h"
#include "ui/screens/bidi.h"

enum { CONTROL_U = 21 };

static size_t before_cursor(const ui_field *field)
{
    const char *text = field->text->str;
    return field->cursor ? (size_t)(g_utf8_prev_char(text + field->cursor) - text) : 0;
}

static size_t after_cursor(const ui_field *field)
{
    const char *text = field->text->str;
    return text[field->cursor] ? (size_t)(g_utf8_next_char(text + field->cursor) - text)
                               : field->cursor;
}

static void remove_between(ui_field *field, size_t start, size_t end)
{
    g_string_erase(field->text, (gssize)start, (gssize)(end - start));
    field->cursor = start;
}

bool ui_field_edit(ui_field *field, ui_key key, long longest)
{
    if (key.code == KEY_LEFT) {
        field->cursor = before_cursor(field);
    } else if (key.code == KEY_RIGHT) {
        field->cursor = after_cursor(field);
    } else if (key.code == KEY_HOME || key.code == KEY_END) {
        field->cursor = key.code == KEY_HOME ? 0 : field->text->len;
    } else if (key.code == KEY_BACKSPACE) {
        remove_between(field, before_cursor(field), field->cursor);
    } else if (key.code == KEY_DC) {
        remove_between(field, field->cursor, after_cursor(field));
    } else if (key.character == CONTROL_U) {
        remove_between(field, 0, field->text->len);
    } else if (!g_unichar_isprint(key.character)) {
        return false;
    } else if (g_utf8_strlen(field->text->str, -1) < longest) {
        g_string_insert_unichar(field->text, (gssize)field->cursor, key.character);
        field->cursor = after_cursor(field);
    }
    return true;
}

int ui_field_draw(const ui_field *field, int row, int column, int width)
{
    g_autofree char *left = g_strndup(field->text->str, field->cursor);
    const char *start = left;
    while (*start && ui_text_width(start) > width - 2)
        start = g_utf8_next_char(start);
    ui_put_repeated(row, column, width, UI_ROLE_MUTED, "_");
    const char *shown = field->text->str + (start - left);
    if (ui_is_right_to_left(shown, false)) {
        int used = MIN(width, ui_text_width(shown));
        ui_screen_put(row, column + width - used, used, UI_ROLE_HEADING, shown);
        return column + width - 1 - ui_text_width(start);
    }
    ui_screen_put(row, column, width, UI_ROLE_HEADING, shown);
    return column + ui_text_width(start);
}
