/* Where a person's quadrature points go: a normal approximation to that person's posterior. */
#ifndef TAILOR_CALIBRATION_MARGINAL_PLACEMENT_H
#define TAILOR_CALIBRATION_MARGINAL_PLACEMENT_H

#include "calibration/marginal/adaptive_kernels.h"

/* From the posterior's mode and the information there. */
void tailor_place_at_mode(const tailor_person *person, float *placement);
/* From the moments that the present placement gave, which are trusted for a share from 0 to 1.
 * Returns false, and changes nothing, if they show that the points missed the posterior. */
bool tailor_place_at_moments(size_t dimensions, const double *first, const double *second,
                             double share, float *placement);

#endif
