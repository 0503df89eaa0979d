/* Allowances for examinees, and ending and reopening their sessions. */
#include "itembank/session/loop.h"
#include "itembank/session/outcome.h"
#include "itembank/session/rescore.h"
#include "itembank/text/hint.h"

#include <math.h>

static tailor_status no_open_session(tailor_exam *exam, const char *name, tailor_error *err)
{
    tailor_session last;
    const char *advice = "`tailor results` lists the sessions";
    if (exam_session_latest(exam, name, &last))
        advice = last.status == TAILOR_FINISHED
                     ? "their last one has finished. For a new start, void it with `tailor exam "
                       "close --abandon`, or keep it and use `tailor exam allow --extra-attempts`"
                     : "their last one is already abandoned, and `tailor take` starts a new one";
    return tailor_fail(err, TAILOR_ERR_DATA, "%s: '%s' has no open session; %s", exam->path, name,
                       advice);
}

bool exam_session_reopen(tailor_exam *exam, tailor_session *session)
{
    if (!db_integer(exam, "SELECT 1 FROM answers WHERE session = ? AND code = 'unreached'",
                    db_int(session->id)))
        return false;
    db_run(exam, "UPDATE answers SET code = 'pending' WHERE session = ? AND code = 'unreached'",
           db_int(session->id));
    db_run(exam, "DELETE FROM trait_scores WHERE session = ?", db_int(session->id));
    db_run(exam, "DELETE FROM scores WHERE session = ?", db_int(session->id));
    db_run(
        exam,
        "UPDATE sessions SET status = 'open', ended_at = NULL, stop_reason = NULL, result_due = 0"
        " WHERE id = ?",
        db_int(session->id));
    db_run(exam,
           "UPDATE sessions SET extra_time = (SELECT extra_time FROM examinees"
           " WHERE examinees.id = examinee) WHERE id = ?",
           db_int(session->id));
    exam_session_get(exam, session->id, session);
    return true;
}

static bool ran_out_of_time(const tailor_session *session)
{
    return g_strcmp0(session->stop_reason, tailor_stop_name(TAILOR_STOP_TIME)) == 0;
}

static tailor_status add_time(tailor_exam *exam, const char *name, double minutes, bool *reopened,
                              tailor_error *err)
{
    tailor_session session;
    if (!exam_session_latest(exam, name, &session))
        return no_open_session(exam, name, err);
    *reopened = ran_out_of_time(&session) && exam_session_reopen(exam, &session);
    if (session.status != TAILOR_OPEN)
        return no_open_session(exam, name, err);
    int64_t deadline = exam_session_deadline(&session);
    if (deadline == TAILOR_NO_DEADLINE)
        return tailor_fail(err, TAILOR_ERR_DATA, "the session of '%s' has no time limit to extend",
                           name);
    double overdue = (double)(exam_session_now(&session) - deadline) / 60000;
    if (minutes <= overdue)
        return tailor_fail(
            err, TAILOR_ERR_DATA,
            "the time of '%s' ran out %.1f minutes ago, so %g more would leave none; "
            "add those as well",
            name, overdue, minutes);
    db_run(exam, "UPDATE sessions SET added_minutes = added_minutes + ? WHERE id = ?",
           db_real(minutes), db_int(session.id));
    return TAILOR_OK;
}

static tailor_allowed look_up(tailor_exam *exam, const char *name)
{
    if (db_integer(exam, "SELECT 1 FROM examinees WHERE folded = ?", exam_examinee_key(exam, name)))
        return (tailor_allowed){0};
    tailor_hint hint = {.given = name};
    sqlite3_stmt *row = db_query(exam, "SELECT name FROM examinees ORDER BY id");
    while (db_row(exam, row))
        tailor_hint_consider(&hint, db_column_kept(exam, row, 0));
    return (tailor_allowed){.is_new = true, .nearest = hint.best};
}

tailor_status tailor_exam_allow(tailor_exam *exam, const char *examinee,
                                tailor_allowances *allowances, double added_minutes,
                                tailor_allowed *out, tailor_error *err)
{
    const char *name;
    tailor_status status = exam_examinee_name(exam, examinee, &name, err);
    if (status != TAILOR_OK)
        return status;
    db_write(exam);
    *out = look_up(exam, name);
    int64_t id = exam_examinee_row(exam, name);
    db_run(exam,
           "UPDATE examinees SET extra_time = ifnull(?, extra_time),"
           " extra_attempts = ifnull(?, extra_attempts), prior_mean = ifnull(?, prior_mean),"
           " prior_sd = ifnull(?, prior_sd) WHERE id = ?",
           db_real(allowances->extra_time), db_real(allowances->extra_attempts),
           db_real(allowances->prior_mean), db_real(allowances->prior_sd), db_int(id));
    bool sets_mean = !isnan(allowances->prior_mean), sets_time = allowances->extra_time > 0;
    exam_allowances_get(exam, name, allowances);
    db_run(exam, "UPDATE sessions SET extra_time = ? WHERE examinee = ? AND status = 'open'",
           db_real(allowances->extra_time), db_int(id));
    if (sets_mean && allowances->prior_sd == 0)
        status = tailor_fail(err, TAILOR_ERR_DESIGN, "a prior of one's own also needs --prior-sd");
    else if (allowances->prior_sd > 0 && exam_bank_dimensions(exam, exam->bank) > 1)
        status = tailor_fail(err, TAILOR_ERR_DESIGN,
                             "--prior-sd: a prior of one's own is for banks of one trait");
    else if (added_minutes > 0)
        status = add_time(exam, name, added_minutes, &out->reopened, err);
    tailor_session last;
    out->too_late = sets_time && exam_session_latest(exam, name, &last) && ran_out_of_time(&last);
    return db_end(exam, status, err);
}

/* Writes nothing unless the record can be scored. */
static tailor_status score_as_it_stands(tailor_exam *exam, exam_loop *loop,
                                        const tailor_session *session, tailor_error *err)
{
    tailor_status status = exam_loop_for(loop, exam, session, err);
    if (status == TAILOR_OK)
        status = exam_loop_restore(loop, session, err);
    if (status != TAILOR_OK)
        return status;
    bool overdue = exam_session_is_overdue(session);
    exam_loop_finish(loop, session, overdue ? tailor_stop_name(TAILOR_STOP_TIME) : EXAM_CLOSED);
    return TAILOR_OK;
}

/* Only the last session, so that a repeated command cannot eat into earlier attempts. */
static bool void_finished(tailor_exam *exam, const char *name)
{
    tailor_session last;
    if (!exam_session_latest(exam, name, &last) || last.status != TAILOR_FINISHED)
        return false;
    db_run(exam,
           "UPDATE sessions SET status = 'abandoned', result_due = 0"
           " WHERE id = ?",
           db_int(last.id));
    return true;
}

/* Ends the sittings that wait between two sections, and counts them. */
static size_t end_between_sections(tailor_exam *exam, const char *name)
{
    db_run(exam,
           "UPDATE sessions AS s SET sections_left = 0 WHERE sections_left > 0"
           " AND status = 'finished' AND stop_reason != ?1"
           " AND (?2 IS NULL OR examinee = (SELECT id FROM examinees WHERE folded = ?2))"
           " AND NOT EXISTS (SELECT 1 FROM sessions WHERE examinee = s.examinee AND id > s.id)",
           db_text(EXAM_CLOSED), name ? exam_examinee_key(exam, name) : db_null());
    return (size_t)db_integer(exam, "SELECT changes()");
}

tailor_status tailor_exam_end_sessions(tailor_exam *exam, const char *examinee, bool abandon,
                                       size_t *ended, GArray *problems, tailor_error *err)
{
    const char *name = NULL;
    tailor_status status = examinee ? exam_examinee_name(exam, examinee, &name, err) : TAILOR_OK;
    if (status != TAILOR_OK)
        return status;
    exam_loop loop = {0};
    *ended = 0;
    db_write(exam);
    if (!abandon)
        *ended = end_between_sections(exam, name);
    g_autoptr(GArray) sessions = g_array_new(FALSE, FALSE, sizeof(tailor_session));
    sqlite3_stmt *row = db_query(
        exam,
        EXAM_SESSIONS " WHERE status = 'open' AND folded = ifnull(?, folded) ORDER BY design, s.id",
        name ? exam_examinee_key(exam, name) : db_null());
    while (db_row(exam, row)) {
        tailor_session session;
        exam_session_read(exam, row, &session);
        g_array_append_val(sessions, session);
    }
    for (guint i = 0; i < sessions->len; i++) {
        const tailor_session *session = &g_array_index(sessions, tailor_session, i);
        tailor_error cause;
        if (abandon)
            exam_session_end(exam, session, TAILOR_ABANDONED, NULL);
        if (abandon || score_as_it_stands(exam, &loop, session, &cause) == TAILOR_OK)
            ++*ended;
        else
            exam_session_report(exam, session, &cause, problems);
    }
    exam_loop_clear(&loop);
    if (name && sessions->len == 0 && *ended == 0) {
        *ended = abandon && void_finished(exam, name);
        if (*ended == 0)
            status = no_open_session(exam, name, err);
    }
    return db_end(exam, status, err);
}

static tailor_status reinstate_finished(tailor_exam *exam, exam_loop *loop,
                                        const tailor_session *session, tailor_error *err)
{
    tailor_status status = exam_loop_for(loop, exam, session, err);
    if (status == TAILOR_OK)
        status = exam_loop_restore(loop, session, err);
    if (status != TAILOR_OK)
        return status;
    /* Release 0.1.0 erased the stop reason of a session that it voided. */
    tailor_outcome unused;
    db_run(exam,
           "UPDATE sessions SET status = 'finished', stop_reason = ifnull(stop_reason, ?) WHERE id "
           "= ?",
           db_text(exam_loop_end(loop, EXAM_CLOSED, &unused)), db_int(session->id));
    exam_rescore_latecomer(exam, session);
    return TAILOR_OK;
}

static tailor_status reinstate(tailor_exam *exam, exam_loop *loop, const char *name,
                               tailor_session *out, tailor_error *err)
{
    tailor_session latest;
    bool known = exam_session_latest(exam, name, &latest);
    if (known && g_strcmp0(latest.stop_reason, EXAM_CLOSED) == 0 &&
        exam_session_reopen(exam, &latest)) {
        *out = latest;
        return TAILOR_OK;
    }
    sqlite3_stmt *row =
        db_query(exam,
                 EXAM_SESSIONS
                 " WHERE folded = ? AND +status = 'abandoned' ORDER BY attempt DESC, part DESC",
                 exam_examinee_key(exam, name));
    if (!known || !db_row(exam, row))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: '%s' has no abandoned session, and none to reopen after closing; "
                           "`tailor results` lists the sessions",
                           exam->path, name);
    exam_session_read(exam, row, out);
    if (db_integer(
            exam,
            "SELECT 1 FROM sessions AS voided JOIN sessions USING (examinee, attempt, section)"
            " WHERE voided.id = ? AND sessions.status != 'abandoned'",
            db_int(out->id)))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: '%s' has begun the section '%s' again since, and a sitting has one "
                           "score for each section",
                           exam->path, name, out->section);
    tailor_status status;
    if (db_integer(exam, "SELECT 1 FROM scores WHERE session = ?", db_int(out->id)))
        status = reinstate_finished(exam, loop, out, err);
    else if (out->id == latest.id && exam_session_reopen(exam, out))
        status = TAILOR_OK;
    else
        status = score_as_it_stands(exam, loop, out, err);
    /* The examinee has moved on, and a later sitting must not show this result in place of theirs.
     */
    db_run(exam, "UPDATE sessions SET result_due = 0 WHERE id = ?", db_int(out->id));
    exam_session_get(exam, out->id, out);
    return status;
}

tailor_status tailor_exam_reinstate(tailor_exam *exam, const char *examinee, tailor_session *out,
                                    tailor_error *err)
{
    const char *name;
    tailor_status status = exam_examinee_name(exam, examinee, &name, err);
    if (status != TAILOR_OK)
        return status;
    exam_loop loop = {0};
    db_write(exam);
    status = reinstate(exam, &loop, name, out, err);
    exam_loop_clear(&loop);
    return db_end(exam, status, err);
}
