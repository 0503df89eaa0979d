#include "sampling/coordinates.h"

#include <math.h>

enum { LEVEL, RISE, ROOT_LOWER, ROOT_UPPER };

tailor_coordinates tailor_coordinates_of(const tailor_logistic *item, double pivot)
{
    const double *at = item->at;
    double odds = exp(at[TAILOR_SLOPE] * pivot + at[TAILOR_INTERCEPT]);
    double span = at[TAILOR_UPPER] - at[TAILOR_LOWER];
    double over = span * odds / (1 + odds);
    double under = span / (1 + odds);
    double right = at[TAILOR_LOWER] + over;
    double wrong = 1 - at[TAILOR_UPPER] + under;
    return (tailor_coordinates){{log(right / wrong),
                                 at[TAILOR_SLOPE] * over * under / (span * right * wrong),
                                 sqrt(at[TAILOR_LOWER]), sqrt(1 - at[TAILOR_UPPER])}};
}

/* The item's logit at the pivot is z = log((P - c) / (d - P)), and its slope is L' dz/dL. */
bool tailor_chart_at(const tailor_coordinates *point, int free, double pivot, tailor_chart *out)
{
    const double *at = point->at;
    double odds = exp(at[LEVEL]);
    double wrong = 1 / (1 + odds);
    double right = odds * wrong;
    double lower = at[ROOT_LOWER] * at[ROOT_LOWER];
    double slip = at[ROOT_UPPER] * at[ROOT_UPPER];
    double over = right - lower;
    double under = wrong - slip;
    if (!(over > 0 && under > 0 && at[RISE] > 0 && at[ROOT_LOWER] >= 0 && at[ROOT_UPPER] >= 0))
        return false;
    double span = over + under;
    double gain = right * wrong * span / (over * under);
    double slope = at[RISE] * gain;
    out->item = (tailor_logistic){{log(over / under) - slope * pivot, slope, lower, 1 - slip}};

    double of_z[] = {gain, 0, -2 * at[ROOT_LOWER] / over, 2 * at[ROOT_UPPER] / under};
    double of_log_gain[] = {wrong - right + right * wrong * (1 / under - 1 / over), 0,
                            2 * at[ROOT_LOWER] * (1 / over - 1 / span),
                            2 * at[ROOT_UPPER] * (1 / under - 1 / span)};
    double determinant = gain * gain;
    for (int i = 0; i < free; i++) {
        double of_slope = i == RISE ? gain : slope * of_log_gain[i];
        out->jacobian[TAILOR_SLOPE][i] = of_slope;
        out->jacobian[TAILOR_INTERCEPT][i] = of_z[i] - pivot * of_slope;
        out->jacobian[TAILOR_LOWER][i] = i == ROOT_LOWER ? 2 * at[i] : 0;
        out->jacobian[TAILOR_UPPER][i] = i == ROOT_UPPER ? -2 * at[i] : 0;
        out->log_determinant_gradient[i] = 2 * of_log_gain[i] + (i >= ROOT_LOWER ? 1 / at[i] : 0);
        determinant *= i >= ROOT_LOWER ? 2 * at[i] : 1;
    }
    out->log_determinant = log(determinant);
    return slope <= TAILOR_MAX_SLOPE;
}

void tailor_chart_pull(const tailor_chart *chart, int free, const tailor_quadratic *density,
                       tailor_quadratic *out)
{
    out->value = density->value + chart->log_determinant;
    for (int row = 0; row < free; row++) {
        double weighted[TAILOR_PARAMETERS] = {0};
        out->gradient[row] = chart->log_determinant_gradient[row];
        for (int i = 0; i < free; i++) {
            out->gradient[row] += density->gradient[i] * chart->jacobian[i][row];
            for (int k = 0; k < free; k++)
                weighted[i] += density->information[i > k ? i : k][i > k ? k : i] *
                               chart->jacobian[k][row];
        }
        for (int column = 0; column <= row; column++) {
            out->information[row][column] = 0;
            for (int i = 0; i < free; i++)
                out->information[row][column] += weighted[i] * chart->jacobian[i][column];
        }
    }
}
