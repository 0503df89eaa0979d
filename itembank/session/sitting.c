/* One transaction stores an answer together with the question that follows it, or with the score.
 * So a session is always waiting at a stored question, or finished. */
#include "itembank/questions/option_set.h"
#include "itembank/session/breakdown.h"
#include "itembank/session/correction.h"
#include "itembank/session/critical.h"
#include "itembank/session/feedback.h"
#include "itembank/session/marking.h"
#include "itembank/session/outcome.h"
#include "itembank/session/plan.h"
#include "itembank/session/sitting_state.h"

#include <math.h>

/* An answer adds no more than this to its item's total time, lest one absence swamp the mean. */
enum { LONGEST_COUNTED_MS = 300000 };

void exam_sitting_update_view(tailor_sitting *sitting)
{
    tailor_view *view = &sitting->view;
    const exam_loop *loop = &sitting->loop;
    exam_session_get(sitting->exam, sitting->session.id, &sitting->session);
    view->trail = (void *)loop->trail->data;
    view->trail_length = loop->trail->len;
    view->finished = sitting->session.status == TAILOR_FINISHED;
    view->stop_reason = sitting->session.stop_reason;
    view->paused = sitting->session.paused_at != 0;
    view->more_sections = exam_sitting_is_unfinished(&sitting->session) &&
                          !tailor_settings_is_set(sitting->request.settings, "section");
    /* A score that has been seen must not be bargained with. */
    view->can_correct = view->questionnaire && !view->paused &&
                        !(view->finished && view->shows_result) &&
                        exam_correctable_position(sitting->exam, &sitting->session) > 0;
    if (view->finished) {
        exam_outcome_get(sitting->exam, sitting->session.id,
                         exam_outcome_latest(sitting->exam, sitting->session.id), &view->outcome);
    } else if (loop->current) {
        exam_prompt_make(&sitting->session, &loop->current->question, loop->position,
                         &sitting->prompt);
        view->prompt = sitting->prompt.shown;
    }
}

void exam_sitting_store_next(tailor_sitting *sitting)
{
    const exam_version *version = sitting->loop.current;
    if (!version) {
        exam_loop_finish(&sitting->loop, &sitting->session, NULL);
        return;
    }
    sitting->shown_at = MAX(sitting->shown_at, exam_session_now(&sitting->session));
    db_run(sitting->exam,
           "INSERT INTO answers (session, position, version, code, shown_at)"
           " VALUES (?, ?, ?, 'pending', ?)",
           db_int(sitting->session.id), db_int(sitting->loop.position), db_int(version->id),
           db_int(sitting->shown_at));
    db_run(sitting->exam, "UPDATE items SET shown = shown + 1 WHERE id = ?", db_int(version->item));
}

static tailor_status refuse_abandoned(const tailor_session *session, tailor_error *err)
{
    return session->status == TAILOR_ABANDONED
               ? tailor_fail(err, TAILOR_ERR_DATA, "an administrator has abandoned this session")
               : TAILOR_OK;
}

/* A copy put over the file can have another session under this one's id. */
static void check_question(const tailor_sitting *sitting)
{
    const exam_loop *loop = &sitting->loop;
    if (loop->current &&
        !db_integer(sitting->exam,
                    "SELECT 1 FROM answers WHERE session = ? AND position = ? AND version = ?"
                    " AND shown_at = ? AND code IN ('pending', 'unreached')",
                    db_int(sitting->session.id), db_int(loop->position), db_int(loop->current->id),
                    db_int(sitting->shown_at)))
        db_fail(sitting->exam, "the file is no longer at this question, so no answer to it was "
                               "stored; run the same command again");
}

tailor_status tailor_sitting_refresh(tailor_sitting *sitting, tailor_error *err)
{
    if (sitting->session.id == 0 || sitting->view.finished)
        return TAILOR_OK;
    db_read(sitting->exam);
    check_question(sitting);
    exam_sitting_update_view(sitting);
    return db_end(sitting->exam, refuse_abandoned(&sitting->session, err), err);
}

static int64_t now(const tailor_sitting *sitting)
{
    return MAX(sitting->shown_at, exam_session_now(&sitting->session));
}

static int64_t time_until(const tailor_sitting *sitting, int64_t deadline)
{
    return deadline == TAILOR_NO_DEADLINE ? deadline : MAX(0, deadline - now(sitting));
}

int64_t tailor_sitting_test_time(const tailor_sitting *sitting)
{
    return time_until(sitting, exam_session_deadline(&sitting->session));
}

int64_t tailor_sitting_question_time(const tailor_sitting *sitting)
{
    return time_until(sitting, exam_question_deadline(&sitting->session, sitting->shown_at));
}

const char *tailor_sitting_objection(const tailor_sitting *sitting, const tailor_reply *reply)
{
    return exam_prompt_objection(&sitting->view.prompt, sitting->session.settings, reply);
}

static tailor_status store_reply(tailor_sitting *sitting, tailor_reply reply, int64_t moment,
                                 tailor_error *err)
{
    exam_loop *loop = &sitting->loop;
    const exam_version *version = loop->current;
    int position = loop->position;
    int category = exam_mark(&version->question, &reply, &sitting->session);
    tailor_status status = exam_loop_respond(loop, category, err);
    if (status != TAILOR_OK)
        return status;
    tailor_estimate estimate = tailor_test_estimate(loop->test);
    db_run(sitting->exam,
           "UPDATE answers SET code = ?, answered_at = ?, choice = ?, typed = ?, category = ?,"
           " theta = ?, se = ? WHERE session = ? AND position = ?",
           db_text(tailor_answer_code_name(reply.code)), db_int(moment),
           db_int_unless(reply.choice, 0), db_text(reply.typed),
           db_int_unless(category, TAILOR_UNSCORED), db_real(estimate.theta), db_real(estimate.se),
           db_int(sitting->session.id), db_int(position));
    if (reply.code == TAILOR_ANSWERED)
        db_run(
            sitting->exam,
            "UPDATE items SET answered = answered + 1, answer_time = answer_time + ? WHERE id = ?",
            db_int(CLAMP(moment - sitting->shown_at, 0, LONGEST_COUNTED_MS)),
            db_int(version->item));
    if (tailor_question_is_critical(&version->question, reply.choice))
        db_run(sitting->exam,
               "REPLACE INTO critical_answers (session, version, choice, answered_at)"
               " VALUES (?, ?, ?, ?)",
               db_int(sitting->session.id), db_int(version->id), db_int(reply.choice),
               db_int(moment));
    sitting->view.timed_out = reply.code == TAILOR_TIMED_OUT;
    exam_sitting_store_next(sitting);
    return TAILOR_OK;
}

static tailor_reply as_stored(const tailor_sitting *sitting, const tailor_reply *reply)
{
    tailor_reply stored = {.code = reply->code};
    if (reply->code == TAILOR_ANSWERED && sitting->view.prompt.kind == TAILOR_MULTIPLE)
        stored.typed =
            tailor_option_set_text(tailor_option_set_move(reply->choices, sitting->prompt.choices));
    else if (reply->code == TAILOR_ANSWERED && sitting->view.prompt.option_count > 0)
        stored.choice = sitting->prompt.choices[reply->choice - 1];
    else if (reply->code == TAILOR_ANSWERED)
        stored.typed = reply->typed;
    return stored;
}

static tailor_status settle(tailor_sitting *sitting, const tailor_reply *reply, int64_t moment,
                            tailor_error *err)
{
    /* An administrator may have added time, or ended the session. */
    tailor_session *session = &sitting->session;
    exam_session_get(sitting->exam, session->id, session);
    if (session->status != TAILOR_OPEN || !sitting->loop.current)
        return refuse_abandoned(session, err);
    if (session->paused_at)
        return TAILOR_OK;
    exam_session_check_clock(sitting->exam, session, sitting->shown_at);
    /* The moment was read from a clock that may have been paused since. */
    moment = MIN(moment, now(sitting));
    int64_t question_deadline = exam_question_deadline(session, sitting->shown_at);
    if (moment >= exam_session_deadline(session)) {
        exam_loop_finish(&sitting->loop, session, tailor_stop_name(TAILOR_STOP_TIME));
        return TAILOR_OK;
    }
    if (moment >= question_deadline)
        return store_reply(sitting, (tailor_reply){.code = TAILOR_TIMED_OUT}, question_deadline,
                           err);
    return reply ? store_reply(sitting, as_stored(sitting, reply), moment, err) : TAILOR_OK;
}

tailor_status tailor_sitting_reply(tailor_sitting *sitting, const tailor_reply *reply,
                                   tailor_error *err)
{
    const char *objection = reply ? tailor_sitting_objection(sitting, reply) : NULL;
    if (objection)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s", objection);
    /* Before the wait for the file, which is not the examinee's doing. */
    int64_t moment = now(sitting);
    db_write(sitting->exam);
    check_question(sitting);
    tailor_status status = settle(sitting, reply, moment, err);
    exam_sitting_update_view(sitting);
    return db_end(sitting->exam, status, err);
}

tailor_status tailor_sitting_correct(tailor_sitting *sitting, tailor_error *err)
{
    if (!sitting->view.can_correct)
        return TAILOR_OK;
    db_write(sitting->exam);
    check_question(sitting);
    exam_sitting_update_view(sitting);
    tailor_session *session = &sitting->session;
    tailor_status status = refuse_abandoned(session, err);
    if (sitting->view.can_correct && tailor_sitting_test_time(sitting) > 0) {
        sitting->shown_at = now(sitting);
        sitting->view.timed_out = false;
        status = exam_withdraw_answer(&sitting->loop, session,
                                      exam_correctable_position(sitting->exam, session),
                                      sitting->shown_at, err);
        exam_sitting_update_view(sitting);
    }
    return db_end(sitting->exam, status, err);
}

/* A failure gives NAN, since the score itself must still be told. */
static double percent_of(const tailor_sitting *sitting, const tailor_record *record)
{
    if (!sitting->request.wants_percent || record->outcome.dimensions != 1)
        return NAN;
    g_autoptr(tailor_breakdown) breakdown = tailor_breakdown_new(sitting->exam, NULL);
    double share;
    tailor_status status = tailor_breakdown_domain_score(breakdown, record, &share, NULL);
    return status == TAILOR_OK ? 100 * share : NAN;
}

double tailor_sitting_percent(const tailor_sitting *sitting)
{
    tailor_record record = {.session = sitting->session, .outcome = sitting->view.outcome};
    return sitting->view.finished ? percent_of(sitting, &record) : NAN;
}

tailor_status tailor_sitting_scores(const tailor_sitting *sitting, GArray *scores,
                                    tailor_error *err)
{
    tailor_exam *exam = sitting->exam;
    db_read(exam);
    sqlite3_stmt *row = db_query(
        exam,
        EXAM_SESSIONS " WHERE folded = ? AND attempt = ? AND +status = 'finished' ORDER BY part",
        exam_examinee_key(exam, sitting->request.examinee), db_int(sitting->session.attempt));
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(tailor_record));
    while (db_row(exam, row)) {
        tailor_record record = {0};
        exam_session_read(exam, row, &record.session);
        int64_t id = record.session.id;
        exam_outcome_get(exam, id, exam_outcome_latest(exam, id), &record.outcome);
        g_array_append_val(records, record);
    }
    tailor_status status = db_end(exam, TAILOR_OK, err);
    for (guint i = 0; status == TAILOR_OK && i < records->len; i++) {
        const tailor_record *record = &g_array_index(records, tailor_record, i);
        tailor_section_score score = {record->session.section, record->session.stop_reason,
                                      record->session.settings, record->outcome,
                                      percent_of(sitting, record)};
        g_array_append_val(scores, score);
    }
    return status;
}

GArray *tailor_sitting_feedback(const tailor_sitting *sitting)
{
    return exam_feedback(sitting->exam, &sitting->session, sitting->loop.position);
}

void tailor_sitting_told(tailor_sitting *sitting)
{
    /* If this fails, the result is merely shown once more. */
    db_write(sitting->exam);
    db_run(sitting->exam, "UPDATE sessions SET result_due = 0 WHERE id = ?",
           db_int(sitting->session.id));
    db_end(sitting->exam, TAILOR_OK, NULL);
}
