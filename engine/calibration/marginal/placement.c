#include "calibration/marginal/placement.h"

#include "algebra/matrix.h"

#include <math.h>

static void store(size_t n, const double *centre, const double *factor, float *placement)
{
    for (size_t i = 0; i < n; i++)
        *placement++ = (float)centre[i];
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            *placement++ = (float)factor[i * n + j];
}

/* The gradient of the log posterior, and the lower triangle of a positive form of its curvature. */
static void differentiate(const tailor_person *person, const double *theta, double *gradient,
                          double *curvature)
{
    size_t n = person->rule->dimensions;
    for (size_t i = 0; i < n; i++) {
        gradient[i] = 0;
        for (size_t j = 0; j < n; j++) {
            curvature[i * n + j] = person->population->precision[i * n + j];
            gradient[i] -= curvature[i * n + j] * (theta[j] - person->mean[j]);
        }
    }
    for (size_t answer = 0; answer < person->answers; answer++) {
        const tailor_item_category *cell = &person->all_cells[person->cells[answer]];
        const double *slopes = cell->item->slopes;
        tailor_curves curves;
        tailor_item_curves(cell->item, tailor_item_predictor(cell->item, (int)n, theta), &curves);
        double reciprocal = 1 / curves.probability[cell->category];
        double score = curves.first[cell->category] * reciprocal;
        double bend = fmax(score * score - curves.second[cell->category] * reciprocal, 0);
        for (size_t i = 0; i < n; i++) {
            gradient[i] += score * slopes[i];
            for (size_t j = 0; j <= i; j++)
                curvature[i * n + j] += bend * slopes[i] * slopes[j];
        }
    }
}

void tailor_place_at_mode(const tailor_person *person, float *placement)
{
    enum { MOST_STEPS = 20 };
    size_t n = person->rule->dimensions;
    double theta[TAILOR_MAX_DIMENSIONS], curvature[TAILOR_MAX_MATRIX], spread[TAILOR_MAX_MATRIX];
    double gradient[TAILOR_MAX_DIMENSIONS], step[TAILOR_MAX_DIMENSIONS] = {0}, length = 1;
    for (size_t i = 0; i < n; i++)
        theta[i] = person->mean[i];
    store(n, theta, person->population->factor, placement);
    for (int iteration = 0; iteration < MOST_STEPS; iteration++) {
        differentiate(person, theta, gradient, curvature);
        if (!tailor_matrix_factor(curvature, n))
            return;
        /* Shorter steps after one that overshot. */
        if (tailor_dot(gradient, step, n) < 0)
            length *= 0.7;
        for (size_t i = 0; i < n; i++)
            step[i] = gradient[i];
        tailor_matrix_solve(curvature, n, step);
        double scale = length / fmax(1, sqrt(tailor_dot(step, step, n)) / 2);
        for (size_t i = 0; i < n; i++)
            theta[i] += scale * step[i];
        /* Within two posterior SDs, the step just taken lands close enough. */
        if (tailor_dot(gradient, step, n) < 4)
            break;
    }
    tailor_matrix_invert(curvature, n, spread);
    if (tailor_matrix_factor(spread, n))
        store(n, theta, spread, placement);
}

bool tailor_place_at_moments(size_t dimensions, const double *first, const double *second,
                             double share, float *placement)
{
    size_t n = dimensions;
    double centre[TAILOR_MAX_DIMENSIONS], spread[TAILOR_MAX_MATRIX];
    for (size_t i = 0; i < n; i++) {
        const float *row = placement + n + i * (i + 1) / 2;
        centre[i] = placement[i] + share * first[i];
        for (size_t j = 0; j <= i; j++) {
            const float *other = placement + n + j * (j + 1) / 2;
            double before = 0;
            for (size_t k = 0; k <= j; k++)
                before += row[k] * other[k];
            /* The covariance of the mixture of the old and the new. */
            spread[i * n + j] =
                (1 - share) * before + share * (second[i * n + j] - share * first[i] * first[j]);
        }
    }
    if (!tailor_matrix_factor(spread, n))
        return false;
    for (size_t i = 0; i < n; i++)
        if (spread[i * n + i] < 0.4 * placement[n + i * (i + 3) / 2])
            return false;
    store(n, centre, spread, placement);
    return true;
}
