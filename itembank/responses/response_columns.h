/* The layout of a response file, and what each of its columns holds. */
#ifndef TAILOR_RESPONSES_RESPONSE_COLUMNS_H
#define TAILOR_RESPONSES_RESPONSE_COLUMNS_H

#include "itembank/responses/response_items.h"

typedef struct {
    bool is_long;
    int id, group;
    int item, answer;      /* of the long layout */
    tailor_item_id *items; /* of the others, per column; TAILOR_NO_ITEM if it must stay empty */
    int width;             /* up to the last item's column */
    size_t item_count;
} tailor_response_columns;

/* The caller frees out->items, also on failure. */
tailor_status tailor_response_columns_find(tailor_table *table, tailor_response_items *items,
                                           tailor_response_columns *out, tailor_error *err);

/* The column of people's ids, or TAILOR_NO_COLUMN. */
int tailor_person_column(const tailor_table *table);
/* Appends the current row's id to ids. Under a blank heading, a blank id means the number. */
tailor_status tailor_person_keep_id(tailor_table *table, int column, size_t number,
                                    GStringChunk *texts, GPtrArray *ids, tailor_error *err);

#endif
