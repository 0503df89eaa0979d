/* Gathers a response file's rows into people. */
#include "itembank/files/response_file.h"

#include "itembank/files/response_columns.h"
#include "itembank/files/words.h"

enum { CHUNK_PEOPLE = 4096, CHUNK_ANSWERS = 1 << 20, MOST_PEOPLE = 100000000, CODE_BITS = 8 };

struct tailor_response_file {
    tailor_table *table;
    tailor_response_items items;
    tailor_response_columns columns;
    bool ended;
    size_t empty_rows; /* just read: they are people only if somebody follows them */

    /* The people at hand. */
    size_t first, people;
    GArray *starts; /* size_t */
    tailor_answer *answers;
    size_t count, capacity;
    GPtrArray *ids, *groups;
    GStringChunk *texts;

    int *categories;
    bool *reversed;
};

static tailor_status reserve(tailor_response_file *file, size_t more, tailor_error *err)
{
    if (file->count + more <= file->capacity)
        return TAILOR_OK;
    size_t capacity = MAX(2 * (file->count + more), 1 << 15);
    tailor_answer *answers = g_try_renew(tailor_answer, file->answers, capacity);
    if (!answers)
        return tailor_out_of_memory(err);
    file->answers = answers;
    file->capacity = capacity;
    return TAILOR_OK;
}

static bool counts_omissions(const tailor_response_file *file)
{
    return tailor_read_option_is(file->items.options->omissions, "wrong");
}

static tailor_status add_person(tailor_response_file *file, tailor_error *err)
{
    tailor_table *table = file->table;
    const tailor_response_columns *columns = &file->columns;
    if (++file->people > MOST_PEOPLE)
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "there are more people than the limit of %d", MOST_PEOPLE);
    if (columns->group != TAILOR_NO_COLUMN) {
        const char *group = tailor_table_label(table, columns->group);
        g_ptr_array_add(file->groups, g_string_chunk_insert_const(file->texts, group ? group : ""));
    }
    if (columns->id == TAILOR_NO_COLUMN)
        return TAILOR_OK;
    return tailor_person_keep_id(table, columns->id, file->first + file->people, file->texts,
                                 file->ids, err);
}

/* Gives the lowest category to each item that the row left out. Answers are in column order. */
static void add_omissions(tailor_response_file *file, size_t start)
{
    size_t given = file->count;
    size_t next = file->count = start + file->columns.item_count;
    for (int column = file->columns.width - 1; column >= 0; column--) {
        tailor_item_id item = file->columns.items[column];
        if (item >= TAILOR_SKIPPED_ITEM)
            continue;
        bool answered = given > start && file->answers[given - 1].item == item;
        file->answers[--next] =
            answered ? file->answers[--given] : (tailor_answer){item, TAILOR_CODE_SCORED};
    }
}

static tailor_status check_width(const tailor_response_file *file, tailor_error *err)
{
    const tailor_table *table = file->table;
    const tailor_row *row = &table->row;
    if (row->width >= file->columns.width &&
        (row->count == 0 || row->cells[row->count - 1].column < table->columns))
        return TAILOR_OK;
    return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                             "the row has %d cell%s but the %s has %d; give every item a cell, "
                             "empty or NA if there is no answer",
                             row->width, row->width == 1 ? "" : "s",
                             table->headerless ? "first row" : "header", table->columns);
}

static tailor_status read_wide_row(tailor_response_file *file, tailor_error *err)
{
    tailor_table *table = file->table;
    tailor_status status = check_width(file, err);
    if (status == TAILOR_OK)
        status = reserve(file, file->columns.item_count, err);
    if (status != TAILOR_OK)
        return status;
    size_t start = file->count;
    tailor_answer *answer = file->answers + start;
    const tailor_item_id *items = file->columns.items;
    const char *text = table->text;
    for (tailor_cell *cell = table->row.cells, *end = cell + table->row.count; cell < end; cell++) {
        tailor_item_id item = items[cell->column];
        if (item >= TAILOR_SKIPPED_ITEM) {
            if (item == TAILOR_SKIPPED_ITEM)
                continue;
            return tailor_table_fail(table, cell->column, err,
                                     "this column has a value but no heading; name its item");
        }
        int code = tailor_response_known_code(&file->items, text, cell, item);
        if (code == TAILOR_CODE_UNKNOWN) {
            int checked;
            status = tailor_response_code(&file->items, table, cell, item, &checked, err);
            if (status != TAILOR_OK)
                return status;
            code = checked;
        }
        *answer = (tailor_answer){item, code};
        answer += code != TAILOR_CODE_MISSING;
    }
    file->count = (size_t)(answer - file->answers);
    if (counts_omissions(file))
        add_omissions(file, start);
    g_array_append_val(file->starts, file->count);
    return add_person(file, err);
}

/* Without ids, dropping a person who answered nothing would renumber everyone after. */
static tailor_status add_empty_rows(tailor_response_file *file, tailor_error *err)
{
    tailor_row row = file->table->row;
    file->table->row.count = 0;
    tailor_status status = TAILOR_OK;
    for (; file->empty_rows > 0 && status == TAILOR_OK; file->empty_rows--)
        status = read_wide_row(file, err);
    file->table->row = row;
    return status;
}

static tailor_status read_wide(tailor_response_file *file, bool whole, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_table_next(file->table, err)) == TAILOR_OK) {
        if (file->table->row.count == 0) {
            file->empty_rows++;
            continue;
        }
        if (file->empty_rows > 0)
            status = add_empty_rows(file, err);
        if (status == TAILOR_OK)
            status = read_wide_row(file, err);
        if (!whole && (file->people >= CHUNK_PEOPLE || file->count >= CHUNK_ANSWERS) &&
            tailor_response_codes_settled(&file->items))
            break;
    }
    return status;
}

static tailor_status find_person(tailor_response_file *file, GHashTable *people, uint32_t *person,
                                 tailor_error *err)
{
    tailor_table *table = file->table;
    const char *id = tailor_table_text(table, file->columns.id);
    if (!*id)
        return tailor_table_fail(table, file->columns.id, err, "the person has no id; give one");
    if (file->people == 0 || strcmp(id, file->ids->pdata[*person]) != 0) {
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(people, id));
        *person = position ? position - 1 : (uint32_t)file->people;
    }
    if (*person == file->people) {
        tailor_status status = add_person(file, err);
        if (status == TAILOR_OK)
            g_hash_table_insert(people, file->ids->pdata[*person], GUINT_TO_POINTER(*person + 1));
        return status;
    }
    const char *group = tailor_table_label(table, file->columns.group);
    if (group && strcmp(group, file->groups->pdata[*person]) != 0)
        return tailor_table_fail(table, file->columns.group, err,
                                 "an earlier row puts '%.60s' in another group", id);
    return TAILOR_OK;
}

static tailor_status read_long_code(tailor_response_file *file, tailor_item_id item, int *out,
                                    tailor_error *err)
{
    tailor_table *table = file->table;
    tailor_cell *cell = tailor_table_cell(table, file->columns.answer);
    *out = cell ? tailor_response_known_code(&file->items, table->text, cell, item)
                : TAILOR_CODE_MISSING;
    tailor_status status = cell && *out == TAILOR_CODE_UNKNOWN
                               ? tailor_response_code(&file->items, table, cell, item, out, err)
                               : TAILOR_OK;
    if (*out == TAILOR_CODE_MISSING && counts_omissions(file))
        *out = TAILOR_CODE_SCORED;
    return status;
}

/* Until they are sorted, answers hold the person in item, and both item and code in category. */
static tailor_status read_long_row(tailor_response_file *file, uint32_t person, tailor_error *err)
{
    tailor_table *table = file->table;
    const char *name = tailor_table_text(table, file->columns.item);
    if (!*name)
        return tailor_table_fail(table, file->columns.item, err, "the item is not named");
    tailor_item_id item;
    tailor_status status = tailor_response_items_find(&file->items, name, &item, err);
    if (status != TAILOR_OK)
        tailor_table_locate(table, file->columns.item, err);
    if (status != TAILOR_OK || item == TAILOR_SKIPPED_ITEM)
        return status;
    int code;
    status = read_long_code(file, item, &code, err);
    if (status != TAILOR_OK || code == TAILOR_CODE_MISSING)
        return status;
    status = reserve(file, 1, err);
    if (status == TAILOR_OK)
        file->answers[file->count++] = (tailor_answer){person, (int32_t)item << CODE_BITS | code};
    return status;
}

/* A counting sort, which keeps each person's answers in the order of the file. */
static tailor_status sort_by_person(tailor_response_file *file, tailor_error *err)
{
    size_t *starts = (size_t *)g_array_set_size(file->starts, (guint)file->people + 2)->data;
    for (size_t i = 0; i < file->count; i++)
        starts[file->answers[i].item + 2]++;
    for (size_t person = 2; person < file->people + 2; person++)
        starts[person] += starts[person - 1];
    g_autofree int32_t *sorted = g_try_new(int32_t, file->count + 1);
    if (!sorted)
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < file->count; i++)
        sorted[starts[file->answers[i].item + 1]++] = file->answers[i].category;

    g_autofree uint32_t *last_person = g_new0(uint32_t, file->items.items->len + 1);
    for (uint32_t person = 0; person < file->people; person++) {
        for (size_t i = starts[person]; i < starts[person + 1]; i++) {
            tailor_item_id item = (tailor_item_id)sorted[i] >> CODE_BITS;
            if (last_person[item] == person + 1)
                return tailor_fail(err, TAILOR_ERR_DATA,
                                   "%s: '%.60s' has two answers to item '%.60s'; keep one, or give "
                                   "each sitting its own id",
                                   file->table->source->name, (char *)file->ids->pdata[person],
                                   tailor_response_item_id(&file->items, item));
            last_person[item] = person + 1;
            file->answers[i] = (tailor_answer){item, sorted[i] & ((1 << CODE_BITS) - 1)};
        }
    }
    return TAILOR_DONE;
}

static tailor_status read_long(tailor_response_file *file, tailor_error *err)
{
    GHashTable *people = g_hash_table_new(g_str_hash, g_str_equal);
    uint32_t person = 0;
    tailor_status status = TAILOR_OK;
    while (status == TAILOR_OK && (status = tailor_table_next(file->table, err)) == TAILOR_OK) {
        status = find_person(file, people, &person, err);
        if (status == TAILOR_OK)
            status = read_long_row(file, person, err);
    }
    g_hash_table_unref(people);
    return status == TAILOR_DONE ? sort_by_person(file, err) : status;
}

static void note_reading(const tailor_response_file *file)
{
    const tailor_response_items *items = &file->items;
    g_autoptr(GString) text = g_string_new(file->columns.is_long ? "a row per answer" : NULL);
    if (!file->columns.is_long)
        g_string_printf(text, "a row per person and %zu item%s%s", file->columns.item_count,
                        file->columns.item_count == 1 ? "" : "s",
                        file->table->headerless ? " in order, without a header" : "");
    if (items->raw)
        g_string_append(text, ", raw answers");
    if (!items->raw || items->coding == 1)
        g_string_append_printf(text, ", coded from %d", MAX(items->coding, 0));
    size_t reversed = 0;
    for (tailor_item_id item = 0; item < items->items->len; item++)
        reversed += tailor_response_item_at(items, item)->reversed;
    if (reversed > 0)
        g_string_append_printf(text, ", %zu reversed", reversed);
    if (counts_omissions(file))
        g_string_append(text, ", omissions counted as wrong");
    g_autofree char *dialect = tailor_table_describe(file->table);
    tailor_read_note(items->options, "%s: %s, %s%s%s", file->table->source->name, text->str,
                     dialect, items->left_out->len ? "; not scored: " : "", items->left_out->str);
}

static void describe_items(tailor_response_file *file, tailor_people *out)
{
    size_t count = file->items.items->len;
    out->item_ids = (const char *const *)file->items.ids->pdata;
    out->categories = file->categories = g_new(int, count);
    out->reversed = file->reversed = g_new(bool, count);
    for (tailor_item_id item = 0; item < count; item++) {
        file->categories[item] = tailor_response_item_at(&file->items, item)->categories;
        file->reversed[item] = tailor_response_item_at(&file->items, item)->reversed;
    }
}

static void forget_people(tailor_response_file *file)
{
    file->first += file->people;
    file->people = file->count = 0;
    g_array_set_size(file->starts, 1);
    g_ptr_array_set_size(file->ids, 0);
    g_ptr_array_set_size(file->groups, 0);
    g_string_chunk_clear(file->texts);
}

static tailor_status read_people(tailor_response_file *file, bool whole, tailor_people *out,
                                 tailor_error *err)
{
    if (file->ended)
        return TAILOR_DONE;
    forget_people(file);
    const char *name = file->table->source->name;
    tailor_status status =
        file->columns.is_long ? read_long(file, err) : read_wide(file, whole, err);
    file->ended = status != TAILOR_OK;
    if (status != TAILOR_OK && status != TAILOR_DONE)
        return status;
    if (file->empty_rows > 0)
        tailor_read_note(file->items.options, "%s: left out the empty rows at the end: %zu", name,
                         file->empty_rows);
    if (file->people == 0)
        return file->first > 0 ? TAILOR_DONE
                               : tailor_fail(err, TAILOR_ERR_DATA,
                                             "%s has a header but no rows of answers", name);
    status = file->first == 0 ? tailor_response_items_check_named(&file->items, err) : TAILOR_OK;
    if (status == TAILOR_OK)
        status = tailor_response_codes_finish(&file->items, name, file->answers, file->count, err);
    if (status != TAILOR_OK)
        return status;
    if (file->first == 0)
        note_reading(file);
    *out = (tailor_people){
        .responses = {file->people, file->items.items->len, (const size_t *)file->starts->data,
                      file->answers},
        .first = file->first,
        .ids = file->ids->len ? (const char *const *)file->ids->pdata : NULL,
        .groups = file->groups->len ? (const char *const *)file->groups->pdata : NULL,
    };
    if (!file->items.questions)
        describe_items(file, out);
    return TAILOR_OK;
}

tailor_status tailor_response_file_next(tailor_response_file *file, tailor_people *out,
                                        tailor_error *err)
{
    return read_people(file, false, out, err);
}

tailor_status tailor_response_file_all(tailor_response_file *file, tailor_people *out,
                                       tailor_error *err)
{
    return read_people(file, true, out, err);
}

tailor_status tailor_response_file_open(const char *path, const tailor_questions *questions,
                                        const tailor_read_options *options,
                                        tailor_response_file **out, tailor_error *err)
{
    static const tailor_read_options DEFAULTS;
    options = options ? options : &DEFAULTS;
    tailor_response_file *file = g_new(tailor_response_file, 1);
    *file = (tailor_response_file){
        .starts = g_array_new(false, true, sizeof(size_t)),
        .ids = g_ptr_array_new(),
        .groups = g_ptr_array_new(),
        .texts = g_string_chunk_new(1 << 16),
    };
    tailor_source *source;
    tailor_status status =
        tailor_source_open(path, options, TAILOR_MAX_RESPONSE_FILE, &source, err);
    if (status == TAILOR_OK)
        status = tailor_table_from_source(source, options, "", &file->table, err);
    if (status == TAILOR_OK)
        status = tailor_response_items_init(&file->items, questions, options, err);
    if (status == TAILOR_OK)
        status = tailor_response_columns_find(file->table, &file->items, &file->columns, err);
    if (status == TAILOR_OK)
        status = reserve(file, 1, err);
    file->items.needs_recoding = tailor_read_option_is(options->omissions, "wrong");
    if (status != TAILOR_OK) {
        tailor_response_file_close(file);
        file = NULL;
    }
    *out = file;
    return status;
}

void tailor_response_file_close(tailor_response_file *file)
{
    if (!file)
        return;
    tailor_table_close(file->table);
    tailor_response_items_clear(&file->items);
    g_free(file->columns.items);
    g_array_unref(file->starts);
    g_free(file->answers);
    g_ptr_array_unref(file->ids);
    g_ptr_array_unref(file->groups);
    g_string_chunk_free(file->texts);
    g_free(file->categories);
    g_free(file->reversed);
    g_free(file);
}
