/* Rows of people, inside a transaction. For itembank only. */
#ifndef TAILOR_ROSTER_PEOPLE_H
#define TAILOR_ROSTER_PEOPLE_H

#include "itembank/roster/roster.h"
#include "itembank/session/sessions.h"

/* Wrong PINs count for this long after the last. */
enum { EXAM_WRONG_PINS_LAST_MS = 15 * 60 * 1000 };

/* The examinee's row; 0 if there is none. */
int64_t exam_examinee_find(tailor_exam *exam, const char *id);
/* The same, but a failure, with the nearest known id, if there is none. */
tailor_status exam_examinee_require(tailor_exam *exam, const char *id, int64_t *row,
                                    tailor_error *err);
/* False unless the examinee in this row is on the roster. */
bool exam_enrollee_get(tailor_exam *exam, int64_t row, tailor_enrollee *out);
/* Takes the examinee's lock, so that they cannot sit while their record changes. */
tailor_status exam_examinee_hold(tailor_exam *exam, const char *id, tailor_error *err);

#endif
