/* Item factor analysis: an item's parameters as the factor analyst reads them, and rotation. */
#ifndef TAILOR_FACTORS_H
#define TAILOR_FACTORS_H

#include "tailor/calibrate.h"

TAILOR_BEGIN_DECLS

/* With a the slopes, d the intercepts and uncorrelated standard factors. Correlated factors
 * replace |a|^2 by a' R a. */
typedef struct {
    double discrimination;                          /* MDISC, |a| */
    double difficulties[TAILOR_MAX_CATEGORIES - 1]; /* -d / |a| */
    double cosines[TAILOR_MAX_DIMENSIONS];          /* of the item's angle with each factor */
    double loadings[TAILOR_MAX_DIMENSIONS];         /* a / sqrt(u^2 + |a|^2), u the link's unit */
    double thresholds[TAILOR_MAX_CATEGORIES - 1];   /* -d / sqrt(u^2 + |a|^2) */
    double communality;
} tailor_factor_item;

/* The slope under this link that matches a probit slope of 1: 1.702 for the logit. */
double tailor_link_unit(tailor_link link);

/* In the population of the calibration, of which only the mean and the covariance are read. */
tailor_factor_item tailor_item_factors(const tailor_item *item,
                                       const tailor_calibration *calibration);
double tailor_calibration_correlation(const tailor_calibration *calibration, int row, int column);

/* Reckase's item vector: from the point nearest the origin at the item's mean difficulty, along
 * its slopes. */
typedef struct {
    double tail[TAILOR_MAX_DIMENSIONS], head[TAILOR_MAX_DIMENSIONS];
} tailor_item_arrow;

tailor_item_arrow tailor_item_vector(const tailor_item *item, int dimensions);

/* Turns each factor so that its slopes sum to a positive number. The mean must be zero. */
void tailor_calibration_orient(tailor_calibration *calibration);
/* Rotates a fit whose factors are uncorrelated and standard, orders the factors by the variance
 * that they explain and orients them. The slopes lose their standard errors. */
tailor_status tailor_calibration_rotate(tailor_calibration *calibration, tailor_rotation rotation,
                                        tailor_error *err);

typedef struct {
    double chi_squared, df, p;
} tailor_likelihood_ratio;

/* The test of a fit against one with more parameters, on the same answers. */
tailor_likelihood_ratio tailor_calibration_compare(const tailor_calibration *smaller,
                                                   const tailor_calibration *larger);

TAILOR_END_DECLS

#endif
