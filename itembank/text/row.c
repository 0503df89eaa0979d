/* libcsv copies every byte and calls back for every cell, empty ones too. With callbacks that do
 * nothing it takes as long as all of reading takes here on dense answers, and seven times as long
 * on an adaptive test's. Finding a file's dialect also needs a split that leaves the text alone. */
#include "itembank/text/row.h"

#include <glib.h>

#define NO_BREAK_SPACE "\xC2\xA0"

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\x1A';
}

size_t tailor_leading_blank(const char *text)
{
    return text[0] == NO_BREAK_SPACE[0] && text[1] == NO_BREAK_SPACE[1] ? 2 : is_blank(text[0]);
}

size_t tailor_trailing_blank(const char *text, const char *end)
{
    if (end - text >= 2 && end[-1] == NO_BREAK_SPACE[1] && end[-2] == NO_BREAK_SPACE[0])
        return 2;
    return end > text && is_blank(end[-1]);
}

static const char *skip_blanks(const char *at, char separator)
{
    for (size_t blank; (*at != separator || *at == ' ') && (blank = tailor_leading_blank(at));)
        at += blank;
    return at;
}

static bool ends_cell(char byte, char separator)
{
    return byte == separator || byte == '\n' || (separator == ' ' && byte == '\t');
}

/* Makes room for every cell that can still come on this line. */
static void reserve_line(tailor_row *row, const char *at, const char *end)
{
    const char *ending = memchr(at, '\n', (size_t)(end - at));
    size_t needed = row->count + (size_t)(ending - at) / 2 + 2;
    if (needed > row->capacity) {
        row->capacity = MAX(needed, 2 * row->capacity);
        row->cells = g_renew(tailor_cell, row->cells, row->capacity);
    }
}

static void add_cell(tailor_row *row, const char *text, const char *from, const char *to,
                     bool quoted)
{
    if (to > from)
        row->cells[row->count++] =
            (tailor_cell){(uint32_t)(from - text), (uint32_t)(to - from), row->width, quoted};
    row->width++;
}

/* Takes cells of one character and empty cells, each with its separator, while they last. */
static const char *take_short_cells(tailor_row *row, const char *text, const char *at,
                                    char separator)
{
    const uint64_t separators = (uint8_t)separator * UINT64_C(0x0101010101010101);
    tailor_cell *cell = row->cells + row->count;
    int column = row->width;
    for (;;) {
        while (at[1] == separator && *at > '"' && *at != separator) {
            *cell++ = (tailor_cell){(uint32_t)(at - text), 1, column++, false};
            at += 2;
        }
        if (*at != separator || separator == ' ')
            break;
        uint64_t others;
        memcpy(&others, at, sizeof others);
        others = GUINT64_FROM_LE(others) ^ separators;
        int run = others ? __builtin_ctzll(others) / 8 : 8;
        at += run;
        column += run;
    }
    row->count = (size_t)(cell - row->cells);
    row->width = column;
    return at;
}

/* Returns the separator or line ending after the cell. */
static const char *take_plain_cell(tailor_row *row, const char *text, const char *from,
                                   char separator)
{
    const char *after = from;
    while (!ends_cell(*after, separator))
        after++;
    const char *to = after;
    for (size_t blank; (blank = tailor_trailing_blank(from, to));)
        to -= blank;
    add_cell(row, text, from, to, false);
    return after;
}

/* The end of a cell of visible ASCII without quotes, as most ids and numbers are; otherwise NULL.
 */
static const char *end_of_word(const char *at, char separator)
{
    const char *after = at;
    while ((signed char)*after > '"' && *after != separator)
        after++;
    return after > at && (*after == separator || *after == '\n') ? after : NULL;
}

static tailor_row_status take_quoted_cell(tailor_row *row, const char *text, const char **at,
                                          const char *end, char separator)
{
    size_t breaks = 0;
    const char *close = *at + 1;
    for (; close < end && (*close != '"' || close[1] == '"'); close += *close == '"' ? 2 : 1)
        breaks += *close == '\n';
    if (close >= end)
        return TAILOR_ROW_UNFINISHED;
    const char *after =
        ends_cell(close[1], separator) ? close + 1 : skip_blanks(close + 1, separator);
    if (!ends_cell(*after, separator)) {
        row->stray_quote = true;
        *at = take_plain_cell(row, text, *at, separator);
        return breaks ? TAILOR_ROW_BAD_QUOTE : TAILOR_ROW_OK;
    }
    add_cell(row, text, *at + 1, close, true);
    row->lines += breaks;
    if (breaks)
        reserve_line(row, after, end);
    *at = after;
    return TAILOR_ROW_OK;
}

tailor_row_status tailor_row_split(tailor_row *row, const char *text, const char *end,
                                   char separator)
{
    *row = (tailor_row){.cells = row->cells, .capacity = row->capacity, .lines = 1};
    reserve_line(row, text, end);
    for (const char *at = text;; at++) {
        at = take_short_cells(row, text, at, separator);
        const char *after = end_of_word(at, separator);
        at = after ? at : skip_blanks(at, separator);
        if (after) {
            add_cell(row, text, at, after, false);
            at = after;
        } else if (*at == '"') {
            tailor_row_status status = take_quoted_cell(row, text, &at, end, separator);
            if (status != TAILOR_ROW_OK)
                return status;
        } else if (*at != '\n' || separator != ' ') {
            at = take_plain_cell(row, text, at, separator);
        }
        if (row->width > TAILOR_MAX_COLUMNS)
            return TAILOR_ROW_TOO_WIDE;
        if (*at == '\n') {
            row->length = (size_t)(at + 1 - text);
            return TAILOR_ROW_OK;
        }
    }
}
