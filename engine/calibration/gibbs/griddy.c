/* The default sampler, a griddy Gibbs sampler (Ritter and Tanner 1992). A sweep draws every ability
 * exactly from its posterior on an evenly spaced grid, draws each item from its counts of right and
 * wrong answers at the nodes, and then moves along the ridges of location and scale, which such
 * alternation crosses slowly.
 *
 * The items' stationary distribution is their posterior with abilities integrated out by the
 * trapezoidal rule, whose error falls as exp(-2 pi^2 (SD / spacing)^2) for a person whose posterior
 * has that SD. The grid is offset at random on each sweep, which averages the remainder out. */
#include "calibration/common/sharpness.h"
#include "calibration/gibbs/chain.h"
#include "calibration/gibbs/kernels.h"

#include <math.h>
#include <stdlib.h>

#define REACH 5.0          /* of the grid, in population SDs */
#define WIDEST_SPACING 1.6 /* in SDs of the sharpest posterior */
enum { RESIZE_EVERY = 50, CACHE_LINE = 64 };

typedef struct {
    const tailor_sampling_kernels *kernels;
    tailor_ability_grid grid;
    double theta[TAILOR_MAX_NODES], prior[TAILOR_MAX_NODES], people[TAILOR_MAX_NODES];
    tailor_item_tuning *tuning;
    double anchor_step;
} grid_workspace;

static bool resize(const tailor_chain *chain, grid_workspace *self, double widest_spacing)
{
    const tailor_target *target = chain->target;
    double sharpest = tailor_sharpest_posterior(target->responses, tailor_logistic_information,
                                                chain->items, chain->mean, chain->sd);
    double tiles = ceil(2 * REACH / (widest_spacing * sharpest) / TAILOR_NODE_TILE);
    size_t nodes = (size_t)fmin(tiles * TAILOR_NODE_TILE, TAILOR_MAX_NODES);
    if (self->grid.likelihood && nodes == self->grid.nodes)
        return true;
    size_t cells = target->patterns.row_count * nodes;
    free(self->grid.likelihood);
    double *memory = aligned_alloc(CACHE_LINE, 2 * cells * sizeof *memory);
    self->kernels = TAILOR_KERNELS(tailor_sampling, tailor_isa_best());
    self->grid = (tailor_ability_grid){&target->patterns, nodes,  self->theta,
                                       self->prior,       memory, memory ? memory + cells : NULL,
                                       self->people};
    return memory != NULL;
}

/* offset, from 0 to 1, places the nodes within their cells. */
static void lay_grid(const tailor_chain *chain, grid_workspace *self, double offset)
{
    size_t nodes = self->grid.nodes;
    double spacing = 2 * REACH / (double)nodes;
    for (size_t node = 0; node < nodes; node++) {
        double z = ((double)node + offset) * spacing - REACH;
        self->theta[node] = chain->mean + chain->sd * z;
        self->prior[node] = exp(-z * z / 2) * spacing / sqrt(2 * M_PI);
    }
    for (size_t item = 0; item < chain->target->responses->items; item++) {
        double *wrong = self->grid.likelihood + self->grid.patterns->first_cell[item] * nodes;
        if (tailor_grid_has(&self->grid, item))
            chain->target->binomial->probabilities(&chain->items[item], nodes, self->theta, wrong,
                                                   wrong + nodes);
    }
    self->kernels->prepare(&self->grid);
}

static void draw_abilities(tailor_chain *chain, const grid_workspace *self)
{
    size_t people = chain->target->prepared->people;
    double uniforms[TAILOR_GENERATOR_BATCH];
    for (size_t first = 0; first < people; first += TAILOR_GENERATOR_BATCH) {
        size_t count =
            people - first < TAILOR_GENERATOR_BATCH ? people - first : TAILOR_GENERATOR_BATCH;
        tailor_generator_fill(&chain->generator, count, uniforms);
        self->kernels->draw(&self->grid, chain->target->pattern_of + first, count, uniforms);
    }
    self->kernels->collect(&self->grid);
}

static tailor_weighted_moments ability_moments(const grid_workspace *self)
{
    tailor_weighted_moments moments = {0};
    for (size_t node = 0; node < self->grid.nodes; node++)
        tailor_moments_add(&moments, self->theta[node], self->people[node]);
    return moments;
}

static bool grid_sweep(tailor_chain *chain)
{
    grid_workspace *self = chain->workspace;
    const tailor_target *target = chain->target;
    if (chain->sweeps < TAILOR_TUNING_SWEEPS && chain->sweeps % RESIZE_EVERY == 0 &&
        !resize(chain, self, WIDEST_SPACING))
        return false;
    lay_grid(chain, self, tailor_generator_uniform(&chain->generator));
    draw_abilities(chain, self);
    for (size_t item = 0; item < target->responses->items; item++) {
        tailor_item_counts counts = tailor_grid_counts(&self->grid, item);
        if (tailor_target_estimates(target, item))
            tailor_draw_item(chain, item, &counts, &self->tuning[item]);
    }
    if (target->anchored) {
        tailor_draw_anchor_scale(chain, &self->grid, &self->anchor_step);
        tailor_draw_population(chain, ability_moments(self));
    } else {
        tailor_draw_scale(chain, ability_moments(self));
    }
    return true;
}

static bool grid_begin(tailor_chain *chain)
{
    size_t items = chain->target->responses->items;
    grid_workspace *self = calloc(1, sizeof *self);
    chain->workspace = self;
    if (!self)
        return false;
    self->tuning = calloc(items, sizeof *self->tuning);
    if (!self->tuning)
        return false;
    for (size_t item = 0; item < items; item++)
        self->tuning[item] = (tailor_item_tuning){.angles = {1, 1}};
    self->anchor_step = 1 / sqrt((double)chain->target->prepared->people);
    return true;
}

static void grid_end(void *workspace)
{
    grid_workspace *self = workspace;
    if (self) {
        free(self->grid.likelihood);
        free(self->tuning);
    }
    free(self);
}

const tailor_sampler_descriptor tailor_sampler_grid = {grid_begin, grid_sweep, grid_end};

bool tailor_chain_log_likelihood(const tailor_chain *chain, double *out)
{
    grid_workspace self = {0};
    /* No random offset helps here, so the grid is finer. */
    if (!resize(chain, &self, WIDEST_SPACING / 2))
        return false;
    lay_grid(chain, &self, 0.5);
    *out = self.kernels->log_likelihood(&self.grid);
    free(self.grid.likelihood);
    return true;
}
