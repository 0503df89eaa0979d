/* The record is left as if the answer had never been given, so it replays like any other. What was
 * withdrawn goes in the table corrections, and a critical answer stays on view. */
#include "itembank/session/correction.h"

int exam_correctable_position(tailor_exam *exam, const tailor_session *session)
{
    if (session->status == TAILOR_ABANDONED)
        return 0;
    /* Not after the clock or an administrator has ended the test, and never two steps back. */
    return (int)db_integer(
        exam,
        "SELECT iif(code IN ('answered', 'omitted') AND NOT EXISTS (SELECT 1 FROM corrections"
        " WHERE session = ?1 AND position > answers.position), position, 0) FROM answers"
        " WHERE session = ?1 AND code != 'pending' ORDER BY position DESC",
        db_int(session->id));
}

tailor_status exam_withdraw_answer(exam_loop *loop, tailor_session *session, int position,
                                   int64_t shown_at, tailor_error *err)
{
    tailor_exam *exam = loop->exam;
    db_value id = db_int(session->id), at = db_int(position);
    db_run(exam,
           "INSERT INTO corrections (session, position, choice, withdrawn_at)"
           " SELECT session, position, choice, ? FROM answers WHERE session = ? AND position = ?",
           db_int(shown_at), id, at);
    db_run(exam,
           "UPDATE items SET shown = shown - 1 WHERE id IN (SELECT item FROM answers"
           " JOIN versions ON versions.id = version WHERE session = ? AND position > ?)",
           id, at);
    db_run(exam, "DELETE FROM answers WHERE session = ? AND position > ?", id, at);
    db_run(exam,
           "UPDATE answers SET code = 'pending', shown_at = ?, answered_at = NULL, choice = NULL,"
           " typed = NULL, category = NULL, theta = NULL, se = NULL"
           " WHERE session = ? AND position = ?",
           db_int(shown_at), id, at);
    db_run(exam, "DELETE FROM trait_scores WHERE session = ?", id);
    db_run(exam, "DELETE FROM scores WHERE session = ?", id);
    db_run(exam,
           "UPDATE sessions SET status = 'open', ended_at = NULL, stop_reason = NULL,"
           " result_due = 0 WHERE id = ?",
           id);
    exam_session_get(exam, session->id, session);
    tailor_status status = exam_loop_restore(loop, session, err);
    db_run(exam, "DELETE FROM passed_over WHERE session = ? AND step > ?", id,
           db_int((int64_t)tailor_test_length(loop->test)));
    return status;
}
