/* Allowances for examinees, and ending their sessions. */
#include "itembank/session/course.h"
#include "itembank/session/outcome.h"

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

static tailor_status add_time(tailor_exam *exam, const char *name, double minutes,
                              tailor_error *err)
{
    tailor_session session;
    if (!exam_session_latest(exam, name, &session) || session.status != TAILOR_OPEN)
        return no_open_session(exam, name, err);
    if (exam_session_deadline(&session) == TAILOR_NO_DEADLINE)
        return tailor_fail(err, TAILOR_ERR_DATA, "the session of '%s' has no time limit to extend",
                           name);
    db_run(exam, "UPDATE sessions SET added_minutes = added_minutes + ? WHERE id = ?",
           db_real(minutes), db_int(session.id));
    return TAILOR_OK;
}

tailor_status tailor_exam_allow(tailor_exam *exam, const char *examinee,
                                tailor_allowances *allowances, double added_minutes,
                                tailor_error *err)
{
    const char *name;
    tailor_status status = exam_examinee_name(exam, examinee, &name, err);
    if (status != TAILOR_OK)
        return status;
    db_write(exam);
    int64_t id = exam_examinee_row(exam, name);
    db_run(exam,
           "UPDATE examinees SET extra_time = ifnull(?, extra_time),"
           " extra_attempts = ifnull(?, extra_attempts), prior_mean = ifnull(?, prior_mean),"
           " prior_sd = ifnull(?, prior_sd) WHERE id = ?",
           db_real(allowances->extra_time), db_real(allowances->extra_attempts),
           db_real(allowances->prior_mean), db_real(allowances->prior_sd), db_int(id));
    bool sets_mean = !isnan(allowances->prior_mean);
    exam_allowances_get(exam, name, allowances);
    db_run(exam, "UPDATE sessions SET extra_time = ? WHERE examinee = ? AND status = 'open'",
           db_real(allowances->extra_time), db_int(id));
    if (sets_mean && allowances->prior_sd == 0)
        status = tailor_fail(err, TAILOR_ERR_DESIGN, "a prior of one's own also needs --prior-sd");
    else if (allowances->prior_sd > 0 && exam_bank_dimensions(exam, exam->bank) > 1)
        status = tailor_fail(err, TAILOR_ERR_DESIGN,
                             "--prior-sd: a prior of one's own is for banks of one trait");
    else if (added_minutes > 0)
        status = add_time(exam, name, added_minutes, err);
    return db_end(exam, status, err);
}

static tailor_status score_as_it_stands(exam_course *course, const tailor_session *session,
                                        tailor_error *err)
{
    tailor_status status = exam_course_replay(course, session, err);
    if (status != TAILOR_OK) {
        tailor_error_locate(err, "the session of '%s' cannot be scored, only abandoned",
                            session->examinee);
        return status;
    }
    bool overdue = exam_now() >= exam_session_deadline(session);
    return exam_course_finish(course, session,
                              overdue ? tailor_stop_name(TAILOR_STOP_TIME) : EXAM_CLOSED, err);
}

/* Only the last session, so that a repeated command cannot eat into earlier attempts. */
static bool void_finished(tailor_exam *exam, const char *name)
{
    tailor_session last;
    if (!exam_session_latest(exam, name, &last) || last.status != TAILOR_FINISHED)
        return false;
    db_run(exam,
           "UPDATE sessions SET status = 'abandoned', stop_reason = NULL, result_due = 0"
           " WHERE id = ?",
           db_int(last.id));
    return true;
}

tailor_status tailor_exam_end_sessions(tailor_exam *exam, const char *examinee, bool abandon,
                                       size_t *ended, tailor_error *err)
{
    const char *name = NULL;
    tailor_status status = examinee ? exam_examinee_name(exam, examinee, &name, err) : TAILOR_OK;
    if (status != TAILOR_OK)
        return status;
    exam_course course = {0};
    *ended = 0;
    db_write(exam);
    while (status == TAILOR_OK) {
        sqlite3_stmt *row =
            db_query(exam, EXAM_SESSIONS " WHERE status = 'open' AND folded = ifnull(?, folded)",
                     name ? exam_examinee_key(exam, name) : db_null());
        if (!db_row(exam, row))
            break;
        tailor_session session;
        exam_session_read(exam, row, &session);
        ++*ended;
        if (abandon)
            exam_session_end(exam, &session, TAILOR_ABANDONED, NULL);
        else if ((status = exam_course_for(&course, exam, &session, err)) == TAILOR_OK)
            status = score_as_it_stands(&course, &session, err);
    }
    exam_course_clear(&course);
    if (name && *ended == 0 && abandon)
        *ended = void_finished(exam, name);
    if (name && *ended == 0)
        status = no_open_session(exam, name, err);
    return db_end(exam, status, err);
}
