/* Replays stored sessions through the engine. */
#include "itembank/session/course.h"
#include "itembank/session/outcome.h"

static void check_structure(tailor_exam *exam)
{
    sqlite3_stmt *row = db_query(exam, "PRAGMA integrity_check(1)");
    const char *verdict = db_row(exam, row) ? db_column_text(row, 0) : NULL;
    if (verdict && strcmp(verdict, "ok") != 0)
        db_damaged(exam, verdict);
}

static tailor_status check_ending(exam_course *course, const tailor_session *session,
                                  tailor_error *err)
{
    tailor_outcome stored, replayed;
    if (!exam_outcome_get(course->exam, session->id, 0, &stored))
        return tailor_fail(err, TAILOR_ERR_DATA, "the session is finished but has no score");
    bool closed = g_strcmp0(session->stop_reason, EXAM_CLOSED) == 0;
    const char *reason = exam_course_end(
        course, closed ? EXAM_CLOSED : tailor_stop_name(TAILOR_STOP_TIME), &replayed);
    if (g_strcmp0(reason, session->stop_reason) != 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the record stops for the reason '%s', but the engine for '%s'",
                           session->stop_reason ? session->stop_reason : "", reason);
    if (!exam_outcome_equal(&stored, &replayed))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the record has theta %.6f, SE %.6f, length %d and decision %d, but the "
                           "engine gives %.6f, %.6f, %d and %d",
                           stored.theta, stored.se, stored.length, stored.decision, replayed.theta,
                           replayed.se, replayed.length, replayed.decision);
    return TAILOR_OK;
}

static void check_session(tailor_exam *exam, exam_course *course, const tailor_session *session,
                          GArray *differences)
{
    tailor_error finding;
    tailor_status status = exam_course_for(course, exam, session, &finding);
    if (status == TAILOR_OK)
        status = exam_course_replay(course, session, &finding);
    if (status == TAILOR_OK && session->status == TAILOR_FINISHED)
        status = check_ending(course, session, &finding);
    if (status != TAILOR_OK) {
        tailor_difference difference = {*session,
                                        g_string_chunk_insert(exam->texts, finding.message)};
        g_array_append_val(differences, difference);
    }
}

tailor_status tailor_exam_verify(tailor_exam *exam, const char *examinee,
                                 const tailor_progress *progress, GArray *differences,
                                 size_t *sessions, tailor_error *err)
{
    db_read(exam);
    check_structure(exam);
    double total = (double)db_integer(exam, "SELECT max(id) FROM sessions");
    exam_course course = {0};
    sqlite3_stmt *row = NULL;
    tailor_status status = exam_sessions_query(exam, examinee, true, &row, err);
    for (*sessions = 0; status == TAILOR_OK && db_row(exam, row); ++*sessions) {
        tailor_session session;
        exam_session_read(exam, row, &session);
        check_session(exam, &course, &session, differences);
        if (!tailor_progress_report(progress, "Replaying", (double)*sessions / total))
            status = tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    exam_course_clear(&course);
    return db_end(exam, status, err);
}
