/* The items of a response file, and how the codes in its cells become categories. */
#ifndef TAILOR_FILES_RESPONSE_ITEMS_H
#define TAILOR_FILES_RESPONSE_ITEMS_H

#include "itembank/files/questions.h"
#include "itembank/files/table_rows.h"
#include "tailor/responses.h"

/* Stands for a column or an item whose answers are left out. */
#define TAILOR_SKIPPED_ITEM (TAILOR_NO_ITEM - 1)

/* A code is a number in a cell, whose category may depend on rows yet to come; or, from
 * TAILOR_CODE_SCORED up, a category that is already certain. */
enum { TAILOR_CODE_MISSING = -1, TAILOR_CODE_OTHER = 31, TAILOR_CODE_SCORED = 32 };

typedef struct {
    const tailor_question *question; /* NULL without a bank */
    int key;                         /* the right code, or -1 if cells are not marked by a key */
    bool reversed;
    int categories;
} tailor_response_item;

typedef struct {
    const tailor_questions *questions; /* or NULL */
    const tailor_read_options *options;
    GArray *items;  /* tailor_response_item */
    GArray *passed; /* per item, a uint32_t: a bit for each code that has passed every check */
    uint8_t code_of[256]; /* of a cell of one character, or TAILOR_CODE_OTHER */

    GPtrArray *ids;      /* without a bank */
    GHashTable *by_name; /* names met so far, to the item + 1 */
    GHashTable *by_folded_id;
    GHashTable *keys;     /* from the key file: folded name to code + 1, or to 0 if blank */
    GPtrArray *key_names; /* in its order */
    GStrv ignored, to_reverse;
    GString *left_out;

    bool raw;
    int coding; /* 0, 1, or -1 while unknown */
    bool binary_seen, needs_recoding;
    tailor_error doubt;    /* why answers wait for the coding; empty if none do */
    tailor_error evidence; /* the cell that told the coding */
} tailor_response_items;

/* Call tailor_response_items_clear afterwards, also on failure. */
tailor_status tailor_response_items_init(tailor_response_items *items,
                                         const tailor_questions *questions,
                                         const tailor_read_options *options, tailor_error *err);
void tailor_response_items_clear(tailor_response_items *items);

/* Whether the bank or the key file has an item of this name. */
bool tailor_response_items_know(tailor_response_items *items, const char *name);
/* The item of this name, new if there is no bank, or TAILOR_SKIPPED_ITEM. The caller adds the
 * place to a message. */
tailor_status tailor_response_items_find(tailor_response_items *items, const char *name,
                                         tailor_item_id *out, tailor_error *err);
/* The name of the item in this place, from 0, of a file that does not name its items. */
char *tailor_response_items_name_at(const tailor_response_items *items, size_t position);
/* Once every item has been met: that the options name none that does not exist. */
tailor_status tailor_response_items_check_named(tailor_response_items *items, tailor_error *err);

/* Reads a file of keys, as a row under the items' names or as columns id and key. */
tailor_status tailor_response_keys_read(tailor_response_items *items, tailor_error *err);

/* Reads and checks a cell of the current row. */
tailor_status tailor_response_code(tailor_response_items *items, tailor_table *table,
                                   tailor_cell *cell, tailor_item_id item, int *out,
                                   tailor_error *err);
/* Whether every code so far has a certain category. */
bool tailor_response_codes_settled(const tailor_response_items *items);
/* Turns codes into categories. Call it when they are settled, or at the end of the file. */
tailor_status tailor_response_codes_finish(tailor_response_items *items, const char *name,
                                           tailor_answer *answers, size_t count, tailor_error *err);

static inline tailor_response_item *tailor_response_item_at(const tailor_response_items *items,
                                                            tailor_item_id item)
{
    return &g_array_index(items->items, tailor_response_item, item);
}

const char *tailor_response_item_id(const tailor_response_items *items, tailor_item_id item);
/* The form in which names that differ only in case or punctuation are equal. */
char *tailor_response_fold(const char *name);

#endif
