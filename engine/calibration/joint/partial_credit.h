/* Joint and conditional estimation of partial credit and rating scale items, and of Rasch items
 * beside them. */
#ifndef TAILOR_CALIBRATION_JOINT_PARTIAL_CREDIT_H
#define TAILOR_CALIBRATION_JOINT_PARTIAL_CREDIT_H

#include "tailor/calibrate.h"

/* Whether the specification is one for the next function: every slope is 1, and some item is
 * polytomous. */
bool tailor_joint_is_partial_credit(const tailor_calibration_spec *spec, size_t items);
/* responses have been prepared into fit. known has an ability per person, or is NULL. */
tailor_status tailor_joint_partial_credit(const tailor_responses *responses, const double *known,
                                          const tailor_calibration_spec *spec,
                                          tailor_calibration *fit, tailor_error *err);

#endif
