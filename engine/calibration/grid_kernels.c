#include "calibration/grid_kernels.h"

#include "calibration/floats.h"

/* Weights below exp(-NEGLIGIBLE) of the highest are lost in a float's rounding. */
static const float NEGLIGIBLE = 17;

typedef struct {
    size_t first, end; /* the vectors that matter */
    float highest, total;
    floats weights[TAILOR_MAX_NODES / FLOATS];
} posterior;

static inline void find_posterior(const tailor_grid_table *table, size_t pattern, posterior *out)
{
    const tailor_patterns *patterns = table->patterns;
    const uint32_t *rows = patterns->rows + patterns->starts[pattern];
    size_t length = patterns->starts[pattern + 1] - patterns->starts[pattern];
    size_t vectors = table->nodes / FLOATS;
    floats highest = floats_of(-INFINITY), total = {0};
    for (size_t v = 0; v < vectors; v++) {
        const floats *column = (const floats *)table->log_rows + v;
        floats even = column[patterns->row_count * vectors], odd = {0};
        for (size_t i = 0; i + 1 < length; i += 2) {
            even += column[rows[i] * vectors];
            odd += column[rows[i + 1] * vectors];
        }
        if (length % 2 == 1)
            odd += column[rows[length - 1] * vectors];
        out->weights[v] = even + odd;
        highest = floats_max(highest, out->weights[v]);
    }
    out->highest = floats_highest(highest);
    floats lowest = floats_of(out->highest - NEGLIGIBLE);
    size_t first = 0, end = vectors;
    while (first + 1 < end && !floats_any_above(out->weights[first], lowest))
        first++;
    while (first + 1 < end && !floats_any_above(out->weights[end - 1], lowest))
        end--;
    for (size_t v = first; v < end; v++) {
        /* The floor keeps the weights from becoming subnormal, which is slow. */
        out->weights[v] = floats_exp(floats_max(out->weights[v] - out->highest, floats_of(-50)));
        total += out->weights[v];
    }
    out->first = first;
    out->end = end;
    out->total = floats_sum(total);
}

static void expect(const tailor_grid_table *table, size_t first, size_t end, float *counts,
                   double *log_marginals)
{
    const tailor_patterns *patterns = table->patterns;
    size_t vectors = table->nodes / FLOATS;
    for (size_t pattern = first; pattern < end; pattern++) {
        posterior person;
        find_posterior(table, pattern, &person);
        log_marginals[pattern] = (double)person.highest + logf(person.total);
        float scale = (float)patterns->weights[pattern] / person.total;
        const uint32_t *rows = patterns->rows + patterns->starts[pattern];
        size_t length = patterns->starts[pattern + 1] - patterns->starts[pattern];
        for (size_t v = person.first; v < person.end; v++) {
            floats *column = (floats *)counts + v;
            floats weight = person.weights[v] * scale;
            for (size_t i = 0; i < length; i++)
                column[rows[i] * vectors] += weight;
            column[patterns->row_count * vectors] += weight;
        }
    }
}

/* Stieltjes's recurrence, on the polynomials times the root of the weights. The nodes are evenly
 * spaced, so their numbers serve as the variable. */
static void expand(const tailor_grid_table *table, size_t pattern, size_t terms,
                   tailor_projection *out)
{
    posterior person;
    find_posterior(table, pattern, &person);
    const float *weights = (const float *)person.weights;
    size_t first = person.first * FLOATS, end = person.end * FLOATS;
    while (first + 1 < end && weights[first] < 1e-6F)
        first++;
    while (first + 1 < end && weights[end - 1] < 1e-6F)
        end--;
    out->first = first;
    out->end = end;
    size_t count = end - first;
    float root[TAILOR_MAX_NODES], current[TAILOR_MAX_NODES], before[TAILOR_MAX_NODES], norm = 0;
    for (size_t q = 0; q < count; q++) {
        root[q] = current[q] = sqrtf(weights[first + q] / person.total);
        before[q] = 0;
        out->weights[q] = (tailor_terms){0};
    }
    for (size_t term = 0; term < terms && term + 1 < count; term++) {
        float centre = 0, square = 0;
#pragma omp simd reduction(+ : centre)
        for (int q = 0; q < (int)count; q++)
            centre += (float)q * current[q] * current[q];
#pragma omp simd reduction(+ : square)
        for (int q = 0; q < (int)count; q++) {
            float next = ((float)q - centre) * current[q] - norm * before[q];
            before[q] = current[q];
            current[q] = next;
            square += next * next;
        }
        norm = sqrtf(square);
        float scale = 1 / norm;
        for (size_t q = 0; q < count; q++) {
            current[q] *= scale;
            out->weights[q][term] = current[q] * root[q];
        }
    }
}

static void project(const tailor_projection *projection, const float *const *lines, size_t count,
                    tailor_terms *out)
{
    enum { TOGETHER = 4 };
    size_t nodes = projection->end - projection->first;
    for (size_t i = 0; i < count; i += TOGETHER) {
        const float *line[TOGETHER];
        tailor_terms sums[TOGETHER] = {0};
        for (size_t j = 0; j < TOGETHER; j++)
            line[j] = lines[i + j < count ? i + j : i] + projection->first;
        for (size_t q = 0; q < nodes; q++)
            for (size_t j = 0; j < TOGETHER; j++)
                sums[j] += projection->weights[q] * line[j][q];
        for (size_t j = 0; j < TOGETHER; j++)
            if (i + j < count)
                out[i + j] = sums[j];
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

const tailor_grid_kernels TAILOR_KERNEL(tailor_grid_kernel_table) = {expect, expand, project,
                                                                     add_squares};
