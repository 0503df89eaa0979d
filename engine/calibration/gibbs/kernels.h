/* The inner loops of the grid sampler. */
#ifndef TAILOR_CALIBRATION_GIBBS_KERNELS_H
#define TAILOR_CALIBRATION_GIBBS_KERNELS_H

#include "calibration/common/binomial.h"
#include "calibration/common/patterns.h"
#include "tailor/random.h"

/* The number of nodes is a multiple of the tile. */
enum { TAILOR_NODE_TILE = 32, TAILOR_MAX_NODES = 256 };

typedef struct {
    const tailor_patterns *patterns;
    size_t nodes;
    double *theta, *prior;
    double *likelihood, *tally; /* [row * nodes + node] */
    double *people;             /* at each node */
} tailor_ability_grid;

static inline bool tailor_grid_has(const tailor_ability_grid *grid, size_t item)
{
    return grid->patterns->first_cell[item + 1] > grid->patterns->first_cell[item];
}

static inline tailor_item_counts tailor_grid_counts(const tailor_ability_grid *grid, size_t item)
{
    const double *wrong = grid->tally + grid->patterns->first_cell[item] * grid->nodes;
    return (tailor_item_counts){grid->nodes, grid->theta, wrong + grid->nodes, wrong};
}

typedef struct {
    void (*uniforms)(tailor_stream stream, uint32_t first, size_t count, double *out);
    /* Fills in the likelihood of the rows after the cells, and clears the tallies. */
    void (*prepare)(const tailor_ability_grid *grid);
    /* Draws a node for each of count people, given their patterns, and tallies it. */
    void (*draw)(const tailor_ability_grid *grid, const uint32_t *patterns, size_t count,
                 const double *uniforms);
    /* Hands the tallies down to the cells. */
    void (*collect)(const tailor_ability_grid *grid);
    double (*log_likelihood)(const tailor_ability_grid *grid);
} tailor_sampling_kernels;

TAILOR_DECLARE_KERNELS(tailor_sampling_kernels, tailor_sampling);

#endif
