#include "itembank/text/dialect.h"

#include "itembank/text/row.h"
#include "itembank/text/words.h"

enum { SAMPLE_ROWS = 30, SAMPLE_CELLS = 64 };

/* What matters here about a row that is not empty. */
typedef struct {
    size_t start;
    int width, extent; /* cells in all, and up to the last that is filled */
    int filled;
    int inspected, values, letters; /* of the first cells: numbers or missing; single characters */
    bool malformed;                 /* a sign that the separator is wrong */
    bool has_id, is_lone_heading, opens_quoted, opens_with_label;
} shape;

typedef struct {
    char separator;
    bool too_wide;
    int count;
    shape rows[SAMPLE_ROWS];
} sample;

static shape shape_of(const tailor_row *row, const char *text, char separator,
                      const char *lone_headings)
{
    const tailor_cell *first = row->cells;
    shape found = {
        .width = row->width,
        .extent = row->cells[row->count - 1].column + 1,
        .filled = (int)row->count,
        .inspected = (int)MIN(row->count, SAMPLE_CELLS),
        .malformed = row->stray_quote,
        .is_lone_heading =
            row->width == 1 && tailor_word_in(text + first->offset, first->length, lone_headings),
        .opens_quoted = first->quoted,
        .opens_with_label = first->column == 0 &&
                            (first->quoted || !memchr(text + first->offset, '.', first->length) ||
                             g_ascii_isalpha(text[first->offset])),
    };
    for (const tailor_cell *cell = first; cell < first + found.inspected; cell++) {
        const char *content = text + cell->offset;
        double number;
        found.values += tailor_parse_number(content, cell->length, &number) ||
                        tailor_is_missing_word(content, cell->length);
        found.letters += cell->length == 1;
        found.has_id |= tailor_word_in(content, cell->length, "id|item|item_id|name");
        found.malformed |=
            separator == ' ' && !cell->quoted && strchr(",;", content[cell->length - 1]);
    }
    return found;
}

static void take_sample(const char *text, const char *end, const char *lone_headings, sample *out)
{
    tailor_row row = {0};
    for (const char *at = text; at < end && out->count < SAMPLE_ROWS; at += row.length) {
        tailor_row_status status = tailor_row_split(&row, at, end, out->separator);
        out->too_wide = status == TAILOR_ROW_TOO_WIDE;
        if (status != TAILOR_ROW_OK)
            break;
        if (row.count > 0) {
            shape *next = &out->rows[out->count++];
            *next = shape_of(&row, at, out->separator, lone_headings);
            next->start = (size_t)(at - text);
        }
    }
    g_free(row.cells);
}

/* The most rows in succession that the separator divides. Under a wrong one, such as a decimal
 * comma, the header breaks the run. Prose has spaces too, so these must give equal widths. */
static int longest_run(const sample *rows)
{
    int longest = 0;
    int run = 0;
    for (int i = 0; i < rows->count; i++) {
        const shape *row = &rows->rows[i];
        if (rows->separator == ' ' && i > 0 && row->width != row[-1].width)
            run = 0;
        run = row->width > 1 && !row->malformed ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

/* A first row that divides into an id and other headings settles the separator, whatever the
 * others do to the texts below it. */
static bool opens_with_header(const sample *rows)
{
    return rows->count > 1 && rows->separator != ' ' && rows->rows[0].has_id &&
           rows->rows[0].filled > 1 && rows->rows[1].width == rows->rows[0].width;
}

/* The lower the better: how many rows the separator leaves unexplained. */
static int misfit(const sample *rows)
{
    if (rows->too_wide || opens_with_header(rows))
        return -1;
    int run = longest_run(rows);
    return run > 0 ? rows->count - run : SAMPLE_ROWS;
}

static bool is_data(const shape *row)
{
    return 2 * row->values > row->inspected || row->letters == row->inspected;
}

/* Whether a row of words, before any data, fits the table's width better than this one. */
static bool has_better_header(const sample *rows, int index, int width)
{
    const shape *row = &rows->rows[index];
    for (const shape *later = row + 1; later < rows->rows + rows->count; later++) {
        if (later->values == 0 && later->width == width && later->filled > 1 &&
            (later->extent > row->extent || row->width != width ||
             (later->has_id && !row->has_id && later->filled > row->filled)))
            return true;
        if (is_data(later))
            break;
    }
    return false;
}

static int count_titles(const sample *rows)
{
    /* Titles are at the top, so a row near the end of the sample has the table's own width. */
    int width = rows->rows[rows->count - 1 - rows->count / 4].width;
    int extent = 0;
    for (int i = 0; i < rows->count; i++)
        extent = MAX(extent, rows->rows[i].extent);
    int index = 0;
    for (; index + 1 < rows->count; index++) {
        const shape *row = &rows->rows[index];
        bool above_row_names = row->opens_quoted && row->width + 1 == width;
        bool idle_person = row->width == width && is_data(row + 1) && row[1].values > 0;
        bool alone =
            row->extent == 1 && width > 1 && extent > 1 && !above_row_names && !idle_person;
        if (is_data(row) || (!alone && !has_better_header(rows, index, width)))
            break;
    }
    return index;
}

static bool has_row_names(const sample *rows, int index)
{
    const shape *header = &rows->rows[index];
    bool as_r_writes = header->opens_quoted || rows->separator == ' ' || rows->separator == '\t';
    bool fills_last = false;
    for (const shape *row = header + 1; row < rows->rows + rows->count; row++) {
        if (row->width != header->width + 1 || !row->opens_with_label)
            return false;
        fills_last |= row->extent == row->width;
    }
    return as_r_writes && fills_last && !header->has_id && header->values == 0;
}

static tailor_dialect starting_at(const sample *rows, int index)
{
    tailor_dialect dialect = {.separator = rows->separator, .titles = (size_t)index};
    /* Empty rows at the very top of a file without a header may be people without answers. */
    if (index > 0 || rows->rows[0].values == 0)
        dialect.start = rows->rows[index].start;
    dialect.row_names = has_row_names(rows, index);
    return dialect;
}

static tailor_dialect below_titles(const sample *rows)
{
    if (rows->count == 0)
        return (tailor_dialect){.separator = rows->separator};
    return starting_at(rows, count_titles(rows));
}

tailor_dialect tailor_dialect_find(const char *text, const char *end, const char *lone_headings)
{
    sample best = {.separator = ','};
    int least = G_MAXINT;
    for (const char *separator = "\t;,| "; *separator && least >= 0; separator++) {
        sample rows = {.separator = *separator};
        take_sample(text, end, lone_headings, &rows);
        for (int i = 0; i < rows.count && !is_data(&rows.rows[i]); i++)
            if (rows.rows[i].is_lone_heading && *separator == '\t')
                return starting_at(&rows, i);
        if (misfit(&rows) < least) {
            best = rows;
            least = misfit(&rows);
        }
    }
    return below_titles(&best);
}

tailor_dialect tailor_dialect_with(const char *text, const char *end, char separator)
{
    sample rows = {.separator = separator};
    take_sample(text, end, "", &rows);
    return below_titles(&rows);
}
