/* Two systems of coordinates, in one of which an item's posterior is close to normal. Both end in
 * sqrt(c) and sqrt(1 - d).
 *
 * Where the data rule, they fix the logit L of P at a pivot ability, and the derivative of L there,
 * almost regardless of the asymptotes, whereas a, b and c lie along a narrow curved ridge. Where
 * the priors rule, as for an item on which nearly everyone guesses, b and ln a are better. */
#ifndef TAILOR_CALIBRATION_GIBBS_COORDINATES_H
#define TAILOR_CALIBRATION_GIBBS_COORDINATES_H

#include "calibration/common/binomial.h"

typedef enum { TAILOR_CHART_PIVOT, TAILOR_CHART_PLAIN, TAILOR_CHARTS } tailor_chart_kind;

typedef struct {
    tailor_chart_kind kind;
    double pivot;
    double at[TAILOR_PARAMETERS];
} tailor_coordinates;

/* An item, with the derivatives of its parameters with respect to its coordinates. */
typedef struct {
    tailor_logistic item;
    double jacobian[TAILOR_PARAMETERS][TAILOR_PARAMETERS];
    double log_determinant, log_determinant_gradient[TAILOR_PARAMETERS];
} tailor_chart;

tailor_coordinates tailor_coordinates_of(const tailor_logistic *item, tailor_chart_kind kind,
                                         double pivot);
/* Only the first `free` coordinates vary. False if there is no such item. */
bool tailor_chart_at(const tailor_coordinates *point, int free, tailor_chart *out);
/* Re-expresses a log density of the parameters as one of the coordinates. */
void tailor_chart_pull(const tailor_chart *chart, int free, const tailor_quadratic *density,
                       tailor_quadratic *out);

#endif
