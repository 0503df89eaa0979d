/* A table for a terminal. One that is too wide first wraps its headings, then its text, and at last
 * continues below, repeating its first column. Nothing is cut. */
#include "ui/report/render/canvas.h"
#include "ui/report/render/format.h"
#include "ui/report/render/render.h"
#include "ui/report/text.h"

#include <string.h>

enum { GAP = 2, NARROWEST_TEXT = 16 };

typedef struct {
    GPtrArray *cells; /* the heading, then the rows */
    bool numeric;
    int width;
    int body_width; /* the least that keeps every cell, and every word of the heading, whole */
} column;

static int longest_word(const char *text)
{
    int longest = 0;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++)
        longest = MAX(longest, ui_text_width(*word));
    return longest;
}

static column measure(const ui_table *table, size_t index, size_t rows)
{
    const ui_heading *heading = ui_table_heading(table, index);
    column made = {g_ptr_array_new_with_free_func(g_free), heading->numeric,
                   .body_width = MAX(longest_word(heading->label), 1)};
    g_ptr_array_add(made.cells, ui_text_safe(heading->label));
    for (size_t row = 0; row < rows; row++) {
        GString *cell = g_string_new(NULL);
        ui_append_value(cell, ui_table_cell(table, row, index), UI_FORMAT_TEXT);
        made.body_width = MAX(made.body_width, ui_text_width(cell->str));
        g_ptr_array_add(made.cells, g_string_free(cell, FALSE));
    }
    made.width = MAX(made.body_width, ui_text_width(heading->label));
    return made;
}

static int least_width(const column *each, bool wrap_text)
{
    return wrap_text && !each->numeric ? MIN(each->body_width, NARROWEST_TEXT) : each->body_width;
}

/* Takes width from whichever column has most to spare. */
static void narrow(column *columns, size_t count, int room, bool wrap_text)
{
    int excess = -room;
    for (size_t i = 0; i < count; i++) {
        if (wrap_text)
            columns[i].width = MIN(columns[i].width, MAX(room - 2 * GAP, NARROWEST_TEXT));
        excess += GAP + columns[i].width;
    }
    for (; excess > 0; excess--) {
        column *loosest = columns;
        for (size_t i = 1; i < count; i++)
            if (columns[i].width - least_width(&columns[i], wrap_text) >
                loosest->width - least_width(loosest, wrap_text))
                loosest = &columns[i];
        if (loosest->width <= least_width(loosest, wrap_text))
            return;
        loosest->width--;
    }
}

static void end_line(GString *out)
{
    while (out->len > 0 && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void put_cell(GString *out, const column *in, const char *text)
{
    int padding = in->width - ui_text_width(text);
    ui_append_spaces(out, GAP + (in->numeric ? padding : 0));
    g_string_append(out, text);
    ui_append_spaces(out, in->numeric ? 0 : padding);
}

static void put_row(GString *out, const GPtrArray *block, size_t row)
{
    g_autoptr(GPtrArray) wrapped = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint height = 1;
    for (guint i = 0; i < block->len; i++) {
        const column *each = block->pdata[i];
        char **lines = ui_text_wrap(each->cells->pdata[row], each->width);
        height = MAX(height, g_strv_length(lines));
        g_ptr_array_add(wrapped, lines);
    }
    for (guint line = 0; line < height; line++) {
        for (guint i = 0; i < block->len; i++) {
            char **lines = wrapped->pdata[i];
            /* Headings sit on the rule, and cells hang from the top of their row. */
            guint count = g_strv_length(lines), first = row == 0 ? height - count : 0;
            bool filled = line >= first && line < first + count;
            put_cell(out, block->pdata[i], filled ? lines[line - first] : "");
        }
        end_line(out);
    }
}

static void put_block(GString *out, const GPtrArray *block, size_t rows, bool styled)
{
    put_row(out, block, 0);
    g_string_append(out, styled ? UI_ANSI_DIM : "");
    for (guint i = 0; i < block->len; i++) {
        ui_append_spaces(out, GAP);
        for (int x = 0; x < ((const column *)block->pdata[i])->width; x++)
            g_string_append(out, ui_unicode() ? "─" : "-");
    }
    g_string_append(out, styled ? UI_ANSI_PLAIN "\n" : "\n");
    for (size_t row = 1; row <= rows; row++)
        put_row(out, block, row);
}

static void put_blocks(GString *out, column *columns, size_t count, size_t rows, int room,
                       bool styled)
{
    size_t next = 1;
    do {
        g_autoptr(GPtrArray) block = g_ptr_array_new();
        g_ptr_array_add(block, &columns[0]);
        int used = GAP + columns[0].width;
        while (next < count && (block->len == 1 || used + GAP + columns[next].width <= room)) {
            used += GAP + columns[next].width;
            g_ptr_array_add(block, &columns[next++]);
        }
        put_block(out, block, rows, styled);
        if (next < count)
            g_string_append_c(out, '\n');
    } while (next < count);
}

void ui_render_table_text(const ui_table *table, int width, bool styled, GString *out)
{
    size_t rows = MIN(ui_table_rows(table), table->limit), count = 0;
    g_autofree column *columns = g_new0(column, table->headings->len);
    for (size_t i = 0; i < table->headings->len; i++)
        if (ui_table_heading(table, i)->label)
            columns[count++] = measure(table, i, rows);
    if (count == 0)
        return;
    narrow(columns, count, width, false);
    narrow(columns, count, width, true);
    put_blocks(out, columns, count, rows, width, styled);
    if (rows < ui_table_rows(table))
        g_string_append_printf(out, "%*s... and %zu more\n", GAP, "", ui_table_rows(table) - rows);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_unref(columns[i].cells);
}
