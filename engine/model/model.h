/* The descriptor behind each item model. */
#ifndef TAILOR_MODEL_MODEL_H
#define TAILOR_MODEL_MODEL_H

#include "tailor/item.h"

#include <math.h>

typedef struct {
    tailor_model_properties properties;
    const char *(*label)(const tailor_item *item); /* as the literature abbreviates it */
    void (*curves)(const tailor_item *item, double eta, tailor_curves *out);
    void (*jacobian)(const tailor_item *item, double eta, const tailor_curves *curves, double *out);
    int (*draw)(const tailor_item *item, double eta, double uniform);
} tailor_model_descriptor;

/* By tailor_model. A new model is one file with its descriptor, and a row in item.c. */
extern const tailor_model_descriptor *const tailor_models[TAILOR_MODELS];

/* For a valid item. */
static inline const tailor_model_properties *tailor_model_of(const tailor_item *item)
{
    return &tailor_models[item->model]->properties;
}

/* A link's distribution function at one point. Both tails are kept, since 1 - below cancels. */
typedef struct {
    double below, above, density, density_slope;
} tailor_link_point;

static inline tailor_link_point tailor_link_at(tailor_link link, double z)
{
    if (link == TAILOR_LOGIT) {
        /* The cap keeps the odds finite. */
        double odds = exp(z > -700 ? -z : 700), below = 1 / (1 + odds), above = odds * below;
        return (tailor_link_point){below, above, below * above, below * above * (above - below)};
    }
    double tail = erfc(fabs(z) * M_SQRT1_2) / 2;
    double density = exp(-z * z / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
    return (tailor_link_point){z < 0 ? tail : 1 - tail, z < 0 ? 1 - tail : tail, density,
                               -z * density};
}

/* The floor on a probability, which keeps its logarithm and its reciprocal finite. */
#define TAILOR_TINY 1e-300

/* A nominal item's scores above its lowest, one per category. Returns the highest. */
double tailor_nominal_scores(const tailor_item *item, double *scores);
/* The eta at which its highest score has a probability of one half. */
double tailor_nominal_centre(const tailor_item *item);

/* What multiplies eta in the logit of step number index. */
static inline double tailor_step_weight(const tailor_item *item, int index)
{
    return tailor_model_of(item)->unordered ? item->scoring[index] : 1;
}

/* The highest of tailor_item_category_score. */
static inline double tailor_item_top_score(const tailor_item *item)
{
    double scores[TAILOR_MAX_NOMINAL_CATEGORIES];
    return tailor_model_of(item)->unordered ? tailor_nominal_scores(item, scores)
                                            : item->categories - 1;
}

/* The slope of the logistic item whose curves bend as fast as this item's, per unit of eta. */
double tailor_item_sharpness(const tailor_item *item);

/* A ceiling on the item's information about eta. Cutting a variable into categories never adds to
 * its information, which is 1/3 for the logistic and 1 for the normal. */
static inline double tailor_item_most_information(const tailor_item *item)
{
    if (item->link == TAILOR_PROBIT)
        return 1;
    if (item->categories > 2 && !tailor_model_of(item)->adjacent)
        return 1.0 / 3;
    double top = tailor_item_top_score(item);
    return top * top * (item->upper - item->lower) * (0.25 + 1e-12);
}

#endif
