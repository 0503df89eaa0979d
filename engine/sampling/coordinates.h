/* Coordinates in which an item's posterior is close to normal: the logit L of P at a pivot ability,
 * the derivative of L there, sqrt(c) and sqrt(1 - d). The data fix the first two almost regardless
 * of the asymptotes, whereas a, b and c lie along a narrow curved ridge. Without asymptotes the
 * coordinates are linear in the slope and the intercept. */
#ifndef TAILOR_COORDINATES_H
#define TAILOR_COORDINATES_H

#include "joint/binomial.h"

typedef struct {
    double at[TAILOR_PARAMETERS];
} tailor_coordinates;

/* An item, with the derivatives of its parameters with respect to its coordinates. */
typedef struct {
    tailor_logistic item;
    double jacobian[TAILOR_PARAMETERS][TAILOR_PARAMETERS];
    double log_determinant, log_determinant_gradient[TAILOR_PARAMETERS];
} tailor_chart;

tailor_coordinates tailor_coordinates_of(const tailor_logistic *item, double pivot);
/* Only the first `free` coordinates vary. False if there is no such item. */
bool tailor_chart_at(const tailor_coordinates *point, int free, double pivot, tailor_chart *out);
/* Re-expresses a log density of the parameters as one of the coordinates. */
void tailor_chart_pull(const tailor_chart *chart, int free, const tailor_quadratic *density,
                       tailor_quadratic *out);

#endif
