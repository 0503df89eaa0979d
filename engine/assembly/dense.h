/* The simplex method's loops over dense lines. Each works on whole strips, so lines need room for
 * that, and finite numbers in it. */
#ifndef TAILOR_ASSEMBLY_DENSE_H
#define TAILOR_ASSEMBLY_DENSE_H

#include "assembly/program.h"
#include "kernels/isa.h"

enum { TAILOR_DENSE_STRIP = 8 };

typedef struct {
    /* out is the sum of the lines that the terms name, by their weights. */
    void (*combine)(const double *lines, size_t stride, const tailor_term *terms, size_t count,
                    size_t width, double *out);
    /* Adds from, by a term's weight, to each line that the terms name. */
    void (*spread)(double *lines, size_t stride, const tailor_term *terms, size_t count,
                   size_t width, const double *from);
    double (*square_length)(const double *line, size_t width);
} tailor_dense_kernels;

TAILOR_DECLARE_KERNELS(tailor_dense_kernels, tailor_dense);

static inline size_t tailor_dense_width(size_t count)
{
    return (count + TAILOR_DENSE_STRIP - 1) / TAILOR_DENSE_STRIP * TAILOR_DENSE_STRIP;
}

/* Lists the places and values that are not zero; returns how many. */
static inline size_t tailor_nonzero_terms(const double *values, size_t count, tailor_term *terms)
{
    size_t listed = 0;
    for (uint32_t place = 0; place < count; place++) {
        terms[listed] = (tailor_term){place, values[place]};
        listed += values[place] != 0;
    }
    return listed;
}

#endif
