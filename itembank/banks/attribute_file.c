/* Joins tables of attributes to a bank, by the item's id or by its passage. No column of such a
 * table is a parameter or a question's wording, whatever its heading. */
#include "itembank/banks/attributes.h"
#include "itembank/questions/questions_draft.h"
#include "itembank/text/words.h"
#include "tailor/blueprint_file.h"

typedef struct {
    size_t line;
    tailor_labels labels;
    const char *text; /* of a passage */
} attribute_row;

typedef struct {
    const char *name;
    GArray *rows; /* attribute_row */
    bool of_passages;
    bool names_area;  /* rather than having a heading that may mean it */
    const char *area; /* that heading */
    const char *also; /* the heading of the column that was taken for the id */
    unsigned said;
} attribute_table;

typedef struct {
    tailor_questions *questions;
    const tailor_read_options *options;
    GStringChunk *texts; /* holds all that the tables point to */
    bool found_area_column;
} joiner;

static const char *keep(const joiner *join, const char *text)
{
    return text && *text ? g_string_chunk_insert(join->texts, text) : NULL;
}

typedef struct {
    int id, area, passage, enemies, text;
} label_columns;

static label_columns find_labels(const tailor_table *table, const char *area_column)
{
    label_columns of = {tailor_table_find(table, TAILOR_ID_HEADINGS),
                        area_column ? tailor_table_find_typed(table, area_column)
                                    : tailor_table_find(table, TAILOR_AREA_HEADINGS),
                        tailor_table_find(table, TAILOR_PASSAGE_HEADINGS),
                        tailor_table_find(table, "enemies|enemy"), TAILOR_NO_COLUMN};
    if (of.id == TAILOR_NO_COLUMN)
        of.text = tailor_table_find(table, "passagetext|text");
    if (of.id == TAILOR_NO_COLUMN && !*table->keys[0] && of.passage == TAILOR_NO_COLUMN)
        of.id = 0; /* R's row names */
    return of;
}

static tailor_status find_attributes(const tailor_table *table, label_columns of, GArray *columns,
                                     tailor_error *err)
{
    if (of.id == TAILOR_NO_COLUMN && of.passage == TAILOR_NO_COLUMN) {
        g_autofree char *headings = tailor_table_list_headings(table);
        return tailor_table_fail(table, TAILOR_NO_COLUMN, err,
                                 "a table of attributes needs a column 'id' for items, or "
                                 "'passage' for passages. The columns are %s",
                                 headings);
    }
    for (int column = 0; column < table->columns; column++) {
        const char *key = table->keys[column];
        if (!*key || column == of.id || column == of.passage || column == of.enemies ||
            column == of.text ||
            (column == of.area && strcmp(key, "area") == 0 && of.id != TAILOR_NO_COLUMN))
            continue;
        g_array_append_val(columns, column);
        if (columns->len > TAILOR_MAX_ATTRIBUTES)
            break;
        for (int earlier = 0; earlier < column; earlier++)
            if (tailor_attribute_names_match(table->headings[earlier], table->headings[column]))
                return tailor_table_fail(table, column, err,
                                         "column %d has the same name; rename one", earlier + 1);
    }
    return tailor_table_check_attributes(table, columns, err);
}

static tailor_status load(joiner *join, const char *path, attribute_table *out, tailor_error *err)
{
    g_autoptr(tailor_table) table = NULL;
    tailor_status status = tailor_table_open(path, join->options, &table, err);
    if (status != TAILOR_OK)
        return status;
    label_columns of = find_labels(table, join->options->area_column);
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(int));
    status = find_attributes(table, of, columns, err);
    out->name = keep(join, table->source->name);
    out->of_passages = of.passage != TAILOR_NO_COLUMN;
    out->also = keep(join, of.id == TAILOR_NO_COLUMN ? NULL : table->headings[of.id]);
    out->area = keep(join, of.area == TAILOR_NO_COLUMN ? NULL : table->headings[of.area]);
    out->names_area = of.area != TAILOR_NO_COLUMN &&
                      (join->options->area_column || strcmp(table->keys[of.area], "area") == 0);
    out->said = (of.passage != TAILOR_NO_COLUMN ? TAILOR_SAID_PASSAGE : 0) |
                (of.enemies != TAILOR_NO_COLUMN ? TAILOR_SAID_ENEMIES : 0);
    while (status == TAILOR_OK && (status = tailor_table_next(table, err)) == TAILOR_OK) {
        if (out->rows->len == TAILOR_MAX_ITEMS)
            return tailor_table_fail(table, TAILOR_NO_COLUMN, err, "the limit is %d rows",
                                     TAILOR_MAX_ITEMS);
        g_autofree char *attributes = tailor_table_attributes(table, columns);
        attribute_row row = {table->line,
                             {.id = keep(join, tailor_table_text(table, of.id)),
                              .area = keep(join, tailor_table_label(table, of.area)),
                              .passage = keep(join, tailor_table_label(table, of.passage)),
                              .enemies = keep(join, tailor_table_label(table, of.enemies)),
                              .attributes = keep(join, attributes)},
                             keep(join, tailor_table_wording(table, of.text))};
        g_array_append_val(out->rows, row);
        if (tailor_questions_find(join->questions, row.labels.id) != TAILOR_NO_ITEM)
            out->of_passages = false;
    }
    join->found_area_column |= of.area != TAILOR_NO_COLUMN && !out->of_passages;
    return status == TAILOR_DONE ? TAILOR_OK : status;
}

/* From each row's id, or passage, to the row. */
static tailor_status index_rows(const attribute_table *table, GHashTable *index, tailor_error *err)
{
    const char *what = table->of_passages ? "passage" : "id";
    for (guint i = 0; i < table->rows->len; i++) {
        attribute_row *row = &g_array_index(table->rows, attribute_row, i);
        const char *key = table->of_passages ? row->labels.passage : row->labels.id;
        if (!key)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s, row %zu: it has no %s; give it one",
                               table->name, row->line, what);
        const attribute_row *earlier = g_hash_table_lookup(index, key);
        if (earlier)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s, row %zu: row %zu has the same %s, '%.60s'%s", table->name,
                               row->line, earlier->line, what, key,
                               table->of_passages ? "; in a table of items, the ids must be the "
                                                    "bank's"
                                                  : "; keep one of them");
        g_hash_table_insert(index, (void *)key, row);
    }
    return TAILOR_OK;
}

static char *as_passage_attributes(const attribute_table *table, const attribute_row *row)
{
    g_autofree char *store = NULL;
    g_autoptr(GArray) entries = tailor_attributes_split(row->labels.attributes, &store);
    if (table->also) {
        tailor_attribute name = {table->also, row->labels.id ? row->labels.id : ""};
        g_array_append_val(entries, name);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < entries->len; i++) {
        tailor_attribute *entry = &g_array_index(entries, tailor_attribute, i);
        g_ptr_array_add(names, g_strconcat(TAILOR_PASSAGE_PREFIX, entry->name, NULL));
        entry->name = names->pdata[i];
    }
    return tailor_attributes_text((const void *)entries->data, entries->len);
}

/* A column such as "content" gives the area, unless the item has its area from elsewhere. */
static bool gives_area(const attribute_table *table, const tailor_question *question)
{
    if (table->names_area || !question->labels.area || question->said & TAILOR_SAID_CATEGORY)
        return true;
    g_autofree char *store = g_strdup(question->labels.attributes);
    char *cursor = store;
    for (tailor_attribute entry; table->area && tailor_attributes_next(&cursor, &entry);)
        if (tailor_attribute_names_match(entry.name, table->area))
            return g_ascii_strcasecmp(entry.value, question->labels.area) == 0;
    return false;
}

static void apply_row(const joiner *join, const attribute_table *table, const attribute_row *row,
                      tailor_question *question)
{
    g_autofree char *prefixed = table->of_passages ? as_passage_attributes(table, row) : NULL;
    g_autofree char *merged = tailor_attributes_merge(
        question->labels.attributes, prefixed ? prefixed : row->labels.attributes, true);
    tailor_question part = {.passage_text = row->text};
    if (!table->of_passages) {
        part = (tailor_question){.labels = row->labels, .said = table->said};
        if (!gives_area(table, question))
            part.labels.area = NULL;
        if (part.labels.area)
            question->said &= ~(unsigned)TAILOR_SAID_CATEGORY;
    }
    part.labels.attributes = merged;
    tailor_questions_copy_wording(join->questions, &part, question);
}

static tailor_status apply(const joiner *join, const attribute_table *table, tailor_error *err)
{
    g_autoptr(GHashTable) index = g_hash_table_new(g_str_hash, g_str_equal);
    tailor_status status = index_rows(table, index, err);
    if (status != TAILOR_OK)
        return status;
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) without = g_string_new(NULL);
    size_t joined = 0;
    for (size_t i = 0; i < tailor_questions_count(join->questions); i++) {
        tailor_question *question = tailor_questions_edit(join->questions, i);
        const char *key = table->of_passages ? question->labels.passage : question->labels.id;
        if (!key)
            continue;
        bool is_new = g_hash_table_add(met, (void *)key);
        const attribute_row *row = g_hash_table_lookup(index, key);
        joined += row && is_new;
        if (row)
            apply_row(join, table, row, question);
        else if (is_new)
            tailor_mention(without, key);
    }
    const char *what = table->of_passages ? "passage" : "item";
    if (joined == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: no row is of %s of the bank%s%s", table->name,
                           table->of_passages ? "a passage" : "an item",
                           without->len ? ", which has " : ", which has none", without->str);
    g_autofree char *spare =
        g_strdup_printf("; rows that the bank lacks: %zu", table->rows->len - joined);
    tailor_read_note(join->options, "%s: attributes of %zu %s%s%s%s%s", table->name, joined, what,
                     joined == 1 ? "" : "s", without->len ? "; without a row: " : "", without->str,
                     joined < table->rows->len ? spare : "");
    return TAILOR_OK;
}

tailor_status tailor_join_attributes(tailor_questions *questions,
                                     const tailor_read_options *options, bool *found_area_column,
                                     tailor_error *err)
{
    size_t count = options && options->attributes ? g_strv_length((char **)options->attributes) : 0;
    if (count == 0)
        return TAILOR_OK;
    joiner join = {questions, options, g_string_chunk_new(1 << 14), false};
    g_autofree attribute_table *tables = g_new0(attribute_table, count);
    for (size_t i = 0; i < count; i++)
        tables[i].rows = g_array_new(false, false, sizeof(attribute_row));
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count && status == TAILOR_OK; i++)
        status = load(&join, options->attributes[i], &tables[i], err);
    /* A table of items may be what says which passage each is in. */
    for (int of_passages = 0; of_passages < 2; of_passages++)
        for (size_t i = 0; i < count && status == TAILOR_OK; i++)
            if (tables[i].of_passages == of_passages)
                status = apply(&join, &tables[i], err);
    for (size_t i = 0; i < count; i++)
        g_array_unref(tables[i].rows);
    g_string_chunk_free(join.texts);
    *found_area_column |= join.found_area_column;
    return status;
}

tailor_status tailor_questions_join_attributes(tailor_questions *questions,
                                               const tailor_read_options *options,
                                               tailor_error *err)
{
    if (!questions)
        return tailor_fail(err, TAILOR_ERR_DATA, "the questions are NULL");
    bool found_area_column = false;
    tailor_status status = tailor_join_attributes(questions, options, &found_area_column, err);
    if (found_area_column)
        tailor_questions_unify_areas(questions);
    return status;
}
