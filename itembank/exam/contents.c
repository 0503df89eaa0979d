/* Reads and replaces the current questions and design. */
#include "itembank/exam/versions.h"

#include <math.h>

/* A trip through a file of difficulties changes an intercept's last digits, and no more. */
static const double ROUNDING = 1e-12;

tailor_status tailor_exam_questions(tailor_exam *exam, tailor_questions **out, tailor_error *err)
{
    db_read(exam);
    tailor_questions *questions = tailor_questions_new(exam_bank_dimensions(exam, exam->bank));
    g_autoptr(GPtrArray) versions = exam_bank_versions(exam, exam->bank);
    for (guint i = 0; i < versions->len && exam->status == TAILOR_OK; i++) {
        const exam_version *version = versions->pdata[i];
        tailor_error cause;
        if (tailor_questions_add(questions, &version->question, &cause) != TAILOR_OK)
            db_damaged(exam, cause.message);
    }
    sqlite3_stmt *row =
        db_query(exam, "SELECT scale, population_mean, population_sd FROM banks WHERE id = ?",
                 db_int(exam->bank));
    while (db_row(exam, row))
        tailor_questions_set_metric(questions, (tailor_metric){.scale = db_column_real(row, 0),
                                                               .mean = db_column_real(row, 1),
                                                               .sd = db_column_real(row, 2)});
    const tailor_settings *settings = exam_design_settings(exam, exam->design);
    if (tailor_settings_is_set(settings, "prior-correlation"))
        tailor_questions_set_correlation(questions,
                                         tailor_settings_text(settings, "prior-correlation"));
    tailor_status status = db_end(exam, TAILOR_OK, err);
    if (status != TAILOR_OK)
        g_clear_pointer(&questions, tailor_questions_free);
    *out = questions;
    return status;
}

tailor_status tailor_exam_settings(tailor_exam *exam, tailor_settings *settings, tailor_error *err)
{
    db_read(exam);
    exam_design_named(exam, exam->design, settings);
    return db_end(exam, TAILOR_OK, err);
}

static bool same_numbers(const double *one, const double *other, int count)
{
    for (int i = 0; i < count; i++)
        if (fabs(one[i] - other[i]) > ROUNDING * fmax(1, fabs(one[i])))
            return false;
    return true;
}

bool exam_same_parameters(const tailor_item *one, const tailor_item *other)
{
    return one->model == other->model && one->link == other->link &&
           MAX(one->categories, 1) == MAX(other->categories, 1) &&
           same_numbers(&one->lower, &other->lower, 1) &&
           same_numbers(&one->upper, &other->upper, 1) &&
           same_numbers(one->uncertainty, other->uncertainty, TAILOR_UNCERTAINTIES) &&
           same_numbers(one->slopes, other->slopes, TAILOR_MAX_DIMENSIONS) &&
           same_numbers(one->scoring, other->scoring, TAILOR_MAX_NOMINAL_CATEGORIES - 1) &&
           same_numbers(one->intercepts, other->intercepts, one->categories - 1);
}

static bool same_texts(const char *const *one, const char *const *other, int count)
{
    for (int i = 0; i < count; i++)
        if (g_strcmp0(one[i], other[i]) != 0)
            return false;
    return true;
}

static bool same_question(const tailor_question *one, const tailor_question *other)
{
    return one->option_count == other->option_count &&
           same_texts(one->options, other->options, one->option_count) &&
           one->feedback_count == other->feedback_count &&
           same_texts(one->feedback, other->feedback, one->feedback_count) &&
           g_strcmp0(one->explanation, other->explanation) == 0 &&
           g_strcmp0(one->passage_text, other->passage_text) == 0 &&
           one->markdown == other->markdown && one->match == other->match &&
           g_strcmp0(one->labels.area, other->labels.area) == 0 &&
           g_strcmp0(one->labels.passage, other->labels.passage) == 0 &&
           g_strcmp0(one->labels.enemies, other->labels.enemies) == 0 &&
           g_strcmp0(one->labels.attributes, other->labels.attributes) == 0 &&
           g_strcmp0(one->text, other->text) == 0 &&
           g_strcmp0(one->accepted, other->accepted) == 0 && one->key == other->key &&
           one->reversed == other->reversed && one->pilot == other->pilot &&
           one->kind == other->kind && one->shuffle == other->shuffle &&
           one->coding.known == other->coding.known && one->coding.lowest == other->coding.lowest &&
           one->difficulty_rating == other->difficulty_rating &&
           exam_same_parameters(&one->item, &other->item);
}

static int64_t add_bank(tailor_exam *exam, const int64_t *versions, size_t count, int dimensions)
{
    int64_t bank = db_insert(exam, "INSERT INTO banks (created_at, dimensions) VALUES (?, ?)",
                             db_int(exam_now()), db_int(dimensions));
    for (size_t i = 0; i < count; i++)
        db_run(exam, "INSERT INTO bank_items (bank, position, version) VALUES (?, ?, ?)",
               db_int(bank), db_int((int64_t)i + 1), db_int(versions[i]));
    return bank;
}

/* Returns the bank that holds these questions: the current one if nothing has changed. */
static int64_t store_questions(tailor_exam *exam, const tailor_questions *questions,
                               tailor_exam_changes *changes)
{
    size_t count = tailor_questions_count(questions);
    int dimensions = tailor_questions_dimensions(questions);
    g_autoptr(GPtrArray) stored = exam_bank_versions(exam, exam->bank);
    g_autofree int64_t *versions = g_new0(int64_t, count + 1);
    bool moved = false;
    for (guint i = 0; i < stored->len; i++) {
        const exam_version *old = stored->pdata[i];
        tailor_item_id index = tailor_questions_find(questions, old->question.labels.id);
        moved |= index != i;
        if (index == TAILOR_NO_ITEM) {
            changes->retired++;
        } else if (same_question(&old->question, tailor_questions_at(questions, index))) {
            versions[index] = old->id;
            changes->unchanged++;
        } else {
            changes->changed++;
        }
    }
    changes->added = count - changes->unchanged - changes->changed;
    if (!moved && changes->unchanged == count)
        return exam->bank;
    for (size_t i = 0; i < count; i++)
        if (!versions[i])
            versions[i] = exam_version_add(exam, tailor_questions_at(questions, i), dimensions);
    return add_bank(exam, versions, count, dimensions);
}

static void store(tailor_exam *exam, const tailor_questions *questions,
                  const tailor_settings *settings, tailor_exam_changes *changes)
{
    int64_t old_bank = exam->bank;
    exam->bank = store_questions(exam, questions, changes);
    /* Sessions run under their designs' copies of these, so no new bank is needed. */
    tailor_metric metric = tailor_questions_metric(questions);
    db_run(exam, "UPDATE banks SET scale = ?, population_mean = ?, population_sd = ? WHERE id = ?",
           db_real(metric.scale), db_real(metric.mean), db_real(metric.sd), db_int(exam->bank));
    g_autofree char *text = exam_settings_text(settings);
    changes->design_changed =
        !db_integer(exam, "SELECT 1 FROM designs WHERE id = ? AND settings = ?",
                    db_int(exam->design), db_text(text));
    if (changes->design_changed || exam->bank != old_bank)
        exam->design = exam_design_add(exam, text, true);
}

tailor_status exam_store(tailor_exam *exam, const tailor_questions *questions,
                         const tailor_settings *settings, bool learned,
                         tailor_exam_changes *changes, tailor_error *err)
{
    *changes = (tailor_exam_changes){0};
    int64_t design = exam->design, bank = exam->bank;
    db_write(exam);
    if (db_integer(exam, "PRAGMA application_id") == 0)
        db_create_schema(exam);
    tailor_status status = TAILOR_OK;
    if (db_integer(exam, "SELECT max(id) FROM designs WHERE stored") == design) {
        int64_t last = db_integer(exam, "SELECT max(id) FROM versions");
        store(exam, questions, settings, changes);
        if (learned)
            db_run(exam, "UPDATE versions SET learned = 1 WHERE id > ?", db_int(last));
    } else {
        exam->created = false;
        status = tailor_fail(err, TAILOR_ERR_IO,
                             "%s: another command changed the bank or the design meanwhile; run "
                             "this one again",
                             exam->path);
    }
    status = db_end(exam, status, err);
    if (status != TAILOR_OK) {
        exam->design = design;
        exam->bank = bank;
    }
    return status;
}

tailor_status tailor_exam_store(tailor_exam *exam, const tailor_questions *questions,
                                const tailor_settings *settings, tailor_exam_changes *changes,
                                tailor_error *err)
{
    return exam_store(exam, questions, settings, false, changes, err);
}
