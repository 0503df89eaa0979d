#include "selection/constraints/pool.h"

#include "selection/exposure/method.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool tailor_pool_init(tailor_pool *pool, const tailor_design *design)
{
    size_t areas = design->content.area_count, first[TAILOR_CONTENT_RULE_COUNT] = {0};
    *pool = (tailor_pool){.design = design, .counter_count = areas};
    for (const tailor_content_descriptor *const *rule = design->content.in_force; *rule; rule++) {
        first[(*rule)->row] = pool->counter_count;
        pool->counter_count += (*rule)->counters ? (*rule)->counters(design) : 0;
    }
    pool->ineligible = calloc(design->bank->count, 1);
    pool->draws = calloc(design->bank->count, sizeof *pool->draws);
    bool priced = design->exposure.method->sets_prices;
    pool->weights = priced ? calloc(design->bank->count, sizeof *pool->weights) : NULL;
    pool->area_counts = calloc(pool->counter_count, sizeof *pool->area_counts);
    pool->area_closed = calloc(areas, 1);
    pool->area_priorities = calloc(areas, sizeof *pool->area_priorities);
    for (size_t row = 0; pool->area_counts && row < TAILOR_CONTENT_RULE_COUNT; row++)
        pool->counts[row] = pool->area_counts + first[row];
    return pool->ineligible && pool->draws && pool->area_counts && pool->area_closed &&
           pool->area_priorities && (pool->weights || !priced);
}

void tailor_pool_clear(tailor_pool *pool)
{
    free(pool->ineligible);
    free(pool->draws);
    free(pool->weights);
    free(pool->area_counts);
    free(pool->area_closed);
    free(pool->area_priorities);
}

void tailor_pool_reset(tailor_pool *pool, const tailor_examinee *examinee)
{
    const tailor_design *design = pool->design;
    memcpy(pool->ineligible, design->content.excluded, design->bank->count);
    memset(pool->area_counts, 0, pool->counter_count * sizeof *pool->area_counts);
    pool->given = 0;
    pool->any_seen = pool->any_withheld = false;
    pool->closed_band = pool->stratum = SIZE_MAX;
    pool->gates = NULL;
    if (design->exposure.method->takes_turns) {
        tailor_stream by_seed = tailor_stream_for(examinee->seed, 0, TAILOR_RANDOM_GATE);
        pool->turn = (size_t)(((tailor_random_bits(by_seed, 0) >> 1) + examinee->index) %
                              design->exposure.choices);
    }
    if (!design->exposure.gates)
        return;
    pool->gates = examinee->gates ? examinee->gates : design->exposure.gates;
    tailor_stream stream = tailor_stream_for(examinee->seed, examinee->index, TAILOR_RANDOM_GATE);
    design->search->draw_at(tailor_random_bits(stream, 0), design->exposure.gate_key,
                            design->bank->count, pool->draws);
}

void tailor_pool_apply_gates(tailor_pool *pool, double theta)
{
    const tailor_design *design = pool->design;
    size_t band = tailor_exposure_band(&design->exposure, theta), items = design->bank->count;
    if (band == pool->closed_band)
        return;
    if (pool->weights)
        design->search->jitter(pool->draws, pool->gates + band * items, items,
                               TAILOR_INELIGIBLE_EXCLUDED | TAILOR_INELIGIBLE_WITHHELD |
                                   TAILOR_INELIGIBLE_GIVEN,
                               pool->ineligible, pool->weights);
    else
        design->search->close_gates(pool->draws, pool->gates + band * items, items,
                                    TAILOR_INELIGIBLE_GATE, pool->ineligible);
    pool->closed_band = band;
}

/* A draw this high shuts every gate, and ranks the item behind those that chance has closed. */
static const float PASSED_OVER = 1e7F;

bool tailor_pool_was_passed_over(const tailor_pool *pool, tailor_item_id item)
{
    return pool->draws[item] >= PASSED_OVER;
}

void tailor_pool_pass_over(tailor_pool *pool, tailor_item_id item)
{
    const tailor_content_rules *content = &pool->design->content;
    uint32_t passage = content->passage_of ? content->passage_of[item] : TAILOR_NO_PASSAGE;
    const uint32_t *member = &item, *end = member + 1;
    if (passage != TAILOR_NO_PASSAGE) {
        member = content->passages.members + content->passages.starts[passage];
        end = content->passages.members + content->passages.starts[passage + 1];
    }
    for (; member < end; member++) {
        pool->draws[*member] = PASSED_OVER * (1 + pool->draws[*member]);
        tailor_pool_mark(pool, *member, TAILOR_INELIGIBLE_GATE, true);
    }
}

static void count_item(tailor_pool *pool, tailor_item_id item, int change)
{
    const tailor_content_rules *content = &pool->design->content;
    tailor_pool_mark(pool, item, TAILOR_INELIGIBLE_GIVEN, change > 0);
    pool->given += (size_t)change;
    if (pool->weights)
        pool->weights[item] = copysignf(pool->weights[item], (float)-change);
    if (content->has_area_rules)
        pool->area_counts[content->area_of[item]] += (uint32_t)change;
    for (const tailor_content_descriptor *const *rule = content->in_force; *rule; rule++)
        if ((*rule)->count)
            (*rule)->count(pool, item, change);
}

void tailor_pool_take(tailor_pool *pool, tailor_item_id item)
{
    count_item(pool, item, 1);
}

void tailor_pool_put_back(tailor_pool *pool, tailor_item_id item)
{
    count_item(pool, item, -1);
}

size_t tailor_pool_shortfall(const tailor_pool *pool, tailor_relaxation relaxation)
{
    size_t missing = 0;
    for (const tailor_content_descriptor *const *rule = pool->design->content.in_force; *rule;
         rule++)
        if ((*rule)->shortfall && (*rule)->relaxation == relaxation)
            missing += (*rule)->shortfall(pool);
    return missing;
}

bool tailor_pool_next_areas(tailor_pool *pool, bool minimums_first, double *priority)
{
    const tailor_content_rules *content = &pool->design->content;
    double *priorities = pool->area_priorities, highest = -INFINITY;
    for (size_t area = 0; area < content->area_count; area++)
        priorities[area] = content->areas[area].items > 0 ? 0 : -INFINITY;
    for (const tailor_content_descriptor *const *rule = content->in_force; *rule; rule++)
        if ((*rule)->rank_areas)
            (*rule)->rank_areas(pool, minimums_first, priorities);
    for (size_t area = 0; area < content->area_count; area++)
        if (priorities[area] < *priority - TAILOR_PRIORITY_TIE)
            highest = tailor_max(highest, priorities[area]);
    for (size_t area = 0; area < content->area_count; area++)
        pool->area_closed[area] = !(fabs(priorities[area] - highest) <= TAILOR_PRIORITY_TIE);
    *priority = highest;
    return isfinite(highest);
}

size_t tailor_pool_list(const tailor_pool *pool, tailor_item_id *out)
{
    const tailor_pool filter = *pool;
    size_t count = 0, items = pool->design->bank->count;
    for (tailor_item_id item = 0; item < items; item++) {
        out[count] = item;
        count += tailor_pool_allows(&filter, item);
    }
    return count;
}
