/* Numbers as text, with a decimal point whatever the host program's locale. */
#ifndef TAILOR_NUMBERS_H
#define TAILOR_NUMBERS_H

#include "tailor/error.h"

#include <stdarg.h>
#include <stddef.h>

TAILOR_BEGIN_DECLS

/* As strtod, snprintf and vsnprintf in the locale "C". Text that does not fit is cut. */
double tailor_strtod(const char *text, char **end);
__attribute__((format(printf, 3, 4))) void tailor_format(char *out, size_t size, const char *format,
                                                         ...);
__attribute__((format(printf, 3, 0))) void tailor_vformat(char *out, size_t size,
                                                          const char *format, va_list arguments);

TAILOR_END_DECLS

#endif
