/* Where to look for a higher peak when guessing may give the likelihood several: at the local
 * maxima of a coarse lattice that spans the bounds, corners and faces included. */
#include "estimation/traits.h"
#include "model/model.h"

/* Points along each trait, by the number of traits. Beyond ten, even the corners are too many. */
enum { MOST_TRAITS = 10 };
static const size_t SIDES[MOST_TRAITS + 1] = {1, 1, 25, 9, 5, 4, 3, 2, 2, 2, 2};

static size_t points_of(const tailor_design *design)
{
    size_t points = 1;
    for (int m = 0; m < design->bank->dimensions; m++)
        points *= SIDES[design->bank->dimensions];
    return points;
}

static double coordinate(const tailor_design *design, size_t step)
{
    double share = (double)step / (double)(SIDES[design->bank->dimensions] - 1);
    return (1 - share) * design->grid.lowest + share * design->grid.highest;
}

void tailor_traits_lattice_point(const tailor_design *design, size_t point, double *theta)
{
    size_t side = SIDES[design->bank->dimensions];
    for (int m = 0; m < design->bank->dimensions; m++, point /= side)
        theta[m] = coordinate(design, point % side);
}

static void fill_predictors(const tailor_design *design, const tailor_item *item, double *etas)
{
    size_t side = SIDES[design->bank->dimensions], filled = 1;
    etas[0] = 0;
    for (int m = 0; m < design->bank->dimensions; m++, filled *= side)
        for (size_t step = side; step-- > 0;) {
            double term = item->slopes[m] * coordinate(design, step);
            for (size_t i = 0; i < filled; i++)
                etas[step * filled + i] = etas[i] + term;
        }
}

static double log_prior_at(const tailor_evidence *evidence, size_t point)
{
    const tailor_design *design = evidence->design;
    int size = design->bank->dimensions;
    double theta[TAILOR_MAX_DIMENSIONS], square = 0;
    tailor_traits_lattice_point(design, point, theta);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            square += design->scoring.inverse_correlation.at[row * size + column] *
                      (theta[row] - evidence->prior_mean) * (theta[column] - evidence->prior_mean);
    return -square / (2 * evidence->prior_sd * evidence->prior_sd);
}

static void add_log_likelihood(const tailor_evidence *evidence, size_t points, double *heights)
{
    enum { ANSWERS_PER_LOGARITHM = 32 };
    double etas[TAILOR_LATTICE_POINTS] = {0}, products[TAILOR_LATTICE_POINTS];
    for (size_t first = 0; first < evidence->count; first += ANSWERS_PER_LOGARITHM) {
        for (size_t point = 0; point < tailor_blocks_for(points) * TAILOR_BLOCK; point++)
            products[point] = 1;
        for (size_t i = first; i < evidence->count && i < first + ANSWERS_PER_LOGARITHM; i++) {
            const tailor_item *item = &evidence->design->bank->items[evidence->answers[i].item];
            fill_predictors(evidence->design, item, etas);
            evidence->kernels->multiply_probability(item, evidence->answers[i].category, 1, etas,
                                                    points, products);
        }
        for (size_t point = 0; point < points; point++)
            heights[point] += log(products[point] + TAILOR_TINY);
    }
}

/* A level stretch counts once, at its start. */
static bool is_local_maximum(const tailor_design *design, const double *heights, size_t point)
{
    const double level = 1e-9;
    size_t side = SIDES[design->bank->dimensions], stride = 1;
    for (int m = 0; m < design->bank->dimensions; m++, stride *= side) {
        size_t step = point / stride % side;
        if ((step > 0 && heights[point - stride] >= heights[point] - level) ||
            (step + 1 < side && heights[point + stride] > heights[point] + level))
            return false;
    }
    return true;
}

size_t tailor_traits_lattice_peaks(const tailor_evidence *evidence, double least, uint16_t *out)
{
    if (evidence->design->bank->dimensions > MOST_TRAITS)
        return 0;
    size_t points = points_of(evidence->design), count = 0;
    double heights[TAILOR_LATTICE_POINTS] = {0};
    for (size_t point = 0; tailor_uses_prior(&evidence->design->scoring) && point < points; point++)
        heights[point] = log_prior_at(evidence, point);
    add_log_likelihood(evidence, points, heights);
    for (size_t point = 0; point < points; point++)
        if (heights[point] >= least && is_local_maximum(evidence->design, heights, point))
            out[count++] = (uint16_t)point;
    return count;
}
