/* Fields at fixed positions, as Fortran programs write them: neighbours may touch. */
#ifndef TAILOR_BANKS_FIXED_COLUMNS_H
#define TAILOR_BANKS_FIXED_COLUMNS_H

#include "itembank/text/source.h"

/* The width of F10.5. */
enum { TAILOR_FIXED_REAL = 10 };

/* Positions count characters from 0, and a line ends at a line break. */
char *tailor_fixed_text(const char *line, int start, int width);
/* NAN unless the line has the whole field, and a number in it. */
double tailor_fixed_number(const char *line, int start, int width);
/* Whether this many F10.5 fields follow one another from start. */
bool tailor_fixed_has_reals(const char *line, int start, int count);

/* An unread line, counted from 0, without reading it; "" beyond those at hand. */
const char *tailor_line_ahead(const tailor_source *source, int index);
/* The next line that is not blank; TAILOR_DONE if there is none. */
tailor_status tailor_filled_line(tailor_source *source, char **out, tailor_error *err);

#endif
