/* The file of `key`. */
#include "itembank/responses/response_items.h"
#include "itembank/text/words.h"

#include <math.h>

/* An option's number or letter; -1 for anything else. */
static int option_of(const char *text)
{
    double number;
    if (g_ascii_isalpha(text[0]) && !text[1])
        return g_ascii_tolower(text[0]) - 'a' + 1;
    if (!tailor_parse_number(text, strlen(text), &number) || number != floor(number))
        return -1;
    return number >= 0 && number <= TAILOR_MAX_OPTIONS ? (int)number : -1;
}

static tailor_status add_key(tailor_response_items *items, tailor_table *table, const char *name,
                             int column, tailor_error *err)
{
    const char *text = tailor_table_text(table, column);
    bool blank = tailor_table_is_missing(table, column);
    if (!blank && option_of(text) < 0)
        return tailor_table_fail(table, column, err, "'%.60s' is not an option's number or letter",
                                 text);
    if (!g_hash_table_insert(items->keys, tailor_response_fold(name),
                             GINT_TO_POINTER(blank ? 0 : option_of(text) + 1)))
        return tailor_table_fail(table, column, err, "item '%.60s' has two keys; keep one", name);
    g_ptr_array_add(items->key_names, g_strdup(name));
    return TAILOR_OK;
}

static tailor_status read_row_of_keys(tailor_response_items *items, tailor_table *table,
                                      tailor_error *err)
{
    if (items->key_names->len > 0)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "a key file has one row under the items' names, or the columns id "
                                 "and key");
    tailor_status status = TAILOR_OK;
    for (int column = 0; column < table->columns && status == TAILOR_OK; column++)
        if (*table->keys[column] && strcmp(table->keys[column], "id") != 0)
            status = add_key(items, table, table->headings[column], column, err);
    return status;
}

tailor_status tailor_response_keys_read(tailor_response_items *items, tailor_error *err)
{
    g_autoptr(tailor_table) table = NULL;
    tailor_read_options plain = {.encoding = items->options->encoding};
    tailor_status status = tailor_table_open(items->options->key, &plain, &table, err);
    if (status != TAILOR_OK)
        return status;
    int key = tailor_table_find(table, "key|answerkey|correctanswer|answer|correct");
    int id = MAX(tailor_table_find(table, "id|itemid|item|name"), 0);
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK)
        status = key == TAILOR_NO_COLUMN
                     ? read_row_of_keys(items, table, err)
                     : add_key(items, table, tailor_table_text(table, id), key, err);
    if (status == TAILOR_DONE && items->key_names->len == 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s has no keys; put the items' names in one row and their keys in the "
                           "next",
                           table->source->name);
    return status == TAILOR_DONE ? TAILOR_OK : status;
}
