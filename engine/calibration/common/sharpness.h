/* How fine a grid of abilities must be. */
#ifndef TAILOR_CALIBRATION_COMMON_SHARPNESS_H
#define TAILOR_CALIBRATION_COMMON_SHARPNESS_H

#include "tailor/responses.h"

typedef double tailor_information_of(const void *items, size_t item, double theta);

/* For an array of tailor_logistic. */
tailor_information_of tailor_logistic_information;

/* About the smallest posterior SD that anyone could have, in SDs of the population. */
double tailor_sharpest_posterior(const tailor_responses *responses,
                                 tailor_information_of *information, const void *items, double mean,
                                 double sd);

#endif
