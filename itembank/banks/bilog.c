/* BILOG-MG's parameter file (.PAR): two titles, two lines of counts, then a line per item,
 *
 *     2A8, 10F10.5, ...    item, subtest, then intercept, slope, threshold, dispersion and lower
 *                          asymptote, each with its standard error
 *
 * The layout is as the R packages plink and irtQ read it. */
#include "itembank/banks/bank_reader.h"
#include "itembank/banks/fixed_columns.h"

enum { NAME = 8, REALS_AT = 2 * NAME, REALS = 10 };
enum { SLOPE = 2, THRESHOLD = 4, ASYMPTOTE = 8 };

/* The line of the first item; -1 if the file has none near its start. */
static int find_items(const tailor_source *source)
{
    enum { MOST_HEADER_LINES = 12 };
    for (int index = 1; index <= MOST_HEADER_LINES; index++) {
        if (!tailor_fixed_has_reals(tailor_line_ahead(source, index), REALS_AT, REALS))
            continue;
        /* Under a heading in words, the same numbers are an ordinary table. */
        const char *above = tailor_line_ahead(source, index - 1);
        return above[strspn(above, " \r0123456789")] == '\n' ? index : -1;
    }
    return -1;
}

bool tailor_is_bilog(const tailor_source *source)
{
    return find_items(source) >= 0;
}

static double real_at(const char *line, int field)
{
    return tailor_fixed_number(line, REALS_AT + field * TAILOR_FIXED_REAL, TAILOR_FIXED_REAL);
}

static tailor_status read_item(tailor_bank_reader *reader, const tailor_source *source,
                               const char *line, char **first_subtest, tailor_error *err)
{
    g_autofree char *id = tailor_fixed_text(line, 0, NAME);
    g_autofree char *subtest = tailor_fixed_text(line, NAME, NAME);
    if (!*id || !tailor_fixed_has_reals(line, REALS_AT, REALS))
        return tailor_source_fail(source, source->line - 1, err,
                                  "a BILOG parameter file has an item's name and parameters here; "
                                  "give it whole and unedited");
    if (!*first_subtest)
        *first_subtest = g_strdup(subtest);
    if (strcmp(subtest, *first_subtest) != 0)
        return tailor_source_fail(source, source->line - 1, err,
                                  "BILOG puts the subtests '%s' and '%s' on separate scales; keep "
                                  "one subtest's lines",
                                  *first_subtest, subtest);
    tailor_question part = {
        .labels.id = id,
        .item = tailor_item_binary(real_at(line, SLOPE), real_at(line, THRESHOLD),
                                   real_at(line, ASYMPTOTE), 1),
    };
    return tailor_bank_reader_add(reader, &part, 1, source->line - 1, err);
}

tailor_status tailor_read_bilog(tailor_bank_reader *reader, tailor_source *source,
                                tailor_error *err)
{
    g_autofree char *subtest = NULL;
    char *line;
    size_t items = 0;
    tailor_status status = TAILOR_OK;
    for (int left = find_items(source); left > 0 && status == TAILOR_OK; left--)
        status = tailor_source_line(source, &line, err);
    while (status == TAILOR_OK && (status = tailor_filled_line(source, &line, err)) == TAILOR_OK) {
        status = read_item(reader, source, line, &subtest, err);
        items++;
    }
    if (status != TAILOR_DONE)
        return status;
    tailor_bank_reader_require_scale(reader);
    tailor_read_note(reader->options, "%s: %zu items from BILOG", source->name, items);
    return TAILOR_OK;
}
