/* The inner loops of the one-dimensional E-step and of the standard errors. Float arrays are
 * aligned, and their lengths are multiples of TAILOR_FLOAT_BLOCK. */
#ifndef TAILOR_CALIBRATION_MARGINAL_BOCK_AITKIN_KERNELS_H
#define TAILOR_CALIBRATION_MARGINAL_BOCK_AITKIN_KERNELS_H

#include "calibration/common/patterns.h"
#include "kernels/isa.h"

enum { TAILOR_FLOAT_BLOCK = 16, TAILOR_MAX_NODES = 1024, TAILOR_MAX_TERMS = 8 };

static inline size_t tailor_whole_blocks(size_t floats)
{
    return (floats + TAILOR_FLOAT_BLOCK - 1) / TAILOR_FLOAT_BLOCK * TAILOR_FLOAT_BLOCK;
}

typedef struct {
    const tailor_patterns *patterns;
    size_t nodes;
    /* A line of nodes per row with its log-probability, and a last line with the log prior. */
    float *log_rows;
} tailor_bock_aitkin_table;

/* A posterior, and its product with each polynomial that is orthonormal under it, from degree 1. */
typedef struct {
    size_t terms;      /* an even number */
    size_t first, end; /* the nodes that hold all but a negligible part of it */
    _Alignas(TAILOR_FLOAT_BLOCK * sizeof(float)) float posterior[TAILOR_MAX_NODES];
    float weights[TAILOR_MAX_TERMS][TAILOR_MAX_NODES];
} tailor_projection;

/* Neighbouring parameters. */
typedef struct {
    uint32_t first, size;
} tailor_run;

/* A few vectors of one person, which are zero outside some runs. Vector t is packed, run after run,
 * from values[t * stride], and TAILOR_FLOAT_BLOCK spare floats follow it. */
typedef struct {
    size_t run_count, stride;
    tailor_run *runs;
    float *values;
} tailor_sparse_vectors;

typedef struct {
    /* Adds the posteriors of patterns first to end - 1 to the lines of their rows and to the last
     * line of counts, which is shaped like log_rows, or is NULL. */
    void (*expect)(const tailor_bock_aitkin_table *table, size_t first, size_t end, float *counts,
                   double *log_marginals);
    void (*expand)(const tailor_bock_aitkin_table *table, size_t pattern, tailor_projection *out);
    /* Sets the values, a vector per term, and the posterior means, packed likewise. Run r's scores
     * are scores[r][node * size + parameter], and may be read a block past their end. */
    void (*project)(const tailor_projection *projection, const float *const *scores,
                    const tailor_sparse_vectors *out, float *means);
    /* Adds weight times mean[p] mean[p + offset] to bands[r][offset * size + p] for each run r and
     * each offset below count, with its size rounded up to a block. What lies past the run is
     * rubbish. */
    void (*add_bands)(const tailor_sparse_vectors *runs, const float *means, float weight,
                      size_t count, float *const *bands);
    /* Adds V' V to the lower triangle of sums, which is width by width; V is count by width. */
    void (*add_squares)(const float *vectors, size_t count, size_t width, double *sums);
} tailor_bock_aitkin_kernels;

TAILOR_DECLARE_KERNELS(tailor_bock_aitkin_kernels, tailor_grid_kernel_table);

#endif
