/* Number formats as in ECMA-376, part 1, 18.8.30 and 18.8.31. */
#include "itembank/text/formats/cell_format.h"

#include "itembank/text/words.h"

#include <math.h>

enum { DAY = 86400, LAST_DATE = 2957003, LARGEST_DENOMINATOR = 999, LONGEST_PADDING = 30 };

static tailor_cell_format built_in(guint64 id)
{
    tailor_cell_format format = {TAILOR_CELL_NUMBER, 0};
    if (id == 9 || id == 10)
        format.kind = TAILOR_CELL_PERCENT;
    else if (id == 12 || id == 13)
        format.kind = TAILOR_CELL_FRACTION;
    else if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47))
        format.kind = TAILOR_CELL_TIME;
    else if ((id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
        format.kind = TAILOR_CELL_DATE;
    return format;
}

/* The code's first section in lower case, without literal text, colours and conditions. */
static char *symbols_of(const char *code)
{
    GString *symbols = g_string_new(NULL);
    for (const char *at = code; *at && *at != ';'; at++) {
        if (*at == '"' || (*at == '[' && g_ascii_tolower(at[1]) != 'h'))
            at = strchr(at + 1, *at == '"' ? '"' : ']');
        else if (strchr("\\_*", *at))
            at++;
        else
            g_string_append_c(symbols, g_ascii_tolower(*at));
        if (!at || !*at)
            break;
    }
    return g_string_free(symbols, false);
}

tailor_cell_format tailor_cell_format_of(guint64 id, const char *code)
{
    if (!code)
        return built_in(id);
    g_autofree char *symbols = symbols_of(code);
    size_t zeros = strspn(symbols, "0");
    tailor_cell_format format = {TAILOR_CELL_NUMBER, 0};
    if (strchr(symbols, '%'))
        format.kind = TAILOR_CELL_PERCENT;
    else if (strstr(symbols, "?/") || strstr(symbols, "#/"))
        format.kind = TAILOR_CELL_FRACTION;
    else if (zeros > 1 && zeros <= LONGEST_PADDING && !symbols[zeros])
        format = (tailor_cell_format){TAILOR_CELL_PADDED, (int)zeros};
    else if (strpbrk(symbols, "hs") && !strpbrk(symbols, "dy#"))
        format.kind = TAILOR_CELL_TIME;
    else if (strpbrk(symbols, "dmy") && !strchr(symbols, '#'))
        format.kind = TAILOR_CELL_DATE;
    return format;
}

/* Spreadsheets keep 15 digits of what is typed, and store 0.1 as 0.10000000000000001. */
static void write_number(GString *text, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_assign(text, g_ascii_formatd(digits, sizeof digits, "%.15g", value + 0.0));
}

static void write_fraction(GString *text, double value)
{
    double whole = trunc(fabs(value));
    double part = fabs(value) - whole;
    for (int denominator = 2; denominator <= LARGEST_DENOMINATOR && part > 1e-9; denominator++) {
        double numerator = round(part * denominator);
        if (fabs(part * denominator - numerator) > 1e-10)
            continue;
        g_string_assign(text, value < 0 ? "-" : "");
        if (whole > 0)
            g_string_append_printf(text, "%.0f ", whole);
        g_string_append_printf(text, "%.0f/%d", numerator, denominator);
        return;
    }
    write_number(text, value);
}

static void append_time(GString *text, gint64 seconds)
{
    g_string_append_printf(text, "%02d:%02d", (int)(seconds / 3600), (int)(seconds / 60 % 60));
    if (seconds % 60)
        g_string_append_printf(text, ":%02d", (int)(seconds % 60));
}

static void write_date(GString *text, gint64 seconds, bool from_1904)
{
    guint days = (guint)(seconds / DAY);
    GDate date;
    g_date_clear(&date, 1);
    /* The other system counts a 29 February 1900, as day 60. */
    if (from_1904)
        g_date_set_dmy(&date, 1, G_DATE_JANUARY, 1904);
    else
        g_date_set_dmy(&date, days < 60 ? 31 : 30, G_DATE_DECEMBER, 1899);
    g_date_add_days(&date, days);
    g_string_printf(text, "%04d-%02d-%02d", g_date_get_year(&date), (int)g_date_get_month(&date),
                    g_date_get_day(&date));
    if (seconds % DAY)
        append_time(g_string_append_c(text, ' '), seconds % DAY);
}

bool tailor_cell_format_apply(tailor_cell_format format, bool from_1904, GString *text)
{
    size_t digits = 0;
    while (g_ascii_isdigit(text->str[digits]))
        digits++;
    if (digits == text->len && format.kind <= TAILOR_CELL_PADDED) {
        while (text->len < (size_t)format.digits)
            g_string_prepend_c(text, '0');
        return true;
    }
    double value;
    if (!tailor_parse_number(text->str, text->len, &value))
        return false;
    bool in_calendar = value >= 0 && value <= LAST_DATE;
    if (format.kind == TAILOR_CELL_PERCENT) {
        write_number(text, 100 * value);
        g_string_append_c(text, '%');
    } else if (format.kind == TAILOR_CELL_FRACTION) {
        write_fraction(text, value);
    } else if (format.kind == TAILOR_CELL_DATE && in_calendar) {
        write_date(text, llround(value * DAY), from_1904);
    } else if (format.kind == TAILOR_CELL_TIME && in_calendar) {
        append_time(g_string_truncate(text, 0), llround(value * DAY));
    } else {
        write_number(text, value);
    }
    return true;
}
