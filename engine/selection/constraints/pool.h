/* Eligibility: which items a test may give now. */
#ifndef TAILOR_SELECTION_CONSTRAINTS_POOL_H
#define TAILOR_SELECTION_CONSTRAINTS_POOL_H

#include "design/design.h"
#include "tailor/test.h"

typedef struct {
    const tailor_design *design;
    uint8_t *ineligible;                     /* per item: TAILOR_INELIGIBLE_ bits */
    uint32_t *area_counts, *share_counts;    /* items given, per area and per share group */
    uint32_t *enemy_counts, *passage_counts; /* and per set */
    size_t given;
    bool any_seen;
    size_t turn; /* where examinees take turns: which of the best few this examinee gets first */

    const float *gates;
    float *draws;       /* per item: its gate is open while this is below it */
    size_t closed_band; /* the band whose gates are applied; SIZE_MAX for none */

    size_t stratum; /* the one whose items are eligible; SIZE_MAX for none yet */

    /* The filter of the search in progress. */
    uint8_t enforced;     /* the reasons for ineligibility that count */
    uint8_t *area_closed; /* per area */
} tailor_pool;

/* Clear it even on failure. */
bool tailor_pool_init(tailor_pool *pool, const tailor_design *design);
void tailor_pool_clear(tailor_pool *pool);
void tailor_pool_reset(tailor_pool *pool, const tailor_examinee *examinee);

void tailor_pool_take(tailor_pool *pool, tailor_item_id item);
void tailor_pool_put_back(tailor_pool *pool, tailor_item_id item);
/* Closes the items whose gates are shut to this examinee at this ability. */
void tailor_pool_apply_gates(tailor_pool *pool, double theta);

/* Shuts the gate of an item, and of its passage, in every band. */
void tailor_pool_pass_over(tailor_pool *pool, tailor_item_id item);
bool tailor_pool_was_passed_over(const tailor_pool *pool, tailor_item_id item);

/* How many items the areas' minimums still need. */
size_t tailor_pool_shortfall(const tailor_pool *pool);
/* How many items would have to change area for every share to be met, to the nearest item. */
size_t tailor_pool_share_shortfall(const tailor_pool *pool);
/* How many items are missing from the passages that have been opened. */
size_t tailor_pool_passage_shortfall(const tailor_pool *pool);
/* Lets in the areas that are furthest behind their share, among those less far behind than
 * *priority, and lowers *priority to theirs. Start it at infinity. False when no area is left. */
bool tailor_pool_next_areas(tailor_pool *pool, bool only_below_minimum, double *priority);
/* The items that would continue the passage of the item just given; returns how many. */
size_t tailor_pool_passage_rest(const tailor_pool *pool, tailor_item_id last, tailor_item_id *out);

static inline bool tailor_pool_allows(const tailor_pool *pool, tailor_item_id item)
{
    return !((pool->ineligible[item] & pool->enforced) |
             pool->area_closed[pool->design->content.area_of[item]]);
}

/* The same filter, for the index. */
static inline tailor_query tailor_pool_query(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    return (tailor_query){.ineligible = pool->ineligible,
                          .enforced = pool->enforced,
                          .area_of = content->has_area_rules ? content->area_of : NULL,
                          .area_closed = pool->area_closed};
}

/* The items that the filter allows, in the bank's order; returns how many. */
size_t tailor_pool_list(const tailor_pool *pool, tailor_item_id *out);

#endif
