#include "itembank/session/sessions.h"

enum { LONGEST_ID = 200 };

static const char *const STATUSES[] = {
    [TAILOR_OPEN] = "open", [TAILOR_FINISHED] = "finished", [TAILOR_ABANDONED] = "abandoned"};

const char *tailor_session_status_name(tailor_session_status status)
{
    return STATUSES[status];
}

void exam_session_read(tailor_exam *exam, sqlite3_stmt *row, tailor_session *out)
{
    *out = (tailor_session){.id = sqlite3_column_int64(row, 0),
                            .examinee = db_column_kept(exam, row, 1),
                            .attempt = sqlite3_column_int(row, 2),
                            .design = sqlite3_column_int64(row, 3),
                            .gates = sqlite3_column_int64(row, 4),
                            .seed = (uint64_t)sqlite3_column_int64(row, 5),
                            .stream = (uint32_t)sqlite3_column_int64(row, 6),
                            .prior_mean = sqlite3_column_double(row, 7),
                            .prior_sd = sqlite3_column_double(row, 8),
                            .extra_time = sqlite3_column_double(row, 9),
                            .added_minutes = sqlite3_column_double(row, 10),
                            .status = (tailor_session_status)db_column_word(exam, row, 11, STATUSES,
                                                                            G_N_ELEMENTS(STATUSES)),
                            .started_at = db_column_time(row, 12),
                            .ended_at = db_column_time(row, 13),
                            .stop_reason = db_column_kept(exam, row, 14),
                            .result_due = sqlite3_column_int(row, 15),
                            .rules = sqlite3_column_int(row, 16),
                            .hosted = sqlite3_column_int(row, 17),
                            .boot = db_column_kept(exam, row, 18),
                            .booted_at = db_column_time(row, 19)};
    out->section = db_column_kept(exam, row, 20);
    out->visit = db_column_kept(exam, row, 21);
    out->sections_left = sqlite3_column_int(row, 22);
    out->closes_at = db_column_time(row, 23);
    out->paused_at = db_column_time(row, 24);
    out->paused_for = db_column_time(row, 25);
    /* An abandoned session keeps its reason on file, in case it is reinstated. */
    if (out->status != TAILOR_FINISHED)
        out->stop_reason = NULL;
    out->settings = exam_design_settings(exam, out->design);
}

void exam_session_get(tailor_exam *exam, int64_t id, tailor_session *out)
{
    sqlite3_stmt *row = db_query(exam, EXAM_SESSIONS " WHERE s.id = ?", db_int(id));
    if (!db_row(exam, row))
        db_damaged(exam, "a session is missing");
    exam_session_read(exam, row, out);
}

bool exam_session_latest(tailor_exam *exam, const char *examinee, tailor_session *out)
{
    sqlite3_stmt *row =
        db_query(exam, EXAM_SESSIONS " WHERE folded = ? ORDER BY attempt DESC, part DESC",
                 exam_examinee_key(exam, examinee));
    if (!db_row(exam, row))
        return false;
    exam_session_read(exam, row, out);
    return true;
}

tailor_status exam_examinee_name(tailor_exam *exam, const char *given, const char **out,
                                 tailor_error *err)
{
    /* Keyboards differ in how they compose an accent; the person is the same. */
    g_autofree char *name =
        g_utf8_validate(given, -1, NULL) ? g_utf8_normalize(given, -1, G_NORMALIZE_NFC) : NULL;
    if (!name || !*g_strstrip(name) || g_utf8_strlen(name, -1) > LONGEST_ID)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "an examinee's id must be 1 to %d characters of UTF-8 text", LONGEST_ID);
    *out = g_string_chunk_insert_const(exam->texts, name);
    return TAILOR_OK;
}

char *exam_examinee_folded(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

db_value exam_examinee_key(tailor_exam *exam, const char *name)
{
    g_autofree char *folded = exam_examinee_folded(name);
    return db_text(g_string_chunk_insert_const(exam->texts, folded));
}

tailor_status exam_sessions_query(tailor_exam *exam, const char *examinee, bool by_design,
                                  sqlite3_stmt **out, tailor_error *err)
{
    if (!examinee) {
        *out = db_query(exam, by_design ? EXAM_SESSIONS " ORDER BY design, s.id"
                                        : EXAM_SESSIONS " ORDER BY s.id");
        return TAILOR_OK;
    }
    const char *name;
    tailor_session latest;
    tailor_status status = exam_examinee_name(exam, examinee, &name, err);
    if (status != TAILOR_OK)
        return status;
    if (!exam_session_latest(exam, name, &latest))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: '%s' has no session; `tailor results` lists the examinees",
                           exam->path, name);
    *out = db_query(exam, EXAM_SESSIONS " WHERE folded = ? ORDER BY attempt, part",
                    exam_examinee_key(exam, name));
    return TAILOR_OK;
}

int64_t exam_examinee_row(tailor_exam *exam, const char *name)
{
    int64_t id = db_integer(exam, "SELECT id FROM examinees WHERE folded = ?",
                            exam_examinee_key(exam, name));
    return id ? id
              : db_insert(exam, "INSERT INTO examinees (name, folded) VALUES (?, ?)", db_text(name),
                          exam_examinee_key(exam, name));
}

void exam_allowances_get(tailor_exam *exam, const char *name, tailor_allowances *out)
{
    *out = (tailor_allowances){0};
    sqlite3_stmt *row = db_query(
        exam,
        "SELECT extra_time, extra_attempts, prior_mean, prior_sd FROM examinees WHERE folded = ?",
        exam_examinee_key(exam, name));
    if (db_row(exam, row))
        *out = (tailor_allowances){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                                   sqlite3_column_double(row, 2), sqlite3_column_double(row, 3)};
}

void exam_session_end(tailor_exam *exam, const tailor_session *session,
                      tailor_session_status status, const char *stop_reason)
{
    tailor_session running = *session;
    if (running.paused_at)
        exam_session_pause(exam, &running, false);
    db_run(exam, "UPDATE answers SET code = 'unreached' WHERE session = ? AND code = 'pending'",
           db_int(session->id));
    db_run(
        exam,
        "UPDATE sessions SET status = ?1, stop_reason = ?2, result_due = ?3, ended_at ="
        " paused_for +"
        " max(?4, (SELECT ifnull(max(shown_at), 0) FROM answers WHERE session = ?5)) WHERE id = ?5",
        db_text(STATUSES[status]), db_text(stop_reason), db_int(status == TAILOR_FINISHED),
        db_int(MIN(exam_session_now(&running), exam_session_deadline(session))),
        db_int(session->id));
}

void exam_session_report(tailor_exam *exam, const tailor_session *session,
                         const tailor_error *cause, GArray *problems)
{
    tailor_difference problem = {*session, g_string_chunk_insert(exam->texts, cause->message)};
    g_array_append_val(problems, problem);
}
