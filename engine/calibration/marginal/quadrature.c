/* Products of Gauss-Hermite rules, and rank-1 lattices built component by component (Sloan and
 * Reztsov 2002). */
#include "calibration/marginal/quadrature.h"

#include "calibration/marginal/bock_aitkin_kernels.h"

#include <gsl/gsl_integration.h>
#include <math.h>

/* Gauss-Hermite points on each axis. */
static const size_t ORDERS[] = {4, 5, 7, 10, 14, 20, 28, 40};
enum { SMALLEST_LATTICE = 64, LATTICE_LEVELS = 8 };

int tailor_quadrature_levels(size_t dimensions)
{
    int orders = sizeof ORDERS / sizeof *ORDERS;
    if (dimensions > TAILOR_MOST_PRODUCT_DIMENSIONS)
        return LATTICE_LEVELS;
    return dimensions == 2 ? orders : orders - 1;
}

/* The product's far corners are dropped. Returns how many points are kept, and stores them if out
 * has room yet. */
static size_t fill_product(const gsl_integration_fixed_workspace *axis,
                           const tailor_quadrature *out)
{
    size_t order = gsl_integration_fixed_n(axis), corners = 1, kept = 0;
    const double *nodes = gsl_integration_fixed_nodes(axis);
    const double *weights = gsl_integration_fixed_weights(axis);
    for (size_t m = 0; m < out->dimensions; m++)
        corners *= order;
    for (size_t corner = 0; corner < corners; corner++) {
        double log_weight = 0, square = 0, node[TAILOR_MOST_PRODUCT_DIMENSIONS] = {0};
        for (size_t m = 0, rest = corner; m < out->dimensions; m++, rest /= order) {
            node[m] = nodes[rest % order];
            square += node[m] * node[m];
            log_weight += log(weights[rest % order]);
        }
        if (square > 1.2 * nodes[0] * nodes[0] + 20)
            continue;
        for (size_t m = 0; out->nodes && m < out->dimensions; m++)
            out->nodes[m * out->points + kept] = (float)node[m];
        if (out->nodes)
            out->log_weights[kept] = (float)(log_weight + square / 2);
        kept++;
    }
    return kept;
}

static bool take_points(tailor_arena *arena, size_t points, tailor_quadrature *out)
{
    out->points = (points + TAILOR_FLOAT_BLOCK - 1) / TAILOR_FLOAT_BLOCK * TAILOR_FLOAT_BLOCK;
    TAILOR_TAKE(arena, out->nodes, out->dimensions * out->points);
    TAILOR_TAKE(arena, out->log_weights, out->points);
    for (size_t q = points; q < out->points && !arena->failed; q++)
        out->log_weights[q] = -1e6F;
    return !arena->failed;
}

static bool build_product(size_t order, tailor_arena *arena, tailor_quadrature *out)
{
    gsl_integration_fixed_workspace *axis =
        gsl_integration_fixed_alloc(gsl_integration_fixed_hermite, order, 0, 0.5, 0, 0);
    if (!axis)
        arena->failed = true;
    else if (take_points(arena, fill_product(axis, out), out))
        fill_product(axis, out);
    if (axis)
        gsl_integration_fixed_free(axis);
    return !arena->failed;
}

/* Builds a rank-1 lattice one component at a time, each minimising the worst-case error over
 * smooth periodic functions given those before it. The weights' line holds the running product. */
static void fill_lattice(const tailor_quadrature *out)
{
    enum { MOST_CANDIDATES = 256 };
    const float importance = 0.7F; /* of each further dimension */
    size_t n = out->points, stride = n / 4 > MOST_CANDIDATES ? n / 4 / MOST_CANDIDATES + 1 : 1;
    float *product = out->log_weights;
    for (size_t q = 0; q < n; q++)
        product[q] = 1;
    for (size_t m = 0; m < out->dimensions; m++) {
        size_t best = 1;
        double least = INFINITY;
        for (size_t candidate = 1; m > 0 && candidate < n / 2; candidate += 2 * stride) {
            double error = 0;
            for (size_t q = 0; q < n; q++) {
                double u = (double)(q * candidate & (n - 1)) / (double)n;
                error += product[q] * (u * u - u + 1.0 / 6);
            }
            if (error < least - 1e-4) {
                least = error;
                best = candidate;
            }
        }
        for (size_t q = 0; q < n; q++) {
            float u = out->nodes[m * n + q] = (float)(q * best & (n - 1)) / (float)n;
            product[q] *= 1 + importance * (u * u - u + 1.0F / 6);
        }
    }
}

bool tailor_quadrature_build(size_t dimensions, int level, tailor_arena *arena,
                             tailor_quadrature *out)
{
    *out = (tailor_quadrature){.dimensions = dimensions};
    if (dimensions <= TAILOR_MOST_PRODUCT_DIMENSIONS)
        return build_product(ORDERS[level], arena, out);
    if (take_points(arena, (size_t)SMALLEST_LATTICE << level, out))
        fill_lattice(out);
    return !arena->failed;
}
