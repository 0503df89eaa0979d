/* What a design knows of a selection criterion. The criteria themselves are in selection/criteria:
 * a new one is a file there and a row here. Higher values are better. */
#ifndef TAILOR_DESIGN_CRITERION_H
#define TAILOR_DESIGN_CRITERION_H

#include "tailor/bank.h"

/* Each row gives a descriptor, tailor_criterion_NAME, and its word for the option select. */
#define TAILOR_CRITERIA(ROW)                                                                       \
    ROW(information, "information")                                                                \
    ROW(nearest, "nearest")                                                                        \
    ROW(likelihood_information, "likelihood-information")                                          \
    ROW(posterior_information, "posterior-information")                                            \
    ROW(kl, "kl")                                                                                  \
    ROW(posterior_kl, "posterior-kl")                                                              \
    ROW(variance, "variance")                                                                      \
    ROW(random, "random")                                                                          \
    ROW(cut, "cut")                                                                                \
    ROW(d_optimal, "d-optimal")                                                                    \
    ROW(a_optimal, "a-optimal")

struct tailor_situation;
struct tailor_curve_matrix;

typedef struct tailor_criterion {
    const char *phrase; /* what its best item has, such as "most information" */

    bool is_random;
    bool several_traits;  /* it works with more than one */
    bool adds_over_items; /* a set of items is worth the sum of their values */
    bool aims_at_cut;     /* at the cut nearest the estimate, instead of the estimate */
    bool is_distance;     /* its value is minus the distance from the aim to a difficulty */
    /* What takes its place with one trait, with several, and within strata; NULL for itself. */
    const struct tailor_criterion *for_one_trait, *for_several_traits, *for_strata;

    /* A criterion has either value_at or score_bank. The first is for information and for the
     * distance, whose curves the index knows how to bound. */
    double (*value_at)(const tailor_item *item, double theta);
    /* Fills matrix->values. */
    void (*score_bank)(const struct tailor_situation *now, struct tailor_curve_matrix *matrix);
    unsigned tables; /* a bit for each tailor_table that score_bank reads */
    /* Optional. score_bank then gives only upper bounds, and this gives an item's value. */
    double (*exact_value)(const struct tailor_situation *now,
                          const struct tailor_curve_matrix *matrix, tailor_item_id item);
} tailor_criterion;

#define TAILOR_DECLARE(name, word) extern const tailor_criterion tailor_criterion_##name;
TAILOR_CRITERIA(TAILOR_DECLARE)
#undef TAILOR_DECLARE

#endif
