/* The one rule for reaching a cut. */
#ifndef TAILOR_REPORTING_CUTS_H
#define TAILOR_REPORTING_CUTS_H

#include "tailor/inspect.h"

static inline int tailor_cuts_reached(const double *cuts, size_t count, double theta)
{
    int reached = 0;
    for (size_t cut = 0; cut < count; cut++)
        reached += theta >= cuts[cut] - TAILOR_THETA_TIE;
    return reached;
}

#endif
