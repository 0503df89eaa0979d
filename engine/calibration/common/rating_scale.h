/* Andrich's (1978) rating scale model: partial credit items whose intercepts are
 * location_i + step_k, with the steps shared. The items keep their own intercepts, and every move
 * of them is held to that form, so the rest of calibration sees partial credit items. */
#ifndef TAILOR_CALIBRATION_COMMON_RATING_SCALE_H
#define TAILOR_CALIBRATION_COMMON_RATING_SCALE_H

#include "tailor/calibrate.h"

enum { TAILOR_MAX_STEPS = TAILOR_MAX_CATEGORIES - 1 };

/* The shared steps' part of a Newton step, once the locations have been eliminated. */
typedef struct {
    size_t items, steps; /* no steps if no item is on the scale */
    bool anchored;       /* the steps are the anchors', and only the locations move */
    double information[TAILOR_MAX_STEPS * TAILOR_MAX_STEPS];
    double move[TAILOR_MAX_STEPS]; /* the gradient, until it is solved */
} tailor_rating_scale;

static inline bool tailor_is_on_rating_scale(const tailor_calibrated_item *entry)
{
    return entry->status == TAILOR_ITEM_ESTIMATED && tailor_family_of(entry->family)->shared_steps;
}

/* Gives the scale's items the same categories, whichever of them their answers used. */
void tailor_rating_scale_widen(tailor_calibration *fit);
/* Gives them the same steps: the anchors', if those share any, or else the mean of their own. */
void tailor_rating_scale_start(tailor_calibration *fit);
/* With empty sums. */
tailor_rating_scale tailor_rating_scale_of(const tailor_calibration *fit);
/* How many of the items' intercepts follow from the others. */
size_t tailor_rating_scale_constraints(const tailor_rating_scale *scale);

/* A Newton step: add every item, solve, then turn each item's gradient into its step. An item's
 * information is steps by steps. */
void tailor_rating_scale_add(tailor_rating_scale *scale, const double *information,
                             const double *gradient);
void tailor_rating_scale_solve(tailor_rating_scale *scale);
void tailor_rating_scale_step(const tailor_rating_scale *scale, const double *information,
                              double *gradient);
/* The variance of an item's intercept, from a scale to which every item has been added. */
double tailor_rating_scale_variance(const tailor_rating_scale *scale, const double *information,
                                    size_t step);

#endif
