/* When an exam can be taken, and what a supervisor does to its clocks. Times are milliseconds since
 * 1970. */
#ifndef TAILOR_ROSTER_SCHEDULE_H
#define TAILOR_ROSTER_SCHEDULE_H

#include "itembank/exam/exam.h"

typedef struct {
    int64_t opens_at, closes_at; /* 0 for none */
    bool paused;                 /* the whole room: whoever begins now begins paused */
} tailor_schedule;

#define TAILOR_TIME_UNCHANGED INT64_C(-1)

tailor_status tailor_exam_schedule(tailor_exam *exam, tailor_schedule *out, tailor_error *err);
/* Nobody can begin outside these times, and closing ends every test as a time limit does. */
tailor_status tailor_exam_set_times(tailor_exam *exam, int64_t opens_at, int64_t closes_at,
                                    tailor_error *err);

/* Stops or restarts the clocks of one examinee or, with NULL, of the room, and counts the sessions
 * that this changes. A paused session takes no answer, and its closing time moves with it. */
tailor_status tailor_exam_pause(tailor_exam *exam, const char *examinee, bool pause,
                                size_t *changed, tailor_error *err);

typedef struct {
    size_t extended, reopened; /* the second are among the first */
} tailor_time_given;

/* Gives one examinee these minutes more; if their time has run out, it reopens their test with that
 * long from now. With NULL it moves everybody's deadline, and reopens the tests that then have time
 * left. */
tailor_status tailor_exam_give_time(tailor_exam *exam, const char *examinee, double minutes,
                                    tailor_time_given *out, tailor_error *err);

/* "Sat 2 Jan 2027 09:00 CET", in the computer's time zone; NULL for 0. Free with g_free. */
char *tailor_local_time_text(int64_t moment);

#endif
