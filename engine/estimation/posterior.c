/* The trapezoid rule is all but exact for a posterior that is wider than the grid's step and dies
 * away before the bounds. Otherwise the log posterior, which stays smooth however sharp the test,
 * is interpolated onto Gauss-Legendre panels, and their weights are spread back over the nodes. */
#include "estimation/posterior.h"

#include "model/model.h"

#include <math.h>
#include <string.h>

/* A log density this far below the top adds nothing. */
static const double NEGLIGIBLE = 20;

typedef struct {
    const tailor_grid *grid;
    const double *likelihood, *prior;
} log_posterior;

static double height(const log_posterior *curve, size_t q)
{
    return curve->likelihood[q] + curve->prior[q];
}

/* (step / SD) squared, for the normal curve that bends as the posterior does near this node. */
static double bend_near(const log_posterior *curve, size_t q)
{
    q = q == 0 ? 1 : q - (q + 1 == curve->grid->nodes);
    return fabs(2 * height(curve, q) - height(curve, q - 1) - height(curve, q + 1));
}

/* The end corrections err by about 0.015 times this, relative to the top. */
static double end_error(const log_posterior *curve, const double *weights, size_t end, size_t next)
{
    double slope = height(curve, end) - height(curve, next);
    double roughness = slope * slope + 2.5 * bend_near(curve, end);
    return weights[end] / curve->grid->rule[end] * roughness * roughness * roughness;
}

static bool grid_is_enough(const log_posterior *curve, const double *weights, tailor_moments found,
                           double bend_bound)
{
    const tailor_grid *grid = curve->grid;
    size_t last = grid->nodes - 1;
    if (end_error(curve, weights, 0, 1) + end_error(curve, weights, last, last - 1) > 0.01)
        return false;
    const double sharpest = 1.2;
    if (bend_bound <= sharpest)
        return true;
    for (size_t q = 1; q < last; q++)
        if (weights[q] > 1e-6 * found.mass && bend_near(curve, q) > sharpest)
            return false;
    return true;
}

static void integrate_cell(const log_posterior *curve, size_t q, double top, double *weights)
{
    static const double POINTS[] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281,
                                    0.9305681557970263};
    static const double SHARES[] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731,
                                    0.1739274225687269};
    const tailor_grid *grid = curve->grid;
    double fall = fabs(height(curve, q) - height(curve, q + 1));
    int panels = 1 + (int)tailor_max(sqrt(bend_near(curve, q)) / 1.5, fall / 6);
    for (int point = 0; point < 4 * panels; point++) {
        int panel = point / 4;
        double offset = (panel + POINTS[point % 4]) / panels;
        tailor_stencil stencil =
            tailor_grid_stencil(grid, grid->abilities[q] + offset * grid->step);
        double density = exp(tailor_stencil_apply(&stencil, curve->likelihood) +
                             tailor_stencil_apply(&stencil, curve->prior) - top);
        for (size_t i = 0; i < TAILOR_STENCIL; i++)
            weights[stencil.first + i] += stencil.weights[i] * density * SHARES[point % 4] / panels;
    }
}

/* An upper bound on the log posterior between node q and the next. */
static double cell_ceiling(const log_posterior *curve, size_t q)
{
    double left = height(curve, q), right = height(curve, q + 1), bend = bend_near(curve, q);
    double reach = tailor_max(bend / 2 - fabs(left - right), 0);
    return tailor_max(left, right) + reach * reach / (2 * bend + TAILOR_TINY);
}

static tailor_moments refine(const log_posterior *curve, double *weights)
{
    const tailor_grid *grid = curve->grid;
    double top = -INFINITY;
    for (size_t q = 0; q + 1 < grid->nodes; q++)
        top = tailor_max(top, cell_ceiling(curve, q));
    memset(weights, 0, grid->nodes * sizeof *weights);
    for (size_t q = 0; q + 1 < grid->nodes; q++)
        if (cell_ceiling(curve, q) > top - NEGLIGIBLE)
            integrate_cell(curve, q, top, weights);
    tailor_moments moments = {0};
    for (size_t q = 0; q < grid->nodes; q++) {
        moments.mass += weights[q];
        moments.mean += weights[q] * grid->abilities[q];
    }
    moments.mean /= moments.mass;
    for (size_t q = 0; q < grid->nodes; q++) {
        double distance = grid->abilities[q] - moments.mean;
        moments.variance += weights[q] * distance * distance / moments.mass;
    }
    return moments;
}

tailor_moments tailor_posterior_weigh(tailor_evidence *evidence, const double *log_prior)
{
    const tailor_grid *grid = &evidence->design->grid;
    log_posterior curve = {grid, evidence->sums, log_prior};
    double top;
    tailor_moments moments =
        evidence->kernels->weigh(evidence->sums, log_prior, grid->rule, grid->abilities,
                                 grid->nodes, evidence->weights, &top);
    double bend = evidence->bend[evidence->count] + 1 / (evidence->prior_sd * evidence->prior_sd);
    if (grid_is_enough(&curve, evidence->weights, moments, bend * grid->step * grid->step))
        return moments;
    return refine(&curve, evidence->weights);
}

tailor_moments tailor_posterior_prepare_gain(tailor_evidence *evidence)
{
    const tailor_grid *grid = &evidence->design->grid;
    tailor_moments posterior = tailor_posterior_weigh(evidence, evidence->log_prior);
    for (size_t q = 0; q < grid->nodes; q++)
        evidence->scratch[q] = evidence->weights[q] * (grid->abilities[q] - posterior.mean);
    return posterior;
}

/* By the law of total variance, the drop is the variance of the posterior mean over answers. */
double tailor_posterior_gain(tailor_evidence *evidence, double mass, tailor_item_id item)
{
    const tailor_design *design = evidence->design;
    size_t nodes = design->grid.nodes;
    size_t categories = design->first_category[item + 1] - design->first_category[item];
    const double *rows = tailor_tables_get(&evidence->tables, TAILOR_TABLE_PROBABILITY, item);
    /* Category 0 is what the others leave. The floor covers rounding in an impossible answer. */
    double floor = 1e-12 * mass, chance_left = mass, shift_left = 0, gain = 0;
    for (size_t k = 1; k < categories; k++) {
        double sums[2];
        evidence->kernels->dot_pair(rows + k * nodes, evidence->weights, evidence->scratch, nodes,
                                    sums);
        gain += sums[1] * sums[1] / tailor_max(sums[0], floor);
        chance_left -= sums[0];
        shift_left -= sums[1];
    }
    return (gain + shift_left * shift_left / tailor_max(chance_left, floor)) / mass;
}
