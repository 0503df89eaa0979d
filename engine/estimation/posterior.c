/* EAP (Bock and Mislevy 1982): the mean and SD of L(theta) prior(theta) within the bounds.
 *
 * The trapezoid rule is all but exact for a posterior that is wider than the grid's step and dies
 * away before the bounds. Otherwise the log posterior, which stays smooth however sharp the test,
 * is interpolated onto Gauss-Legendre panels, and their weights are spread back over the nodes. */
#include "estimation/posterior.h"

#include "model/model.h"

#include <math.h>
#include <string.h>

/* A log density this far below the top adds nothing. */
static const double NEGLIGIBLE = 16;

typedef struct {
    const tailor_theta_grid *grid;
    const tailor_kernels *kernels;
    const double *likelihood, *prior;
    double *scratch;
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
    const tailor_theta_grid *grid = curve->grid;
    size_t last = grid->nodes - 1;
    if (end_error(curve, weights, 0, 1) + end_error(curve, weights, last, last - 1) > 0.03)
        return false;
    const double sharpest = 1.2;
    return bend_bound <= sharpest ||
           curve->kernels->sharpest_bend(curve->likelihood, curve->prior, weights,
                                         1e-6 * found.mass, grid->nodes) <= sharpest;
}

enum { POINTS = 4 };

/* A cell's Gauss-Legendre points. Away from the bounds every cell with one panel has the same
 * stencils, so the last ones are kept. */
typedef struct {
    tailor_stencil stencils[POINTS];
    bool reusable;
} panel_rule;

static void integrate_cell(const log_posterior *curve, size_t q, double top, panel_rule *rule,
                           double *weights)
{
    static const double OFFSETS[POINTS] = {0.0694318442029737, 0.3300094782075719,
                                           0.6699905217924281, 0.9305681557970263};
    static const double SHARES[POINTS] = {0.1739274225687269, 0.3260725774312731,
                                          0.3260725774312731, 0.1739274225687269};
    const tailor_theta_grid *grid = curve->grid;
    double fall = fabs(height(curve, q) - height(curve, q + 1));
    int panels = 1 + (int)tailor_max(sqrt(bend_near(curve, q)) / 1.5, fall / 6);
    bool ordinary = panels == 1 && q >= 3 && q + 5 <= grid->nodes;
    for (int panel = 0; panel < panels; panel++) {
        for (int point = 0; !(ordinary && rule->reusable) && point < POINTS; point++)
            rule->stencils[point] = tailor_theta_grid_stencil(
                grid, grid->abilities[q] + (panel + OFFSETS[point]) / panels * grid->step);
        size_t first = ordinary ? q - 3 : rule->stencils[0].first;
        double heights[TAILOR_STENCIL], shares[TAILOR_STENCIL] = {0};
        for (size_t i = 0; i < TAILOR_STENCIL; i++)
            heights[i] = height(curve, first + i) - top;
        for (int point = 0; point < POINTS; point++) {
            const double *lagrange = rule->stencils[point].weights;
            double density = exp(tailor_stencil_sum(lagrange, heights)) * SHARES[point] / panels;
            for (size_t i = 0; i < TAILOR_STENCIL; i++)
                shares[i] += lagrange[i] * density;
        }
        for (size_t i = 0; i < TAILOR_STENCIL; i++)
            weights[first + i] += shares[i];
    }
    rule->reusable = ordinary;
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
    const tailor_theta_grid *grid = curve->grid;
    double top = -INFINITY, *ceilings = curve->scratch;
    for (size_t q = 0; q + 1 < grid->nodes; q++) {
        ceilings[q] = cell_ceiling(curve, q);
        top = tailor_max(top, ceilings[q]);
    }
    memset(weights, 0, grid->nodes * sizeof *weights);
    panel_rule rule = {.reusable = false};
    for (size_t q = 0; q + 1 < grid->nodes; q++)
        if (ceilings[q] > top - NEGLIGIBLE)
            integrate_cell(curve, q, top, &rule, weights);
    return curve->kernels->moments(weights, grid->abilities, grid->nodes);
}

tailor_moments tailor_posterior_weigh(tailor_evidence *evidence, const double *log_prior)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    log_posterior curve = {grid, evidence->kernels, evidence->sums, log_prior, evidence->scratch};
    evidence->kernels->weigh(evidence->sums, log_prior, grid->rule, grid->nodes, evidence->weights);
    tailor_moments moments =
        evidence->kernels->moments(evidence->weights, grid->abilities, grid->nodes);
    double bend =
        evidence->curvature_bound[evidence->count] + 1 / (evidence->prior_sd * evidence->prior_sd);
    if (grid_is_enough(&curve, evidence->weights, moments, bend * grid->step * grid->step))
        return moments;
    return refine(&curve, evidence->weights);
}

double tailor_posterior_gain(tailor_evidence *evidence, tailor_item_id item)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    const double *rows = tailor_tables_get(&evidence->tables, TAILOR_TABLE_PROBABILITY, item);
    tailor_moments posterior = tailor_posterior_weigh(evidence, evidence->log_prior);
    /* Category 0 has what the others leave. */
    double scale = 1 / posterior.mass, gain = 0, all_chances = 0, all_shifts = 0;
    for (size_t k = 1; k < (size_t)evidence->design->bank->items[item].categories; k++) {
        double sums[2];
        evidence->kernels->weighted_sums(rows + k * grid->nodes, evidence->weights, grid->abilities,
                                         grid->nodes, sums);
        double chance = sums[0] * scale, shift = (sums[1] - sums[0] * posterior.mean) * scale;
        gain += tailor_gain_term(chance, shift);
        all_chances += chance;
        all_shifts += shift;
    }
    return gain + tailor_gain_term(1 - all_chances, all_shifts);
}
