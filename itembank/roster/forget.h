/* Removes what an exam file holds about one person. */
#ifndef TAILOR_ROSTER_FORGET_H
#define TAILOR_ROSTER_FORGET_H

#include "itembank/exam/exam.h"

#include <glib.h>

typedef struct {
    bool anonymise;         /* keep their answers and scores, under a random id */
    bool delete_unreadable; /* otherwise a copy that cannot be cleaned stops everything */
} tailor_forgetting;

typedef struct {
    int64_t sessions;             /* in the exam file itself */
    GPtrArray *cleaned, *deleted; /* the caller's, for paths that it frees */
} tailor_forgotten;

/* Overwrites every trace of the examinee in the file, and in the copies that restoring and
 * recovering have left beside it. Other people's sessions go on meanwhile, and still verify. */
tailor_status tailor_exam_forget(tailor_exam *exam, const char *id, tailor_forgetting how,
                                 tailor_forgotten *out, tailor_error *err);

#endif
