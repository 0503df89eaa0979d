/* A second key is stored as text, so that it follows its option to any place, and holds for every
 * version of the item whose question reads the same. */
#include "itembank/roster/appeals.h"

#include "itembank/questions/option_set.h"
#include "itembank/roster/appeal_marks.h"
#include "itembank/roster/people.h"

typedef struct {
    const exam_version *version;
    const char *accepted;
    int64_t session;
    int category;
} ruling;

static int right_category(const tailor_question *question)
{
    return question->key ? tailor_question_score(question, question->key, "")
                         : exam_question_categories(question) - 1;
}

GArray *exam_appeals_load(tailor_exam *exam)
{
    GArray *rulings = g_array_new(FALSE, FALSE, sizeof(ruling));
    /* A ruling on one answer outranks a second key. */
    sqlite3_stmt *row = db_query(
        exam, "SELECT version, accepted, session, category FROM appeals ORDER BY session IS NULL");
    while (db_row(exam, row)) {
        ruling entry = {exam_version_get(exam, sqlite3_column_int64(row, 0)),
                        db_column_kept(exam, row, 1), sqlite3_column_int64(row, 2),
                        sqlite3_column_int(row, 3)};
        g_array_append_val(rulings, entry);
    }
    return rulings;
}

static bool accepts(const ruling *entry, const exam_answer *answer)
{
    tailor_question shown = answer->version->question;
    const tailor_reply *reply = &answer->reply;
    if (!entry->accepted || reply->code != TAILOR_ANSWERED ||
        g_strcmp0(shown.text, entry->version->question.text) != 0)
        return false;
    if (shown.key)
        return reply->choice >= 1 && reply->choice <= shown.option_count &&
               strcmp(shown.options[reply->choice - 1], entry->accepted) == 0;
    if (!shown.accepted || !reply->typed)
        return false;
    if (tailor_question_is_multiple(&shown)) {
        const tailor_question *ruled = &entry->version->question;
        int places[TAILOR_MAX_OPTIONS];
        return exam_match_options(&shown, ruled, places) &&
               tailor_option_set_move(tailor_option_set_read(&shown, reply->typed), places) ==
                   tailor_option_set_read(ruled, entry->accepted);
    }
    shown.accepted = entry->accepted;
    return tailor_question_score(&shown, 0, reply->typed) > 0;
}

int exam_appealed_mark(const GArray *appeals, const exam_answer *answer)
{
    for (guint i = 0; i < appeals->len; i++) {
        const ruling *entry = &g_array_index(appeals, ruling, i);
        if (entry->version->item != answer->version->item)
            continue;
        if (entry->session == answer->session)
            return entry->category;
        if (accepts(entry, answer))
            return right_category(&answer->version->question);
    }
    return TAILOR_UNSCORED;
}

static tailor_status accept_key(tailor_exam *exam, const tailor_appeal *appeal,
                                const exam_version *version, tailor_error *err)
{
    tailor_question question = version->question;
    if (!exam_question_is_keyed(&question))
        return tailor_fail(err, TAILOR_ERR_DATA, "item '%s' has no key to add to", appeal->item);
    tailor_status status = tailor_question_set_key(&question, appeal->accepted, err);
    if (status != TAILOR_OK) {
        tailor_error_locate(err, "item '%s'", appeal->item);
        return status;
    }
    if (question.key && tailor_question_is_multiple(&version->question)) {
        question.accepted = tailor_option_set_text(tailor_option_bit(question.key));
        question.key = 0;
    }
    if (version->question.key && !question.key)
        return tailor_fail(err, TAILOR_ERR_DATA, "item '%s' takes one option; accept each in turn",
                           appeal->item);
    if (question.key == version->question.key &&
        g_strcmp0(question.accepted, version->question.accepted) == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "'%s' is the key of item '%s' already",
                           appeal->accepted, appeal->item);
    db_value key = db_text(question.key ? question.options[question.key - 1] : question.accepted);
    db_run(exam, "DELETE FROM appeals WHERE version = ? AND accepted = ?", db_int(version->id),
           key);
    db_run(exam, "INSERT INTO appeals (version, accepted, reason, decided_at) VALUES (?, ?, ?, ?)",
           db_int(version->id), key, db_text(appeal->reason), db_int(exam_now()));
    return TAILOR_OK;
}

static tailor_status change_mark(tailor_exam *exam, const tailor_appeal *appeal, int64_t item,
                                 tailor_error *err)
{
    int64_t examinee;
    tailor_status status = exam_examinee_require(exam, appeal->examinee, &examinee, err);
    if (status != TAILOR_OK)
        return status;
    sqlite3_stmt *row =
        db_query(exam,
                 "SELECT session, version FROM sessions JOIN answers ON session = sessions.id"
                 " JOIN versions ON versions.id = version WHERE examinee = ?1 AND item = ?2"
                 " AND ?3 IN (0, attempt) AND +status != 'abandoned' AND category NOT NULL"
                 " AND NOT pilot ORDER BY attempt DESC, part DESC",
                 db_int(examinee), db_int(item), db_int(appeal->attempt));
    if (!db_row(exam, row))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "'%s' has no scored answer to item '%s'; `tailor results --examinee` "
                           "lists their questions",
                           appeal->examinee, appeal->item);
    db_value session = db_int(sqlite3_column_int64(row, 0));
    const exam_version *version = exam_version_get(exam, sqlite3_column_int64(row, 1));
    const tailor_question *question = &version->question;
    if (question->kind == TAILOR_KIND_RATING)
        return tailor_fail(err, TAILOR_ERR_DATA, "item '%s' is a rating, with no right or wrong",
                           appeal->item);
    int category =
        appeal->right ? right_category(question) : tailor_item_worst_category(&question->item);
    db_run(exam, "DELETE FROM appeals WHERE version = ? AND session = ?", db_int(version->id),
           session);
    db_run(exam,
           "INSERT INTO appeals (version, session, category, reason, decided_at)"
           " VALUES (?, ?, ?, ?, ?)",
           db_int(version->id), session, db_int(category), db_text(appeal->reason),
           db_int(exam_now()));
    return TAILOR_OK;
}

tailor_status tailor_exam_grant_appeal(tailor_exam *exam, const tailor_appeal *appeal,
                                       tailor_error *err)
{
    db_write(exam);
    int64_t newest = db_integer(
        exam, "SELECT max(versions.id) FROM versions JOIN items ON items.id = item WHERE name = ?",
        db_text(appeal->item));
    if (!newest)
        return db_end(exam,
                      tailor_fail(err, TAILOR_ERR_DATA,
                                  "%s has no item '%s'; `tailor bank show` lists the items",
                                  exam->path, appeal->item),
                      err);
    const exam_version *version = exam_version_get(exam, newest);
    return db_end(exam,
                  appeal->accepted ? accept_key(exam, appeal, version, err)
                                   : change_mark(exam, appeal, version->item, err),
                  err);
}

tailor_status tailor_exam_withdraw_appeal(tailor_exam *exam, int64_t number, tailor_error *err)
{
    db_write(exam);
    db_run(exam, "DELETE FROM appeals WHERE id = ?", db_int(number));
    tailor_status status =
        db_integer(exam, "SELECT changes()")
            ? TAILOR_OK
            : tailor_fail(err, TAILOR_ERR_DATA,
                          "%s has no such appeal; `tailor exam appeal` lists them", exam->path);
    return db_end(exam, status, err);
}

tailor_status tailor_exam_appeals(tailor_exam *exam, GArray *appeals, tailor_error *err)
{
    db_read(exam);
    sqlite3_stmt *row =
        db_query(exam, "SELECT appeals.id, version, accepted, name, attempt, category, reason,"
                       " decided_at FROM appeals LEFT JOIN sessions ON sessions.id = session"
                       " LEFT JOIN examinees ON examinees.id = examinee ORDER BY appeals.id");
    while (db_row(exam, row)) {
        const tailor_question *question =
            &exam_version_get(exam, sqlite3_column_int64(row, 1))->question;
        tailor_appeal appeal = {.number = sqlite3_column_int64(row, 0),
                                .item = question->labels.id,
                                .accepted = db_column_kept(exam, row, 2),
                                .examinee = db_column_kept(exam, row, 3),
                                .attempt = sqlite3_column_int(row, 4),
                                .right = sqlite3_column_int(row, 5) == right_category(question),
                                .reason = db_column_kept(exam, row, 6),
                                .decided_at = db_column_time(row, 7)};
        g_array_append_val(appeals, appeal);
    }
    return db_end(exam, TAILOR_OK, err);
}
