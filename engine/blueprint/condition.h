/* Reads a blueprint's conditions, and finds the items or passages that match. */
#ifndef TAILOR_BLUEPRINT_CONDITION_H
#define TAILOR_BLUEPRINT_CONDITION_H

#include "blueprint/columns.h"

enum { TAILOR_MAX_NESTING = 32, TAILOR_MAX_COMPARISONS = 2000 };

typedef enum {
    TAILOR_FORM_CONDITION,
    TAILOR_FORM_COLUMN,
    TAILOR_FORM_EITHER,
    TAILOR_FORM_SUMMED, /* COLUMN, or "COLUMN, condition", or COLUMN[condition] */
} tailor_condition_form;

typedef struct {
    const tailor_column *column; /* NULL for a plain condition */
    uint8_t *matches;            /* 1 or 0 per row of the table; NULL for a plain column */
    /* The first value that the condition asks for and its column lacks, as "type 'MCC'"; or "". */
    char absent[160];
} tailor_selection;

/* The caller frees out->matches, also on failure. */
tailor_status tailor_condition_read(const char *condition, tailor_condition_form form,
                                    tailor_columns *table, tailor_selection *out,
                                    tailor_error *err);

#endif
