/* Kingsbury and Zara (1989): any of the best few items, with equal chances. */
#include "selection/exposure/method.h"

static tailor_item_id pick(tailor_selector *selector, const tailor_situation *now,
                           tailor_query *query, double progress)
{
    (void)progress;
    size_t rank = tailor_draw_below(now, TAILOR_DRAW_RANK, selector->pool.design->exposure.choices);
    tailor_item_id best[TAILOR_MOST_CHOICES];
    size_t count = tailor_selector_best_few(selector, now, query, rank + 1, best);
    if (count == 0)
        return TAILOR_NO_ITEM;
    return best[rank < count ? rank : tailor_draw_below(now, TAILOR_DRAW_FALLBACK, count)];
}

static size_t drawn_rank(const tailor_pool *pool, const tailor_situation *now, size_t count)
{
    size_t choices = pool->design->exposure.choices;
    return tailor_draw_below(now, TAILOR_DRAW_RANK, count < choices ? count : choices);
}

const tailor_exposure_method tailor_exposure_randomesque = {
    .options = {"randomesque"},
    .implied_by = "randomesque",
    .phrase = "drawn from the best few",
    .random = true,
    .pick = pick,
    .rank = drawn_rank,
};
