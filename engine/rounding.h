/* When two numbers count as equal.
 *
 * Processors round differently, by about 1e-15, and banks with round difficulties are full of exact
 * ties. Every comparison that can change a test therefore allows a margin far wider than rounding,
 * and settles a tie by a fixed rule. */
#ifndef TAILOR_ROUNDING_H
#define TAILOR_ROUNDING_H

#include "tailor/inspect.h"

#include <math.h>

/* The least value that ties with this one. */
static inline double tailor_tie_floor(double value)
{
    return value - TAILOR_TIE_SHARE * fabs(value);
}

/* The greatest. */
static inline double tailor_tie_ceiling(double value)
{
    return value + TAILOR_TIE_SHARE * fabs(value);
}

#endif
