#include "calibration/gibbs/coordinates.h"

#include <math.h>

enum { LEVEL, RISE, ROOT_LOWER, ROOT_UPPER };
enum { DIFFICULTY, LOG_SLOPE };

tailor_coordinates tailor_coordinates_of(const tailor_logistic *item, tailor_chart_kind kind,
                                         double pivot)
{
    const double *at = item->at;
    tailor_coordinates point = {
        kind,
        pivot,
        {[ROOT_LOWER] = sqrt(at[TAILOR_LOWER]), [ROOT_UPPER] = sqrt(1 - at[TAILOR_UPPER])}};
    if (kind == TAILOR_CHART_PLAIN) {
        point.at[DIFFICULTY] = tailor_logistic_difficulty(item);
        point.at[LOG_SLOPE] = log(at[TAILOR_SLOPE]);
        return point;
    }
    double odds = exp(at[TAILOR_SLOPE] * pivot + at[TAILOR_INTERCEPT]);
    double span = at[TAILOR_UPPER] - at[TAILOR_LOWER];
    double over = span * odds / (1 + odds);
    double under = span / (1 + odds);
    double right = at[TAILOR_LOWER] + over;
    double wrong = 1 - at[TAILOR_UPPER] + under;
    point.at[LEVEL] = log(right / wrong);
    point.at[RISE] = at[TAILOR_SLOPE] * over * under / (span * right * wrong);
    return point;
}

/* These two fill in the slope and the intercept, and return their part of the determinant, or 0 if
 * there is no such item. */
static double plain_curve(const double *at, tailor_chart *out)
{
    double slope = exp(at[LOG_SLOPE]);
    out->item.at[TAILOR_SLOPE] = out->jacobian[TAILOR_SLOPE][LOG_SLOPE] = slope;
    out->item.at[TAILOR_INTERCEPT] = out->jacobian[TAILOR_INTERCEPT][LOG_SLOPE] =
        -slope * at[DIFFICULTY];
    out->jacobian[TAILOR_INTERCEPT][DIFFICULTY] = -slope;
    out->log_determinant_gradient[LOG_SLOPE] = 2;
    return slope * slope;
}

/* The item's logit at the pivot is z = log((P - c) / (d - P)), and its slope is L' dz/dL. */
static double pivot_curve(const double *at, double pivot, tailor_chart *out)
{
    double odds = exp(at[LEVEL]);
    double wrong = 1 / (1 + odds);
    double right = odds * wrong;
    double over = right - at[ROOT_LOWER] * at[ROOT_LOWER];
    double under = wrong - at[ROOT_UPPER] * at[ROOT_UPPER];
    if (!(over > 0 && under > 0 && at[RISE] > 0))
        return 0;
    double span = over + under;
    double gain = right * wrong * span / (over * under);
    double slope = at[RISE] * gain;
    out->item.at[TAILOR_SLOPE] = slope;
    out->item.at[TAILOR_INTERCEPT] = log(over / under) - slope * pivot;

    double of_z[] = {gain, 0, -2 * at[ROOT_LOWER] / over, 2 * at[ROOT_UPPER] / under};
    double of_log_gain[] = {wrong - right + right * wrong * (1 / under - 1 / over), 0,
                            2 * at[ROOT_LOWER] * (1 / over - 1 / span),
                            2 * at[ROOT_UPPER] * (1 / under - 1 / span)};
    for (int i = 0; i < TAILOR_PARAMETERS; i++) {
        double of_slope = i == RISE ? gain : slope * of_log_gain[i];
        out->jacobian[TAILOR_SLOPE][i] = of_slope;
        out->jacobian[TAILOR_INTERCEPT][i] = of_z[i] - pivot * of_slope;
        out->log_determinant_gradient[i] = 2 * of_log_gain[i];
    }
    return gain * gain;
}

bool tailor_chart_at(const tailor_coordinates *point, int free, tailor_chart *out)
{
    const double *at = point->at;
    *out = (tailor_chart){.item.at = {[TAILOR_LOWER] = at[ROOT_LOWER] * at[ROOT_LOWER],
                                      [TAILOR_UPPER] = 1 - at[ROOT_UPPER] * at[ROOT_UPPER]}};
    double determinant = point->kind == TAILOR_CHART_PLAIN ? plain_curve(at, out)
                                                           : pivot_curve(at, point->pivot, out);
    for (int i = ROOT_LOWER; i < free; i++) {
        out->jacobian[i][i] = (i == ROOT_LOWER ? 2 : -2) * at[i];
        out->log_determinant_gradient[i] += 1 / at[i];
        determinant *= at[i] > 0 ? 2 * at[i] : 0;
    }
    out->log_determinant = log(determinant);
    return determinant > 0 && out->item.at[TAILOR_SLOPE] <= TAILOR_MAX_SLOPE &&
           out->item.at[TAILOR_LOWER] < out->item.at[TAILOR_UPPER];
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
                weighted[i] +=
                    density->information[i > k ? i : k][i > k ? k : i] * chart->jacobian[k][row];
        }
        for (int column = 0; column <= row; column++) {
            out->information[row][column] = 0;
            for (int i = 0; i < free; i++)
                out->information[row][column] += weighted[i] * chart->jacobian[i][column];
        }
    }
}
