/* A bank's attributes by column, for its items or for its passages. */
#ifndef TAILOR_BLUEPRINT_COLUMNS_H
#define TAILOR_BLUEPRINT_COLUMNS_H

#include "design/design.h"
#include "tailor/attributes.h"

typedef struct {
    const char *text;
    double number; /* NAN unless the column is numeric */
} tailor_value;

struct tailor_column {
    char *name;
    bool numeric;
    tailor_value *values; /* different, and rising */
    size_t value_count;
    uint32_t *value_of;         /* per item or passage */
    char *text;                 /* holds the values */
    struct tailor_column *next; /* of its table */
};

/* Builds each column when it is first asked for. Set the first two members, and clear it after. */
typedef struct {
    const tailor_bank *bank;
    const tailor_sets *passages; /* NULL for the table of items */
    tailor_column *columns;
} tailor_columns;

void tailor_columns_clear(tailor_columns *table);

static inline size_t tailor_columns_height(const tailor_columns *table)
{
    return table->passages ? table->passages->count : table->bank->count;
}

/* *out is NULL if there is no such column. A passage's column is its own attribute or, failing
 * that, one on which its items agree. */
tailor_status tailor_columns_look_up(tailor_columns *table, const char *name,
                                     const tailor_column **out, tailor_error *err);
/* The same, where having no such column is an error. */
tailor_status tailor_columns_find(tailor_columns *table, const char *name,
                                  const tailor_column **out, tailor_error *err);
/* Fails, naming a value that is no number, unless the column is numeric. */
tailor_status tailor_column_need_numbers(const tailor_column *column, tailor_error *err);

/* The finite decimal number that fills the text, or NAN. */
double tailor_value_number(const char *text);
/* The order of a column's values. Texts that differ only in letter case stand together. */
int tailor_value_compare(const tailor_value *one, const tailor_value *other, bool exact_case);
/* Whether the name is one of these, which bars separate. */
bool tailor_name_is_one_of(const char *name, const char *names);

#endif
