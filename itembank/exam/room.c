/* Who is where, and how often items have been shown. */
#include "itembank/session/outcome.h"
#include "itembank/session/sessions.h"

#include <math.h>

/* A finished seat shows what `results` lists, which may be no score at all. */
static void show_final_score(tailor_exam *exam, tailor_seat *seat)
{
    int64_t session = seat->session.id;
    tailor_outcome outcome;
    exam_outcome_get(exam, session, exam_outcome_latest(exam, session), &outcome);
    tailor_scaled score = tailor_outcome_score(&outcome, seat->session.settings, 0);
    seat->theta = score.theta;
    seat->se = score.se;
}

static void add_seats(tailor_exam *exam, sqlite3_stmt *sessions, GArray *seats)
{
    while (db_row(exam, sessions)) {
        tailor_seat seat = {.theta = NAN, .se = NAN};
        exam_session_read(exam, sessions, &seat.session);
        seat.deadline = exam_session_deadline(&seat.session);
        seat.connected = seat.session.status == TAILOR_OPEN &&
                         exam_examinee_is_locked(exam, seat.session.examinee);
        sqlite3_stmt *row = db_query(exam,
                                     "SELECT position, shown_at, theta, se FROM answers"
                                     " WHERE session = ? ORDER BY position DESC",
                                     db_int(seat.session.id));
        while (isnan(seat.theta) && db_row(exam, row)) {
            if (seat.question == 0) {
                seat.question = sqlite3_column_int(row, 0);
                seat.shown_at = db_column_time(row, 1);
            }
            seat.theta = db_column_real(row, 2);
            seat.se = db_column_real(row, 3);
        }
        if (seat.session.status == TAILOR_FINISHED)
            show_final_score(exam, &seat);
        /* From the session's clock to the room's. */
        int64_t shift = exam_now() - exam_session_now(&seat.session);
        seat.shown_at += shift;
        if (seat.deadline != TAILOR_NO_DEADLINE)
            seat.deadline += shift;
        g_array_append_val(seats, seat);
    }
}

static void add_items(tailor_exam *exam, sqlite3_stmt *row, GArray *items)
{
    while (db_row(exam, row)) {
        tailor_item_use use = {db_column_kept(exam, row, 0), sqlite3_column_int(row, 1),
                               sqlite3_column_int64(row, 2)};
        g_array_append_val(items, use);
    }
}

/* Exposure is a share of these, since only one section of a sitting can show an item. */
static int64_t count_sittings(tailor_exam *exam)
{
    return db_integer(exam, "SELECT count(*) FROM sessions WHERE part = 1");
}

tailor_status tailor_exam_room(tailor_exam *exam, int most, tailor_room *room, tailor_error *err)
{
    g_array_set_size(room->seats, 0);
    g_array_set_size(room->items, 0);
    db_read(exam);
    for (tailor_session_status status = TAILOR_OPEN; status <= TAILOR_ABANDONED; status++)
        room->sessions[status] = db_integer(exam, "SELECT count(*) FROM sessions WHERE status = ?",
                                            db_text(tailor_session_status_name(status)));
    room->sittings = count_sittings(exam);
    room->now = exam_now();
    add_seats(exam, db_query(exam, EXAM_SESSIONS " WHERE status = 'open' ORDER BY +name"),
              room->seats);
    add_seats(exam,
              db_query(exam,
                       EXAM_SESSIONS " WHERE status = 'finished' ORDER BY ended_at DESC LIMIT ?",
                       db_int(most)),
              room->seats);
    add_items(
        exam,
        db_query(exam,
                 "SELECT name, 0, shown FROM items WHERE shown > 0 ORDER BY shown DESC, id LIMIT ?",
                 db_int(most)),
        room->items);
    return db_end(exam, TAILOR_OK, err);
}

tailor_status tailor_exam_item_use(tailor_exam *exam, GArray *items, int64_t *sessions,
                                   tailor_error *err)
{
    db_read(exam);
    *sessions = count_sittings(exam);
    add_items(exam,
              db_query(exam,
                       "SELECT name, number, shown FROM bank_items"
                       " JOIN versions ON versions.id = version JOIN items ON items.id = item"
                       " WHERE bank = ? ORDER BY position",
                       db_int(exam->bank)),
              items);
    return db_end(exam, TAILOR_OK, err);
}

tailor_status tailor_exam_item_versions(tailor_exam *exam, const char *id, GPtrArray *versions,
                                        tailor_error *err)
{
    db_read(exam);
    sqlite3_stmt *row = db_query(exam,
                                 "SELECT versions.id FROM versions JOIN items ON items.id = item"
                                 " WHERE name = ? ORDER BY number",
                                 db_text(id));
    while (db_row(exam, row))
        g_ptr_array_add(versions,
                        (gpointer)&exam_version_get(exam, sqlite3_column_int64(row, 0))->question);
    return db_end(exam, TAILOR_OK, err);
}
