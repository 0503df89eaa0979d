/* Chang and Ying (1999): the bank is cut into equal strata by slope, which are used from the
 * flattest up as the test goes on, with the nearest difficulty in place of information. */
#include "selection/exposure/method.h"

#include <math.h>
#include <stdlib.h>

enum { OPENING_ITEMS = 4 };

typedef struct {
    double slope;
    tailor_item_id item;
} sloped_item;

static int compare_slopes(const void *left, const void *right)
{
    const sloped_item *first = left, *second = right;
    if (first->slope != second->slope)
        return first->slope < second->slope ? -1 : 1;
    return first->item < second->item ? -1 : 1;
}

static tailor_status stratify(tailor_design *design, tailor_error *err)
{
    size_t count = design->bank->count;
    sloped_item *order = calloc(count, sizeof *order);
    uint8_t *stratum_of = design->exposure.stratum_of = calloc(count, 1);
    if (order && stratum_of) {
        for (tailor_item_id i = 0; i < count; i++)
            order[i] = (sloped_item){fabs(design->bank->items[i].slopes[0]), i};
        qsort(order, count, sizeof *order, compare_slopes);
        for (size_t rank = 0; rank < count; rank++)
            stratum_of[order[rank].item] = (uint8_t)(rank * design->exposure.strata / count);
    }
    if (design->selection.criterion->for_strata)
        design->selection.criterion = design->selection.criterion->for_strata;
    tailor_status status = order && stratum_of ? TAILOR_OK : tailor_out_of_memory(err);
    free(order);
    return status;
}

static double ratio_of_informations(double ratio)
{
    return ratio * ratio;
}

static uint8_t narrow(tailor_pool *pool, double progress)
{
    double strata = (double)pool->design->exposure.strata;
    size_t stratum = (size_t)tailor_min(progress * strata + 1e-9, strata - 1);
    const uint8_t *restrict stratum_of = pool->design->exposure.stratum_of,
                            wanted = (uint8_t)stratum;
    uint8_t *restrict ineligible = pool->ineligible;
    size_t items = stratum == pool->stratum ? 0 : pool->design->bank->count;
    for (size_t i = 0; i < items; i++)
        ineligible[i] = (uint8_t)((ineligible[i] & ~TAILOR_INELIGIBLE_STRATUM) |
                                  (stratum_of[i] == wanted ? 0 : TAILOR_INELIGIBLE_STRATUM));
    pool->stratum = stratum;
    return TAILOR_INELIGIBLE_STRATUM;
}

/* Until their answers set them apart, examinees take turns among the best few. */
static size_t rank_in_turn(const tailor_pool *pool, const tailor_situation *now, size_t count)
{
    (void)now;
    if (pool->given >= OPENING_ITEMS)
        return 0;
    return (pool->turn + pool->given) % pool->design->exposure.choices % count;
}

static tailor_item_id pick(tailor_selector *selector, const tailor_situation *now,
                           tailor_query *query, double progress)
{
    (void)progress;
    const tailor_pool *pool = &selector->pool;
    if (pool->given >= OPENING_ITEMS)
        return tailor_selector_best(selector, now, query);
    size_t rank = rank_in_turn(pool, now, SIZE_MAX);
    tailor_item_id best[TAILOR_MOST_CHOICES];
    size_t count = tailor_selector_best_few(selector, now, query, rank + 1, best);
    return count ? best[rank % count] : TAILOR_NO_ITEM;
}

const tailor_exposure_method tailor_exposure_stratified = {
    .options = {"strata", "randomesque"},
    .implied_by = "strata",
    .takes_turns = true,
    .one_trait_only = true,
    .prepare = stratify,
    .progress_by_se = ratio_of_informations,
    .narrow = narrow,
    .pick = pick,
    .rank = rank_in_turn,
};
