/* ML, MAP and WLE in one dimension. */
#ifndef TAILOR_ESTIMATION_PEAK_H
#define TAILOR_ESTIMATION_PEAK_H

#include "estimation/evidence.h"

/* Needs at least one answer. */
void tailor_peak_estimate(tailor_evidence *evidence, tailor_estimate *out);
/* See tailor_scorer_iterations. */
size_t tailor_peak_iterations(const tailor_evidence *evidence, double start, tailor_iteration *out);

#endif
