/* The answer matrix of the sessions that are finished or overdue. */
#include "itembank/banks/sections.h"
#include "itembank/session/marking.h"
#include "itembank/session/sessions.h"

typedef struct {
    exam_remarker remarker;
    GHashTable *columns; /* from an item to its index plus one */
    const char **item_ids;
    int *categories, *keys, *option_counts;
    const tailor_item **current; /* per item: its parameters now */
    size_t *counted_people;
    GArray *starts, *answers;
    GByteArray *chosen;
    GPtrArray *ids;
} matrix;

static void *keep(tailor_exam *exam, void *block)
{
    g_ptr_array_add(exam->blocks, block);
    return block;
}

static tailor_status keep_section(tailor_exam *exam, const char *section, GPtrArray *versions,
                                  tailor_error *err)
{
    g_autoptr(tailor_settings) settings =
        tailor_settings_for_section(exam_design_settings(exam, exam->design), section);
    if (!settings)
        return tailor_out_of_memory(err);
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(tailor_labels));
    guint kept = 0;
    for (guint i = 0; i < versions->len; i++) {
        const exam_version *version = versions->pdata[i];
        g_array_append_val(labels, version->question.labels);
        if (tailor_section_has(settings, &version->question.labels))
            versions->pdata[kept++] = versions->pdata[i];
    }
    g_ptr_array_set_size(versions, (gint)kept);
    g_auto(GStrv) found = NULL;
    return tailor_sections_among(labels, settings, &found, err);
}

static size_t name_columns(tailor_exam *exam, const GPtrArray *versions, matrix *table)
{
    table->item_ids = keep(exam, g_new(const char *, versions->len));
    table->categories = keep(exam, g_new(int, versions->len));
    table->keys = keep(exam, g_new(int, versions->len));
    table->option_counts = keep(exam, g_new(int, versions->len));
    table->current = keep(exam, g_new(const tailor_item *, versions->len));
    table->counted_people = keep(exam, g_new0(size_t, versions->len));
    for (guint i = 0; i < versions->len; i++) {
        const exam_version *version = versions->pdata[i];
        table->current[i] = &version->question.item;
        g_hash_table_insert(table->columns, GSIZE_TO_POINTER(version->item),
                            GUINT_TO_POINTER(i + 1));
        table->item_ids[i] = version->question.labels.id;
        table->categories[i] = MAX(2, exam_question_categories(&version->question));
        table->keys[i] = version->question.key > 0 ? version->question.key : -1;
        table->option_counts[i] = version->question.option_count;
    }
    return versions->len;
}

/* An answer to older wording may have been to options that the question no longer has. */
static guint8 current_choice(const matrix *table, const exam_answer *answer, tailor_answer entry)
{
    int choice = exam_remarked_choice(&table->remarker, answer);
    bool known = choice >= 1 && choice <= table->option_counts[entry.item] &&
                 (choice == table->keys[entry.item]) == (entry.category == 1);
    return known ? (guint8)choice : TAILOR_NO_CHOICE;
}

static void add_answers(tailor_exam *exam, matrix *table, int64_t session)
{
    sqlite3_stmt *row = exam_answers_query(exam, session);
    while (db_row(exam, row)) {
        exam_answer answer;
        exam_answer_read(exam, row, &answer);
        guint column = GPOINTER_TO_UINT(
            g_hash_table_lookup(table->columns, GSIZE_TO_POINTER(answer.version->item)));
        if (column == 0 ||
            exam_question_categories(&answer.version->question) != table->categories[column - 1])
            continue;
        const tailor_item *then = &answer.version->question.item;
        if (then != table->current[column - 1] &&
            !exam_same_parameters(then, table->current[column - 1]))
            table->counted_people[column - 1] = table->starts->len;
        tailor_answer entry = {column - 1, exam_remark(&table->remarker, &answer)};
        if (entry.category < 0 || entry.category >= table->categories[entry.item])
            continue;
        g_array_append_val(table->answers, entry);
        guint8 choice = current_choice(table, &answer, entry);
        g_byte_array_append(table->chosen, &choice, 1);
    }
}

static bool is_overdue(tailor_exam *exam, int64_t id)
{
    tailor_session session;
    exam_session_get(exam, id, &session);
    return exam_session_is_overdue(&session);
}

static void end_person(matrix *table)
{
    size_t end = table->answers->len;
    if (table->starts->len == table->ids->len)
        g_array_append_val(table->starts, end);
}

static void add_people(tailor_exam *exam, const char *section, matrix *table)
{
    sqlite3_stmt *row =
        db_query(exam,
                 "SELECT s.id, iif(attempt > 1, name || '#' || attempt, name), status = 'open',"
                 " min(s.id) OVER (PARTITION BY examinee, attempt) AS sitting"
                 " FROM sessions AS s JOIN examinees ON examinees.id = examinee"
                 " WHERE +status != 'abandoned' AND ifnull(section = ? COLLATE NOCASE, 1)"
                 " ORDER BY sitting, s.id",
                 db_text(section));
    int64_t sitting = 0;
    while (db_row(exam, row)) {
        if (sqlite3_column_int(row, 2) && !is_overdue(exam, sqlite3_column_int64(row, 0)))
            continue;
        if (sitting != sqlite3_column_int64(row, 3)) {
            sitting = sqlite3_column_int64(row, 3);
            end_person(table);
            g_ptr_array_add(table->ids, (gpointer)db_column_kept(exam, row, 1));
        }
        add_answers(exam, table, sqlite3_column_int64(row, 0));
    }
    end_person(table);
}

tailor_status tailor_exam_section_answers(tailor_exam *exam, const char *section,
                                          tailor_people *out, tailor_error *err)
{
    matrix table = {.columns = g_hash_table_new(NULL, NULL),
                    .starts = g_array_new(FALSE, TRUE, sizeof(size_t)),
                    .answers = g_array_new(FALSE, FALSE, sizeof(tailor_answer)),
                    .chosen = g_byte_array_new(),
                    .ids = g_ptr_array_new()};
    g_array_set_size(table.starts, 1);
    db_read_all(exam);
    exam_remarker_init(&table.remarker, exam);
    g_autoptr(GPtrArray) versions = exam_bank_versions(exam, exam->bank);
    tailor_status status = section ? keep_section(exam, section, versions, err) : TAILOR_OK;
    size_t items = name_columns(exam, versions, &table);
    add_people(exam, section, &table);
    size_t people = table.ids->len;
    *out = (tailor_people){.responses = {.people = people,
                                         .items = items,
                                         .starts = keep(exam, g_array_free(table.starts, FALSE)),
                                         .answers = keep(exam, g_array_free(table.answers, FALSE))},
                           .ids = keep(exam, g_ptr_array_free(table.ids, FALSE)),
                           .item_ids = table.item_ids,
                           .categories = table.categories,
                           .counted_people = table.counted_people,
                           .reversed = keep(exam, g_new0(bool, items))};
    out->choices = (tailor_choices){keep(exam, g_byte_array_free(table.chosen, FALSE)), table.keys,
                                    table.option_counts, .lettered = true};
    exam_remarker_clear(&table.remarker);
    g_hash_table_unref(table.columns);
    return db_end(exam, status, err);
}
