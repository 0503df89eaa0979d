/* Keeps passages out of the relaxation until they could improve it.
 *
 * A block is a passage's variable, its items, and the rows that hold nothing else. A block at zero
 * needs a tight row for each item that it holds back, which would fill the basis and cost most of
 * the pivots. So it sleeps, and the other rows' duals give its gain directly: the passage's reduced
 * cost plus those of its best items (Dantzig and Wolfe 1960). */
#ifndef TAILOR_ASSEMBLY_BLOCKS_H
#define TAILOR_ASSEMBLY_BLOCKS_H

#include "assembly/simplex.h"

/* Variable item_count + p is passage p, and the rows must allow no item without its passage. */
typedef struct {
    size_t item_count, passage_count;
    const uint32_t *passage_of; /* per item; passage_count or more for none */
} tailor_passage_layout;

typedef struct {
    uint32_t head;
    uint32_t first_item, item_count; /* in the members, where its rows follow */
    uint32_t row_count;
    uint32_t fewest, most; /* items, if it is chosen */
    double gain;           /* at most what choosing it would add to the bound */
} tailor_block;

typedef struct {
    size_t count;
    tailor_block *blocks;
    uint32_t *members;
    tailor_dormancy dormancy;
    double *scratch;
} tailor_blocks;

/* Clear it even on failure. */
bool tailor_blocks_init(tailor_blocks *all, const tailor_sparse *sparse,
                        const tailor_passage_layout *layout);
void tailor_blocks_clear(tailor_blocks *all);

/* Puts every undecided block to sleep. */
void tailor_blocks_lull(tailor_blocks *all, const tailor_domain *domain);
/* Before the simplex starts. */
static inline void tailor_blocks_keep_awake(tailor_blocks *all, uint32_t variable)
{
    all->dormancy.asleep[all->dormancy.of_variable[variable]] = false;
}

/* Sets the gain of each undecided block under the present duals; returns how many sleep. */
size_t tailor_blocks_price(tailor_blocks *all, tailor_simplex *simplex);
/* Wakes up to this many, the best first, whose gains are above the floor; returns how many. No
 * variable may have been ruled out. */
size_t tailor_blocks_wake(tailor_blocks *all, tailor_simplex *simplex, size_t most, double floor);
/* Takes the blocks whose gains are below the floor out of a saved basis; returns its new count. */
size_t tailor_blocks_trim(const tailor_blocks *all, double floor, tailor_basis_entry *entries,
                          size_t count);

#endif
