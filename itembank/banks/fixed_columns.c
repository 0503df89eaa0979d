#include "itembank/banks/fixed_columns.h"

#include "itembank/text/words.h"

#include <math.h>

/* Stops at the end of the line. */
static const char *advance(const char *text, int characters)
{
    for (; characters > 0 && *text && *text != '\n' && *text != '\r'; characters--)
        text = g_utf8_next_char(text);
    return text;
}

char *tailor_fixed_text(const char *line, int start, int width)
{
    const char *first = advance(line, start);
    return g_strstrip(g_strndup(first, (size_t)(advance(first, width) - first)));
}

double tailor_fixed_number(const char *line, int start, int width)
{
    g_autofree char *text = tailor_fixed_text(line, start, width);
    double value;
    /* Numbers are set flush right, so one that is not has been shifted or cut short. */
    bool flush = g_ascii_isdigit(*advance(line, start + width - 1));
    return flush && tailor_parse_number(text, strlen(text), &value) ? value : NAN;
}

bool tailor_fixed_has_reals(const char *line, int start, int count)
{
    enum { POINT = 4 };
    for (int at = start; at < start + count * TAILOR_FIXED_REAL; at += TAILOR_FIXED_REAL)
        if (*advance(line, at + POINT) != '.' ||
            isnan(tailor_fixed_number(line, at, TAILOR_FIXED_REAL)))
            return false;
    return true;
}

const char *tailor_line_ahead(const tailor_source *source, int index)
{
    const char *line = source->data + source->start, *end = source->data + source->ready;
    for (; index > 0 && line < end; index--) {
        const char *ending = memchr(line, '\n', (size_t)(end - line));
        line = ending ? ending + 1 : end;
    }
    return line < end ? line : "";
}

tailor_status tailor_filled_line(tailor_source *source, char **out, tailor_error *err)
{
    tailor_status status;
    while ((status = tailor_source_line(source, out, err)) == TAILOR_OK)
        if ((*out)[strspn(*out, " \t\r")])
            break;
    return status;
}
