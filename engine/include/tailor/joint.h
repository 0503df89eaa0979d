/* Calibration of the Rasch, 1PL, 2PL, 3PL, partial credit and rating scale models with abilities as
 * fixed values: known ones, or ones estimated along with the items. The log-likelihood is that of
 * the answers given these abilities, so it cannot be compared with a marginal one. */
#ifndef TAILOR_JOINT_H
#define TAILOR_JOINT_H

#include "tailor/calibrate.h"

TAILOR_BEGIN_DECLS

/* abilities has a finite entry for each person. */
tailor_status tailor_calibrate_conditional(const tailor_responses *responses,
                                           const double *abilities,
                                           const tailor_calibration_spec *spec,
                                           tailor_calibration **out, tailor_error *err);

/* Joint maximum likelihood. Unless anchors fix the scale, the abilities get a mean of 0 and, except
 * under the Rasch model, an SD of 1. Joint estimates are biased outward: correct_bias multiplies
 * the logits of a model with equal slopes by (J - 1) / J, with J the mean number of answers per
 * person. */
tailor_status tailor_calibrate_jml(const tailor_responses *responses,
                                   const tailor_calibration_spec *spec, bool correct_bias,
                                   tailor_calibration **out, tailor_error *err);

TAILOR_END_DECLS

#endif
