/* Finds, from a table's first rows, its separator and where it starts. */
#ifndef TAILOR_TEXT_DIALECT_H
#define TAILOR_TEXT_DIALECT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char separator;
    size_t start;   /* the bytes before the first row */
    size_t titles;  /* the rows among them that are not empty */
    bool row_names; /* R's habit: the header has no cell above the first column */
} tailor_dialect;

/* The text is as tailor_row_split needs it. lone_headings, separated by bars, are headings that
 * may stand alone above a column of numbers with decimal commas. */
tailor_dialect tailor_dialect_find(const char *text, const char *end, const char *lone_headings);
/* The same where the separator is known. */
tailor_dialect tailor_dialect_with(const char *text, const char *end, char separator);

#endif
