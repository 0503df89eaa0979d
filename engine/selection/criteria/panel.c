#include "selection/criteria/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void arrange(tailor_panel *panel)
{
    const tailor_bank *bank = panel->design->bank;
    for (size_t i = 0; i < bank->count; i++)
        for (int k = 0; k < bank->items[i].categories; k++)
            panel->width[k]++;
    size_t next[TAILOR_MAX_CATEGORIES + 1] = {0};
    for (size_t k = 0; k < TAILOR_MAX_CATEGORIES; k++) {
        next[k] = panel->width[k];
        panel->first_tile[k + 1] =
            panel->first_tile[k] + (panel->width[k] + TAILOR_TILE - 1) / TAILOR_TILE;
    }
    for (size_t i = 0; i < bank->count; i++)
        panel->position[i] = (uint32_t)next[bank->items[i].categories]++;
}

static bool build(tailor_panel *panel, tailor_table table)
{
    const tailor_design *design = panel->design;
    size_t nodes = design->grid.nodes;
    bool by_category = table <= TAILOR_TABLE_PROBABILITY;
    size_t columns = panel->first_tile[by_category ? TAILOR_MAX_CATEGORIES : 1] * TAILOR_TILE;
    double *matrix = panel->matrices[table] = tailor_grid_rows(&design->grid, columns);
    double *rows = tailor_grid_rows(&design->grid, TAILOR_MAX_CATEGORIES);
    bool allocated = matrix && rows;
    if (allocated)
        memset(matrix, 0, columns * nodes * sizeof *matrix);
    for (size_t i = 0; allocated && i < design->bank->count; i++) {
        const tailor_item *item = &design->bank->items[i];
        tailor_tabulate(&design->grid, item, table, rows);
        for (size_t k = 0; k < (by_category ? (size_t)item->categories : 1); k++) {
            size_t tile = panel->first_tile[k] + panel->position[i] / TAILOR_TILE;
            for (size_t q = 0; q < nodes; q++)
                matrix[(tile * nodes + q) * TAILOR_TILE + panel->position[i] % TAILOR_TILE] =
                    rows[k * nodes + q];
        }
    }
    free(rows);
    return allocated;
}

bool tailor_panel_init(tailor_panel *panel, const tailor_design *design, unsigned tables)
{
    const size_t scratch = sizeof panel->columns / sizeof *panel->columns;
    size_t room = design->bank->count + TAILOR_TILE;
    *panel = (tailor_panel){
        .design = design,
        .position = calloc(design->bank->count, sizeof *panel->position),
        .values = calloc((scratch + 1) * room, sizeof *panel->values),
    };
    if (!panel->position || !panel->values)
        return false;
    for (size_t i = 0; i < scratch; i++)
        panel->columns[i] = panel->values + (i + 1) * room;
    arrange(panel);
    for (tailor_table table = 0; table < TAILOR_TABLE_COUNT; table++)
        if (tables >> table & 1U && !build(panel, table))
            return false;
    return true;
}

void tailor_panel_clear(tailor_panel *panel)
{
    for (tailor_table table = 0; table < TAILOR_TABLE_COUNT; table++)
        free(panel->matrices[table]);
    free(panel->position);
    free(panel->values);
}

tailor_weighting tailor_weighting_of(const tailor_grid *grid, const double *weights)
{
    double largest = 0;
    for (size_t q = 0; q < grid->nodes; q++)
        largest = tailor_max(largest, fabs(weights[q]));
    tailor_weighting by = {weights, 0, grid->nodes};
    while (fabs(weights[by.first]) < 1e-8 * largest)
        by.first++;
    while (fabs(weights[by.end - 1]) < 1e-8 * largest)
        by.end--;
    return by;
}

void tailor_panel_weigh(const tailor_panel *panel, tailor_table table, size_t category,
                        tailor_weighting by, double *out)
{
    size_t nodes = panel->design->grid.nodes, first = panel->first_tile[category];
    panel->design->kernels->combine(panel->matrices[table] + first * nodes * TAILOR_TILE,
                                    panel->first_tile[category + 1] - first, nodes, by.weights,
                                    by.first, by.end, out);
}
