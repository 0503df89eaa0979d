#include "ui/commands/results/names.h"

enum { MOST_NAMED = 10 };

tailor_status ui_names_read(ui_names *names, tailor_exam *exam, tailor_error *err)
{
    names->roster = g_array_new(FALSE, FALSE, sizeof(tailor_enrollee));
    names->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    tailor_status status = tailor_exam_roster(exam, names->roster, err);
    for (guint i = 0; status == TAILOR_OK && i < names->roster->len; i++) {
        tailor_enrollee *person = &g_array_index(names->roster, tailor_enrollee, i);
        g_hash_table_insert(names->by_id, (gpointer)person->id, person);
        names->has_names |= person->name != NULL;
        names->has_groups |= person->group != NULL;
    }
    return status;
}

void ui_names_clear(ui_names *names)
{
    g_clear_pointer(&names->by_id, g_hash_table_unref);
    g_clear_pointer(&names->roster, g_array_unref);
}

void ui_names_add_columns(const ui_names *names, ui_table *table)
{
    if (names->has_names)
        ui_table_column(table, "name", "Name");
    if (names->has_groups)
        ui_table_column(table, "group", "Group");
}

void ui_names_add_cells(const ui_names *names, ui_table *table, const char *id)
{
    const tailor_enrollee *person = g_hash_table_lookup(names->by_id, id);
    if (names->has_names)
        ui_table_add(table, ui_text(person ? person->name : NULL));
    if (names->has_groups)
        ui_table_add(table, ui_text(person ? person->group : NULL));
}

void ui_names_note_absent(const ui_names *names, ui_report *report)
{
    g_autoptr(GString) list = g_string_new(NULL);
    size_t absent = 0;
    for (guint i = 0; i < names->roster->len; i++) {
        const tailor_enrollee *person = &g_array_index(names->roster, tailor_enrollee, i);
        if (person->has_begun || ++absent > MOST_NAMED)
            continue;
        g_string_append_printf(list, "%s%s", absent > 1 ? "; " : "", person->id);
        if (person->name && !g_str_equal(person->name, person->id))
            g_string_append_printf(list, " (%s)", person->name);
    }
    if (absent > MOST_NAMED)
        g_string_append_printf(list, "; and %zu more, whom `tailor exam roster` lists",
                               absent - MOST_NAMED);
    if (absent > 0)
        ui_report_note(report, "Not begun: %s.", list->str);
}
