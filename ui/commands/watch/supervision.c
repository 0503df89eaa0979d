#include "ui/commands/watch/supervision.h"

#include "ui/report/text.h"
#include "ui/screens/wording.h"

enum { MARGIN = 2, MINUTE_DIGITS = 4 };

void ui_supervision_init(ui_supervision *desk, const char *path)
{
    *desk = (ui_supervision){.path = path,
                             .roster = g_array_new(FALSE, FALSE, sizeof(tailor_enrollee)),
                             .attendees = g_array_new(FALSE, FALSE, sizeof(ui_attendee)),
                             .minutes = {.text = g_string_new(NULL)}};
}

void ui_supervision_clear(ui_supervision *desk)
{
    g_array_unref(desk->roster);
    g_array_unref(desk->attendees);
    g_string_free(desk->minutes.text, TRUE);
    g_free(desk->notice);
}

static void add_seats(ui_supervision *desk, const tailor_room *room, GHashTable *people, bool open)
{
    for (guint i = 0; i < room->seats->len; i++) {
        const tailor_seat *seat = &g_array_index(room->seats, tailor_seat, i);
        const char *id = seat->session.examinee;
        ui_attendee entry = {id, seat, g_hash_table_lookup(people, id)};
        if ((seat->session.status == TAILOR_OPEN) == open)
            g_array_append_val(desk->attendees, entry);
    }
}

static const ui_attendee *attendee(const ui_supervision *desk, int place)
{
    return place < (int)desk->attendees->len ? &g_array_index(desk->attendees, ui_attendee, place)
                                             : NULL;
}

void ui_supervision_move(ui_supervision *desk, int rows)
{
    desk->selected = MAX(0, MIN(desk->selected + rows, (int)desk->attendees->len - 1));
    const ui_attendee *entry = attendee(desk, desk->selected);
    desk->selected_id = entry ? entry->id : NULL;
}

static void follow_selection(ui_supervision *desk)
{
    const ui_attendee *entry = attendee(desk, desk->selected);
    bool found = entry && g_strcmp0(entry->id, desk->selected_id) == 0;
    for (int i = 0; !found && (entry = attendee(desk, i)); i++) {
        found = g_strcmp0(entry->id, desk->selected_id) == 0;
        if (found)
            desk->selected = i;
    }
    ui_supervision_move(desk, 0);
}

tailor_status ui_supervision_read(ui_supervision *desk, tailor_exam *exam, const tailor_room *room,
                                  tailor_error *err)
{
    g_array_set_size(desk->roster, 0);
    g_array_set_size(desk->attendees, 0);
    tailor_status status = tailor_exam_roster(exam, desk->roster, err);
    if (status == TAILOR_OK)
        status = tailor_exam_schedule(exam, &desk->schedule, err);
    g_autoptr(GHashTable) people = g_hash_table_new(g_str_hash, g_str_equal);
    tailor_enrollee *roster = (void *)desk->roster->data;
    for (guint i = 0; i < desk->roster->len; i++)
        g_hash_table_insert(people, (gpointer)roster[i].id, &roster[i]);
    add_seats(desk, room, people, true);
    desk->not_begun = 0;
    for (guint i = 0; i < desk->roster->len; i++) {
        ui_attendee entry = {roster[i].id, NULL, &roster[i]};
        desk->not_begun += !roster[i].has_begun;
        if (!roster[i].has_begun)
            g_array_append_val(desk->attendees, entry);
    }
    add_seats(desk, room, people, false);
    follow_selection(desk);
    return status;
}

static char *paused_text(const char *examinee, bool pause, size_t changed)
{
    if (!examinee)
        return g_strdup(pause ? "The room is paused; P resumes." : "The room goes on.");
    if (changed == 0)
        return g_strdup_printf("The time of %s has run out; t reopens the test.", examinee);
    return g_strdup_printf(pause ? "%s is paused; p resumes." : "%s goes on.", examinee);
}

static char *given_text(const char *examinee, double minutes, tailor_time_given given)
{
    if (examinee && given.reopened)
        return g_strdup_printf("Reopened for %g min: %s can connect again.", minutes, examinee);
    if (examinee)
        return g_strdup_printf("%s has %g min more.", examinee, minutes);
    g_autofree char *tests = ui_counted(given.extended, "timed test");
    return g_strdup_printf("%g min more for %s; %zu reopened.", minutes, tests, given.reopened);
}

/* Adds the minutes or, without any, pauses or resumes. `watch` itself only reads, so that it works
 * on a file that it may not write. */
static void act(ui_supervision *desk, const char *examinee, double minutes, bool pause)
{
    tailor_exam *exam;
    tailor_error error;
    tailor_time_given given = {0};
    size_t changed = 0;
    tailor_status status = tailor_exam_open(desk->path, TAILOR_EXAM_WRITE, &exam, &error);
    if (status == TAILOR_OK)
        status = minutes > 0 ? tailor_exam_give_time(exam, examinee, minutes, &given, &error)
                             : tailor_exam_pause(exam, examinee, pause, &changed, &error);
    tailor_exam_close(exam);
    desk->failed = status != TAILOR_OK;
    if (desk->failed)
        desk->notice = g_strdup(error.message);
    else
        desk->notice = minutes > 0 ? given_text(examinee, minutes, given)
                                   : paused_text(examinee, pause, changed);
}

static void on_minutes(ui_supervision *desk, ui_key key)
{
    double minutes = g_ascii_strtod(desk->minutes.text->str, NULL);
    if (key.character == '\n' && minutes > 0)
        act(desk, desk->recipient, minutes, false);
    if (key.character == '\n' || key.character == UI_ESCAPE)
        desk->asking = false;
    else if (!key.character || (key.character >= '0' && key.character <= '9'))
        ui_field_edit(&desk->minutes, key, MINUTE_DIGITS);
}

bool ui_supervision_key(ui_supervision *desk, ui_key key)
{
    if (key.pasted || (!key.character && (!key.code || key.code == KEY_RESIZE)))
        return true;
    g_clear_pointer(&desk->notice, g_free);
    const ui_attendee *entry = attendee(desk, desk->selected);
    if (desk->asking) {
        on_minutes(desk, key);
    } else if (key.character == 'P') {
        act(desk, NULL, 0, !desk->schedule.paused);
    } else if (key.character == 'p' && entry) {
        act(desk, entry->id, 0, !entry->seat || !entry->seat->session.paused_at);
    } else if (key.character == 'T' || (key.character == 't' && entry)) {
        desk->asking = true;
        desk->recipient = key.character == 't' ? entry->id : NULL;
        g_string_truncate(desk->minutes.text, 0);
        desk->minutes.cursor = 0;
    } else {
        return false;
    }
    return true;
}

void ui_supervision_draw(const ui_supervision *desk, int row)
{
    int width = MAX(1, COLS - 2 * MARGIN);
    curs_set(desk->asking);
    if (desk->asking) {
        g_autofree char *question = g_strdup_printf(
            "More minutes for %s:", desk->recipient ? desk->recipient : "everybody");
        ui_put_repeated(row - 1, 0, COLS, UI_ROLE_PLAIN, " ");
        int end =
            MARGIN + 1 +
            ui_screen_put(row - 1, MARGIN, width - MINUTE_DIGITS - 3, UI_ROLE_ACCENT, question);
        int cursor = ui_field_draw(&desk->minutes, row - 1, end, MINUTE_DIGITS + 2);
        move(row - 1, cursor);
    } else if (desk->notice) {
        g_auto(GStrv) lines = ui_text_wrap(desk->notice, width);
        int top = row - (int)g_strv_length(lines);
        for (int i = 0; lines[i]; i++) {
            ui_put_repeated(top + i, 0, COLS, UI_ROLE_PLAIN, " ");
            ui_screen_put(top + i, MARGIN, width, desk->failed ? UI_ROLE_WARNING : UI_ROLE_ACCENT,
                          lines[i]);
        }
    }
}

char *ui_schedule_text(const tailor_schedule *schedule, int64_t now)
{
    if (schedule->paused)
        return g_strdup("The room is paused");
    bool early = now < schedule->opens_at;
    g_autofree char *when =
        tailor_local_time_text(early ? schedule->opens_at : schedule->closes_at);
    const char *verb = now < schedule->closes_at ? "Closes" : "Closed";
    return when ? g_strdup_printf("%s %s", early ? "Opens" : verb, when) : NULL;
}
