#include "itembank/responses/response_columns.h"

#include "itembank/text/words.h"

#include <math.h>

#define PERSON                                                                                     \
    "id|personid|examineeid|studentid|subjectid|respondentid|participantid|candidateid|userid|"    \
    "person|examinee|student|subject|respondent|participant|candidate|name"
/* Columns that are left out unless the bank has such an item. Any other might be a misspelt id. */
#define ABOUT_PERSON                                                                               \
    "group|firstname|lastname|surname|email|age|sex|gender|class|school|date|timestamp|session|"   \
    "attempt|status|row|index|total|totalscore|rawscore|remarks|remark|comments|comment|notes|"    \
    "note|emailaddress|username"

/* How R, pandas and readr head a column of row names. */
static bool holds_row_names(const tailor_table *table, int column)
{
    return column == 0 && (!*table->headings[0] || strcmp(table->headings[0], "...1") == 0 ||
                           strcmp(table->keys[0], "unnamed0") == 0);
}

int tailor_person_column(const tailor_table *table)
{
    int column = tailor_table_find(table, PERSON);
    return column == TAILOR_NO_COLUMN && holds_row_names(table, 0) ? 0 : column;
}

tailor_status tailor_person_keep_id(tailor_table *table, int column, size_t number,
                                    GStringChunk *texts, GPtrArray *ids, tailor_error *err)
{
    const char *id = tailor_table_text(table, column);
    char position[24];
    if (!*id) {
        if (*table->headings[column])
            return tailor_table_fail(table, column, err, "the person has no id; give one");
        g_snprintf(position, sizeof position, "%zu", number);
        id = position;
    }
    g_ptr_array_add(ids, g_string_chunk_insert(texts, id));
    return TAILOR_OK;
}

/* Whether a cell of the first row could be an answer. */
static bool could_be_answer(const tailor_table *table, const tailor_response_items *items,
                            const char *text, int highest)
{
    double number;
    if (tailor_table_is_missing_code(table, text) ||
        tailor_word_in(text, strlen(text), "NaN|true|false"))
        return true;
    if (tailor_parse_number(text, strlen(text), &number))
        return number <= highest;
    return items->raw && !text[1];
}

static int highest_answer(const tailor_response_items *items)
{
    int highest = items->questions && !items->raw ? 1 : 9;
    for (tailor_item_id item = 0; item < items->items->len; item++) {
        int categories = tailor_response_item_at(items, item)->categories;
        if (categories > 2 || items->coding == 1)
            highest = MAX(highest, categories);
    }
    return highest;
}

/* Whether the first row could name items: no name twice, and each known or, failing a bank, one
 * of a rising series of numbers. */
static bool could_name_items(const tailor_table *table, tailor_response_items *items)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_names = items->questions || items->options->key;
    double before = 0;
    for (int column = 0; column < table->columns; column++) {
        char *name = table->headings[column];
        if (!*name && (column == 0 || column == table->columns - 1))
            continue;
        double number = 0;
        if (!g_hash_table_add(names, name) ||
            (has_names ? !tailor_response_items_know(items, name)
                       : !tailor_parse_number(name, strlen(name), &number) || number <= before))
            return false;
        before = number;
    }
    return g_hash_table_size(names) > (has_names ? 0 : 2);
}

/* Items named by numbers make a header that looks like answers. */
static tailor_status find_header(const tailor_table *table, tailor_response_items *items, bool *out,
                                 tailor_error *err)
{
    int highest = highest_answer(items);
    bool all_answers = true;
    *out = tailor_table_find(table, PERSON) != TAILOR_NO_COLUMN ||
           (table->columns == 1 && !could_be_answer(table, items, table->headings[0], G_MAXINT));
    for (int column = 0; column < table->columns; column++) {
        const char *text = table->headings[column];
        *out |= column > 0 && !could_be_answer(table, items, text, G_MAXINT);
        all_answers &= could_be_answer(table, items, text, highest);
    }
    if (*out || !could_name_items(table, items))
        return TAILOR_OK;
    *out = true;
    if (!all_answers)
        return TAILOR_OK;
    return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                             "this row may be the items' names or a person's answers; give "
                             "`layout = wide` if it is a header, or else `layout = headerless`");
}

static tailor_status assign(tailor_table *table, tailor_response_items *items, int column,
                            const char *name, tailor_response_columns *out, tailor_error *err)
{
    tailor_status status = tailor_response_items_find(items, name, &out->items[column], err);
    if (status != TAILOR_OK) {
        tailor_table_locate(table, column, err);
    } else if (out->items[column] != TAILOR_SKIPPED_ITEM) {
        out->width = column + 1;
        out->item_count++;
    }
    return status;
}

static tailor_status assign_in_order(tailor_table *table, tailor_response_items *items,
                                     tailor_response_columns *out, tailor_error *err)
{
    size_t count = 0;
    int end = table->columns;
    while (!table->headerless && end > 0 && !*table->headings[end - 1])
        end--;
    for (int column = 0; column < end; column++)
        count += out->items[column] == TAILOR_NO_ITEM;
    size_t expected = items->questions ? items->items->len : count;
    /* A separator at the end of every row. */
    if (count == expected + 1 && !*table->headings[end - 1])
        count = expected;
    if (count != expected)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "%zu columns of answers are matched by position to a bank of %zu "
                                 "items; give the file a header with the items' ids",
                                 count, expected);
    tailor_status status = TAILOR_OK;
    size_t position = 0;
    for (int column = 0; position < count && status == TAILOR_OK; column++) {
        if (out->items[column] != TAILOR_NO_ITEM)
            continue;
        g_autofree char *name = tailor_response_items_name_at(items, position++);
        status = assign(table, items, column, name, out, err);
    }
    return status;
}

static tailor_status assign_by_name(tailor_table *table, tailor_response_items *items,
                                    tailor_response_columns *out, tailor_error *err)
{
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    for (int column = 0; column < table->columns; column++) {
        const char *name = table->headings[column];
        if (out->items[column] != TAILOR_NO_ITEM || !*name)
            continue;
        tailor_status status = assign(table, items, column, name, out, err);
        if (status != TAILOR_OK)
            return status;
        if (out->items[column] != TAILOR_SKIPPED_ITEM &&
            !g_hash_table_add(columns, GUINT_TO_POINTER(out->items[column] + 1)))
            return tailor_table_fail(table, column, err,
                                     "an earlier column is for the same item; remove one");
    }
    return TAILOR_OK;
}

/* Marks the columns that are not items. */
static void skip_others(const tailor_table *table, tailor_response_items *items,
                        tailor_response_columns *out)
{
    for (int column = 0; column < table->columns; column++) {
        const char *key = table->keys[column];
        bool used = column == out->id || column == out->group;
        bool other =
            !table->headerless && (holds_row_names(table, column) ||
                                   (tailor_word_in(key, strlen(key), PERSON "|" ABOUT_PERSON) &&
                                    !tailor_response_items_know(items, table->headings[column])));
        if (other && !used && *key)
            tailor_mention(items->left_out, table->headings[column]);
        out->items[column] = used || other ? TAILOR_SKIPPED_ITEM : TAILOR_NO_ITEM;
    }
    for (char **name = items->ignored; *name && !table->headerless; name++) {
        int column = tailor_table_find_typed(table, *name);
        if (column != TAILOR_NO_COLUMN)
            out->items[column] = TAILOR_SKIPPED_ITEM;
    }
}

static tailor_status find_wide(tailor_table *table, tailor_response_items *items,
                               tailor_response_columns *out, tailor_error *err)
{
    const char *layout = items->options->layout;
    bool has_header = !tailor_read_option_is(layout, "headerless");
    tailor_status status = layout ? TAILOR_OK : find_header(table, items, &has_header, err);
    if (status != TAILOR_OK)
        return status;
    if (!has_header) {
        tailor_table_drop_header(table);
        bool has_ids = table->columns > 1 &&
                       !could_be_answer(table, items, table->headings[0], TAILOR_MAX_OPTIONS);
        out->id = has_ids ? 0 : TAILOR_NO_COLUMN;
    } else if (out->id != TAILOR_NO_COLUMN && items->questions &&
               tailor_questions_find(items->questions, table->headings[out->id]) !=
                   TAILOR_NO_ITEM) {
        out->id = TAILOR_NO_COLUMN;
    }
    table->keeps_empty_rows = out->id == TAILOR_NO_COLUMN;
    out->items = g_new(tailor_item_id, (size_t)table->columns);
    skip_others(table, items, out);
    status = has_header && !tailor_read_option_is(layout, "ordered")
                 ? assign_by_name(table, items, out, err)
                 : assign_in_order(table, items, out, err);
    if (status == TAILOR_OK && out->item_count == 0)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err, "no column is an item to be scored");
    return status;
}

tailor_status tailor_response_columns_find(tailor_table *table, tailor_response_items *items,
                                           tailor_response_columns *out, tailor_error *err)
{
    const tailor_read_options *options = items->options;
    *out = (tailor_response_columns){
        .id = tailor_person_column(table),
        .group = options->group ? tailor_table_find_typed(table, options->group) : TAILOR_NO_COLUMN,
        .item = tailor_table_find(table, "item|itemid|itemname|question|questionid|variable"),
        .answer = tailor_table_find(
            table, items->raw ? "choice|answer|response|resp|value"
                              : "resp|score|category|correct|response|answer|value|rating"),
    };
    bool fits_long = out->id != TAILOR_NO_COLUMN && out->item != TAILOR_NO_COLUMN &&
                     out->answer != TAILOR_NO_COLUMN;
    out->is_long = options->layout ? tailor_read_option_is(options->layout, "long") : fits_long;
    g_autofree char *headings = tailor_table_list_headings(table);
    if (options->group && out->group == TAILOR_NO_COLUMN)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "there is no column '%s' for `group`; the columns are %s",
                                 options->group, headings);
    if (out->is_long && !fits_long)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "the long layout needs the columns id, item and resp, but has %s",
                                 headings);
    return out->is_long ? TAILOR_OK : find_wide(table, items, out, err);
}
