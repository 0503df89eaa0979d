#include "calibration/marginal/bock_aitkin_kernels.h"

#include "kernels/floats.h"

/* Weights below exp(-NEGLIGIBLE) of the highest are lost in a float's rounding. */
static const float NEGLIGIBLE = 17;

typedef struct {
    size_t first, end; /* the vectors that matter */
    float highest, total;
} posterior;

static inline floats node_numbers(size_t v)
{
    static const _Alignas(sizeof(floats)) float FIRST[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                           8, 9, 10, 11, 12, 13, 14, 15};
    return *(const floats *)FIRST + (float)(int)(v * FLOATS);
}

#define UNROLLED static inline __attribute__((always_inline))

/* The usual grids fit in registers, where it is quicker to treat every node than to choose. */
UNROLLED bool is_small(size_t vectors)
{
    return __builtin_constant_p(vectors);
}

UNROLLED void add_rows(const tailor_bock_aitkin_table *table, size_t vectors, size_t pattern,
                       floats *sums)
{
    const tailor_patterns *patterns = table->patterns;
    const uint32_t *rows = patterns->rows + patterns->starts[pattern];
    size_t length = patterns->starts[pattern + 1] - patterns->starts[pattern];
    const floats *lines = (const floats *)table->log_rows;
    for (size_t v = 0; v < vectors; v++)
        sums[v] = lines[patterns->row_count * vectors + v];
    if (is_small(vectors)) {
        for (size_t i = 0; i < length; i++)
            for (size_t v = 0; v < vectors; v++)
                sums[v] += lines[rows[i] * vectors + v];
        return;
    }
    for (size_t v = 0; v < vectors; v++) {
        floats even = sums[v],
               odd = length % 2 ? lines[rows[length - 1] * vectors + v] : floats_of(0);
        for (size_t i = 0; i + 1 < length; i += 2) {
            even += lines[rows[i] * vectors + v];
            odd += lines[rows[i + 1] * vectors + v];
        }
        sums[v] = even + odd;
    }
}

UNROLLED posterior find_posterior(const tailor_bock_aitkin_table *table, size_t vectors,
                                  size_t pattern, floats *weights)
{
    add_rows(table, vectors, pattern, weights);
    floats highest = floats_of(-INFINITY), total = {0};
    for (size_t v = 0; v < vectors; v++)
        highest = floats_max(highest, weights[v]);
    posterior out = {0, vectors, floats_highest(highest), 0};
    floats lowest = floats_of(out.highest - NEGLIGIBLE);
    while (!is_small(vectors) && out.first + 1 < out.end &&
           !floats_any_above(weights[out.first], lowest))
        out.first++;
    while (!is_small(vectors) && out.first + 1 < out.end &&
           !floats_any_above(weights[out.end - 1], lowest))
        out.end--;
    for (size_t v = out.first; v < out.end; v++) {
        /* The floor keeps the weights from becoming subnormal, which is slow. */
        weights[v] = floats_exp(floats_max(weights[v] - out.highest, floats_of(-50)));
        total += weights[v];
    }
    out.total = floats_sum(total);
    return out;
}

UNROLLED void count_posterior(const tailor_patterns *patterns, size_t vectors, size_t pattern,
                              posterior person, const floats *weights, floats *counts)
{
    const uint32_t *rows = patterns->rows + patterns->starts[pattern];
    size_t length = patterns->starts[pattern + 1] - patterns->starts[pattern];
    size_t first = is_small(vectors) ? 0 : person.first,
           end = is_small(vectors) ? vectors : person.end;
    float scale = (float)patterns->weights[pattern] / person.total;
    floats shares[TAILOR_MAX_NODES / FLOATS];
    for (size_t v = first; v < end; v++)
        counts[patterns->row_count * vectors + v] += shares[v] = weights[v] * scale;
    for (size_t i = 0; i < length; i++) {
        floats *line = counts + rows[i] * vectors;
        for (size_t v = first; v < end; v++)
            line[v] += shares[v];
    }
}

/* Several people go through each stage together, so that one's latency hides behind another's. */
UNROLLED void expect_with(const tailor_bock_aitkin_table *table, size_t vectors, size_t first,
                          size_t end, float *counts, double *log_marginals)
{
    floats weights[TAILOR_MAX_NODES];
    for (; first < end; first += FLOATS) {
        size_t count = end - first < FLOATS ? end - first : FLOATS;
        posterior people[FLOATS];
        floats totals = floats_of(1);
        for (size_t i = 0; i < count; i++)
            people[i] = find_posterior(table, vectors, first + i, weights + i * vectors);
        for (size_t i = 0; i < count; i++) {
            totals[i] = people[i].total;
            if (counts)
                count_posterior(table->patterns, vectors, first + i, people[i],
                                weights + i * vectors, (floats *)counts);
        }
        totals = floats_log(totals);
        for (size_t i = 0; i < count; i++)
            log_marginals[first + i] = (double)people[i].highest + totals[i];
    }
}

static void expect(const tailor_bock_aitkin_table *table, size_t first, size_t end, float *counts,
                   double *log_marginals)
{
    if (table->nodes == 32)
        expect_with(table, 32 / FLOATS, first, end, counts, log_marginals);
    else if (table->nodes == 48)
        expect_with(table, 48 / FLOATS, first, end, counts, log_marginals);
    else if (table->nodes == 64)
        expect_with(table, 64 / FLOATS, first, end, counts, log_marginals);
    else if (table->nodes == 80 && FLOATS > 4)
        expect_with(table, 80 / FLOATS, first, end, counts, log_marginals);
    else if (table->nodes == 96 && FLOATS > 4)
        expect_with(table, 96 / FLOATS, first, end, counts, log_marginals);
    else
        expect_with(table, table->nodes / FLOATS, first, end, counts, log_marginals);
}

UNROLLED void find_support(const floats *weights, posterior person, tailor_projection *out)
{
    floats lowest = floats_of(TAILOR_MAX_NODES), highest = {0};
    for (size_t v = person.first; v < person.end; v++) {
        float_bits matters = weights[v] > 1e-6F;
        lowest = floats_min(lowest, floats_choose(matters, node_numbers(v), lowest));
        highest = floats_max(highest, floats_choose(matters, node_numbers(v), highest));
    }
    out->first = (size_t)-floats_highest(-lowest);
    out->end = (size_t)floats_highest(highest) + 1;
}

/* Stieltjes's recurrence. The nodes are evenly spaced, so their numbers serve as the variable. */
UNROLLED void expand_with(const tailor_bock_aitkin_table *table, size_t vectors, size_t pattern,
                          tailor_projection *out)
{
    floats weights[TAILOR_MAX_NODES / FLOATS], current[TAILOR_MAX_NODES / FLOATS],
        before[TAILOR_MAX_NODES / FLOATS];
    posterior person = find_posterior(table, vectors, pattern, weights);
    find_support(weights, person, out);
    for (size_t v = person.first; v < person.end; v++) {
        weights[v] = floats_choose(weights[v] > 1e-6F, weights[v] / person.total, floats_of(0));
        ((floats *)out->posterior)[v] = weights[v];
        current[v] = floats_of(1);
        before[v] = floats_of(0);
    }
    float norm = 0;
    for (size_t term = 0; term < out->terms; term++) {
        floats moment = {0}, square = {0};
        for (size_t v = person.first; v < person.end; v++)
            moment += node_numbers(v) * weights[v] * current[v] * current[v];
        float centre = floats_sum(moment);
        for (size_t v = person.first; v < person.end; v++) {
            floats next = (node_numbers(v) - centre) * current[v] - norm * before[v];
            before[v] = current[v];
            current[v] = next;
            square += weights[v] * next * next;
        }
        norm = sqrtf(floats_sum(square));
        /* So many nodes carry no more polynomials. */
        float scale = term + 1 < out->end - out->first ? 1 / norm : 0;
        for (size_t v = person.first; v < person.end; v++) {
            current[v] *= scale;
            ((floats *)out->weights[term])[v] = weights[v] * current[v];
        }
    }
}

static void expand(const tailor_bock_aitkin_table *table, size_t pattern, tailor_projection *out)
{
    if (table->nodes == 32)
        expand_with(table, 32 / FLOATS, pattern, out);
    else if (table->nodes == 48)
        expand_with(table, 48 / FLOATS, pattern, out);
    else if (table->nodes == 64)
        expand_with(table, 64 / FLOATS, pattern, out);
    else
        expand_with(table, table->nodes / FLOATS, pattern, out);
}

/* A vector's width of one run's scores. */
typedef struct {
    const float *scores;
    size_t stride, packed_at;
} piece;

enum { PIECES = FLOATS == 16 ? 4 : 3 }; /* whose sums fit in the registers */

/* Two terms at once, and the means unless they are NULL. Lanes past the end of a run hold rubbish,
 * which the next run overwrites. */
UNROLLED void project_pieces(const tailor_projection *projection, size_t term, const piece *pieces,
                             const tailor_sparse_vectors *out, float *means)
{
    floats one[PIECES] = {0}, other[PIECES] = {0}, mean[PIECES] = {0};
    for (size_t q = projection->first; q < projection->end; q++)
        for (size_t i = 0; i < PIECES; i++) {
            floats line = *(const unaligned_floats *)(pieces[i].scores + q * pieces[i].stride);
            one[i] += line * projection->weights[term][q];
            other[i] += line * projection->weights[term + 1][q];
            mean[i] += line * projection->posterior[q];
        }
    float *values = out->values + term * out->stride;
    for (size_t i = 0; i < PIECES; i++) {
        *(unaligned_floats *)(values + pieces[i].packed_at) = one[i];
        *(unaligned_floats *)(values + out->stride + pieces[i].packed_at) = other[i];
        if (means)
            *(unaligned_floats *)(means + pieces[i].packed_at) = mean[i];
    }
}

static void project_terms(const tailor_projection *projection, const piece *pieces,
                          const tailor_sparse_vectors *out, float *means)
{
    project_pieces(projection, 0, pieces, out, means);
    for (size_t term = 2; term < projection->terms; term += 2)
        project_pieces(projection, term, pieces, out, NULL);
}

static void project(const tailor_projection *projection, const float *const *scores,
                    const tailor_sparse_vectors *out, float *means)
{
    piece pieces[PIECES];
    size_t count = 0;
    for (size_t r = 0, at = 0; r < out->run_count; at += out->runs[r++].size)
        for (size_t size = out->runs[r].size, p = 0; p < size; p += FLOATS) {
            pieces[count++] = (piece){scores[r] + p, size, at + p};
            if (count == PIECES) {
                project_terms(projection, pieces, out, means);
                count = 0;
            }
        }
    if (count == 0)
        return;
    for (; count < PIECES; count++)
        pieces[count] = pieces[count - 1];
    project_terms(projection, pieces, out, means);
}

static void add_bands(const tailor_sparse_vectors *runs, const float *means, float weight,
                      size_t count, float *const *bands)
{
    for (size_t r = 0; r < runs->run_count; means += runs->runs[r++].size) {
        size_t size = runs->runs[r].size, stride = tailor_whole_blocks(size);
        for (size_t p = 0; p < size; p += FLOATS) {
            floats weighted = *(const unaligned_floats *)(means + p) * weight;
            for (size_t offset = 0; offset < count && offset < size; offset++)
                *(floats *)(bands[r] + offset * stride + p) +=
                    weighted * *(const unaligned_floats *)(means + p + offset);
        }
    }
}

static void add_squares(const float *vectors, size_t count, size_t width, double *sums)
{
    enum { ROWS = 8 };
    for (size_t column = 0; column < width; column += FLOATS)
        for (size_t row = column / ROWS * ROWS; row < width; row += ROWS) {
            floats tile[ROWS] = {0};
            for (const float *line = vectors; line < vectors + count * width; line += width)
                for (size_t r = 0; r < ROWS; r++)
                    tile[r] += *(const floats *)(line + column) * line[row + r];
            for (size_t r = 0; r < ROWS; r++)
                for (size_t lane = 0; lane < FLOATS; lane++)
                    sums[(row + r) * width + column + lane] += tile[r][lane];
        }
}

const tailor_bock_aitkin_kernels TAILOR_KERNEL(tailor_grid_kernel_table) = {expect, expand, project,
                                                                            add_bands, add_squares};
