/* Searches the index's cells. A search that runs off the end of a list with the answer still in
 * doubt lengthens the list and starts again. */
#include "selection/criteria.h"
#include "selection/index.h"

#include <math.h>

enum { MOST_RANKS = 100 };

static tailor_cell *cell_at(const tailor_index *index, double theta, float *across)
{
    double position = (theta - index->design->grid.lowest) / index->width;
    size_t number = (size_t)tailor_min(position, (double)index->cell_count - 1);
    *across = (float)(position - (double)number);
    return &index->cells[number];
}

/* A bit for each allowed entry of the strip. Whether an item is barred follows no pattern, so this
 * avoids a branch for each. */
static inline unsigned allowed_in_strip(const tailor_pool *pool, const tailor_cell *cell,
                                        size_t start)
{
    const tailor_item_id *items = cell->items + start;
    unsigned allowed = 0;
    if (tailor_pool_is_plain(pool)) {
#pragma GCC unroll 16
        for (unsigned i = 0; i < TAILOR_STRIP; i++)
            allowed |= (unsigned)!(pool->bars[items[i]] & pool->obeyed) << i;
    } else {
        for (unsigned i = 0; i < TAILOR_STRIP; i++)
            allowed |= (unsigned)tailor_pool_allows(pool, items[i]) << i;
    }
    size_t left = cell->count - start;
    return left < TAILOR_STRIP ? allowed & ((1U << left) - 1) : allowed;
}

typedef struct {
    size_t rank, count;
    float lows[MOST_RANKS]; /* the best lower bounds so far, falling */
    uint32_t *positions;    /* in the cell's list */
} shortlist;

static inline void consider(shortlist *found, const tailor_merit *merit, size_t position,
                            float across)
{
    float line = merit->left + across * merit->rise, low = line - merit->slack;
    found->positions[found->count] = (uint32_t)position;
    found->count += line + merit->slack >= found->lows[found->rank];
    for (size_t i = 0; i <= found->rank; i++) {
        float kept = found->lows[i];
        found->lows[i] = kept > low ? kept : low;
        low = kept > low ? low : kept;
    }
}

/* Returns whether no unlisted item could matter. */
static inline bool scan(const tailor_pool *pool, const tailor_cell *cell, float across,
                        shortlist *found)
{
    found->count = 0;
    for (size_t i = 0; i <= found->rank; i++)
        found->lows[i] = -INFINITY;
    const float *floor = &found->lows[found->rank];
    for (size_t start = 0; start < cell->count && cell->merits[start].ceiling >= *floor;
         start += TAILOR_STRIP)
        for (unsigned open = allowed_in_strip(pool, cell, start); open; open &= open - 1) {
            size_t position = start + (size_t)__builtin_ctz(open);
            if (cell->merits[position].ceiling < *floor)
                return cell->beyond < *floor;
            consider(found, &cell->merits[position], position, across);
        }
    return cell->beyond < *floor;
}

/* An item is surely better than the one at the rank if no more than rank items, itself included,
 * can reach its lower bound. */
static bool surely_better(const tailor_cell *cell, const shortlist *found, float across, float low)
{
    size_t rivals = 0;
    for (size_t i = 0; i < found->count; i++) {
        const tailor_merit *merit = &cell->merits[found->positions[i]];
        rivals += merit->left + across * merit->rise + merit->slack >= low;
    }
    return rivals <= found->rank;
}

size_t tailor_index_contenders(tailor_index *index, const tailor_pool *pool, double theta,
                               size_t *rank, tailor_item_id *out)
{
    float across;
    tailor_cell *cell = cell_at(index, theta, &across);
    shortlist found;
    found.rank = *rank;
    found.positions = out;
    while (!scan(pool, cell, across, &found) && tailor_index_lengthen(index, cell))
        continue;
    float floor = found.lows[found.rank], safe = INFINITY;
    for (size_t i = 0; found.count > found.rank && i < found.rank; i++)
        if (surely_better(cell, &found, across, found.lows[found.rank - 1 - i])) {
            safe = found.lows[found.rank - 1 - i];
            break;
        }
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const tailor_merit *merit = &cell->merits[out[i]];
        float line = merit->left + across * merit->rise;
        bool better = line - merit->slack >= safe;
        out[count] = cell->items[out[i]];
        count += !better & (line + merit->slack >= floor);
        *rank -= better;
    }
    return count;
}

/* exp(x) for x <= 0 is at most this, which spares the exact value for most items. */
static double exp_ceiling(double x)
{
    return x >= 0 ? 1 + 2 * x : 1 / (1 - x * (1 - x * (0.5 - x * (1.0 / 6))));
}

static bool scan_blend(const tailor_pool *pool, const tailor_cell *cell, double theta, double share,
                       double most, tailor_stream stream, tailor_item_id *winner)
{
    const tailor_design *design = pool->design;
    double best = -INFINITY, top = log(most), chance = 1 - share;
    for (size_t start = 0; start < cell->count; start += TAILOR_STRIP) {
        double reach = share * tailor_min(exp_ceiling(cell->merits[start].ceiling - top), 1);
        if (chance + reach < best)
            break;
        float draws[TAILOR_STRIP];
        design->kernels->draw_at(stream, cell->items + start, TAILOR_STRIP, draws);
        unsigned hopeful = 0;
        for (unsigned i = 0; i < TAILOR_STRIP; i++)
            hopeful |= (unsigned)(chance * draws[i] + reach >= best) << i;
        for (hopeful &= hopeful ? allowed_in_strip(pool, cell, start) : 0; hopeful;
             hopeful &= hopeful - 1) {
            size_t i = (size_t)__builtin_ctz(hopeful);
            double luck = chance * draws[i];
            if (luck + share * tailor_min(exp_ceiling(cell->merits[start + i].ceiling - top), 1) <
                best)
                continue;
            tailor_item_id item = cell->items[start + i];
            double value = luck + share * tailor_criterion_at(design, item, theta) / most;
            if (value > best || (value == best && item < *winner)) {
                best = value;
                *winner = item;
            }
        }
    }
    return chance + share * exp_ceiling(cell->beyond - top) < best;
}

tailor_item_id tailor_index_blend(tailor_index *index, const tailor_pool *pool, double theta,
                                  double share, double most, tailor_stream stream)
{
    float across;
    tailor_cell *cell = cell_at(index, theta, &across);
    tailor_item_id winner = TAILOR_NO_ITEM;
    while (!scan_blend(pool, cell, theta, share, most, stream, &winner) &&
           tailor_index_lengthen(index, cell))
        continue;
    return winner;
}
