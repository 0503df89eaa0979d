/* Brings a session that finishes late under the rescorings so far. For this folder only. */
#ifndef TAILOR_SESSION_RESCORE_H
#define TAILOR_SESSION_RESCORE_H

#include "itembank/exam/records.h"

/* Within the writing transaction that stored the session's original score. */
void exam_rescore_latecomer(tailor_exam *exam, const tailor_session *session);

/* Turns an original score that is not stored into the one that would stand. Returns whether they
 * differ. */
bool exam_rescore_foreseen(tailor_exam *exam, const tailor_session *session,
                           tailor_outcome *outcome);

typedef struct {
    const tailor_question *question;
    int category;
} exam_counted_mark;

/* Appends the answers on which the session's standing score rests, as they are now marked. */
void exam_counted_marks(tailor_exam *exam, const tailor_session *session, GArray *marks);

#endif
