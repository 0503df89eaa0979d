/* Whether a new session may begin. For itembank only, within a transaction. */
#ifndef TAILOR_ROSTER_ADMISSION_H
#define TAILOR_ROSTER_ADMISSION_H

#include "itembank/exam/records.h"

/* Checks a planned session against the roster and the schedule, and sets its times as if it began
 * now. */
tailor_status exam_admit(tailor_exam *exam, tailor_session *planned, tailor_error *err);
/* Puts the session that was added for it under the schedule. */
void exam_schedule_session(tailor_exam *exam, const tailor_session *planned, int64_t id);

#endif
