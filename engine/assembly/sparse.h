/* A program's weights, by row and by column, for the solver that runs at every step. */
#ifndef TAILOR_ASSEMBLY_SPARSE_H
#define TAILOR_ASSEMBLY_SPARSE_H

#include "assembly/dense.h"

/* Line i has the entries from starts[i] to before starts[i + 1]. */
typedef struct {
    uint32_t *starts, *indices;
    double *weights;
} tailor_sparse_lines;

typedef struct {
    double lower, upper;
    double scale;        /* the power of two by which the program's row was multiplied */
    double heaviest;     /* its largest weight, without sign */
    double tolerance;    /* TAILOR_ROW_SLACK on this scale */
    uint32_t dense_line; /* from 1; 0 if it has none */
} tailor_sparse_row;

typedef struct {
    size_t variable_count, row_count;
    tailor_sparse_lines by_row, by_column;
    tailor_sparse_row *rows;
    double *dense_rows; /* the fullest rows again, with their zeros */
    const tailor_dense_kernels *kernels;
} tailor_sparse;

/* Every variable is taken to be 0 or 1. Clear it even on failure. */
bool tailor_sparse_init(tailor_sparse *sparse, const tailor_program *program);
void tailor_sparse_clear(tailor_sparse *sparse);

/* Sets out, which has room for whole strips, to the sum of the rows that the terms name, by their
 * weights. scratch has room for as many terms. */
void tailor_sparse_combine(const tailor_sparse *sparse, const tailor_term *terms, size_t count,
                           tailor_term *scratch, double *out);
/* About how many steps that takes. */
size_t tailor_sparse_combine_work(const tailor_sparse *sparse, const tailor_term *terms,
                                  size_t count);

static inline uint32_t tailor_line_length(const tailor_sparse_lines *lines, size_t line)
{
    return lines->starts[line + 1] - lines->starts[line];
}

/* Adds factor times the line to a dense vector. */
static inline void tailor_line_add(const tailor_sparse_lines *lines, size_t line, double factor,
                                   double *restrict to)
{
    const uint32_t *indices = lines->indices;
    const double *weights = lines->weights;
    for (uint32_t at = lines->starts[line], end = lines->starts[line + 1]; at < end; at++)
        to[indices[at]] += factor * weights[at];
}

static inline double tailor_line_dot(const tailor_sparse_lines *lines, size_t line,
                                     const double *with)
{
    double sum = 0;
    for (uint32_t at = lines->starts[line], end = lines->starts[line + 1]; at < end; at++)
        sum += with[lines->indices[at]] * lines->weights[at];
    return sum;
}

#endif
