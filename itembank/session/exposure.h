/* The exposure counts that an exam's sessions share, and the gates that follow from them. For this
 * folder only. */
#ifndef TAILOR_SESSION_EXPOSURE_H
#define TAILOR_SESSION_EXPOSURE_H

#include "itembank/exam/database.h"
#include "itembank/exam/form.h"
#include "tailor/exposure.h"

/* For a session that has just been added: brings the counts up to date, and sets the snapshot of
 * the gates that it runs under. */
tailor_status exam_exposure_admit(tailor_exam *exam, int64_t session, const exam_form *form,
                                  tailor_error *err);

void exam_gates_get(tailor_exam *exam, int64_t gates, tailor_exposure *exposure);

#endif
