/* A reduced matrix keeps its size. An item's location takes the place of its first intercept, the
 * shared steps take those of the first item's others, and the places left over are made
 * independent. */
#include "calibration/marginal/shared_steps.h"

void tailor_shared_steps_solve(const tailor_marginal_likelihood *marginal, double *vector)
{
    if (marginal->rating_scale.items == 0)
        return;
    tailor_rating_scale scale = marginal->rating_scale;
    for (const tailor_block *block = marginal->blocks; block < marginal->population; block++)
        if (tailor_block_shares_steps(marginal, block))
            tailor_rating_scale_add(&scale, block->information, vector + block->first);
    tailor_rating_scale_solve(&scale);
    for (const tailor_block *block = marginal->blocks; block < marginal->population; block++)
        if (tailor_block_shares_steps(marginal, block))
            tailor_rating_scale_step(&scale, block->information, vector + block->first);
}

/* A row or a column of a matrix. */
typedef struct {
    double *values;
    size_t stride;
} line;

/* Maps one item's part of a line. shared is that of the steps, or has no values if they are known.
 */
typedef void item_map(line own, line shared, size_t steps);

static void reduce_item(line own, line shared, size_t steps)
{
    for (size_t k = 1; k < steps; k++) {
        double value = own.values[k * own.stride];
        own.values[0] += value;
        own.values[k * own.stride] = 0;
        if (shared.values)
            shared.values[k * shared.stride] += value;
    }
}

static void expand_item(line own, line shared, size_t steps)
{
    for (size_t k = 1; k < steps; k++)
        own.values[k * own.stride] =
            own.values[0] + (shared.values ? shared.values[k * shared.stride] : 0);
}

typedef struct {
    const tailor_marginal_likelihood *marginal;
    size_t first, n;
    double *matrix;
} part;

static bool is_within(const part *self, const tailor_block *block)
{
    return block->first >= self->first && block->first < self->first + self->n &&
           tailor_block_shares_steps(self->marginal, block);
}

/* The first item holds the steps, so it is reduced first and expanded last. */
static void map_lines(const part *self, size_t along, size_t across, item_map *map)
{
    const tailor_marginal_likelihood *marginal = self->marginal;
    const tailor_block *holder = marginal->blocks;
    while (!tailor_block_shares_steps(marginal, holder))
        holder++;
    bool known = marginal->rating_scale.anchored || self->n < marginal->size;
    size_t items = marginal->fit->count;
    for (size_t i = 0; i < items; i++) {
        const tailor_block *block = &marginal->blocks[map == reduce_item ? i : items - 1 - i];
        for (size_t at = 0; is_within(self, block) && at < self->n * across; at += across)
            map((line){self->matrix + at + (block->first - self->first) * along, along},
                (line){known ? NULL : self->matrix + at + holder->first * along, along},
                block->size);
    }
}

static void map_matrix(const part *self, item_map *map)
{
    size_t n = self->n;
    for (size_t p = 0; p < n; p++)
        for (size_t q = 0; q < p; q++)
            self->matrix[q * n + p] = self->matrix[p * n + q];
    map_lines(self, 1, n, map);
    map_lines(self, n, 1, map);
}

void tailor_shared_steps_reduce(const tailor_marginal_likelihood *marginal, size_t first, size_t n,
                                double *information)
{
    if (marginal->rating_scale.items == 0)
        return;
    map_matrix(&(part){marginal, first, n, information}, reduce_item);
    for (size_t p = 0; p < n; p++)
        if (information[p * n + p] == 0)
            information[p * n + p] = 1;
}

void tailor_shared_steps_expand(const tailor_marginal_likelihood *marginal, size_t first, size_t n,
                                double *covariance)
{
    if (marginal->rating_scale.items > 0)
        map_matrix(&(part){marginal, first, n, covariance}, expand_item);
}
