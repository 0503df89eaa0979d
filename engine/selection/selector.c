#include "selection/selector.h"

#include "model/model.h"

#include <math.h>
#include <stdlib.h>

/* Indices of the stream that no item uses. */
enum { DRAW_RANK = TAILOR_MAX_ITEMS, DRAW_FALLBACK, DRAW_ATTEMPTS };

bool tailor_selector_init(tailor_selector *selector, const tailor_design *design)
{
    size_t room = design->bank->count + 1;
    *selector = (tailor_selector){
        .items = calloc(room, sizeof *selector->items),
        .values = calloc(room, sizeof *selector->values),
        .draws = calloc(room, sizeof *selector->draws),
    };
    return tailor_pool_init(&selector->pool, design) &&
           (!tailor_criterion_is_pointwise(design->selection.criterion) ||
            tailor_index_init(&selector->index, design)) &&
           selector->items && selector->values && selector->draws;
}

void tailor_selector_clear(tailor_selector *selector)
{
    tailor_pool_clear(&selector->pool);
    tailor_index_clear(&selector->index);
    free(selector->items);
    free(selector->values);
    free(selector->draws);
}

void tailor_rank_items(tailor_item_id *items, double *values, size_t count, size_t rank)
{
    for (size_t place = 0; place <= rank; place++) {
        size_t best = place;
        double value = values[place];
        for (size_t i = place + 1; i < count; i++)
            if (values[i] >= value && (values[i] > value || items[i] < items[best])) {
                best = i;
                value = values[i];
            }
        tailor_item_id item = items[best];
        items[best] = items[place];
        values[best] = values[place];
        items[place] = item;
        values[place] = value;
    }
}

static size_t draw_below(const tailor_situation *now, uint32_t index, size_t limit)
{
    return (size_t)(tailor_random_uniform(now->stream, index) * (double)limit);
}

/* Of the count items listed in the selector. */
static tailor_item_id listed_at_rank(tailor_selector *selector, const tailor_situation *now,
                                     size_t count, size_t rank)
{
    if (count == 0)
        return TAILOR_NO_ITEM;
    /* With too few items for the rank drawn, drawing again keeps each one equally likely. */
    if (rank >= count)
        return selector->items[draw_below(now, DRAW_FALLBACK, count)];
    if (count > 1) {
        tailor_criterion_score(now, selector->items, count, selector->values);
        tailor_rank_items(selector->items, selector->values, count, rank);
    }
    return selector->items[rank];
}

static tailor_item_id allowed_at_rank(tailor_selector *selector, const tailor_situation *now,
                                      size_t rank)
{
    const tailor_pool *pool = &selector->pool;
    size_t count =
        selector->index.design
            ? tailor_index_contenders(&selector->index, pool, *now->aim, &rank, selector->items)
            : tailor_pool_list(pool, selector->items);
    /* The index's order depends on how far its lists have grown; the bank's does not. */
    if (count > 1 && rank >= count)
        tailor_pool_list(pool, selector->items);
    return listed_at_rank(selector, now, count, rank);
}

static tailor_item_id any_allowed(tailor_selector *selector, const tailor_situation *now)
{
    const tailor_pool *pool = &selector->pool;
    for (uint32_t attempt = 0; attempt < 32; attempt++) {
        size_t item = draw_below(now, DRAW_ATTEMPTS + attempt, pool->design->bank->count);
        if (tailor_pool_allows(pool, (tailor_item_id)item))
            return (tailor_item_id)item;
    }
    return listed_at_rank(selector, now, tailor_pool_list(pool, selector->items), SIZE_MAX);
}

/* Revuelta and Ponsoda (1998): chance gives way to the criterion as the test goes on. */
static tailor_item_id progressive(tailor_selector *selector, const tailor_situation *now,
                                  double share)
{
    const tailor_pool *pool = &selector->pool;
    if (share == 0)
        return any_allowed(selector, now);
    tailor_item_id best = allowed_at_rank(selector, now, 0);
    if (best == TAILOR_NO_ITEM)
        return best;
    if (selector->index.design) {
        double most = tailor_criterion_at(pool->design, best, *now->aim) + TAILOR_TINY;
        return tailor_index_blend(&selector->index, pool, *now->aim, share, most, now->stream);
    }
    size_t count = tailor_pool_list(pool, selector->items);
    tailor_criterion_score(now, selector->items, count, selector->values);
    tailor_rank_items(selector->items, selector->values, count, 0);
    pool->design->kernels->draw_at(now->stream, selector->items, count, selector->draws);
    double most = selector->values[0] + TAILOR_TINY;
    for (size_t i = 0; i < count; i++)
        selector->values[i] = (1 - share) * selector->draws[i] + share * selector->values[i] / most;
    tailor_rank_items(selector->items, selector->values, count, 0);
    return selector->items[0];
}

/* When every gate is shut, opening them all by the same factor keeps exposure even, where taking
 * the best item would pile it on a few. */
static tailor_item_id nearest_open(tailor_selector *selector)
{
    const tailor_pool *pool = &selector->pool;
    const float *gates = pool->gates + pool->closed_band * pool->design->bank->count;
    size_t count = tailor_pool_list(pool, selector->items);
    if (count == 0)
        return TAILOR_NO_ITEM;
    for (size_t i = 0; i < count; i++)
        selector->values[i] = -pool->draws[selector->items[i]] / (gates[selector->items[i]] + 1e-6);
    tailor_rank_items(selector->items, selector->values, count, 0);
    return selector->items[0];
}

/* Picks among the items that the pool's filter allows. */
static tailor_item_id pick(tailor_selector *selector, const tailor_situation *now, double progress)
{
    tailor_pool *pool = &selector->pool;
    const tailor_exposure_rules *exposure = &pool->design->exposure;
    if (pool->gates && !(pool->obeyed & TAILOR_BAR_GATE))
        return nearest_open(selector);
    if (exposure->method == TAILOR_EXPOSURE_PROGRESSIVE)
        return progressive(selector, now, progress);
    size_t rank = exposure->method == TAILOR_EXPOSURE_RANDOMESQUE
                      ? draw_below(now, DRAW_RANK, exposure->choices)
                      : 0;
    double strata = (double)exposure->strata;
    pool->stratum = exposure->stratum_of ? (int)tailor_min(progress * strata, strata - 1) : -1;
    for (;; pool->stratum = -1) {
        tailor_item_id item = pool->design->selection.criterion == TAILOR_SELECT_RANDOM
                                  ? any_allowed(selector, now)
                                  : allowed_at_rank(selector, now, rank);
        if (item != TAILOR_NO_ITEM || pool->stratum < 0)
            return item;
    }
}

/* Tries the areas in the order of their arrears, without the rules in relaxed. */
static tailor_choice pick_by_area(tailor_selector *selector, const tailor_situation *now,
                                  double progress, unsigned relaxed, bool below_minimum)
{
    tailor_pool *pool = &selector->pool;
    bool gates_relaxed = relaxed & 1U << TAILOR_RELAX_EXPOSURE;
    pool->obeyed = (uint8_t) ~((relaxed & 1U << TAILOR_RELAX_SEEN ? TAILOR_BAR_SEEN : 0) |
                               (gates_relaxed ? TAILOR_BAR_GATE : 0));
    tailor_choice choice = {TAILOR_NO_ITEM,
                            gates_relaxed ? TAILOR_CHOSEN_NEAREST_OPEN : TAILOR_CHOSEN_BY_CRITERION,
                            (uint8_t)relaxed};
    if (!pool->design->content.has_area_rules) {
        choice.item = pick(selector, now, progress);
        return choice;
    }
    below_minimum &= !(relaxed & 1U << TAILOR_RELAX_AREA_MINIMUM);
    for (double arrears = INFINITY; tailor_pool_next_areas(pool, below_minimum, &arrears);) {
        choice.item = pick(selector, now, progress);
        if (choice.item != TAILOR_NO_ITEM)
            break;
        choice.relaxed |= 1U << TAILOR_RELAX_SHARE;
    }
    return choice;
}

/* The start item at this position, unless this examinee may not have it. */
static tailor_item_id opener(const tailor_pool *pool)
{
    const tailor_selection_rules *rules = &pool->design->selection;
    if (pool->given >= rules->opener_count)
        return TAILOR_NO_ITEM;
    tailor_item_id item = rules->openers[pool->given];
    return pool->bars[item] & ~TAILOR_BAR_PASSAGE ? TAILOR_NO_ITEM : item;
}

tailor_choice tailor_selector_choose(tailor_selector *selector, const tailor_situation *now,
                                     tailor_item_id last, double progress)
{
    tailor_pool *pool = &selector->pool;
    pool->stratum = -1;
    tailor_choice choice = {opener(pool), TAILOR_CHOSEN_AS_OPENER, 0};
    if (choice.item == TAILOR_NO_ITEM && last != TAILOR_NO_ITEM &&
        pool->design->content.passage_of) {
        size_t count = tailor_pool_passage_rest(pool, last, selector->items);
        choice =
            (tailor_choice){listed_at_rank(selector, now, count, 0), TAILOR_CHOSEN_IN_PASSAGE, 0};
    }
    if (choice.item != TAILOR_NO_ITEM)
        return choice;

    if (pool->gates)
        tailor_pool_apply_gates(pool, *now->aim);
    bool below_minimum = !tailor_pool_minimums_met(pool);
    unsigned in_force = (unsigned)pool->any_seen << TAILOR_RELAX_SEEN |
                        (unsigned)(pool->gates != NULL) << TAILOR_RELAX_EXPOSURE |
                        (unsigned)below_minimum << TAILOR_RELAX_AREA_MINIMUM;
    /* Counting upwards tries every set of earlier rules before it touches a later one. */
    for (unsigned relaxed = 0; choice.item == TAILOR_NO_ITEM && relaxed <= in_force; relaxed++)
        if ((relaxed & ~in_force) == 0)
            choice = pick_by_area(selector, now, progress, relaxed, below_minimum);
    return choice;
}
