/* The exposure counts that the sessions of one design share. For this folder only. */
#ifndef TAILOR_SESSION_EXPOSURE_H
#define TAILOR_SESSION_EXPOSURE_H

#include "itembank/exam/database.h"
#include "tailor/exposure.h"

/* The snapshot of the gates that a new session takes; 0 means the design's own. */
int64_t exam_gates_latest(tailor_exam *exam, int64_t design);
void exam_gates_get(tailor_exam *exam, int64_t gates, tailor_exposure *exposure);

/* Counts a finished test, and takes a snapshot whenever that moves the gates. */
tailor_status exam_exposure_record(tailor_exam *exam, int64_t design_row,
                                   const tailor_design *design, const tailor_test *test,
                                   tailor_error *err);

#endif
