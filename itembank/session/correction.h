/* Taking back the last answer of a questionnaire. For this folder only; every call is made within
 * a transaction. */
#ifndef TAILOR_SESSION_CORRECTION_H
#define TAILOR_SESSION_CORRECTION_H

#include "itembank/session/loop.h"

/* The position of the answer that could be taken back, or 0. */
int exam_correctable_position(tailor_exam *exam, const tailor_session *session);
/* Makes the session, and its loop, wait at that question again since shown_at. */
tailor_status exam_withdraw_answer(exam_loop *loop, tailor_session *session, int position,
                                   int64_t shown_at, tailor_error *err);

#endif
