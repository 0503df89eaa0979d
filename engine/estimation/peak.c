/* Each estimator here maximises the log-likelihood plus a log weight: nothing for ML, the log prior
 * for MAP, and for WLE the integral of J / 2I, whose maxima solve Warm's (1989) equation.
 *
 * Guessing can give several peaks. The grid shows every one that could be the highest.
 * Newton-Raphson finds each on the polynomial through the nearby nodes, and goes on with the
 * items' own formulas, halving any step that does not rise, unless that polynomial's error is
 * within the tolerance. */
#include "estimation/peak.h"

#include "model/model.h"
#include "rounding.h"

#include <math.h>

/* Objectives closer than this are equal to rounding, and then a bound is the better answer. */
static const double EQUAL = 1e-12;
/* How near the peak an estimate must be. Its SE may be off by five times this share. */
static const double TOLERANCE = TAILOR_THETA_TIE;

typedef struct {
    const tailor_evidence *evidence;
    tailor_estimator estimator;
    double precision;        /* of the prior, under MAP */
    double weight_curvature; /* minus the log weight's second derivative, or a guess at it */
    double longest_step;     /* keeps the search on its own peak */
    double tolerance;        /* a step this short is the last */
    bool textbook;           /* divide by the expected information, not the curvature */
} maximiser;

typedef struct {
    double theta, slope, curvature;
    tailor_derivatives sums;
} iterate;

static maximiser maximiser_for(const tailor_evidence *evidence)
{
    maximiser how = {.evidence = evidence, .estimator = evidence->design->scoring.estimator};
    if (how.estimator == TAILOR_MAP)
        how.weight_curvature = how.precision = 1 / (evidence->prior_sd * evidence->prior_sd);
    return how;
}

static inline iterate evaluate(const maximiser *how, double theta)
{
    iterate at = {.theta = theta, .sums = tailor_evidence_derivatives(how->evidence, theta)};
    at.slope = at.sums.score - how->precision * (theta - how->evidence->prior_mean);
    if (how->estimator == TAILOR_WLE)
        at.slope += at.sums.skew / (2 * at.sums.information + TAILOR_TINY);
    at.curvature = at.sums.observed + how->weight_curvature;
    if (how->textbook || !(at.curvature > 0))
        at.curvature = at.sums.information + how->precision + TAILOR_TINY;
    return at;
}

static double objective_at(const maximiser *how, double theta)
{
    double distance = theta - how->evidence->prior_mean;
    return tailor_evidence_log_likelihood(how->evidence, theta) -
           how->precision * distance * distance / 2;
}

static bool rises(const maximiser *how, const iterate *from, double to)
{
    /* Warm's weight has no closed form, so integrate the slope over the step. */
    if (how->estimator == TAILOR_WLE)
        return (from->slope + evaluate(how, to).slope) * (to - from->theta) > 0;
    return objective_at(how, to) > objective_at(how, from->theta);
}

/* One Newton-Raphson step within the bounds, halved until it rises or is too short to matter. */
static inline double step_from(const maximiser *how, const iterate *at, int *halvings)
{
    const tailor_theta_grid *grid = &how->evidence->design->grid;
    double step = tailor_clamp(at->slope / at->curvature, -how->longest_step, how->longest_step);
    double next = tailor_clamp(at->theta + step, grid->lowest, grid->highest);
    for (*halvings = 0; fabs(next - at->theta) > how->tolerance && !rises(how, at, next);
         ++*halvings)
        next = (at->theta + next) / 2;
    return next;
}

static tailor_estimate maximise(const maximiser *how, double start)
{
    const tailor_theta_grid *grid = &how->evidence->design->grid;
    tailor_estimate estimate = {.theta = start, .flag = TAILOR_FLAG_NOT_CONVERGED};
    double information = 0;
    for (int i = 0; estimate.flag != TAILOR_FLAG_NONE && i < TAILOR_MAX_ITERATIONS; i++) {
        iterate at = evaluate(how, estimate.theta);
        int halvings;
        estimate.theta = step_from(how, &at, &halvings);
        double step = estimate.theta - at.theta;
        information = at.sums.information + at.sums.information_slope * step;
        if (fabs(step) <= how->tolerance)
            estimate.flag = TAILOR_FLAG_NONE;
    }
    estimate.se = 1 / sqrt(tailor_max(information, 0) + how->precision);
    if (estimate.theta <= grid->lowest)
        estimate.flag = TAILOR_FLAG_LOWER_BOUND;
    else if (estimate.theta >= grid->highest)
        estimate.flag = TAILOR_FLAG_UPPER_BOUND;
    return estimate;
}

static const double *warm_log_weight(tailor_evidence *evidence)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    const double *information = evidence->sums + grid->nodes, *skew = information + grid->nodes;
    double *slopes = evidence->weights, *integral = evidence->scratch;
    for (size_t q = 0; q < grid->nodes; q++)
        slopes[q] = skew[q] / (2 * information[q] + TAILOR_TINY) * grid->step / 2;
    double total = integral[0] = 0;
    for (size_t q = 1; q < grid->nodes; q++)
        integral[q] = total += slopes[q - 1] + slopes[q];
    return integral;
}

static inline void maximise_from_node(maximiser *how, const double *log_weight, size_t node,
                                      tailor_estimate *out)
{
    const tailor_evidence *evidence = how->evidence;
    const tailor_theta_grid *grid = &evidence->design->grid;
    tailor_peak_fit fit = evidence->kernels->interpolate_peak(
        evidence->sums, log_weight, evidence->sums + grid->nodes, grid->nodes, node);
    /* On a level stretch, rounding could draw the polynomial's peak off the bound. */
    bool inside = node > 0 && node + 1 < grid->nodes;
    double theta = grid->abilities[node] + (inside ? fit.offset * grid->step : 0);
    if (how->estimator != TAILOR_WLE && fit.error * grid->step < TOLERANCE &&
        fit.value_error < 10 * TOLERANCE * fit.value) {
        *out = (tailor_estimate){theta, 1 / sqrt(fit.value + how->precision), TAILOR_FLAG_NONE};
        return;
    }
    if (how->estimator == TAILOR_WLE && inside)
        how->weight_curvature =
            (2 * log_weight[node] - log_weight[node - 1] - log_weight[node + 1]) /
            (grid->step * grid->step);
    *out = maximise(how, theta);
}

static double comparable_objective(const maximiser *how, const double *log_weight,
                                   tailor_estimate estimate)
{
    double objective = objective_at(how, estimate.theta);
    if (how->estimator == TAILOR_WLE) {
        tailor_stencil stencil =
            tailor_theta_grid_stencil(&how->evidence->design->grid, estimate.theta);
        objective += tailor_stencil_apply(&stencil, log_weight);
    }
    bool at_bound =
        estimate.flag == TAILOR_FLAG_LOWER_BOUND || estimate.flag == TAILOR_FLAG_UPPER_BOUND;
    return at_bound ? objective + EQUAL : objective;
}

/* 1 if every answer is the one that the ablest would give, -1 for the least able, otherwise 0. */
static int extreme_direction(const tailor_evidence *evidence)
{
    int direction = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const tailor_item *item = &evidence->design->bank->items[evidence->answers[i].item];
        double score = tailor_item_category_score(item, evidence->answers[i].category);
        int own = (score == tailor_item_top_score(item)) - (score == 0);
        own = item->slopes[0] < 0 ? -own : own;
        if (own == 0 || own == -direction)
            return 0;
        direction = own;
    }
    return direction;
}

static void highest_peak(tailor_evidence *evidence, tailor_estimate *best)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    maximiser how = maximiser_for(evidence);
    how.longest_step = grid->step;
    /* Newton's error after a step is about its square. WLE's curvature is only a guess. */
    how.tolerance = grid->step * (how.estimator == TAILOR_WLE ? 1e-5 : 1e-3);
    const double *log_weight = how.estimator == TAILOR_MAP ? evidence->log_prior : grid->zeros;
    if (how.estimator == TAILOR_WLE)
        log_weight = warm_log_weight(evidence);

    /* How far a peak can rise above the nodes beside it. */
    double margin =
        (evidence->curvature_bound[evidence->count] + how.precision) * grid->step * grid->step / 8;
    uint32_t *peaks = evidence->peaks, last = (uint32_t)grid->nodes - 1;
    size_t count = evidence->kernels->peaks(evidence->sums, log_weight, grid->nodes, margin, peaks);
    uint32_t final = peaks[count - 1];
    if (final != last && evidence->sums[last] + log_weight[last] + EQUAL >=
                             evidence->sums[final] + log_weight[final])
        peaks[count++] = last;

    /* An extreme pattern's likelihood rises all the way to one bound, even where it looks level. */
    int direction = count > 1 && how.estimator == TAILOR_ML ? extreme_direction(evidence) : 0;
    if (direction != 0) {
        peaks[0] = direction > 0 ? last : 0;
        count = 1;
    }

    maximise_from_node(&how, log_weight, peaks[0], best);
    for (size_t i = 1; i < count; i++) {
        tailor_estimate other;
        maximise_from_node(&how, log_weight, peaks[i], &other);
        /* Of equal peaks, the lower ability stands. */
        if (comparable_objective(&how, log_weight, other) >
            comparable_objective(&how, log_weight, *best) + EQUAL / 2)
            *best = other;
    }
}

void tailor_peak_estimate(tailor_evidence *evidence, tailor_estimate *out)
{
    int direction = evidence->design->scoring.log2n ? extreme_direction(evidence) : 0;
    if (direction == 0) {
        highest_peak(evidence, out);
        return;
    }
    double theta = direction * log(2 * (double)evidence->count);
    double information = tailor_evidence_derivatives(evidence, theta).information;
    *out = (tailor_estimate){theta, 1 / sqrt(information), TAILOR_FLAG_EXTREME};
}

size_t tailor_peak_iterations(const tailor_evidence *evidence, double start, tailor_iteration *out)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    maximiser how = maximiser_for(evidence);
    how.textbook = true;
    how.longest_step = INFINITY;
    how.tolerance = 1e-6;
    double theta = tailor_clamp(start, grid->lowest, grid->highest);
    size_t count = 0;
    while (count < TAILOR_MAX_ITERATIONS) {
        iterate at = evaluate(&how, theta);
        tailor_iteration *iteration = &out[count++];
        *iteration =
            (tailor_iteration){theta, objective_at(&how, theta), at.slope, at.curvature, 0, 0};
        theta = iteration->next = step_from(&how, &at, &iteration->halvings);
        if (fabs(theta - at.theta) <= how.tolerance)
            break;
    }
    return count;
}
