/* What the steps of learning a bank share. */
#ifndef TAILOR_LEARNING_LEARNING_H
#define TAILOR_LEARNING_LEARNING_H

#include "algebra/weighted_moments.h"
#include "tailor/learning.h"
#include "tailor/scores.h"

/* The items of one kind, right-or-wrong or rating scale, as a population. A difficulty is normal
 * about centre + trend * z, where z is the author's rating in standard units. */
typedef struct {
    double slope;
    double centre, trend, residual_sd;
} tailor_item_class;

typedef struct {
    tailor_item_class classes[2]; /* by is_rating_scale */
    tailor_weighted_moments ratings;
} tailor_guesser;

tailor_guesser tailor_guesser_start(const tailor_item_outline *outlines, size_t count);
tailor_item tailor_guesser_item(const tailor_guesser *guesser, const tailor_item_outline *outline);
/* One EM step of the classes, from the guessed items that have answers. Returns whether they
 * are still moving. */
bool tailor_guesser_update(tailor_guesser *guesser, const tailor_learning_data *data,
                           const tailor_learned_item *items);
/* NAN if the ratings do not vary. */
double tailor_guesser_rating_correlation(const tailor_guesser *guesser);

/* Sets each item's fault. scores are EAP estimates from the learned items, which bank holds. */
tailor_status tailor_find_faults(const tailor_learning_data *data, const tailor_guesser *guesser,
                                 const tailor_bank *bank, const tailor_scores *scores,
                                 tailor_learned_item *items, tailor_error *err);

#endif
