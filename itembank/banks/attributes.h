/* Attributes between a table's cells and a question's labels. */
#ifndef TAILOR_BANKS_ATTRIBUTES_H
#define TAILOR_BANKS_ATTRIBUTES_H

#include "itembank/questions/questions.h"
#include "itembank/text/table_rows.h"
#include "tailor/attributes.h"

enum { TAILOR_MAX_ATTRIBUTES = 500 };

/* Before a heading, this makes the column an attribute whatever its name. */
#define TAILOR_ATTRIBUTE_PREFIX "attribute."

/* The current row's cells in these columns (ints), as attributes; NULL if there are no columns. */
char *tailor_table_attributes(tailor_table *table, const GArray *columns);
/* Fails if the columns are too many. */
tailor_status tailor_table_check_attributes(const tailor_table *table, const GArray *columns,
                                            tailor_error *err);

/* The entries of a text, which may be NULL, as tailor_attribute. They point into *store, which the
 * caller frees. */
GArray *tailor_attributes_split(const char *text, char **store);
/* The known attributes, changed and followed by the newer ones. Either may be NULL. A newer blank
 * takes a value away only if blanks_clear. */
char *tailor_attributes_merge(const char *known, const char *newer, bool blanks_clear);

/* As tailor_questions_join_attributes; also sets *found_area_column if a table has the area. */
tailor_status tailor_join_attributes(tailor_questions *questions,
                                     const tailor_read_options *options, bool *found_area_column,
                                     tailor_error *err);

#endif
