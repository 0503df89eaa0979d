#include "ui/commands/simulate/records.h"

#include "ui/report/rows.h"

#include <string.h>

enum { DECIMALS = 7, MOST_COLUMNS = 5 + 3 * TAILOR_MAX_DIMENSIONS, ROWS_AT_A_TIME = 1024 };

struct ui_records {
    ui_rows rows;
    ui_column columns[MOST_COLUMNS];
    GStringChunk *texts;
    const ui_examinees *examinees;
    size_t traits, longest_list;
    bool decides;
    GString *names; /* every item's id and a space, one after another */
    size_t *starts;
};

static void add_column(ui_records *writer, const char *key)
{
    writer->columns[writer->rows.column_count++].key = g_string_chunk_insert(writer->texts, key);
}

/* Spaces separate the ids in a cell, so one inside an id is written as %20. */
static void list_names(ui_records *writer, const tailor_design *design)
{
    const tailor_bank *bank = tailor_design_bank(design);
    size_t longest = 0;
    writer->names = g_string_new(NULL);
    writer->starts = g_new0(size_t, tailor_bank_size(bank) + 1);
    for (tailor_item_id item = 0; item < tailor_bank_size(bank); item++) {
        g_autoptr(GString) name = g_string_new(tailor_bank_labels(bank, item)->id);
        g_string_replace(name, " ", "%20", 0);
        g_string_append_c(g_string_append(writer->names, name->str), ' ');
        writer->starts[item + 1] = writer->names->len;
        longest = MAX(longest, name->len + 1);
    }
    writer->longest_list = longest * tailor_design_longest(design);
}

ui_records *ui_records_begin(FILE *stream, const tailor_design *design,
                             const ui_examinees *examinees)
{
    static const char *const PER_TRAIT[] = {"true_theta", "theta", "se"};
    ui_records *writer = g_new0(ui_records, 1);
    const double *cuts;
    writer->rows = (ui_rows){.stream = stream, .format = UI_FORMAT_CSV, .columns = writer->columns};
    writer->texts = g_string_chunk_new(256);
    writer->examinees = examinees;
    writer->traits = (size_t)tailor_bank_dimensions(tailor_design_bank(design));
    writer->decides = tailor_design_cuts(design, &cuts) > 0;
    list_names(writer, design);
    add_column(writer, "id");
    for (size_t i = 0; i < G_N_ELEMENTS(PER_TRAIT); i++)
        for (size_t m = 0; m < writer->traits; m++) {
            g_autofree char *numbered = g_strdup_printf("%s%zu", PER_TRAIT[i], m + 1);
            add_column(writer, writer->traits > 1 ? numbered : PER_TRAIT[i]);
        }
    add_column(writer, "length");
    add_column(writer, "stop_reason");
    add_column(writer, "items");
    if (writer->decides)
        add_column(writer, "decision");
    ui_rows_begin(&writer->rows);
    return writer;
}

static void format_record(const ui_records *writer, size_t index,
                          const tailor_simulated_test *record, char *list, GString *out)
{
    char id[24], *end = list;
    for (size_t i = 0; i < record->length; i++) {
        const size_t *start = &writer->starts[record->items[i]];
        memcpy(end, writer->names->str + start[0], start[1] - start[0]);
        end += start[1] - start[0];
    }
    end[end > list ? -1 : 0] = '\0';
    ui_value values[MOST_COLUMNS], *value = values;
    *value++ = ui_text(ui_examinee_id(writer->examinees, index, id));
    const double *numbers[] = {record->truth, record->theta, record->se};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        for (size_t m = 0; m < writer->traits; m++)
            *value++ = ui_number(numbers[i][m], DECIMALS);
    *value++ = ui_count(record->length);
    *value++ = ui_text(tailor_stop_name(record->stop));
    *value++ = ui_text(list);
    *value = ui_integer(record->decision);
    ui_rows_format(&writer->rows, values, out);
}

bool ui_records_add(ui_records *writer, size_t first, const tailor_simulated_test *records,
                    size_t count)
{
    bool writable = true;
#pragma omp parallel
    {
        GString *buffer = g_string_new(NULL);
        char *list = g_malloc(writer->longest_list + 1);
#pragma omp for ordered schedule(static, 1)
        for (size_t start = 0; start < count; start += ROWS_AT_A_TIME) {
            g_string_truncate(buffer, 0);
            for (size_t i = start; i < MIN(start + ROWS_AT_A_TIME, count); i++)
                format_record(writer, first + i, &records[i], list, buffer);
#pragma omp ordered
            writable = writable && ui_rows_write(&writer->rows, buffer);
        }
        g_string_free(buffer, true);
        g_free(list);
    }
    return writable;
}

void ui_records_end(ui_records *writer)
{
    if (!writer)
        return;
    ui_rows_end(&writer->rows);
    g_string_chunk_free(writer->texts);
    g_string_free(writer->names, true);
    g_free(writer->starts);
    g_free(writer);
}
