/* The column of `weights`. A count stands for so many people, whom every method can then fit as it
 * would any others. A sampling weight is passed on. */
#include "itembank/responses/response_reader.h"

#include <math.h>

enum { MOST_COUNTED_ANSWERS = 100000000 };

tailor_status tailor_response_read_weight(tailor_response_file *file, double *out,
                                          tailor_error *err)
{
    int column = file->columns.weight;
    tailor_status status = tailor_table_number(file->table, column, out, err);
    if (status == TAILOR_OK && (*out < 0 || *out > 1e15))
        return tailor_table_fail(file->table, column, err, "a weight must be from 0 to 1e15");
    return status;
}

/* A row with an id of its own is one person, whatever its weight. */
static bool holds_counts(const tailor_response_file *file)
{
    for (guint i = 0; i < file->weights->len; i++)
        if (g_array_index(file->weights, double, i) !=
            floor(g_array_index(file->weights, double, i)))
            return false;
    return !file->columns.has_own_ids ||
           tailor_response_is_count_heading(file->table->keys[file->columns.weight]);
}

static void repeat_texts(GPtrArray **texts, const double *copies, size_t people)
{
    g_autoptr(GPtrArray) before = *texts;
    *texts = g_ptr_array_new();
    for (size_t person = 0; before->len > 0 && person < people; person++)
        for (size_t copy = 0; copy < (size_t)copies[person]; copy++)
            g_ptr_array_add(*texts, before->pdata[person]);
}

static tailor_status repeat_people(tailor_response_file *file, const double *copies,
                                   tailor_error *err)
{
    g_autoptr(GArray) before = g_array_ref(file->starts);
    const size_t *starts = (const size_t *)before->data;
    double people = 0, count = 0;
    for (size_t person = 0; person < file->people; person++) {
        people += copies[person];
        count += copies[person] * (double)(starts[person + 1] - starts[person]);
    }
    if (people == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: every weight is 0",
                           file->table->source->name);
    if (MAX(people, count) > (double)MAX(MOST_COUNTED_ANSWERS, MAX(file->count, file->people)))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: the counts stand for more answers than the limit of %d; if they "
                           "are sampling weights, give the people ids",
                           file->table->source->name, MOST_COUNTED_ANSWERS);
    tailor_answer *answers = g_try_new(tailor_answer, (size_t)count + 1);
    if (!answers)
        return tailor_out_of_memory(err);
    g_array_unref(file->starts);
    file->starts = g_array_set_size(g_array_new(false, true, sizeof(size_t)), 1);
    file->count = 0;
    for (size_t person = 0; person < file->people; person++)
        for (size_t copy = 0; copy < (size_t)copies[person]; copy++) {
            size_t length = starts[person + 1] - starts[person];
            memcpy(answers + file->count, file->answers + starts[person], length * sizeof *answers);
            file->count += length;
            g_array_append_val(file->starts, file->count);
        }
    repeat_texts(&file->ids, copies, file->people);
    repeat_texts(&file->groups, copies, file->people);
    g_free(file->answers);
    file->answers = answers;
    file->capacity = file->count;
    file->people = (size_t)people;
    return TAILOR_OK;
}

tailor_status tailor_response_apply_weights(tailor_response_file *file, tailor_error *err)
{
    bool counts = holds_counts(file);
    size_t rows = file->people;
    double *weights = (double *)file->weights->data;
    g_autofree double *copies = g_new(double, rows);
    guint kept = 0;
    for (size_t person = 0; person < rows; person++) {
        copies[person] = counts ? weights[person] : weights[person] > 0;
        if (!counts && weights[person] > 0)
            weights[kept++] = weights[person];
    }
    g_array_set_size(file->weights, kept);
    tailor_status status = kept == rows ? TAILOR_OK : repeat_people(file, copies, err);
    if (status == TAILOR_OK)
        tailor_read_note(file->items.options,
                         counts ? "%s: '%s' holds counts, so %zu rows stand for %zu people"
                                : "%s: '%s' holds sampling weights; of %zu rows, %zu have weight",
                         file->table->source->name, file->table->headings[file->columns.weight],
                         rows, file->people);
    return status;
}
