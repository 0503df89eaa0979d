/* Scores finished sessions again. The questions stay those that were asked, so this needs the
 * engine's scorer and not its test loop. The work is done in a reading transaction, and only the
 * changes are written, so that a room in progress is not held up. */
#include "itembank/exam/form.h"
#include "itembank/exam/marking.h"
#include "itembank/exam/outcome.h"
#include "itembank/exam/sessions.h"

typedef struct {
    tailor_exam *exam;
    const tailor_rescoring *request;
    exam_remarker remarker;
    GHashTable *dropped; /* items */
    GHashTable *newest;  /* from an item to its current version, if its parameters are to be used */
    GArray *answers;
    GString *reason;
} rescorer;

/* The parameters of one of the session's items: its own, or the current ones under its scale. */
static tailor_item parameters_for(rescorer *work, const exam_version *version, double scale)
{
    const tailor_item *own = &version->question.item;
    const exam_version *newest = g_hash_table_lookup(work->newest, GSIZE_TO_POINTER(version->item));
    if (!newest || newest->question.item.categories != own->categories)
        return tailor_item_scaled(own, scale);
    const tailor_settings *current = exam_design_settings(work->exam, work->exam->design);
    return tailor_item_scaled(&newest->question.item, tailor_settings_number(current, "scale"));
}

/* The session's scoring options and prior, for items that already carry the scale constant. */
static tailor_status scoring_settings(const tailor_session *session, tailor_settings *settings,
                                      tailor_error *err)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < count && status == TAILOR_OK; i++) {
        const char *name = options[i].name;
        bool wanted = strcmp(options[i].group, "Scoring") == 0 || strcmp(name, "cut") == 0 ||
                      strcmp(name, "start") == 0;
        if (wanted && strcmp(name, "scale") != 0 && tailor_settings_is_set(session->settings, name))
            status = tailor_settings_set(settings, name,
                                         tailor_settings_text(session->settings, name), err);
    }
    if (status == TAILOR_OK && session->prior_sd > 0)
        status = tailor_settings_set_number(settings, "prior-mean", session->prior_mean, err);
    if (status == TAILOR_OK && session->prior_sd > 0)
        status = tailor_settings_set_number(settings, "prior-sd", session->prior_sd, err);
    return status == TAILOR_OK ? tailor_settings_set(settings, "min-items", "0", err) : status;
}

static tailor_status score_on(const tailor_design *design, const GArray *answers,
                              tailor_outcome *out, tailor_error *err)
{
    tailor_scorer *scorer = NULL;
    tailor_estimate estimate;
    const tailor_answer *list = (void *)answers->data;
    tailor_status status = tailor_scorer_new(design, &scorer, err);
    if (status == TAILOR_OK)
        status = tailor_score(scorer, list, answers->len, &estimate, err);
    if (status == TAILOR_OK) {
        tailor_profile profile;
        tailor_scorer_profile(scorer, &profile);
        int decision = tailor_design_classify(design, estimate.theta);
        /* As in a live test, nobody passes on the strength of the prior. */
        *out = exam_outcome_make(tailor_design_bank(design), list, answers->len, estimate, &profile,
                                 answers->len ? decision : MIN(decision, 0));
    }
    tailor_scorer_free(scorer);
    return status;
}

/* Scores on a bank of just the session's items: sessions differ in versions and priors. */
static tailor_status score(rescorer *work, const tailor_session *session, const GArray *items,
                           int dimensions, tailor_outcome *out, tailor_error *err)
{
    tailor_bank_spec spec = {
        .count = items->len, .items = (void *)items->data, .dimensions = dimensions};
    tailor_settings *settings = tailor_settings_new();
    if (!settings)
        return tailor_out_of_memory(err);
    tailor_bank *bank = NULL;
    tailor_design *design = NULL;
    tailor_status status = scoring_settings(session, settings, err);
    if (status == TAILOR_OK)
        status = tailor_bank_new(&spec, &bank, err);
    if (status == TAILOR_OK)
        status = tailor_design_new(bank, settings, &design, err);
    if (status == TAILOR_OK)
        status = score_on(design, work->answers, out, err);
    tailor_design_free(design);
    tailor_bank_free(bank);
    tailor_settings_free(settings);
    return status;
}

static void add_reason(GString *reason, const char *what, const char *id)
{
    g_string_append_printf(reason, "%s%s%s", reason->len ? ", " : "", what, id);
}

/* Collects the answers as they now count, their items, and the reasons why they differ. Returns how
 * many were dropped. */
static int mark_again(rescorer *work, const tailor_session *session, GArray *items)
{
    double scale = tailor_settings_number(session->settings, "scale");
    int dropped = 0;
    g_array_set_size(work->answers, 0);
    g_string_truncate(work->reason, 0);
    sqlite3_stmt *row = exam_answers_query(work->exam, session->id);
    while (db_row(work->exam, row)) {
        exam_answer answer;
        exam_answer_read(work->exam, row, &answer);
        const tailor_question *question = &answer.version->question;
        if (question->pilot || answer.category == TAILOR_UNSCORED)
            continue;
        tailor_item item = parameters_for(work, answer.version, scale);
        tailor_answer marked = {items->len, exam_remark(&work->remarker, &answer)};
        g_array_append_val(items, item);
        if (g_hash_table_contains(work->dropped, GSIZE_TO_POINTER(answer.version->item))) {
            add_reason(work->reason, "dropped ", question->labels.id);
            dropped++;
            continue;
        }
        if (marked.category != answer.category)
            add_reason(work->reason, "new key for ", question->labels.id);
        g_array_append_val(work->answers, marked);
    }
    if (work->request->parameters && items->len > 0)
        add_reason(work->reason, "current parameters", "");
    return dropped;
}

static tailor_status rescore_session(rescorer *work, const tailor_session *session, GArray *changes,
                                     tailor_error *err)
{
    tailor_score_change change = {.session = *session,
                                  .number = exam_outcome_latest(work->exam, session->id) + 1};
    tailor_outcome original;
    exam_outcome_get(work->exam, session->id, 0, &original);
    exam_outcome_get(work->exam, session->id, change.number - 1, &change.before);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(tailor_item));
    int dropped = mark_again(work, session, items);
    change.after = original;
    if (work->reason->len > 0) {
        tailor_status status = score(work, session, items, original.dimensions, &change.after, err);
        if (status != TAILOR_OK) {
            tailor_error_locate(err, "rescoring '%s'", session->examinee);
            return status;
        }
        change.after.length = original.length - dropped;
        if (g_strcmp0(original.flag, EXAM_TOO_SHORT) == 0)
            exam_outcome_mark_too_short(&change.after);
    }
    if (!exam_outcome_equal(&change.before, &change.after)) {
        change.reason = work->reason->len
                            ? g_string_chunk_insert_const(work->exam->texts, work->reason->str)
                            : "the original score again";
        g_array_append_val(changes, change);
    }
    return TAILOR_OK;
}

static tailor_status choose_dropped(rescorer *work, const char *const *ids, bool drop,
                                    tailor_error *err)
{
    for (; ids && *ids; ids++) {
        int64_t item = db_integer(work->exam, "SELECT id FROM items WHERE name = ?", db_text(*ids));
        if (!item)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s has no item '%s'; `tailor bank show` lists the items",
                               work->exam->path, *ids);
        if (drop)
            g_hash_table_insert(work->dropped, GSIZE_TO_POINTER(item),
                                g_string_chunk_insert_const(work->exam->texts, *ids));
        else
            g_hash_table_remove(work->dropped, GSIZE_TO_POINTER(item));
    }
    return TAILOR_OK;
}

static tailor_status prepare(rescorer *work, tailor_error *err)
{
    tailor_exam *exam = work->exam;
    sqlite3_stmt *row = db_query(exam, "SELECT id, name FROM items WHERE dropped");
    while (db_row(exam, row))
        g_hash_table_insert(work->dropped, GSIZE_TO_POINTER(sqlite3_column_int64(row, 0)),
                            (gpointer)db_column_kept(exam, row, 1));
    if (work->request->parameters) {
        if (db_integer(exam, "SELECT count(DISTINCT dimensions) FROM banks") > 1)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--parameters: the number of traits has changed, so old sessions "
                               "cannot take the current parameters");
        g_autoptr(GPtrArray) versions = exam_bank_versions(exam, exam->bank);
        for (guint i = 0; i < versions->len; i++) {
            exam_version *version = versions->pdata[i];
            if (!version->question.pilot)
                g_hash_table_insert(work->newest, GSIZE_TO_POINTER(version->item), version);
        }
    }
    tailor_status status = choose_dropped(work, work->request->drop, true, err);
    return status == TAILOR_OK ? choose_dropped(work, work->request->keep, false, err) : status;
}

static tailor_status find_changes(rescorer *work, const tailor_progress *progress,
                                  tailor_rescored *out, tailor_error *err)
{
    tailor_exam *exam = work->exam;
    db_read(exam);
    double total = (double)db_integer(exam, "SELECT max(id) FROM sessions");
    sqlite3_stmt *row = NULL;
    tailor_status status = prepare(work, err);
    if (status == TAILOR_OK)
        status = exam_sessions_query(exam, NULL, false, &row, err);
    while (status == TAILOR_OK && db_row(exam, row)) {
        tailor_session session;
        exam_session_read(exam, row, &session);
        if (session.status != TAILOR_FINISHED)
            continue;
        out->sessions++;
        status = rescore_session(work, &session, out->changes, err);
        if (!tailor_progress_report(progress, "Rescoring", (double)session.id / total))
            status = tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    return db_end(exam, status, err);
}

static tailor_status store_changes(tailor_exam *exam, const tailor_rescored *rescored,
                                   tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    db_write(exam);
    db_run(exam, "UPDATE items SET dropped = 0 WHERE dropped");
    for (guint i = 0; i < rescored->dropped->len; i++)
        db_run(exam, "UPDATE items SET dropped = 1 WHERE name = ?",
               db_text(rescored->dropped->pdata[i]));
    for (guint i = 0; i < rescored->changes->len && status == TAILOR_OK; i++) {
        const tailor_score_change *change =
            &g_array_index(rescored->changes, tailor_score_change, i);
        if (exam_outcome_latest(exam, change->session.id) + 1 == change->number)
            exam_outcome_add(exam, change->session.id, change->number, change->reason,
                             &change->after);
        else
            status = tailor_fail(err, TAILOR_ERR_IO,
                                 "%s: another command rescored meanwhile; run this one again",
                                 exam->path);
    }
    return db_end(exam, status, err);
}

static int by_text(const void *left, const void *right)
{
    return g_strcmp0(*(const char *const *)left, *(const char *const *)right);
}

static void list_values(GHashTable *table, GPtrArray *out)
{
    GHashTableIter each;
    gpointer id;
    for (g_hash_table_iter_init(&each, table); g_hash_table_iter_next(&each, NULL, &id);)
        g_ptr_array_add(out, id);
    g_ptr_array_sort(out, by_text);
}

tailor_status tailor_exam_rescore(tailor_exam *exam, const tailor_rescoring *rescoring,
                                  const tailor_progress *progress, tailor_rescored *out,
                                  tailor_error *err)
{
    rescorer work = {.exam = exam,
                     .request = rescoring,
                     .dropped = g_hash_table_new(NULL, NULL),
                     .newest = g_hash_table_new(NULL, NULL),
                     .answers = g_array_new(FALSE, FALSE, sizeof(tailor_answer)),
                     .reason = g_string_new(NULL)};
    exam_remarker_init(&work.remarker, exam, rescoring->reworded);
    tailor_status status = find_changes(&work, progress, out, err);
    list_values(work.dropped, out->dropped);
    list_values(work.remarker.refused, out->reworded);
    if (status == TAILOR_OK && !rescoring->dry_run)
        status = store_changes(exam, out, err);
    exam_remarker_clear(&work.remarker);
    g_hash_table_unref(work.dropped);
    g_hash_table_unref(work.newest);
    g_array_unref(work.answers);
    g_string_free(work.reason, TRUE);
    return status;
}
