/* Stretching or shifting the abilities, and the items with them, changes no answer's probability.
 * Only the population resists it, with a force that grows with the people; the priors pull on it
 * with one that grows with the items, and in a small sample they win. So each prior is tilted until
 * their sum has no slope in those two directions. The tilt is in proportion to the item's own
 * information, so an item that is hardly known stays at its prior's mean. */
#include "calibration/marginal/scale_balance.h"

#include "algebra/matrix.h"
#include "tailor/linking.h"

#include <math.h>
#include <string.h>

enum { MOST = TAILOR_MAX_PARAMETERS, SHIFT = 0, STRETCH = 1, MOVES = 2 };

/* Where the variance is free, slopes that are fixed set the unit. */
static bool population_sets_unit(const tailor_marginal_likelihood *self)
{
    return self->population->size == 0 || self->parameters[self->population->first].group > 0;
}

/* The derivatives of an item's free parameters along each move of the scale. */
static void directions_of(const tailor_marginal_likelihood *self, size_t index,
                          double out[MOVES][MOST])
{
    const double small = 1e-6;
    const tailor_block *block = &self->blocks[index];
    const tailor_item *item = &self->fit->items[index].item;
    const tailor_linking moves[MOVES] = {
        [SHIFT] = {.slope = 1, .intercept = small},
        [STRETCH] = {.slope = population_sets_unit(self) ? 1 + small : 1}};
    for (int move = 0; move < MOVES; move++) {
        tailor_item moved = tailor_linking_apply(moves[move], item);
        for (size_t p = 0; p < block->size; p++) {
            const tailor_free_parameter *parameter = &self->parameters[block->first + p];
            out[move][p] =
                (*tailor_parameter(&moved, 1, parameter->index) - *parameter->value) / small;
        }
    }
}

typedef struct {
    double push[MOVES], response[MOVES][MOVES];
} forces;

/* With H the item's information and V its posterior covariance, a tilt t moves its maximum by V t,
 * and the prior's slope there by H V t. The tilts to choose from are H times each direction. */
static void add_item(const tailor_marginal_likelihood *self, size_t index,
                     const double *information, const double *linear, forces *sum)
{
    const tailor_normal_prior *prior = &self->blocks[index].prior;
    size_t n = self->blocks[index].size;
    double directions[MOVES][MOST], tilts[MOVES][MOST], factor[MOST * MOST], peak[MOST];
    directions_of(self, index, directions);
    for (size_t p = 0; p < n; p++) {
        peak[p] = linear[p] + tailor_dot(prior->precision + p * n, prior->mean, n);
        for (size_t q = 0; q < n; q++)
            factor[p * n + q] = information[p * n + q] + prior->precision[p * n + q];
        for (int move = 0; move < MOVES; move++)
            tilts[move][p] = tailor_dot(information + p * n, directions[move], n);
    }
    if (!tailor_matrix_factor(factor, n))
        return;
    tailor_matrix_solve(factor, n, peak);
    for (int move = 0; move < MOVES; move++) {
        /* At the maximum the prior's slope is minus the likelihood's; linear includes the skew. */
        sum->push[move] += tailor_dot(tilts[move], peak, n) -
                           tailor_dot(directions[move], linear, n) +
                           tailor_dot(directions[move], prior->skew, n);
        double moved[MOST];
        memcpy(moved, tilts[move], n * sizeof *moved);
        tailor_matrix_solve(factor, n, moved);
        for (int other = 0; other < MOVES; other++)
            sum->response[move][other] += tailor_dot(tilts[other], moved, n);
    }
}

void tailor_scale_balance(const tailor_marginal_likelihood *self, double *const *information,
                          double *const *linear)
{
    forces sum = {.response = {{1e-9, 0}, {0, 1e-9}}};
    for (size_t i = 0; i < self->fit->count; i++)
        if (self->blocks[i].prior.mean)
            add_item(self, i, information[i], linear[i], &sum);
    double factor[MOVES * MOVES];
    memcpy(factor, sum.response, sizeof factor);
    if (!tailor_matrix_factor(factor, MOVES))
        return;
    tailor_matrix_solve(factor, MOVES, sum.push);
    for (size_t i = 0; i < self->fit->count; i++) {
        const tailor_block *block = &self->blocks[i];
        size_t n = block->size;
        if (!block->prior.mean)
            continue;
        double directions[MOVES][MOST];
        directions_of(self, i, directions);
        for (size_t p = 0; p < n; p++)
            block->prior.balance[p] =
                -sum.push[SHIFT] * tailor_dot(information[i] + p * n, directions[SHIFT], n) -
                sum.push[STRETCH] * tailor_dot(information[i] + p * n, directions[STRETCH], n);
    }
}

/* The step of parameter-expanded EM (Liu, Rubin and Wu 1998). */
bool tailor_scale_standardise(const tailor_marginal_likelihood *self)
{
    const double close_enough = 0.004, most_stretch = 2;
    tailor_calibration *fit = self->fit;
    const tailor_latent_moments *moments = &self->moments;
    double mean = moments->first[0] / moments->count, sd = 1;
    if (population_sets_unit(self))
        sd = sqrt(moments->second[0] / moments->count - mean * mean);
    if (self->anchored || !(fmax(fabs(mean), fabs(sd - 1)) > close_enough))
        return false;
    sd = fmax(1 / most_stretch, fmin(sd, most_stretch));
    tailor_linking move = {.slope = 1 / sd, .intercept = -mean / sd};
    for (size_t i = 0; i < fit->count; i++)
        if (self->blocks[i].size > 0)
            fit->items[i].item = tailor_linking_apply(move, &fit->items[i].item);
    for (size_t g = 1; g < fit->population_count; g++) {
        fit->populations[g].mean = (fit->populations[g].mean - mean) / sd;
        fit->populations[g].variance /= sd * sd;
    }
    for (size_t p = 0; p < self->size; p++) {
        const tailor_free_parameter *parameter = &self->parameters[p];
        *parameter->value = fmax(parameter->lowest, fmin(*parameter->value, parameter->highest));
    }
    return true;
}
