/* What the methods that are limited to binary logistic items share. */
#ifndef TAILOR_CALIBRATION_JOINT_LOGISTIC_H
#define TAILOR_CALIBRATION_JOINT_LOGISTIC_H

#include "calibration/joint/binomial.h"
#include "tailor/calibrate.h"

/* Refuses a family outside first to last, the probit link, several dimensions, and other anchors.
 */
tailor_status tailor_require_logistic(const tailor_responses *responses,
                                      const tailor_calibration_spec *spec, const char *method,
                                      tailor_family first, tailor_family last, tailor_error *err);
/* How many parameters are an item's own. */
int tailor_family_free(tailor_family family);
/* Whether anyone answered an anchor. */
bool tailor_is_anchored(const tailor_calibration *calibration);
/* A new array of every item's parameters. NULL when out of memory. */
tailor_logistic *tailor_logistics_of(const tailor_calibration *calibration);

#endif
