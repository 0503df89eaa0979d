#include "tailor/numbers.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* For this thread only. Returns the locale to go back to. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t before)
{
    locale_t used = uselocale(before);
    if (used != before)
        freelocale(used);
}

double tailor_strtod(const char *text, char **end)
{
    locale_t before = enter_c_locale();
    double number = strtod(text, end);
    leave_c_locale(before);
    return number;
}

void tailor_vformat(char *out, size_t size, const char *format, va_list arguments)
{
    locale_t before = enter_c_locale();
    (void)vsnprintf(out, size, format, arguments);
    leave_c_locale(before);
}

void tailor_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tailor_vformat(out, size, format, arguments);
    va_end(arguments);
}
