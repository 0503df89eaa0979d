/* The inner loops of the one-dimensional E-step and of the standard errors. Float arrays are
 * aligned, and their lengths are multiples of TAILOR_FLOAT_BLOCK. */
#ifndef TAILOR_GRID_KERNELS_H
#define TAILOR_GRID_KERNELS_H

#include "calibration/patterns.h"
#include "kernels/isa.h"

enum { TAILOR_FLOAT_BLOCK = 16, TAILOR_MAX_NODES = 1024, TAILOR_MAX_TERMS = 8 };

typedef struct {
    const tailor_patterns *patterns;
    size_t nodes;
    /* A line of nodes per row with its log-probability, and a last line with the log prior. */
    float *log_rows;
} tailor_grid_table;

/* One value for each of a person's orthogonal polynomials. */
typedef float tailor_terms __attribute__((vector_size(TAILOR_MAX_TERMS * sizeof(float))));

/* Nodes first to end - 1 hold all of a posterior but a negligible part. */
typedef struct {
    size_t first, end;
    tailor_terms weights[TAILOR_MAX_NODES];
} tailor_projection;

typedef struct {
    /* Adds the posteriors of patterns first to end - 1 to the lines of their rows and to the last
     * line of counts, which is shaped like log_rows. */
    void (*expect)(const tailor_grid_table *table, size_t first, size_t end, float *counts,
                   double *log_marginals);
    /* The pattern's posterior times each polynomial that is orthonormal under it, from degree 1. */
    void (*expand)(const tailor_grid_table *table, size_t pattern, size_t terms,
                   tailor_projection *out);
    /* out[i] is the projection of the line of nodes that starts at lines[i]. */
    void (*project)(const tailor_projection *projection, const float *const *lines, size_t count,
                    tailor_terms *out);
    /* Adds V' V to the lower triangle of sums, which is width by width; V is count by width. */
    void (*add_squares)(const float *vectors, size_t count, size_t width, double *sums);
} tailor_grid_kernels;

TAILOR_DECLARE_KERNELS(tailor_grid_kernels, tailor_grid_kernel_table);

#endif
