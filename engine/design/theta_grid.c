#include "design/theta_grid.h"

#include "kernels/kernels.h"
#include "model/bank.h"
#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The most that the steepest item's predictor may change from one node to the next. */
static const double PREDICTOR_PER_STEP = 0.5;
/* However flat the items, the prior and the rule at the bounds need nodes this close. */
static const double WIDEST_STEP = 0.2;

double *tailor_theta_grid_rows(const tailor_theta_grid *grid, size_t rows)
{
    size_t count = rows * grid->nodes;
    double *memory =
        aligned_alloc(TAILOR_BLOCK * sizeof *memory, (count + TAILOR_BLOCK) * sizeof *memory);
    if (memory)
        memset(memory + count, 0, TAILOR_BLOCK * sizeof *memory);
    return memory;
}

static size_t nodes_needed(const tailor_bank *bank, double width)
{
    double steepest = PREDICTOR_PER_STEP / WIDEST_STEP;
    for (size_t i = 0; bank->dimensions == 1 && i < bank->count; i++) {
        const tailor_item *item = &bank->items[i];
        steepest = tailor_max(steepest, fabs(item->slopes[0]) * tailor_item_sharpness(item));
    }
    double nodes = width * steepest / PREDICTOR_PER_STEP + 1;
    return (size_t)ceil(nodes / TAILOR_ROW_CHUNK) * TAILOR_ROW_CHUNK;
}

bool tailor_theta_grid_init(tailor_theta_grid *grid, const tailor_bank *bank, double lowest,
                            double highest)
{
    static const double GREGORY[] = {95.0 / 288, 317.0 / 240, 23.0 / 30, 793.0 / 720, 157.0 / 160};
    size_t nodes = nodes_needed(bank, highest - lowest);
    *grid = (tailor_theta_grid){.nodes = nodes, .lowest = lowest, .highest = highest};
    grid->step = (highest - lowest) / (double)(nodes - 1);
    grid->abilities = tailor_theta_grid_rows(grid, 3);
    if (!grid->abilities)
        return false;
    grid->rule = grid->abilities + nodes;
    grid->zeros = grid->rule + nodes;
    for (size_t q = 0; q < nodes; q++) {
        size_t from_end = q < nodes / 2 ? q : nodes - 1 - q;
        grid->abilities[q] = q + 1 == nodes ? highest : lowest + grid->step * (double)q;
        grid->rule[q] = from_end < sizeof GREGORY / sizeof *GREGORY ? GREGORY[from_end] : 1;
        grid->zeros[q] = 0;
    }
    return true;
}

void tailor_theta_grid_clear(tailor_theta_grid *grid)
{
    free(grid->abilities);
}

/* Lagrange's formula, with products from the left and from the right. */
tailor_stencil tailor_theta_grid_stencil(const tailor_theta_grid *grid, double theta)
{
    static const double SCALE[TAILOR_STENCIL] = {-1.0 / 5040, 1.0 / 720, -1.0 / 240, 1.0 / 144,
                                                 -1.0 / 144,  1.0 / 240, -1.0 / 720, 1.0 / 5040};
    double position = (theta - grid->lowest) / grid->step;
    tailor_stencil stencil = {
        .first = (size_t)tailor_clamp(position - 3, 0, (double)(grid->nodes - TAILOR_STENCIL))};
    double x = position - (double)stencil.first, product = 1;
    for (int i = 0; i < TAILOR_STENCIL; i++) {
        stencil.weights[i] = product * SCALE[i];
        product *= x - i;
    }
    product = 1;
    for (int i = TAILOR_STENCIL - 1; i >= 0; i--) {
        stencil.weights[i] *= product;
        product *= x - i;
    }
    return stencil;
}
