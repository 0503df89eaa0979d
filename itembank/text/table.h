/* The one reader of delimited text. It streams, finds the separator and the decimal mark, and
 * passes over title rows, comments and empty rows. */
#ifndef TAILOR_TEXT_TABLE_H
#define TAILOR_TEXT_TABLE_H

#include "itembank/text/read_options.h"

typedef struct tailor_table tailor_table;

enum { TAILOR_NO_COLUMN = -1 };

/* Reads up to the header. The path may be a pipe, or "-". Borrows options, which may be NULL. */
tailor_status tailor_table_open(const char *path, const tailor_read_options *options,
                                tailor_table **out, tailor_error *err);
void tailor_table_close(tailor_table *table);

int tailor_table_columns(const tailor_table *table);
/* As the file spells it; "" for a column without a name. */
const char *tailor_table_heading(const tailor_table *table, int column);
/* The column with the first of these names, which bars separate, or TAILOR_NO_COLUMN. Only
 * letters and digits count, in any case: "itemid|id" finds "Item ID". */
int tailor_table_find(const tailor_table *table, const char *names);

/* Moves to the next row; TAILOR_DONE after the last. */
tailor_status tailor_table_next(tailor_table *table, tailor_error *err);
/* Valid until the next row. "" for TAILOR_NO_COLUMN, and beyond the end of a short row. */
const char *tailor_table_text(tailor_table *table, int column);
/* Whether the cell is empty or holds a missing code. */
bool tailor_table_is_missing(tailor_table *table, int column);
/* A finite number; anything else, a missing cell too, is an error that names the place. */
tailor_status tailor_table_number(tailor_table *table, int column, double *out, tailor_error *err);

/* Puts the file, the row and the column (unless TAILOR_NO_COLUMN) before the message in err. */
void tailor_table_locate(const tailor_table *table, int column, tailor_error *err);
/* Sets a message with its place, and evaluates to TAILOR_ERR_DATA. */
#define tailor_table_fail(table, column, err, ...)                                                 \
    (tailor_error_set(err, __VA_ARGS__), tailor_table_locate(table, column, err), TAILOR_ERR_DATA)

#endif
