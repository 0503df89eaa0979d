/* Builds the index's cells. */
#include "selection/index.h"

#include "model/model.h"
#include "selection/criteria.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS_PER_NODE = 4, FIRST_LENGTH = 48 };

static bool by_distance(const tailor_index *index)
{
    return index->design->selection.criterion == TAILOR_SELECT_NEAREST;
}

/* A curve strays from its chord by at most width^2 / 8 times its second derivative. For the log
 * information that derivative is under 1.5 slope^2 for a binary logistic item. For the others the
 * information is a sum of terms that are each that smooth, and 4 covers their differing slopes. */
static float slack_of(const tailor_index *index, const tailor_item *item)
{
    if (by_distance(index))
        return (float)(index->width / 2);
    double reach = item->slopes[0] * tailor_item_sharpness(item) * index->width;
    return (float)((tailor_item_is_logistic(item) ? 1.5 : 4) * reach * reach / 8);
}

bool tailor_index_init(tailor_index *index, const tailor_design *design)
{
    size_t items = design->bank->count, lanes = tailor_blocks_for(items) * TAILOR_BLOCK;
    *index = (tailor_index){.design = design, .cell_count = CELLS_PER_NODE * design->grid.nodes};
    index->width = (design->grid.highest - design->grid.lowest) / (double)index->cell_count;
    index->cells = calloc(index->cell_count, sizeof *index->cells);
    index->logistic = calloc(lanes / TAILOR_BLOCK, sizeof *index->logistic);
    index->edges[0] = calloc(lanes, sizeof(double));
    index->edges[1] = calloc(lanes, sizeof(double));
    index->slacks = calloc(items, sizeof *index->slacks);
    if (!index->cells || !index->logistic || !index->edges[0] || !index->edges[1] || !index->slacks)
        return false;
    index->all_logistic = true;
    for (size_t i = 0; i < items; i++) {
        const tailor_item *item = &design->bank->items[i];
        bool logistic = tailor_item_is_logistic(item);
        tailor_logistic_set(index->logistic, i, logistic ? item : NULL, 1);
        index->all_logistic &= logistic;
        index->slacks[i] = slack_of(index, item);
        index->most_slack = fmaxf(index->most_slack, index->slacks[i]);
    }
    for (size_t cell = 0; cell < index->cell_count; cell++)
        index->cells[cell] = (tailor_cell){.threshold = INFINITY, .beyond = INFINITY};
    return true;
}

void tailor_index_clear(tailor_index *index)
{
    for (size_t cell = 0; index->cells && cell < index->cell_count; cell++) {
        free(index->cells[cell].items);
        free(index->cells[cell].merits);
    }
    free(index->cells);
    free(index->logistic);
    free(index->edges[0]);
    free(index->edges[1]);
    free(index->slacks);
}

static void evaluate_edge(const tailor_index *index, size_t edge, double *values)
{
    const tailor_design *design = index->design;
    double theta = design->grid.lowest + (double)edge * index->width;
    bool vectors = !by_distance(index);
    if (vectors)
        design->kernels->information(index->logistic, design->bank->count, theta, values);
    for (tailor_item_id i = 0; !(vectors && index->all_logistic) && i < design->bank->count; i++)
        if (!vectors || !tailor_item_is_logistic(&design->bank->items[i]))
            values[i] = tailor_criterion_at(design, i, theta);
}

/* Below this the kernel's and the model's guards against underflow part ways. */
static const double FAINTEST = 1e-100;

static double merit_of(const tailor_index *index, double value)
{
    return by_distance(index) ? value : log(tailor_max(value, FAINTEST));
}

/* Covers rounding to single precision. */
static double rounding(double merit)
{
    return 1e-6 * (1 + fabs(merit));
}

static size_t count_between(const tailor_index *index, double lowest, double highest)
{
    const double *left = index->edges[0], *right = index->edges[1];
    size_t count = 0, items = index->design->bank->count;
    for (size_t i = 0; i < items; i++) {
        double value = tailor_max(left[i], right[i]);
        count += (value >= lowest) & (value < highest);
    }
    return count;
}

/* A threshold that at least doubles the list; minus infinity takes every item. */
static double next_threshold(const tailor_index *index, const tailor_cell *cell, size_t *added)
{
    size_t items = index->design->bank->count, wanted = cell->count + FIRST_LENGTH;
    double top = cell->threshold;
    if (cell->count == 0) {
        top = -INFINITY;
        for (size_t i = 0; i < items; i++)
            top = tailor_max(top, index->edges[0][i]);
    }
    double drop = 0.5;
    for (int attempt = 0; cell->count + wanted < items && attempt < 8; attempt++, drop *= 1.6) {
        double threshold = by_distance(index) ? top - drop / 4 : top * exp(-drop);
        *added = count_between(index, threshold, cell->threshold);
        if (*added >= wanted)
            return threshold;
    }
    *added = items - cell->count;
    return -INFINITY;
}

typedef struct {
    tailor_merit merit;
    tailor_item_id item;
} entry;

static int compare_ceilings(const void *left, const void *right)
{
    float first = ((const entry *)left)->merit.ceiling;
    float second = ((const entry *)right)->merit.ceiling;
    return (first < second) - (first > second);
}

static entry entry_for(const tailor_index *index, tailor_item_id item)
{
    double left = merit_of(index, index->edges[0][item]);
    double right = merit_of(index, index->edges[1][item]), top = tailor_max(left, right);
    double slack = index->slacks[item] + rounding(left);
    /* A line that touches the floor says nothing, except that the item is no better than its top.
     */
    if (!by_distance(index) && tailor_min(left, right) <= log(FAINTEST))
        return (entry){{(float)(top + slack), (float)(top + slack - 1e4), 0, 1e4F}, item};
    return (entry){{(float)(top + slack), (float)left, (float)(right - left), (float)slack}, item};
}

static bool store(tailor_cell *cell, entry *entries, size_t count)
{
    tailor_item_id *items = calloc(count + TAILOR_STRIP, sizeof *items);
    tailor_merit *merits = calloc(count, sizeof *merits);
    if (!items || !merits) {
        free(items);
        free(merits);
        return false;
    }
    qsort(entries, count, sizeof *entries, compare_ceilings);
    for (size_t i = 0; i < count; i++) {
        items[i] = entries[i].item;
        merits[i] = entries[i].merit;
    }
    free(cell->items);
    free(cell->merits);
    *cell = (tailor_cell){.count = count, .items = items, .merits = merits};
    return true;
}

bool tailor_index_lengthen(tailor_index *index, tailor_cell *cell)
{
    size_t items = index->design->bank->count, number = (size_t)(cell - index->cells), added;
    if (cell->count == items)
        return false;
    evaluate_edge(index, number, index->edges[0]);
    evaluate_edge(index, number + 1, index->edges[1]);
    double threshold = next_threshold(index, cell, &added);
    entry *entries = calloc(cell->count + added, sizeof *entries);
    size_t count = 0;
    for (tailor_item_id i = 0; entries && i < items; i++)
        if (tailor_max(index->edges[0][i], index->edges[1][i]) >= threshold)
            entries[count++] = entry_for(index, i);
    bool stored = count > 0 && store(cell, entries, count);
    free(entries);
    if (!stored) {
        index->out_of_memory = true;
        return false;
    }
    double merit = merit_of(index, threshold);
    cell->threshold = threshold;
    cell->beyond =
        count == items ? -INFINITY : (float)(merit + index->most_slack + rounding(merit));
    return true;
}
