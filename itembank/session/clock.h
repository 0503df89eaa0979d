/* A session's clock and deadlines, in milliseconds since 1970. For this folder only. */
#ifndef TAILOR_SESSION_CLOCK_H
#define TAILOR_SESSION_CLOCK_H

#include "itembank/exam/records.h"
#include "itembank/exam/versions.h"

/* The time on the session's clock, which setting the computer's does not move. */
int64_t exam_session_now(const tailor_session *session);
/* Makes the session's clock read now at this instant, here and in the file. */
void exam_session_set_clock(tailor_exam *exam, tailor_session *session, int64_t now);
/* Sets the clock again if the computer has restarted, and so that it is not behind latest, the last
 * time on record. */
void exam_session_check_clock(tailor_exam *exam, tailor_session *session, int64_t latest);

/* Stops the session's clock or lets it run on from where it stood, here and in the file. */
void exam_session_pause(tailor_exam *exam, tailor_session *session, bool pause);

/* When the exam closes for this session, whose extra time reaches beyond the common closing. */
int64_t exam_session_closing(const tailor_session *session);
/* When the test, or a question shown at this moment, runs out; TAILOR_NO_DEADLINE if never. */
int64_t exam_session_deadline(const tailor_session *session);
int64_t exam_question_deadline(const tailor_session *session, int64_t shown_at);
bool exam_session_is_overdue(const tailor_session *session);

#endif
