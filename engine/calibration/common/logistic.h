/* What the methods that are limited to binary logistic items share. */
#ifndef TAILOR_CALIBRATION_COMMON_LOGISTIC_H
#define TAILOR_CALIBRATION_COMMON_LOGISTIC_H

#include "calibration/common/binomial.h"
#include "tailor/calibrate.h"

/* The families that a method can fit. */
typedef struct {
    const char *method, *families; /* for messages */
    bool shared_slopes, upper;     /* whether it can estimate these */
} tailor_logistic_scope;

/* Refuses a family outside the scope, the probit link, several dimensions, and other anchors. */
tailor_status tailor_require_logistic(const tailor_responses *responses,
                                      const tailor_calibration_spec *spec,
                                      const tailor_logistic_scope *scope, tailor_error *err);
/* How many parameters are an item's own. */
int tailor_family_free(tailor_family family);
/* Whether anyone answered an anchor. */
bool tailor_is_anchored(const tailor_calibration *calibration);
/* A new array of every item's parameters. NULL when out of memory. */
tailor_logistic *tailor_logistics_of(const tailor_calibration *calibration);

#endif
