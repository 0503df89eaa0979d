/* Finds the best items under a pointwise criterion, exactly, while looking at only a few.
 *
 * The ability scale is cut into cells. Each cell lists items by falling upper bound on their merit
 * within it, with a straight line that gives the merit to within a known slack. Merit is the log
 * of the information, or minus the distance to the difficulty. A cell's list is built when first
 * reached, and lengthened when a search runs off its end. */
#ifndef TAILOR_INDEX_H
#define TAILOR_INDEX_H

#include "selection/pool.h"

/* Lists are searched this many entries at a time. */
enum { TAILOR_STRIP = 16 };

typedef struct {
    float ceiling, left, rise, slack;
} tailor_merit;

typedef struct {
    size_t count;
    tailor_item_id *items; /* padded to a whole strip */
    tailor_merit *merits;
    double threshold; /* every unlisted item's criterion is below this at both edges */
    float beyond;     /* a ceiling on their merit */
} tailor_cell;

typedef struct {
    const tailor_design *design;
    size_t cell_count;
    double width;
    tailor_cell *cells;
    tailor_logistic_block *logistic; /* a lane per item; neutral for other models */
    bool all_logistic;
    double *edges[2]; /* scratch: each item's criterion at a cell's two edges */
    float *slacks, most_slack;
    bool out_of_memory;
} tailor_index;

/* Clear it even on failure. */
bool tailor_index_init(tailor_index *index, const tailor_design *design);
void tailor_index_clear(tailor_index *index);
/* False when the list is complete, or memory has run out. */
bool tailor_index_lengthen(tailor_index *index, tailor_cell *cell);

/* Collects into out, which has room for the bank, the allowed items that could be at this rank
 * (from 0) at theta, and lowers *rank by the number that are surely better. Returns how many there
 * are; if no more than *rank, they are all the allowed items. */
size_t tailor_index_contenders(tailor_index *index, const tailor_pool *pool, double theta,
                               size_t *rank, tailor_item_id *out);

/* The allowed item with the highest (1 - share) U + share I / most, where U is its number from
 * the stream, I its information at theta, and most the highest allowed I. */
tailor_item_id tailor_index_blend(tailor_index *index, const tailor_pool *pool, double theta,
                                  double share, double most, tailor_stream stream);

#endif
