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
/* Whether a cell such as 1,200 could be a thousand as well as a decimal. Where semicolons separate
 * the cells, a comma is the decimal mark and a point is in doubt. */
bool tailor_table_may_group_thousands(const tailor_table *table, const char *text);
/* Fails if the columns are too many. */
tailor_status tailor_table_check_attributes(const tailor_table *table, const GArray *columns,
                                            tailor_error *err);

/* The entries of a text, which may be NULL, as tailor_attribute. They point into *store, which the
 * caller frees. */
GArray *tailor_attributes_split(const char *text, char **store);
/* The known attributes, changed and followed by the newer ones. Either may be NULL. A newer blank
 * takes a value away only if blanks_clear. */
char *tailor_attributes_merge(const char *known, const char *newer, bool blanks_clear);

/* The same for a stored item and its update. An item that has moved to another passage leaves the
 * old one's attributes behind, and a blank adds nothing. */
char *tailor_attributes_update(const tailor_labels *stored, const tailor_labels *update);

/* "Algebra" and "algebra" are one area, spelt as it first was. */
void tailor_questions_unify_areas(tailor_questions *questions);

/* Appends cells to a line of CSV, each after a comma. */
typedef struct tailor_attribute_writer tailor_attribute_writer;
tailor_attribute_writer *tailor_attribute_writer_new(const tailor_questions *questions);
void tailor_attribute_writer_free(tailor_attribute_writer *writer);
void tailor_attribute_writer_header(const tailor_attribute_writer *writer, GString *out);
/* The attributes are those of one of the questions. */
void tailor_attribute_writer_row(tailor_attribute_writer *writer, const char *attributes,
                                 GString *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_attribute_writer, tailor_attribute_writer_free)

/* As tailor_questions_join_attributes; also sets *found_area_column if a table has the area. */
tailor_status tailor_join_attributes(tailor_questions *questions,
                                     const tailor_read_options *options, bool *found_area_column,
                                     tailor_error *err);

#endif
