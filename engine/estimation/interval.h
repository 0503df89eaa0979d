/* Likelihood-ratio intervals. */
#ifndef TAILOR_ESTIMATION_INTERVAL_H
#define TAILOR_ESTIMATION_INTERVAL_H

#include "estimation/evidence.h"
#include "tailor/interval.h"

/* The interval of one trait of the profile that was estimated from this evidence. */
tailor_interval tailor_evidence_interval(const tailor_evidence *evidence,
                                         const tailor_profile *profile, int trait);

#endif
