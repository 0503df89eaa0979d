/* Appeals: a second key for a question, or another mark for one answer. They leave the record as it
 * is, and reach scores through tailor_exam_rescore. */
#ifndef TAILOR_ROSTER_APPEALS_H
#define TAILOR_ROSTER_APPEALS_H

#include "itembank/exam/exam.h"

#include <glib.h>

typedef struct {
    int64_t number;
    const char *item;
    const char *accepted; /* the second key, written as a key is; or NULL, and then... */
    const char *examinee; /* ...whose answer it is... */
    int attempt;          /* ...in which attempt, or 0 for their last that had the item... */
    bool right;           /* ...and how it is to count */
    const char *reason;
    int64_t decided_at;
} tailor_appeal;

/* Records an appeal, in place of an earlier one on the same key or answer. */
tailor_status tailor_exam_grant_appeal(tailor_exam *exam, const tailor_appeal *appeal,
                                       tailor_error *err);
tailor_status tailor_exam_withdraw_appeal(tailor_exam *exam, int64_t number, tailor_error *err);
/* Appends each tailor_appeal, the oldest first. Its texts last until the file is closed. */
tailor_status tailor_exam_appeals(tailor_exam *exam, GArray *appeals, tailor_error *err);

#endif
