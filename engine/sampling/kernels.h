/* The inner loops of the grid sampler. */
#ifndef TAILOR_SAMPLING_KERNELS_H
#define TAILOR_SAMPLING_KERNELS_H

#include "kernels/isa.h"
#include "sampling/products.h"
#include "tailor/random.h"

/* The number of nodes is a multiple of the tile. */
enum { TAILOR_NODE_TILE = 32, TAILOR_MAX_NODES = 256 };

typedef struct {
    const tailor_products *products;
    size_t nodes;
    const double *prior;
    double *likelihood, *tally; /* [row * nodes + node] */
    double *people;             /* at each node */
} tailor_grid;

typedef struct {
    void (*uniforms)(tailor_stream stream, uint32_t first, size_t count, double *out);
    /* Fills in the likelihood of the rows after the singles, and clears the tallies. */
    void (*prepare)(const tailor_grid *grid);
    /* Draws a node for each of count people, and tallies it. */
    void (*draw)(const tailor_grid *grid, size_t first, size_t count, const double *uniforms);
    /* Hands the tallies down to the singles. */
    void (*collect)(const tailor_grid *grid);
    double (*log_likelihood)(const tailor_grid *grid);
} tailor_sampling_kernels;

TAILOR_DECLARE_KERNELS(tailor_sampling_kernels, tailor_sampling);

#endif
