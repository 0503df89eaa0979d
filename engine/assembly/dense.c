#include "assembly/dense.h"

#include "kernels/vector.h"

/* The sums of this many vectors stay in registers while the lines go by. */
static inline void combine_vectors(const double *lines, size_t stride, const tailor_term *terms,
                                   size_t count, size_t vectors, double *out)
{
    vector sums[4] = {{0}};
    for (size_t term = 0; term < count; term++) {
        const double *line = lines + terms[term].variable * stride;
        for (size_t i = 0; i < vectors; i++)
            sums[i] += terms[term].weight * vector_load(line + i * LANES);
    }
    for (size_t i = 0; i < vectors; i++)
        vector_store(out + i * LANES, sums[i]);
}

static void combine(const double *lines, size_t stride, const tailor_term *terms, size_t count,
                    size_t width, double *out)
{
    const size_t run = (size_t)4 * LANES;
    size_t at = 0;
    for (width = tailor_dense_width(width); at + run <= width; at += run)
        combine_vectors(lines + at, stride, terms, count, 4, out + at);
    for (; at < width; at += TAILOR_DENSE_STRIP)
        combine_vectors(lines + at, stride, terms, count, TAILOR_DENSE_STRIP / LANES, out + at);
}

static void spread(double *lines, size_t stride, const tailor_term *terms, size_t count,
                   size_t width, const double *from)
{
    for (size_t term = 0; term < count; term++) {
        double *line = lines + terms[term].variable * stride, weight = terms[term].weight;
        for (size_t at = 0; at < width; at += TAILOR_DENSE_STRIP)
            for (size_t i = at; i < at + TAILOR_DENSE_STRIP; i += LANES)
                vector_store(line + i, vector_load(line + i) + weight * vector_load(from + i));
    }
}

static double square_length(const double *line, size_t width)
{
    static const double PLACES[TAILOR_DENSE_STRIP] = {0, 1, 2, 3, 4, 5, 6, 7};
    vector sums = {0};
    size_t at = 0;
    for (; at + LANES <= width; at += LANES)
        sums += vector_load(line + at) * vector_load(line + at);
    if (at == width)
        return vector_sum(sums);
    vector rest = vector_choose(vector_load(PLACES) < (double)(width - at), vector_load(line + at),
                                (vector){0});
    return vector_sum(sums + rest * rest);
}

const tailor_dense_kernels TAILOR_KERNEL(tailor_dense) = {combine, spread, square_length};
