#include "itembank/roster/schedule.h"

#include "itembank/roster/admission.h"
#include "itembank/roster/people.h"

enum { MINUTE_MS = 60000 };

char *tailor_local_time_text(int64_t moment)
{
    g_autoptr(GDateTime) time = moment ? g_date_time_new_from_unix_local(moment / 1000) : NULL;
    return time ? g_date_time_format(time, "%a %-d %b %Y %H:%M %Z") : NULL;
}

static tailor_schedule read_schedule(tailor_exam *exam)
{
    sqlite3_stmt *row = db_query(exam, "SELECT opens_at, closes_at, paused FROM schedule");
    if (!db_row(exam, row))
        return (tailor_schedule){0};
    return (tailor_schedule){db_column_time(row, 0), db_column_time(row, 1),
                             sqlite3_column_int(row, 2)};
}

static void write_schedule(tailor_exam *exam, tailor_schedule schedule)
{
    db_run(exam, "REPLACE INTO schedule (id, opens_at, closes_at, paused) VALUES (1, ?, ?, ?)",
           db_int(schedule.opens_at), db_int(schedule.closes_at), db_int(schedule.paused));
}

tailor_status tailor_exam_schedule(tailor_exam *exam, tailor_schedule *out, tailor_error *err)
{
    db_read(exam);
    *out = read_schedule(exam);
    return db_end(exam, TAILOR_OK, err);
}

/* Pauses and added time in a sitting's earlier sections put off the closing of its later ones. */
#define TIME_CARRIED                                                                               \
    "SELECT CAST(total(paused_for + added_minutes * 60000) AS INTEGER) FROM sessions"

tailor_status tailor_exam_set_times(tailor_exam *exam, int64_t opens_at, int64_t closes_at,
                                    tailor_error *err)
{
    db_write(exam);
    tailor_schedule schedule = read_schedule(exam);
    int64_t closed_before = schedule.closes_at;
    schedule.opens_at = opens_at == TAILOR_TIME_UNCHANGED ? schedule.opens_at : opens_at;
    schedule.closes_at = closes_at == TAILOR_TIME_UNCHANGED ? schedule.closes_at : closes_at;
    if (schedule.closes_at && schedule.closes_at <= schedule.opens_at) {
        g_autofree char *opens = tailor_local_time_text(schedule.opens_at);
        g_autofree char *closes = tailor_local_time_text(schedule.closes_at);
        return db_end(exam,
                      tailor_fail(err, TAILOR_ERR_DESIGN,
                                  "the test would open on %s, but close on %s; give both times",
                                  opens, closes),
                      err);
    }
    write_schedule(exam, schedule);
    /* A test that an earlier closing has ended stays ended, though its examinee never came back. */
    if (schedule.closes_at != closed_before)
        db_run(exam,
               "UPDATE sessions AS s SET closes_at = iif(?1, ?1 + (" TIME_CARRIED
               " WHERE examinee = s.examinee AND attempt = s.attempt AND part < s.part), 0)"
               " WHERE status = 'open' AND (closes_at = 0 OR paused_at"
               " OR closes_at + paused_for + added_minutes * 60000 > ?2)",
               db_int(schedule.closes_at), db_int(exam_now()));
    return db_end(exam, TAILOR_OK, err);
}

tailor_status exam_admit(tailor_exam *exam, tailor_session *planned, tailor_error *err)
{
    db_value examinee = db_int(exam_examinee_find(exam, planned->examinee));
    if (db_integer(exam,
                   "SELECT EXISTS (SELECT 1 FROM roster)"
                   " AND NOT EXISTS (SELECT 1 FROM roster WHERE examinee = ?)",
                   examinee))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "'%s' is not on the roster of this test; an administrator can add "
                           "people with `tailor exam roster`",
                           planned->examinee);
    tailor_schedule schedule = read_schedule(exam);
    planned->started_at = exam_now();
    planned->paused_at = schedule.paused ? planned->started_at : 0;
    planned->closes_at =
        schedule.closes_at
            ? schedule.closes_at + db_integer(exam,
                                              TIME_CARRIED " WHERE examinee = ? AND attempt = ?",
                                              examinee, db_int(planned->attempt))
            : 0;
    bool early = planned->started_at < schedule.opens_at;
    if (!early && planned->started_at < exam_session_closing(planned))
        return TAILOR_OK;
    g_autofree char *when = tailor_local_time_text(early ? schedule.opens_at : schedule.closes_at);
    return tailor_fail(err, TAILOR_ERR_DATA, "this test %s on %s", early ? "opens" : "closed",
                       when);
}

void exam_schedule_session(tailor_exam *exam, const tailor_session *planned, int64_t id)
{
    if (planned->closes_at || planned->paused_at)
        db_run(exam,
               "UPDATE sessions SET closes_at = ?, paused_at = iif(?, started_at, 0) WHERE id = ?",
               db_int(planned->closes_at), db_int(planned->paused_at), db_int(id));
}

/* The latest session of one examinee or of each, if it is open or the clock has ended it. */
static tailor_status list_running(tailor_exam *exam, const char *examinee, GArray *sessions,
                                  tailor_error *err)
{
    int64_t only = 0;
    tailor_status status = examinee ? exam_examinee_require(exam, examinee, &only, err) : TAILOR_OK;
    sqlite3_stmt *row =
        db_query(exam,
                 EXAM_SESSIONS " WHERE ?1 IN (0, examinee) AND (status = 'open' OR status ="
                               " 'finished' AND stop_reason = ?2 AND NOT EXISTS (SELECT 1 FROM"
                               " sessions WHERE examinee = s.examinee"
                               " AND (attempt, part) > (s.attempt, s.part)))",
                 db_int(only), db_text(tailor_stop_name(TAILOR_STOP_TIME)));
    while (status == TAILOR_OK && db_row(exam, row)) {
        tailor_session session;
        exam_session_read(exam, row, &session);
        g_array_append_val(sessions, session);
    }
    if (status == TAILOR_OK && examinee && sessions->len == 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "'%s' has no test under way, and none that the clock has ended",
                           examinee);
    return status;
}

tailor_status tailor_exam_pause(tailor_exam *exam, const char *examinee, bool pause,
                                size_t *changed, tailor_error *err)
{
    g_autoptr(GArray) sessions = g_array_new(FALSE, FALSE, sizeof(tailor_session));
    *changed = 0;
    db_write(exam);
    tailor_status status = list_running(exam, examinee, sessions, err);
    for (guint i = 0; i < sessions->len; i++) {
        tailor_session *session = &g_array_index(sessions, tailor_session, i);
        if (session->status != TAILOR_OPEN || pause == (session->paused_at != 0) ||
            (pause && exam_session_is_overdue(session)))
            continue;
        exam_session_pause(exam, session, pause);
        ++*changed;
    }
    if (!examinee) {
        tailor_schedule schedule = read_schedule(exam);
        schedule.paused = pause;
        write_schedule(exam, schedule);
    }
    return db_end(exam, status, err);
}

static void extend(tailor_exam *exam, tailor_session *session, double minutes, bool from_now,
                   tailor_time_given *out)
{
    int64_t deadline = exam_session_deadline(session);
    if (deadline == TAILOR_NO_DEADLINE)
        return;
    double overdue = (double)MAX(0, exam_session_now(session) - deadline) / MINUTE_MS;
    bool ended = session->status != TAILOR_OPEN;
    if ((!from_now && minutes <= overdue) || (ended && !exam_session_reopen(exam, session)))
        return;
    db_run(exam, "UPDATE sessions SET added_minutes = added_minutes + ? WHERE id = ?",
           db_real(from_now ? minutes + overdue : minutes), db_int(session->id));
    if (!session->paused_at && overdue > 0 && read_schedule(exam).paused)
        exam_session_pause(exam, session, true);
    out->extended++;
    out->reopened += ended || overdue > 0;
}

tailor_status tailor_exam_give_time(tailor_exam *exam, const char *examinee, double minutes,
                                    tailor_time_given *out, tailor_error *err)
{
    g_autoptr(GArray) sessions = g_array_new(FALSE, FALSE, sizeof(tailor_session));
    *out = (tailor_time_given){0};
    db_write(exam);
    tailor_status status = list_running(exam, examinee, sessions, err);
    for (guint i = 0; i < sessions->len; i++)
        extend(exam, &g_array_index(sessions, tailor_session, i), minutes, examinee != NULL, out);
    if (status == TAILOR_OK && examinee && out->extended == 0)
        status = tailor_fail(err, TAILOR_ERR_DATA, "the test of '%s' has no time limit to extend",
                             examinee);
    return db_end(exam, status, err);
}
