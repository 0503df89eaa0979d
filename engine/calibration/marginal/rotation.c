/* Varimax and direct oblimin (quartimin) by gradient projection, on the loadings A without Kaiser's
 * normalisation. The columns of T are the new factors, of unit length; the rotated loadings are
 * A T^-T and the factors' correlations T' T. Both criteria have local optima, so several starts
 * are tried. */
#include "algebra/matrix.h"
#include "calibration/marginal/marginal.h"
#include "tailor/factors.h"
#include "tailor/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STARTS = 10, MOST_STEPS = 2000 };

typedef struct {
    size_t items, n;
    bool oblique;
    const double *loadings; /* items by n */
} problem;

/* Each matrix holds one factor per row. */
typedef struct {
    double factors[TAILOR_MAX_MATRIX];  /* T' */
    double inverse[TAILOR_MAX_MATRIX];  /* T^-1, whose rows give the rotated loadings */
    double gradient[TAILOR_MAX_MATRIX]; /* of the criterion, along the constraint */
    double criterion;
} turn;

static void correlate(size_t n, const double *factors, double *correlations)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            correlations[i * n + j] = tailor_dot(factors + i * n, factors + j * n, n);
}

/* Makes the factors unit length, and orthogonal if they must be. T^-1 = (T' T)^-1 T'. */
static bool constrain(const problem *self, turn *at)
{
    size_t n = self->n;
    for (double *row = at->factors; row < at->factors + n * n; row += n) {
        for (const double *other = at->factors; other < row && !self->oblique; other += n) {
            double part = tailor_dot(row, other, n);
            for (size_t j = 0; j < n; j++)
                row[j] -= part * other[j];
        }
        double length = sqrt(tailor_dot(row, row, n));
        for (size_t j = 0; j < n; j++)
            row[j] /= length;
    }
    double correlations[TAILOR_MAX_MATRIX], column[TAILOR_MAX_DIMENSIONS];
    correlate(n, at->factors, correlations);
    if (!tailor_matrix_factor(correlations, n))
        return false;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            column[i] = at->factors[i * n + j];
        tailor_matrix_solve(correlations, n, column);
        for (size_t i = 0; i < n; i++)
            at->inverse[i * n + j] = column[i];
    }
    return true;
}

static void rotate_row(size_t n, const turn *at, const double *row, double *out)
{
    for (size_t m = 0; m < n; m++)
        out[m] = tailor_dot(at->inverse + m * n, row, n);
}

/* Sets the criterion, and adds to pulls L' G, with G its gradient by the rotated loadings L. */
static void measure(const problem *self, turn *at, double *pulls)
{
    size_t n = self->n;
    double means[TAILOR_MAX_DIMENSIONS] = {0}, row[TAILOR_MAX_DIMENSIONS];
    for (size_t i = 0; i < self->items && !self->oblique; i++) {
        rotate_row(n, at, self->loadings + i * n, row);
        for (size_t m = 0; m < n; m++)
            means[m] += row[m] * row[m] / (double)self->items;
    }
    at->criterion = 0;

    for (size_t i = 0; i < self->items; i++) {
        rotate_row(n, at, self->loadings + i * n, row);
        double all = tailor_dot(row, row, n);
        for (size_t m = 0; m < n; m++) {
            double square = row[m] * row[m], penalty = (self->oblique ? all : means[m]) - square;
            at->criterion += square * penalty / 4;
            for (size_t j = 0; j < n; j++)
                pulls[j * n + m] += row[j] * row[m] * penalty;
        }
    }
}

static bool evaluate(const problem *self, turn *at)
{
    size_t n = self->n;
    double pulls[TAILOR_MAX_MATRIX] = {0};
    if (!constrain(self, at))
        return false;
    measure(self, at, pulls);
    for (size_t i = 0; i < n; i++) {
        double *row = at->gradient + i * n;
        memset(row, 0, n * sizeof *row);
        for (size_t m = 0; m < n; m++) {
            double pull =
                self->oblique ? pulls[i * n + m] : (pulls[i * n + m] - pulls[m * n + i]) / 2;
            for (size_t j = 0; j < n; j++)
                row[j] -= pull * at->inverse[m * n + j];
        }
        double along = tailor_dot(row, at->factors + i * n, n);
        for (size_t j = 0; j < n; j++)
            row[j] -= along * at->factors[i * n + j];
    }
    return true;
}

static void descend(const problem *self, turn *at)
{
    size_t size = self->n * self->n;
    double length = 1;
    for (int step = 0; step < MOST_STEPS && length > 1e-9; step++) {
        double steepness = tailor_dot(at->gradient, at->gradient, size);
        if (steepness < 1e-12)
            return;
        turn next = *at;
        for (size_t i = 0; i < size; i++)
            next.factors[i] -= length * at->gradient[i];
        if (evaluate(self, &next) && next.criterion < at->criterion - length * steepness / 4) {
            *at = next;
            length *= 1.5;
        } else {
            length /= 2;
        }
    }
}

static turn best_turn(const problem *self, tailor_rotation rotation)
{
    turn best = {0};
    tailor_matrix_identity(best.factors, self->n);
    evaluate(self, &best);
    problem orthogonal = *self;
    orthogonal.oblique = false;
    for (uint32_t start = 0; start < STARTS && rotation != TAILOR_UNROTATED; start++) {
        turn at = {0};
        tailor_stream stream = tailor_stream_for(0, start, TAILOR_RANDOM_PARAMETER);
        for (uint32_t i = 0; i < self->n * self->n; i++)
            at.factors[i] = tailor_random_normal(stream, i);
        if (!constrain(&orthogonal, &at) || !evaluate(self, &at))
            continue;
        descend(self, &at);
        if (at.criterion < best.criterion)
            best = at;
    }
    return best;
}

static void swap_rows(double *matrix, size_t n, size_t left, size_t right)
{
    for (size_t j = 0; j < n; j++) {
        double kept = matrix[left * n + j];
        matrix[left * n + j] = matrix[right * n + j];
        matrix[right * n + j] = kept;
    }
}

static void order_factors(const problem *self, turn *at)
{
    size_t n = self->n;
    double explained[TAILOR_MAX_DIMENSIONS] = {0}, row[TAILOR_MAX_DIMENSIONS];
    for (size_t i = 0; i < self->items; i++) {
        rotate_row(n, at, self->loadings + i * n, row);
        for (size_t m = 0; m < n; m++)
            explained[m] += row[m] * row[m];
    }
    for (size_t m = 0; m < n; m++)
        for (size_t later = m + 1; later < n; later++)
            if (explained[later] > explained[m]) {
                swap_rows(explained, 1, m, later);
                swap_rows(at->factors, n, m, later);
                swap_rows(at->inverse, n, m, later);
            }
}

void tailor_calibration_orient(tailor_calibration *calibration)
{
    int n = calibration->dimensions;
    for (int m = 0; m < n; m++) {
        double sum = 0;
        for (size_t i = 0; i < calibration->count; i++)
            if (tailor_calibrated_item_usable(&calibration->items[i]))
                sum += calibration->items[i].item.slopes[m];
        if (sum >= 0)
            continue;
        /* Subtracting from zero leaves no -0. */
        for (size_t i = 0; i < calibration->count; i++)
            calibration->items[i].item.slopes[m] = 0 - calibration->items[i].item.slopes[m];
        for (size_t i = 0; i < calibration->count; i++) {
            double *pivot = &calibration->items[i].item.uncertainty[TAILOR_UNCERTAIN_PIVOT];
            *pivot = 0 - *pivot;
        }
        for (size_t g = 0; g < calibration->population_count; g++)
            calibration->populations[g].mean = 0 - calibration->populations[g].mean;
        for (int j = 0; j < n; j++)
            if (j != m)
                calibration->covariance[m * n + j] = calibration->covariance[j * n + m] =
                    0 - calibration->covariance[m * n + j];
    }
}

tailor_status tailor_calibration_rotate(tailor_calibration *calibration, tailor_rotation rotation,
                                        tailor_error *err)
{
    if (!calibration)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "there is no calibration to rotate");
    size_t n = (size_t)calibration->dimensions;
    double *loadings = calloc(calibration->count * n + 1, sizeof *loadings);
    if (!loadings)
        return tailor_out_of_memory(err);
    problem self = {0, n, rotation == TAILOR_OBLIMIN, loadings};
    for (size_t i = 0; i < calibration->count; i++)
        if (tailor_calibrated_item_usable(&calibration->items[i])) {
            tailor_factor_item item = tailor_item_factors(&calibration->items[i].item, calibration);
            memcpy(loadings + self.items++ * n, item.loadings, n * sizeof *loadings);
        }
    turn best = best_turn(&self, rotation);
    order_factors(&self, &best);
    free(loadings);
    for (size_t i = 0; i < calibration->count; i++) {
        tailor_calibrated_item *entry = &calibration->items[i];
        tailor_item before = entry->item;
        rotate_row(n, &best, before.slopes, entry->item.slopes);
        for (size_t m = 0; m < n; m++)
            entry->errors.slopes[m] = NAN;
    }
    if (self.oblique)
        correlate(n, best.factors, calibration->covariance);
    for (size_t m = 0; m < n; m++)
        calibration->covariance[m * n + m] = 1;
    tailor_calibration_orient(calibration);
    return TAILOR_OK;
}
