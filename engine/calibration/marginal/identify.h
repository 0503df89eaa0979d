/* Whether the answers can determine the model at all. */
#ifndef TAILOR_CALIBRATION_MARGINAL_IDENTIFY_H
#define TAILOR_CALIBRATION_MARGINAL_IDENTIFY_H

#include "calibration/marginal/marginal.h"

/* Checks the specification against the prepared items, and sets anchored and exploratory. */
tailor_status tailor_marginal_identify(tailor_marginal_likelihood *self, tailor_error *err);
/* How many response patterns are possible; may be infinite. */
double tailor_marginal_table_size(const tailor_marginal_likelihood *self);

#endif
