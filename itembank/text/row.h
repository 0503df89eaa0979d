/* Splits one row of delimited text into cells, without copying or changing it. */
#ifndef TAILOR_TEXT_ROW_H
#define TAILOR_TEXT_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TAILOR_MAX_COLUMNS = 200000 };

/* Its text is trimmed, or lies inside the quotes, where quotes are still doubled. */
typedef struct {
    uint32_t offset, length; /* from the start of the row */
    int32_t column;
    int32_t quoted;
} tailor_cell;

/* Start from zeros, reuse it for every row, and g_free its cells. */
typedef struct {
    tailor_cell *cells; /* only those that are not empty */
    size_t count, capacity;
    int width;        /* counting the empty cells too */
    size_t length;    /* in bytes, with the line ending */
    size_t lines;     /* more than one if a quoted cell holds line breaks */
    bool stray_quote; /* text followed a closing quote, so the quotes were taken as text */
} tailor_row;

typedef enum {
    TAILOR_ROW_OK,
    TAILOR_ROW_UNFINISHED, /* the text ended inside quotes */
    TAILOR_ROW_BAD_QUOTE,
    TAILOR_ROW_TOO_WIDE,
} tailor_row_status;

/* end[-1] must be '\n', with eight readable bytes after it. The separator ' ' means any run of
 * spaces and tabs. */
tailor_row_status tailor_row_split(tailor_row *row, const char *text, const char *end,
                                   char separator);

/* The bytes in the blank that a text starts or ends with, or 0: the blanks that cells lose. */
size_t tailor_leading_blank(const char *text);
size_t tailor_trailing_blank(const char *text, const char *end);

#endif
