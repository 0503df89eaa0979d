/* The normal distribution of a set of like items' parameters, by empirical Bayes. */
#ifndef TAILOR_CALIBRATION_MARGINAL_ITEM_POPULATION_H
#define TAILOR_CALIBRATION_MARGINAL_ITEM_POPULATION_H

#include "calibration/common/item_step.h"

typedef struct {
    size_t size;
    size_t asymptotes; /* the last so many parameters, each independent of all others */
    double mean[TAILOR_MAX_PARAMETERS];
    /* Size by size. */
    double covariance[TAILOR_MAX_PARAMETERS * TAILOR_MAX_PARAMETERS];
    double precision[TAILOR_MAX_PARAMETERS * TAILOR_MAX_PARAMETERS];
    double log_root; /* half the logarithm of the precision's determinant */
} tailor_item_population;

/* An item's log-likelihood as a quadratic: linear' x - x' information x / 2. */
typedef struct {
    double *linear, *information;
    double weight; /* in the population; 0 leaves it out */
} tailor_item_evidence;

/* Sets the rest from the mean and the covariance. */
void tailor_item_population_settle(tailor_item_population *self);
/* One step towards the population that best explains the items. usual is where it would be without
 * any, and counts as a few items more. */
void tailor_item_population_step(tailor_item_population *self, const tailor_item_population *usual,
                                 const tailor_item_evidence *items, size_t count);
/* The item's posterior under this prior. Returns the log of its marginal likelihood, up to a
 * constant that is the item's own. */
double tailor_item_posterior(const tailor_item_population *prior, const tailor_item_evidence *item,
                             double *mean, double *covariance);

#endif
