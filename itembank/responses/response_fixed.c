/* Answers as a string of one character each, after an optional id, as ConQuest, Winsteps and BILOG
 * take them. The text is rewritten as a table without a header, for the one reader of those. */
#include "itembank/responses/response_fixed.h"

#include "itembank/text/row.h"

enum { SAMPLE_LINES = 200, FEWEST_ITEMS = 4 };

/* Positions in a line, from 0 and in characters; empty if first == end. */
typedef struct {
    size_t first, end;
} span;

typedef struct {
    span id, answers;
    bool stated;
} fields;

typedef struct {
    size_t lines, decimals, width;
    size_t *filled;  /* per position: the lines that have a character there */
    size_t *foreign; /* and those where it is no usual code */
} sample;

static size_t line_length(const char *line)
{
    size_t length = strcspn(line, "\n");
    while (length > 0 && g_ascii_isspace(line[length - 1]))
        length--;
    return length;
}

static void add_line(sample *seen, const char *line, size_t length)
{
    size_t position = 0;
    for (const char *at = line; at < line + length; at = g_utf8_next_char(at), position++) {
        seen->filled[position] += *at != ' ';
        seen->foreign[position] += !strchr(" 0123456789abcdefxABCDEFX.-*?", *at);
    }
    const char *point = memchr(line, '.', length);
    seen->decimals += point && !memchr(point + 1, '.', length - (size_t)(point + 1 - line));
    seen->lines++;
}

/* False if the lines have separators. */
static bool take_sample(const tailor_source *source, sample *out)
{
    const char *text = source->data + source->start, *end = text;
    for (int i = 0; i < SAMPLE_LINES && end < source->data + source->ready; i++) {
        size_t length = strcspn(end, "\n");
        if (strcspn(end, ",;\t|\n") < length || length > TAILOR_MAX_COLUMNS)
            return false;
        out->width = MAX(out->width, length);
        end += length + 1;
    }
    out->filled = g_new0(size_t, out->width + 1);
    out->foreign = g_new0(size_t, out->width + 1);
    for (const char *line = text; line < end; line += strcspn(line, "\n") + 1)
        if (line_length(line) > 0)
            add_line(out, line, line_length(line));
    return out->lines > 0;
}

/* The answers are the last run of filled positions, and whatever is before them is the id. */
static bool find_fields(const sample *seen, bool is_fixed, fields *out)
{
    size_t end = seen->width, filled = 0, foreign = 0, runs = 0;
    while (end > 0 && seen->filled[end - 1] == 0)
        end--;
    size_t first = end;
    for (; first > 0 && seen->filled[first - 1] > 0; first--) {
        filled += seen->filled[first - 1];
        foreign += seen->foreign[first - 1];
    }
    for (size_t i = 0; i < first; i++)
        runs += seen->filled[i] > 0 && seen->filled[i + 1] == 0;
    *out = (fields){{0, runs > 0 ? first : 0}, {first, end}, false};
    if (runs > 1)
        return false;
    return is_fixed ||
           (end - first >= FEWEST_ITEMS && 10 * foreign < filled && seen->decimals < seen->lines &&
            4 * filled >= 3 * seen->lines * (end - first));
}

static tailor_status parse_span(const char *option, const char *text, span *out, tailor_error *err)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    guint64 first, last;
    if (!ends[0] || !g_ascii_string_to_unsigned(ends[0], 10, 1, TAILOR_MAX_COLUMNS, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, TAILOR_MAX_COLUMNS, &last,
                                    NULL))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "in the fixed layout, `%s` gives positions in the line, such as 12-23, "
                           "not '%.60s'",
                           option, text);
    *out = (span){first - 1, last};
    return TAILOR_OK;
}

static tailor_status add_row(const tailor_source *source, const char *line, fields where,
                             GString *out, tailor_error *err)
{
    size_t bytes = line_length(line), length = (size_t)g_utf8_strlen(line, (gssize)bytes);
    if (!where.stated && length > where.answers.end)
        return tailor_source_fail(
            source, source->line - 1, err,
            "the line is longer than those before it; correct it, or give "
            "`layout = fixed` and the answers' positions in `items`, as 12-23");
    if (bytes > 0 && where.id.end > where.id.first) {
        g_autofree char *id = g_utf8_substring(line, (glong)MIN(where.id.first, length),
                                               (glong)MIN(where.id.end, length));
        g_auto(GStrv) parts = g_strsplit(g_strstrip(id), "\"", -1);
        g_autofree char *escaped = g_strjoinv("\"\"", parts);
        g_string_append_printf(out, "\"%s\"\t", escaped);
    }
    const char *at = g_utf8_offset_to_pointer(line, (glong)MIN(where.answers.first, length));
    for (size_t i = where.answers.first; bytes > 0 && i < where.answers.end; i++) {
        const char *next = i < length ? g_utf8_next_char(at) : at;
        if (next == at || *at == ' ')
            g_string_append_c(out, '.');
        else
            g_string_append_len(out, at, next - at);
        g_string_append(out, i + 1 < where.answers.end ? "\t" : "");
        at = next;
    }
    g_string_append_c(out, '\n');
    if (out->len > TAILOR_MIB(TAILOR_MAX_TABLE_FILE))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s has more answers than the fixed layout takes; save it as CSV",
                           source->name);
    return TAILOR_OK;
}

/* Leaves the answers empty if the file is not in this layout. */
static tailor_status choose_fields(const tailor_source *source, const tailor_read_options *options,
                                   fields *out, tailor_error *err)
{
    bool is_fixed = tailor_read_option_is(options->layout, "fixed");
    sample seen = {0};
    bool found = (is_fixed || !options->layout) && take_sample(source, &seen) &&
                 find_fields(&seen, is_fixed, out);
    g_free(seen.filled);
    g_free(seen.foreign);
    if (!found || options->items)
        *out = (fields){.stated = true};
    if (!found && !is_fixed)
        return TAILOR_OK;
    if (!found && !options->items)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: the lines are not just an id and a string of answers; give the "
                           "positions, as in `items = 12-23` and `id = 1-5`",
                           source->name);
    tailor_status status =
        options->items ? parse_span("items", options->items, &out->answers, err) : TAILOR_OK;
    return status == TAILOR_OK && options->id ? parse_span("id", options->id, &out->id, err)
                                              : status;
}

tailor_status tailor_fixed_rewrite(tailor_source **source, const tailor_read_options *options,
                                   tailor_fixed_text *out, tailor_error *err)
{
    fields where = {0};
    tailor_status status = choose_fields(*source, options, &where, err);
    if (status != TAILOR_OK || where.answers.end == where.answers.first)
        return status;
    *out = (tailor_fixed_text){g_string_new(NULL), where.id.end > where.id.first};
    char *line;
    while (status == TAILOR_OK && (status = tailor_source_line(*source, &line, err)) == TAILOR_OK)
        status = add_row(*source, line, where, out->text, err);
    if (status != TAILOR_DONE)
        return status;
    g_autoptr(tailor_source) original = g_steal_pointer(source);
    return tailor_source_from_memory(original->name, out->text->str, out->text->len, source, err);
}
