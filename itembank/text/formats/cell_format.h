/* A workbook stores a date, a percentage and a fraction as a plain number beside a format. These
 * give back what was typed. Rounding, currency signs and separators of thousands are only looks,
 * and are not applied. */
#ifndef TAILOR_TEXT_CELL_FORMAT_H
#define TAILOR_TEXT_CELL_FORMAT_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    enum {
        TAILOR_CELL_NUMBER,
        TAILOR_CELL_PADDED,
        TAILOR_CELL_PERCENT,
        TAILOR_CELL_FRACTION,
        TAILOR_CELL_DATE,
        TAILOR_CELL_TIME,
    } kind;
    int digits; /* of a padded number */
} tailor_cell_format;

/* code is the workbook's own for this id, or NULL for one that is built in. */
tailor_cell_format tailor_cell_format_of(guint64 id, const char *code);
/* Rewrites a stored number; false if it is none. */
bool tailor_cell_format_apply(tailor_cell_format format, bool from_1904, GString *text);

#endif
