/* Writes CSV that no spreadsheet takes for a formula, and that the table reader reads back the
 * same. Each call appends one cell; the caller appends the commas and the newlines. */
#ifndef TAILOR_TEXT_CSV_H
#define TAILOR_TEXT_CSV_H

#include <glib.h>
#include <stdbool.h>

/* NULL is an empty cell. */
void tailor_csv_text(GString *out, const char *text);
/* With the fewest digits that read back as the same number. NAN is an empty cell. */
void tailor_csv_number(GString *out, double value);

/* Whether the text is written behind an apostrophe, which the table reader takes off again. */
bool tailor_csv_needs_guard(const char *text, size_t length);

#endif
