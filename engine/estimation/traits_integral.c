/* EAP in several dimensions.
 *
 * Up to four, the trapezoid rule runs on a lattice that is spaced by the answers' own sharpness,
 * and grows from the mode until its faces hold no mass. Nothing is assumed of the posterior's
 * shape, so its SD cannot collapse between nodes. Beyond four the lattice is too large, and a
 * fixed quasi-random sample around the mode is weighted instead. */
#include "estimation/traits.h"
#include "model/answer.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

enum { MOST_LATTICE_DIMENSIONS = 4, REACH = 200, BATCH = 128, SAMPLE_PAIRS = 16384 };

/* Weighted sums over points, which wait in a batch for the vector kernel. */
typedef struct {
    const tailor_evidence *evidence;
    int size;
    double mode[TAILOR_MAX_DIMENSIONS];
    size_t waiting;
    double offsets[TAILOR_MAX_DIMENSIONS][BATCH]; /* from the mode */
    double weights[BATCH];
    double mass, first[TAILOR_MAX_DIMENSIONS];
    tailor_matrix second;
} integral;

static void enqueue(integral *sum, const double *offset, double weight)
{
    for (int m = 0; m < sum->size; m++)
        sum->offsets[m][sum->waiting] = offset[m];
    sum->weights[sum->waiting++] = weight;
}

/* Multiplies the waiting weights by the prior, relative to the mode's. */
static void apply_prior(integral *sum)
{
    const tailor_evidence *evidence = sum->evidence;
    const double *inverse = evidence->design->scoring.inverse_correlation.at;
    double squares[BATCH] = {0}, scale = -0.5 / (evidence->prior_sd * evidence->prior_sd);
    size_t count = sum->waiting;
    for (int row = 0; row < sum->size; row++)
        for (int column = 0; column < sum->size; column++) {
            double precision = inverse[row * sum->size + column],
                   centre = sum->mode[column] - evidence->prior_mean;
            for (size_t j = 0; j < count; j++)
                squares[j] +=
                    precision * sum->offsets[row][j] * (sum->offsets[column][j] + 2 * centre);
        }
    for (size_t j = 0; j < count; j++)
        sum->weights[j] *= exp(scale * squares[j]);
}

static void add_moments(integral *sum)
{
    for (size_t j = 0; j < sum->waiting; j++)
        sum->mass += sum->weights[j];
    for (int row = 0; row < sum->size; row++)
        for (int column = 0; column <= row; column++) {
            double first = 0, second = 0;
#pragma omp simd reduction(+ : first, second)
            for (size_t j = 0; j < sum->waiting; j++) {
                first += sum->weights[j] * sum->offsets[row][j];
                second += sum->weights[j] * sum->offsets[row][j] * sum->offsets[column][j];
            }
            sum->first[row] += column == 0 ? first : 0;
            sum->second.at[row * sum->size + column] += second;
            sum->second.at[column * sum->size + row] = sum->second.at[row * sum->size + column];
        }
}

/* For an answer so improbable at the mode that the kernel's ratio would be one of underflows. */
static void apply_improbable(integral *sum, const tailor_item *item, int category,
                             double log_at_mode, const double *etas)
{
    for (size_t j = 0; j < sum->waiting; j++) {
        tailor_curves curves;
        tailor_item_curves(item, etas[j], &curves);
        sum->weights[j] *= exp(tailor_answer_log(item, category, etas[j], &curves) - log_at_mode);
    }
}

/* Multiplies the waiting weights by the posterior, relative to the mode's, and adds them in. */
static void flush(integral *sum)
{
    const tailor_evidence *evidence = sum->evidence;
    size_t count = sum->waiting;
    apply_prior(sum);
    for (size_t i = 0; i < evidence->count; i++) {
        const tailor_item *item = &evidence->design->bank->items[evidence->answers[i].item];
        double etas[BATCH], centre = tailor_item_predictor(item, sum->size, sum->mode);
        for (size_t j = 0; j < tailor_blocks_for(count) * TAILOR_BLOCK; j++)
            etas[j] = centre;
        for (int m = 0; m < sum->size; m++)
            for (size_t j = 0; item->slopes[m] != 0 && j < count; j++)
                etas[j] += item->slopes[m] * sum->offsets[m][j];
        tailor_curves curves;
        tailor_item_curves(item, centre, &curves);
        int category = evidence->answers[i].category;
        if (curves.probability[category] < 1e-60)
            apply_improbable(sum, item, category,
                             tailor_answer_log(item, category, centre, &curves), etas);
        else
            evidence->kernels->multiply_probability(
                item, category, 1 / curves.probability[category], etas, count, sum->weights);
    }
    add_moments(sum);
    sum->waiting = 0;
}

typedef struct {
    double step;
    int from, to; /* the nodes in use, counted so that REACH is the mode */
    double offset[2 * REACH + 1], width[2 * REACH + 1], mass[2 * REACH + 1];
} lattice_axis;

/* Fine enough both for the most that the posterior can bend and for the steepest single item. */
static double axis_step(const integral *sum, int m)
{
    const tailor_evidence *evidence = sum->evidence;
    const tailor_design *design = evidence->design;
    double steepest = 0, bend = design->scoring.inverse_correlation.at[m * sum->size + m] /
                                (evidence->prior_sd * evidence->prior_sd);
    for (size_t i = 0; i < evidence->count; i++) {
        const tailor_item *item = &design->bank->items[evidence->answers[i].item];
        double steepness = fabs(item->slopes[m]) * tailor_item_sharpness(item);
        steepest = tailor_max(steepest, steepness);
        bend += steepness * steepness / (tailor_model_of(item)->ordered_intercepts ? 3 : 4);
    }
    double step = 1.3 / tailor_max(sqrt(bend), steepest);
    return tailor_min(step, (design->grid.highest - design->grid.lowest) / 8);
}

static double softplus(double x)
{
    return tailor_max(x, 0) + log1p(exp(-fabs(x)));
}

/* Nodes crowd smoothly towards a bound instead of crossing it, which keeps the trapezoid rule's
 * accuracy for a posterior that the bound cuts off. */
static void place_node(const integral *sum, lattice_axis *axis, int m, int node)
{
    const tailor_theta_grid *grid = &sum->evidence->design->grid;
    double softness = 0.6 * axis->step, even = (node - REACH) * axis->step;
    double above = (sum->mode[m] + even - grid->highest) / softness;
    double below = (grid->lowest - sum->mode[m] - even) / softness;
    axis->offset[node] = even + softness * (softplus(below) - softplus(above));
    axis->width[node] = 1 / (1 + exp(above)) - 1 / (1 + exp(-below));
    axis->mass[node] = 0;
}

static void flush_lattice(integral *sum, lattice_axis *axes,
                          int nodes[BATCH][MOST_LATTICE_DIMENSIONS])
{
    size_t count = sum->waiting;
    flush(sum);
    for (size_t j = 0; j < count; j++)
        for (int m = 0; m < sum->size; m++)
            axes[m].mass[nodes[j][m]] += sum->weights[j];
}

/* Adds the slab of the box in which axis fixed is at the given node. */
static void add_slab(integral *sum, lattice_axis *axes, int fixed, int node)
{
    int at[MOST_LATTICE_DIMENSIONS] = {0}, nodes[BATCH][MOST_LATTICE_DIMENSIONS] = {{0}};
    for (int m = 0; m < sum->size; m++)
        at[m] = m == fixed ? node : axes[m].from;
    for (int carry = 0; carry < sum->size;) {
        double offset[TAILOR_MAX_DIMENSIONS] = {0}, weight = 1;
        for (int m = 0; m < sum->size; m++) {
            offset[m] = axes[m].offset[at[m]];
            weight *= axes[m].width[at[m]];
        }
        memcpy(nodes[sum->waiting], at, sizeof at);
        enqueue(sum, offset, weight);
        if (sum->waiting == BATCH)
            flush_lattice(sum, axes, nodes);
        for (carry = 0; carry < sum->size; carry++) {
            if (carry == fixed)
                continue;
            if (at[carry]++ < axes[carry].to)
                break;
            at[carry] = axes[carry].from;
        }
    }
    flush_lattice(sum, axes, nodes);
}

static void integrate_lattice(integral *sum)
{
    const double empty_face = 1e-5;
    lattice_axis axes[MOST_LATTICE_DIMENSIONS] = {0};
    for (int m = 0; m < sum->size; m++) {
        axes[m].step = axis_step(sum, m);
        axes[m].from = axes[m].to = REACH;
        place_node(sum, &axes[m], m, REACH);
    }
    add_slab(sum, axes, 0, REACH);
    for (bool grew = true; grew;) {
        grew = false;
        for (int face = 0; face < 2 * sum->size; face++) {
            lattice_axis *axis = &axes[face / 2];
            int *edge = face % 2 ? &axis->to : &axis->from;
            if (*edge == 0 || *edge == 2 * REACH || axis->mass[*edge] < empty_face * sum->mass)
                continue;
            *edge += face % 2 ? 1 : -1;
            place_node(sum, axis, face / 2, *edge);
            add_slab(sum, axes, face / 2, *edge);
            grew = true;
        }
    }
}

/* Antithetic pairs from the normal approximation, widened so as to cover skewed tails. */
static void integrate_sample(integral *sum, const double *covariance)
{
    static const double PRIMES[TAILOR_MAX_DIMENSIONS] = {2,  3,  5,  7,  11, 13,
                                                         17, 19, 23, 29, 31, 37};
    const tailor_theta_grid *grid = &sum->evidence->design->grid;
    const double widening = 1.25;
    int size = sum->size;
    tailor_matrix factor;
    memcpy(factor.at, covariance, (size_t)size * (size_t)size * sizeof *covariance);
    tailor_matrix_factor(factor.at, (size_t)size);
    for (int pair = 1; pair <= SAMPLE_PAIRS; pair++) {
        double normal[TAILOR_MAX_DIMENSIONS], offset[TAILOR_MAX_DIMENSIONS] = {0}, square = 0;
        for (int m = 0; m < size; m++) {
            double turns = pair * sqrt(PRIMES[m]); /* Richtmyer's sequence */
            normal[m] = gsl_cdf_ugaussian_Pinv(turns - floor(turns));
            square += normal[m] * normal[m];
            for (int k = 0; k <= m; k++)
                offset[m] += widening * factor.at[m * size + k] * normal[k];
        }
        for (int side = 0; side < 2; side++) {
            bool inside = true;
            for (int m = 0; m < size; m++) {
                offset[m] = -offset[m];
                double theta = sum->mode[m] + offset[m];
                inside &= theta >= grid->lowest && theta <= grid->highest;
            }
            if (inside)
                enqueue(sum, offset, exp(square / 2));
            if (sum->waiting == BATCH)
                flush(sum);
        }
    }
    flush(sum);
}

void tailor_traits_integrate(const tailor_evidence *evidence, tailor_profile *profile)
{
    int size = profile->dimensions;
    integral sum = {.evidence = evidence, .size = size};
    memcpy(sum.mode, profile->theta, sizeof sum.mode);
    if (size <= MOST_LATTICE_DIMENSIONS)
        integrate_lattice(&sum);
    else
        integrate_sample(&sum, profile->covariance);
    for (int row = 0; row < size; row++) {
        profile->theta[row] += sum.first[row] / sum.mass;
        for (int column = 0; column < size; column++)
            profile->covariance[row * size + column] =
                (sum.second.at[row * size + column] -
                 sum.first[row] * sum.first[column] / sum.mass) /
                sum.mass;
    }
}
