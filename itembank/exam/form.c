#include "itembank/exam/form.h"

#include "itembank/banks/sections.h"

int64_t exam_design_bank(tailor_exam *exam, int64_t design)
{
    return db_integer(exam, "SELECT bank FROM designs WHERE id = ?", db_int(design));
}

static void read_items(tailor_exam *exam, int64_t bank, const tailor_settings *settings,
                       exam_form *form, GArray *items, GArray *labels)
{
    sqlite3_stmt *row = db_query(exam,
                                 "SELECT " EXAM_PARAMETERS ", version, item, pilot, worded"
                                 " FROM bank_items JOIN versions ON versions.id = version"
                                 " JOIN items ON items.id = item WHERE bank = ? ORDER BY position",
                                 db_int(bank));
    bool sectioned = tailor_settings_is_set(settings, "section");
    while (db_row(exam, row)) {
        exam_entry entry = {.version = sqlite3_column_int64(row, 12),
                            .item = sqlite3_column_int64(row, 13),
                            .passage = db_column_kept(exam, row, 2),
                            .worded = sqlite3_column_int(row, 15)};
        tailor_labels label;
        tailor_item item;
        exam_version_parameters(exam, row, &label, &item);
        if (sectioned && !tailor_section_has(settings, &label))
            continue;
        if (sqlite3_column_int(row, 14)) {
            g_array_append_val(form->pilots, entry);
            continue;
        }
        g_array_append_val(form->scored, entry);
        g_array_append_val(items, item);
        g_array_append_val(labels, label);
        if (!entry.worded && !form->unworded)
            form->unworded = label.id;
    }
}

tailor_status exam_form_load(tailor_exam *exam, int64_t bank, const tailor_settings *settings,
                             exam_form *form, tailor_error *err)
{
    *form = (exam_form){.scored = g_array_new(FALSE, FALSE, sizeof(exam_entry)),
                        .pilots = g_array_new(FALSE, FALSE, sizeof(exam_entry))};
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(tailor_item));
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(tailor_labels));
    read_items(exam, bank, settings, form, items, labels);
    tailor_bank_spec spec = {.count = items->len,
                             .items = (void *)items->data,
                             .labels = (void *)labels->data,
                             .dimensions = exam_bank_dimensions(exam, bank),
                             .scale = tailor_settings_number(settings, "scale")};
    tailor_status status = tailor_bank_new(&spec, &form->bank, err);
    if (status != TAILOR_OK) {
        tailor_error_locate(err, "%s", exam->path);
        return status;
    }
    return tailor_design_new(form->bank, settings, &form->design, err);
}

void exam_form_clear(exam_form *form)
{
    g_clear_pointer(&form->design, tailor_design_free);
    g_clear_pointer(&form->bank, tailor_bank_free);
    g_clear_pointer(&form->scored, g_array_unref);
    g_clear_pointer(&form->pilots, g_array_unref);
}
