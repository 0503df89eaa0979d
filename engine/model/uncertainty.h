/* What an item's uncertainty does to a test. */
#ifndef TAILOR_MODEL_UNCERTAINTY_H
#define TAILOR_MODEL_UNCERTAINTY_H

#include "tailor/item.h"

#include <stddef.h>

tailor_status tailor_uncertainty_validate(const tailor_item *item, int dimensions,
                                          tailor_error *err);
/* The mean of the intercepts. */
double tailor_item_level(const tailor_item *item);
/* The item's curves averaged over its own uncertainty, of which it then has none. */
tailor_item tailor_item_expected(const tailor_item *item);

/* The SDs of a scale's origin and of the logarithm of its unit, and the ability at which it is best
 * known. All are zero if the error is too small to matter. */
typedef struct {
    double origin, unit, centre;
} tailor_scale_error;

tailor_scale_error tailor_scale_error_of(const tailor_item *items, size_t count);

/* What the scale's error adds to the variance of an ability. */
static inline double tailor_scale_variance(tailor_scale_error error, double theta)
{
    double stretch = error.unit * (theta - error.centre);
    return error.origin * error.origin + stretch * stretch;
}

#endif
