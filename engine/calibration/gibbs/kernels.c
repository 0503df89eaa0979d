#include "calibration/gibbs/kernels.h"

#include "kernels/threefry.h"
#include "kernels/vector.h"

enum {
    TILE_VECTORS = TAILOR_NODE_TILE / LANES,
    SAFE_PRODUCT = 16, /* rows that can be multiplied before rescaling */
    BATCH = 32,        /* people weighed before any is drawn, so that their work overlaps */
};

static void uniforms(tailor_stream stream, uint32_t first, size_t count, double *out)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = tailor_bits_to_uniform(tailor_threefry(stream, first + (uint32_t)i));
}

static inline void multiply(const double *likelihood, size_t nodes, const uint32_t *rows,
                            size_t count, const double *from, double *to)
{
    for (size_t tile = 0; tile < nodes; tile += TAILOR_NODE_TILE) {
        vector product[TILE_VECTORS];
        for (size_t v = 0; v < TILE_VECTORS; v++)
            product[v] = from ? vector_load(from + tile + v * LANES) : vector_of(1);
        for (size_t i = 0; i < count; i++)
            for (size_t v = 0; v < TILE_VECTORS; v++)
                product[v] *= vector_load(likelihood + rows[i] * nodes + tile + v * LANES);
        for (size_t v = 0; v < TILE_VECTORS; v++)
            vector_store(to + tile + v * LANES, product[v]);
    }
}

static void prepare(const tailor_ability_grid *grid)
{
    const tailor_patterns *patterns = grid->patterns;
    const size_t *starts = patterns->row_starts;
    size_t nodes = grid->nodes;
    for (size_t row = patterns->cell_count; row < patterns->row_count; row++)
        multiply(grid->likelihood, nodes, patterns->row_cells + starts[row],
                 starts[row + 1] - starts[row], NULL, grid->likelihood + row * nodes);
    memset(grid->tally, 0, patterns->row_count * nodes * sizeof *grid->tally);
    memset(grid->people, 0, nodes * sizeof *grid->people);
}

static void collect(const tailor_ability_grid *grid)
{
    const tailor_patterns *patterns = grid->patterns;
    size_t nodes = grid->nodes;
    for (size_t row = patterns->cell_count; row < patterns->row_count; row++)
        for (size_t i = patterns->row_starts[row]; i < patterns->row_starts[row + 1]; i++) {
            const double *from = grid->tally + row * nodes;
            double *to = grid->tally + patterns->row_cells[i] * nodes;
            for (size_t node = 0; node < nodes; node += LANES)
                vector_store(to + node, vector_load(to + node) + vector_load(from + node));
        }
}

static inline vector lane_totals(const double *weights, size_t nodes)
{
    vector total = vector_load(weights);
    for (size_t i = LANES; i < nodes; i += LANES)
        total += vector_load(weights + i);
    return total;
}

/* A pattern's posterior, not normalised. Adds the logarithm of what was divided out to log_scale,
 * unless that is NULL. */
__attribute__((always_inline)) static inline void weigh(const tailor_ability_grid *grid,
                                                        size_t nodes, size_t pattern,
                                                        double *weights, double *log_scale)
{
    const size_t *range = grid->patterns->starts + pattern;
    const uint32_t *rows = grid->patterns->rows + range[0];
    size_t count = range[1] - range[0];
    const double *from = grid->prior;
    for (; count > SAFE_PRODUCT; count -= SAFE_PRODUCT, rows += SAFE_PRODUCT) {
        multiply(grid->likelihood, nodes, rows, SAFE_PRODUCT, from, weights);
        double total = vector_sum(lane_totals(weights, nodes)) + 1e-300;
        for (size_t i = 0; i < nodes; i += LANES)
            vector_store(weights + i, vector_load(weights + i) * (1 / total));
        if (log_scale)
            *log_scale += log(total);
        from = weights;
    }
    multiply(grid->likelihood, nodes, rows, count, from, weights);
}

/* Any order of the nodes gives the same distribution. Taking them lane by lane needs only two short
 * searches, without branches: for the lane, and then within it. */
static inline size_t pick(const double *weights, size_t nodes, double uniform)
{
    vector totals = lane_totals(weights, nodes);
    double before[LANES + 1];
    before[0] = 0;
    for (size_t i = 0; i < LANES; i++)
        before[i + 1] = before[i] + totals[i];
    double left = uniform * before[LANES];
    size_t lane = 0;
    for (size_t i = 1; i < LANES; i++)
        lane += left >= before[i];
    left -= before[lane];
    size_t passed = 0;
    for (size_t i = 0; i + LANES < nodes; i += LANES) {
        left -= weights[i + lane];
        passed += left >= 0;
    }
    return passed * LANES + lane;
}

__attribute__((always_inline)) static inline void draw_nodes(const tailor_ability_grid *grid,
                                                             size_t nodes, const uint32_t *patterns,
                                                             size_t count, const double *uniform)
{
    const size_t *starts = grid->patterns->starts;
    const uint32_t *rows = grid->patterns->rows;
    _Alignas(64) double weights[BATCH * TAILOR_MAX_NODES];
    size_t picked[BATCH];
    for (size_t done = 0; done < count; done += BATCH) {
        const uint32_t *batch = patterns + done;
        size_t size = count - done < BATCH ? count - done : BATCH;
        for (size_t i = 0; i < size; i++)
            weigh(grid, nodes, batch[i], weights + i * nodes, NULL);
        for (size_t i = 0; i < size; i++)
            picked[i] = pick(weights + i * nodes, nodes, uniform[done + i]);
        for (size_t i = 0; i < size; i++) {
            grid->people[picked[i]]++;
            for (size_t entry = starts[batch[i]]; entry < starts[batch[i] + 1]; entry++)
                grid->tally[rows[entry] * nodes + picked[i]]++;
        }
    }
}

static void draw(const tailor_ability_grid *grid, const uint32_t *patterns, size_t count,
                 const double *uniform)
{
    /* The usual size gets loops of its own, unrolled. */
    if (grid->nodes == TAILOR_NODE_TILE)
        draw_nodes(grid, TAILOR_NODE_TILE, patterns, count, uniform);
    else
        draw_nodes(grid, grid->nodes, patterns, count, uniform);
}

static double log_likelihood(const tailor_ability_grid *grid)
{
    double weights[TAILOR_MAX_NODES] = {0};
    double sum = 0;
    for (size_t pattern = 0; pattern < grid->patterns->observed; pattern++) {
        double log_scale = 0;
        weigh(grid, grid->nodes, pattern, weights, &log_scale);
        sum += grid->patterns->weights[pattern] *
               (log_scale + log(vector_sum(lane_totals(weights, grid->nodes))));
    }
    return sum;
}

const tailor_sampling_kernels TAILOR_KERNEL(tailor_sampling) = {uniforms, prepare, draw, collect,
                                                                log_likelihood};
