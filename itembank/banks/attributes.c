#include "itembank/banks/attributes.h"

#include "itembank/text/words.h"

static char *text_of(const GArray *entries)
{
    char *text = tailor_attributes_text((const void *)entries->data, entries->len);
    if (!text)
        g_error("out of memory");
    return text;
}

tailor_status tailor_table_check_attributes(const tailor_table *table, const GArray *columns,
                                            tailor_error *err)
{
    if (columns->len <= TAILOR_MAX_ATTRIBUTES)
        return TAILOR_OK;
    return tailor_table_fail(table, g_array_index(columns, int, TAILOR_MAX_ATTRIBUTES), err,
                             "the limit is %d columns of attributes", TAILOR_MAX_ATTRIBUTES);
}

bool tailor_table_may_group_thousands(const tailor_table *table, const char *text)
{
    static const char DIGITS[] = "0123456789";
    text += *text == '-';
    size_t whole = strspn(text, DIGITS);
    return whole >= 1 && whole <= 3 && *text != '0' &&
           text[whole] == (table->dialect.separator == ';' ? '.' : ',') &&
           strspn(text + whole + 1, DIGITS) == 3 && !text[whole + 4];
}

char *tailor_table_attributes(tailor_table *table, const GArray *columns)
{
    if (columns->len == 0)
        return NULL;
    g_autoptr(GArray) entries =
        g_array_sized_new(false, false, sizeof(tailor_attribute), columns->len);
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < columns->len; i++) {
        int column = g_array_index(columns, int, i);
        if (tailor_table_is_faulty(table, column))
            continue;
        tailor_attribute entry = {table->headings[column], tailor_table_text(table, column)};
        if (g_str_has_prefix(entry.name, TAILOR_ATTRIBUTE_PREFIX))
            entry.name += strlen(TAILOR_ATTRIBUTE_PREFIX);
        double number;
        if (tailor_table_is_missing(table, column)) {
            entry.value = "";
        } else if (table->dialect.separator != ',' && strchr(entry.value, ',') &&
                   !tailor_table_may_group_thousands(table, entry.value) &&
                   tailor_parse_number(entry.value, strlen(entry.value), &number)) {
            g_ptr_array_add(numbers, g_strdelimit(g_strdup(entry.value), ",", '.'));
            entry.value = numbers->pdata[numbers->len - 1];
        }
        g_array_append_val(entries, entry);
    }
    return text_of(entries);
}

GArray *tailor_attributes_split(const char *text, char **store)
{
    GArray *entries = g_array_new(false, false, sizeof(tailor_attribute));
    char *cursor = *store = g_strdup(text);
    for (tailor_attribute entry; tailor_attributes_next(&cursor, &entry);)
        g_array_append_val(entries, entry);
    return entries;
}

/* The entries are of no use afterwards. */
static char *merge_into(GArray *merged, const char *newer, bool blanks_clear, bool blanks_add)
{
    g_autofree char *newer_store = NULL;
    g_autoptr(GArray) changes = tailor_attributes_split(newer, &newer_store);
    for (guint i = 0; i < changes->len; i++) {
        tailor_attribute change = g_array_index(changes, tailor_attribute, i);
        tailor_attribute *same = NULL;
        /* Tables tend to keep their order, so the search starts at the same place. */
        for (guint j = 0; j < merged->len && !same; j++) {
            tailor_attribute *entry =
                &g_array_index(merged, tailor_attribute, (i + j) % merged->len);
            same = tailor_attribute_names_match(entry->name, change.name) ? entry : NULL;
        }
        if (same && (*change.value || blanks_clear))
            same->value = change.value;
        else if (!same && (*change.value || blanks_add))
            g_array_append_val(merged, change);
    }
    return text_of(merged);
}

char *tailor_attributes_merge(const char *known, const char *newer, bool blanks_clear)
{
    if (!known || !newer)
        return g_strdup(known ? known : newer);
    g_autofree char *store = NULL;
    g_autoptr(GArray) entries = tailor_attributes_split(known, &store);
    return merge_into(entries, newer, blanks_clear, true);
}

char *tailor_attributes_update(const tailor_labels *stored, const tailor_labels *update)
{
    g_autofree char *store = NULL;
    g_autoptr(GArray) entries = tailor_attributes_split(stored->attributes, &store);
    if (g_strcmp0(stored->passage, update->passage) != 0)
        for (guint i = entries->len; i-- > 0;)
            if (g_str_has_prefix(g_array_index(entries, tailor_attribute, i).name,
                                 TAILOR_PASSAGE_PREFIX))
                g_array_remove_index(entries, i);
    return merge_into(entries, update->attributes, true, false);
}
