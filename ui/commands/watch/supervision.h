/* The people that `watch` lists, and the keys that act on their clocks. */
#ifndef UI_COMMANDS_WATCH_SUPERVISION_H
#define UI_COMMANDS_WATCH_SUPERVISION_H

#include "itembank/exam/records.h"
#include "itembank/roster/roster.h"
#include "itembank/roster/schedule.h"
#include "ui/screens/field.h"

typedef struct {
    const char *id;
    const tailor_seat *seat;       /* NULL if they have not begun */
    const tailor_enrollee *person; /* NULL if they are not on a roster */
} ui_attendee;

typedef struct {
    const char *path;
    GArray *roster;    /* tailor_enrollee */
    GArray *attendees; /* those at work, then those who have not begun, then the finished */
    long not_begun;
    tailor_schedule schedule;

    int selected;            /* a place among the attendees... */
    const char *selected_id; /* ...that follows this person as the list changes; or NULL */
    bool asking;             /* for minutes... */
    const char *recipient;   /* ...to give this examinee, or with NULL everybody */
    ui_field minutes;
    char *notice; /* what the last key did */
    bool failed;
} ui_supervision;

void ui_supervision_init(ui_supervision *desk, const char *path);
void ui_supervision_clear(ui_supervision *desk);
/* Joins the roster to the room's seats, which must outlast the attendees. */
tailor_status ui_supervision_read(ui_supervision *desk, tailor_exam *exam, const tailor_room *room,
                                  tailor_error *err);
void ui_supervision_move(ui_supervision *desk, int rows);
/* Returns whether the key was one of its own. */
bool ui_supervision_key(ui_supervision *desk, ui_key key);
/* Draws the question or the notice, if there is one, in the rows just above this one. Call it last,
 * since it places the cursor. */
void ui_supervision_draw(const ui_supervision *desk, int row);
/* "Paused", "Opens ..." or "Closes ..."; NULL if there is nothing to say. Free with g_free. */
char *ui_schedule_text(const tailor_schedule *schedule, int64_t now);

#endif
