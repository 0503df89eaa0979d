/* A room lasts while anyone in it is at work. The first to come after that finds it empty, so the
 * cap holds in each sitting, whatever the earlier ones saw. Counts are kept by the item's identity,
 * and so outlast edits of the bank and the design. */
#include "itembank/session/room.h"

#include "itembank/exam/versions.h"
#include "tailor/exposure.h"
#include "tailor/room.h"

/* An open session that has been shown nothing for this long no longer keeps its room going. */
enum { ABSENT_AFTER_MS = 3600000 };

typedef struct {
    tailor_exam *exam;
    int64_t session;
    const exam_form *form;
    const tailor_test *test;
} seat;

/* What stands for the people in room_counts, in place of an item. Each section counts its own. */
static int64_t people_row(const exam_form *form)
{
    const char *section = tailor_settings_text(tailor_design_settings(form->design), "section");
    return *section ? -1 - (int64_t)g_str_hash(section) : 0;
}

static int64_t count(void *context, size_t group, tailor_item_id item, int change)
{
    const seat *at = context;
    int64_t row = item == TAILOR_NO_ITEM ? people_row(at->form)
                                         : g_array_index(at->form->scored, exam_entry, item).item;
    if (change != 0)
        db_run(at->exam,
               "INSERT INTO room_counts (band, item, count) VALUES (?1, ?2, ?3)"
               " ON CONFLICT (band, item) DO UPDATE SET count = count + ?3",
               db_int((int64_t)group), db_int(row), db_int(change));
    return db_integer(at->exam, "SELECT count FROM room_counts WHERE band = ? AND item = ?",
                      db_int((int64_t)group), db_int(row));
}

static void passed_over(void *context, size_t band, tailor_item_id item)
{
    const seat *at = context;
    db_run(at->exam,
           "INSERT OR IGNORE INTO passed_over (session, step, item, band) VALUES (?, ?, ?, ?)",
           db_int(at->session), db_int((int64_t)tailor_test_length(at->test)),
           db_int(g_array_index(at->form->scored, exam_entry, item).item), db_int((int64_t)band));
}

static void take_seat(const seat *at, const tailor_room *room)
{
    tailor_exam *exam = at->exam;
    if (!db_integer(exam,
                    "SELECT 1 FROM sessions CROSS JOIN room_seats ON room_seats.session = id"
                    " CROSS JOIN answers ON answers.session = id"
                    " WHERE status = 'open' AND shown_at > ?",
                    db_int(exam_now() - ABSENT_AFTER_MS))) {
        db_run(exam, "DELETE FROM room_seats");
        db_run(exam, "DELETE FROM room_counts");
    }
    db_run(exam, "INSERT INTO room_seats (session) VALUES (?)", db_int(at->session));
    tailor_room_enter(room, at->test);
}

tailor_status exam_room_next(tailor_exam *exam, int64_t session, const exam_form *form,
                             tailor_test *test, tailor_item_id *out, tailor_error *err)
{
    if (!tailor_design_has_cap(form->design))
        return tailor_test_next(test, out, err);
    seat at = {exam, session, form, test};
    tailor_room room = {&at, count, passed_over};
    if (!db_integer(exam, "SELECT 1 FROM room_seats WHERE session = ?", db_int(session)))
        take_seat(&at, &room);
    return tailor_room_next(&room, test, out, err);
}

void exam_room_recall(tailor_exam *exam, int64_t session, const exam_form *form, tailor_test *test)
{
    if (!tailor_design_has_cap(form->design))
        return;
    sqlite3_stmt *row =
        db_query(exam, "SELECT item FROM passed_over WHERE session = ? AND step = ?",
                 db_int(session), db_int((int64_t)tailor_test_length(test)));
    while (db_row(exam, row)) {
        int64_t item = sqlite3_column_int64(row, 0);
        const exam_entry *entries = (void *)form->scored->data;
        tailor_item_id position = 0;
        while (position < form->scored->len && entries[position].item != item)
            position++;
        if (position < form->scored->len)
            tailor_test_pass_over(test, position);
        else
            db_damaged(exam, "a session passed over an item that its bank lacks");
    }
}
