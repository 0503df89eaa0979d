/* Takes items out of the design options that list them. */
#include "itembank/banks/design_file.h"

/* Keeps the pieces of the text that are not among the ids. Returns whether any was. */
static bool remove_ids(const char *text, const char *separator, GHashTable *ids, GPtrArray *kept)
{
    bool found = false;
    g_auto(GStrv) pieces = g_strsplit(text, separator, -1);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *unescaped = g_uri_unescape_string(g_strstrip(*piece), NULL);
        if (g_hash_table_contains(ids, *piece) ||
            (unescaped && g_hash_table_contains(ids, unescaped)))
            found = true;
        else if (**piece)
            g_ptr_array_add(kept, g_strdup(*piece));
    }
    return found;
}

static char *join(GPtrArray *pieces, const char *separator)
{
    g_ptr_array_add(pieces, NULL);
    return g_strjoinv(separator, (char **)pieces->pdata);
}

static bool remove_ids_from_sets(const char *text, GHashTable *ids, guint fewest, GPtrArray *kept)
{
    bool found = false;
    g_auto(GStrv) sets = g_strsplit(text, ",", -1);
    for (char **set = sets; *set; set++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
        found |= remove_ids(*set, "+", ids, members);
        if (members->len >= fewest)
            g_ptr_array_add(kept, join(members, "+"));
    }
    return found;
}

static tailor_status forget_in(tailor_settings *settings, const char *section,
                               const tailor_settings *own, GHashTable *ids, GPtrArray *changed,
                               tailor_error *err)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count && status == TAILOR_OK; i++) {
        const char *text = tailor_settings_text(own, options[i].name);
        g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
        bool found = false;
        if (strcmp(options[i].placeholder, "ID,...") == 0)
            found = remove_ids(text, ",", ids, kept);
        else if (strcmp(options[i].placeholder, "ID+ID,...") == 0)
            found = remove_ids_from_sets(text, ids, 2, kept);
        else if (strcmp(options[i].name, "form-items") == 0)
            found = remove_ids_from_sets(text, ids, 1, kept);
        if (!found)
            continue;
        g_autofree char *shorter = join(kept, ",");
        status = tailor_settings_set_in(settings, section, options[i].name, shorter, err);
        g_ptr_array_add(changed, (gpointer)options[i].name);
    }
    return status;
}

tailor_status tailor_design_forget_items(tailor_settings *settings, GHashTable *ids,
                                         GPtrArray *changed, tailor_error *err)
{
    /* A section that loses its last option leaves the settings. */
    tailor_settings *before = tailor_settings_copy(settings);
    tailor_status status =
        before ? forget_in(settings, NULL, before, ids, changed, err) : tailor_out_of_memory(err);
    const tailor_settings *own;
    const char *name;
    for (size_t i = 0; status == TAILOR_OK && (own = tailor_settings_section_at(before, i, &name));
         i++)
        status = forget_in(settings, name, own, ids, changed, err);
    tailor_settings_free(before);
    return status;
}
