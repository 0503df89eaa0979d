#include "itembank/questions/decimal.h"

#include "itembank/text/words.h"

char *tailor_decimal_canonical(const char *text)
{
    double value;
    if (!tailor_parse_number(text, strlen(text), &value))
        return NULL;
    g_autoptr(GString) digits = g_string_new(NULL);
    double exponent = 0;
    bool in_fraction = false;
    for (; *text && g_ascii_tolower(*text) != 'e'; text++) {
        in_fraction |= *text == '.' || *text == ',';
        if (!g_ascii_isdigit(*text))
            continue;
        exponent -= in_fraction;
        if (*text != '0' || digits->len > 0)
            g_string_append_c(digits, *text);
    }
    if (digits->len == 0)
        return g_strdup("0");
    while (digits->str[digits->len - 1] == '0') {
        g_string_truncate(digits, digits->len - 1);
        exponent++;
    }
    exponent += *text ? g_ascii_strtod(text + 1, NULL) : 0;
    return g_strdup_printf("%s%se%.0f", value < 0 ? "-" : "", digits->str, exponent);
}
