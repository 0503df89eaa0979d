/* Writes a bank's attributes as columns that read back as attributes. */
#include "itembank/banks/attributes.h"
#include "itembank/banks/bank_columns.h"
#include "itembank/text/csv.h"

struct tailor_attribute_writer {
    GPtrArray *names;    /* of the columns, in the order in which they first appear */
    GHashTable *columns; /* from each spelling of a name to its column, from 1 */
    bool has_area;
};

static guint column_of(tailor_attribute_writer *writer, const char *name)
{
    guint column = GPOINTER_TO_UINT(g_hash_table_lookup(writer->columns, name));
    if (column)
        return column - 1;
    while (column < writer->names->len &&
           !tailor_attribute_names_match(writer->names->pdata[column], name))
        column++;
    if (column == writer->names->len)
        g_ptr_array_add(writer->names, g_strdup(name));
    g_hash_table_insert(writer->columns, g_strdup(name), GUINT_TO_POINTER(column + 1));
    return column;
}

tailor_attribute_writer *tailor_attribute_writer_new(const tailor_questions *questions)
{
    tailor_attribute_writer *writer = g_new0(tailor_attribute_writer, 1);
    writer->names = g_ptr_array_new_with_free_func(g_free);
    writer->columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < tailor_questions_count(questions); i++) {
        const tailor_labels *labels = &tailor_questions_at(questions, i)->labels;
        writer->has_area |= labels->area != NULL;
        g_autofree char *store = g_strdup(labels->attributes);
        char *cursor = store;
        for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);)
            column_of(writer, entry.name);
    }
    return writer;
}

void tailor_attribute_writer_free(tailor_attribute_writer *writer)
{
    if (!writer)
        return;
    g_ptr_array_unref(writer->names);
    g_hash_table_unref(writer->columns);
    g_free(writer);
}

/* Asks the reader itself, with a bank of one item, whether it would keep this column. */
static bool reads_as_attribute(const tailor_attribute_writer *writer, const char *name)
{
    g_autoptr(GString) text = g_string_new(writer->has_area ? "area,id,a,b," : "passage,id,a,b,");
    tailor_csv_text(text, name);
    g_string_append(text, "\nx,q,1,0,1\n");
    const tailor_read_options options = {0};
    tailor_source *source;
    g_autoptr(tailor_table) table = NULL;
    tailor_error unused;
    if (tailor_source_from_memory("", text->str, text->len, &source, &unused) != TAILOR_OK ||
        tailor_table_from_source(source, &options, "", &table, &unused) != TAILOR_OK)
        return false;
    tailor_bank_columns columns;
    bool kept = tailor_bank_columns_find(table, &options, &columns, &unused) == TAILOR_OK &&
                columns.attributes->len == 1;
    tailor_bank_columns_clear(&columns);
    return kept && !g_str_has_prefix(name, TAILOR_ATTRIBUTE_PREFIX);
}

void tailor_attribute_writer_header(const tailor_attribute_writer *writer, GString *out)
{
    for (guint i = 0; i < writer->names->len; i++) {
        const char *name = writer->names->pdata[i];
        g_autofree char *heading = g_strconcat(
            reads_as_attribute(writer, name) ? "" : TAILOR_ATTRIBUTE_PREFIX, name, NULL);
        tailor_csv_text(g_string_append_c(out, ','), heading);
    }
}

void tailor_attribute_writer_row(tailor_attribute_writer *writer, const char *attributes,
                                 GString *out)
{
    if (writer->names->len == 0)
        return;
    g_autofree const char **values = g_new0(const char *, writer->names->len);
    g_autofree char *store = g_strdup(attributes);
    char *cursor = store;
    for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);)
        values[column_of(writer, entry.name)] = *entry.value ? entry.value : NULL;
    for (guint i = 0; i < writer->names->len; i++)
        tailor_csv_text(g_string_append_c(out, ','), values[i]);
}
