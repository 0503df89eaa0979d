/* Eligibility: which items a test may give now. */
#ifndef TAILOR_SELECTION_CONSTRAINTS_POOL_H
#define TAILOR_SELECTION_CONSTRAINTS_POOL_H

#include "design/design.h"
#include "tailor/test.h"

/* Areas whose priorities, in items, differ by less than this tie. */
#define TAILOR_PRIORITY_TIE 1e-9

typedef struct tailor_pool {
    const tailor_design *design;
    uint8_t *ineligible;   /* per item: TAILOR_INELIGIBLE_ bits */
    uint32_t *area_counts; /* items given; the rules' counts follow in the same allocation */
    uint32_t *counts[TAILOR_CONTENT_RULE_COUNT]; /* each content rule's own */
    size_t counter_count;                        /* of all those */
    size_t given;
    bool any_seen, any_withheld;
    size_t turn; /* where examinees take turns: which of the best few this examinee gets first */

    const float *gates;
    float *draws;       /* per item: its gate is open while this is below it */
    size_t closed_band; /* the band whose gates are applied; SIZE_MAX for none */
    /* Per item: the weight of its price, to this examinee in that band, negated to spare the
     * search an item that is given or absent. NULL without prices. */
    float *weights;

    size_t stratum; /* the one whose items are eligible; SIZE_MAX for none yet */

    /* The filter of the search in progress. */
    uint8_t enforced;        /* the reasons for ineligibility that count */
    uint8_t *area_closed;    /* per area */
    double *area_priorities; /* scratch */
} tailor_pool;

/* Clear it even on failure. */
bool tailor_pool_init(tailor_pool *pool, const tailor_design *design);
void tailor_pool_clear(tailor_pool *pool);
void tailor_pool_reset(tailor_pool *pool, const tailor_examinee *examinee);

/* Sets or clears one of an item's reasons for ineligibility. */
static inline void tailor_pool_mark(tailor_pool *pool, tailor_item_id item, uint8_t reason,
                                    bool holds)
{
    pool->ineligible[item] =
        (uint8_t)(holds ? pool->ineligible[item] | reason : pool->ineligible[item] & ~reason);
}

void tailor_pool_take(tailor_pool *pool, tailor_item_id item);
void tailor_pool_put_back(tailor_pool *pool, tailor_item_id item);
/* Closes the items whose gates are shut to this examinee at this ability, or sets their weights. */
void tailor_pool_apply_gates(tailor_pool *pool, double theta);

/* An item's criterion after its price, if it has one. The gates must have been applied. */
static inline double tailor_pool_priced(const tailor_pool *pool, tailor_item_id item, double value)
{
    return pool->weights ? tailor_weighted(value, fabsf(pool->weights[item]),
                                           pool->design->selection.criterion->is_distance)
                         : value;
}

/* Shuts the gate of an item, and of its passage, in every band. */
void tailor_pool_pass_over(tailor_pool *pool, tailor_item_id item);
bool tailor_pool_was_passed_over(const tailor_pool *pool, tailor_item_id item);

/* How many items the areas' minimums still need. */
size_t tailor_pool_minimums_lacking(const tailor_pool *pool);
/* How many items the test lacks under the content rules that give way by this name. */
size_t tailor_pool_shortfall(const tailor_pool *pool, tailor_relaxation relaxation);
/* Opens the areas with the highest priority below *priority, closes the others, and lowers
 * *priority to theirs. Start it at infinity. False when no area is left. */
bool tailor_pool_next_areas(tailor_pool *pool, bool minimums_first, double *priority);
/* The items that would continue the passage of the item just given; returns how many. out may be
 * NULL. */
size_t tailor_pool_passage_rest(const tailor_pool *pool, tailor_item_id last, tailor_item_id *out);

/* Whether a content rule keeps the test going after this item. */
static inline bool tailor_pool_holds_open(const tailor_pool *pool, tailor_item_id last)
{
    for (const tailor_content_descriptor *const *rule = pool->design->content.in_force; *rule;
         rule++)
        if ((*rule)->holds_open && (*rule)->holds_open(pool, last))
            return true;
    return false;
}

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
                          .area_closed = pool->area_closed,
                          .weights = pool->weights,
                          .is_distance = pool->design->selection.criterion->is_distance};
}

/* The items that the filter allows, in the bank's order; returns how many. */
size_t tailor_pool_list(const tailor_pool *pool, tailor_item_id *out);

#endif
