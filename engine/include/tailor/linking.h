/* Putting one calibration on the scale of another, through the one-dimensional items they share. */
#ifndef TAILOR_LINKING_H
#define TAILOR_LINKING_H

#include "tailor/item.h"

#include <stddef.h>

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_LINKING_STOCKING_LORD, /* matches the test characteristic curves */
    TAILOR_LINKING_HAEBARA,       /* matches every category's curve */
    TAILOR_LINKING_MEAN_SIGMA,    /* matches the mean and SD of the difficulties */
    TAILOR_LINKING_MEAN_MEAN,     /* matches the mean difficulty and the mean slope */
    TAILOR_LINKING_METHODS,
} tailor_linking_method;

/* An ability theta on the source's scale is slope * theta + intercept on the target's. */
typedef struct {
    double slope, intercept;
} tailor_linking;

/* One item as each calibration has it, with the same categories in the same order. */
typedef struct {
    const tailor_item *source, *target;
} tailor_item_pair;

/* With shift_only the slope stays 1, as the Rasch model needs. */
tailor_status tailor_linking_find(const tailor_item_pair *pairs, size_t count,
                                  tailor_linking_method method, bool shift_only,
                                  tailor_linking *out, tailor_error *err);
tailor_item tailor_linking_apply(tailor_linking linking, const tailor_item *item);
/* The same item with its categories counted from the other end. */
tailor_item tailor_linking_reverse(const tailor_item *item);
/* The root mean square gap between the pair's expected scores after linking, as a share of the
 * highest score, over a standard normal population on the target's scale. */
double tailor_linking_gap(tailor_linking linking, tailor_item_pair pair);

TAILOR_END_DECLS

#endif
