#include "selection/constraints/pool.h"

#include "selection/exposure/method.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The four kinds of count share one allocation, so that one call clears them. */
static size_t counters(const tailor_content_rules *content)
{
    return content->area_count + content->share_groups + 1 + content->enemies.count +
           content->passages.count;
}

bool tailor_pool_init(tailor_pool *pool, const tailor_design *design)
{
    const tailor_content_rules *content = &design->content;
    *pool = (tailor_pool){
        .design = design,
        .ineligible = calloc(design->bank->count, 1),
        .draws = calloc(design->bank->count, sizeof *pool->draws),
        .area_counts = calloc(counters(content), sizeof *pool->area_counts),
        .area_closed = calloc(content->area_count, 1),
    };
    if (!pool->ineligible || !pool->draws || !pool->area_counts || !pool->area_closed)
        return false;
    pool->share_counts = pool->area_counts + content->area_count;
    pool->enemy_counts = pool->share_counts + content->share_groups + 1;
    pool->passage_counts = pool->enemy_counts + content->enemies.count;
    return true;
}

void tailor_pool_clear(tailor_pool *pool)
{
    free(pool->ineligible);
    free(pool->draws);
    free(pool->area_counts);
    free(pool->area_closed);
}

void tailor_pool_reset(tailor_pool *pool, const tailor_examinee *examinee)
{
    const tailor_design *design = pool->design;
    memcpy(pool->ineligible, design->content.excluded, design->bank->count);
    memset(pool->area_counts, 0, counters(&design->content) * sizeof *pool->area_counts);
    pool->given = 0;
    pool->any_seen = false;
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
    design->search->close_gates(pool->draws, pool->gates + band * items, items,
                                TAILOR_INELIGIBLE_GATE, pool->ineligible);
    pool->closed_band = band;
}

static void tailor_pool_mark(tailor_pool *pool, tailor_item_id item, uint8_t reason, bool holds)
{
    pool->ineligible[item] =
        (uint8_t)(holds ? pool->ineligible[item] | reason : pool->ineligible[item] & ~reason);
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

static void count_enemies(tailor_pool *pool, tailor_item_id item, int change)
{
    const tailor_sets *sets = &pool->design->content.enemies;
    const tailor_sets *sets_of = &pool->design->content.enemy_sets_of;
    for (uint32_t i = sets_of->starts[item]; i < sets_of->starts[item + 1]; i++) {
        uint32_t set = sets_of->members[i];
        pool->enemy_counts[set] += (uint32_t)change;
        for (uint32_t j = sets->starts[set]; j < sets->starts[set + 1]; j++) {
            tailor_item_id enemy = sets->members[j];
            bool excluded = false;
            for (uint32_t k = sets_of->starts[enemy]; !excluded && k < sets_of->starts[enemy + 1];
                 k++)
                excluded = pool->enemy_counts[sets_of->members[k]] > 0;
            tailor_pool_mark(pool, enemy, TAILOR_INELIGIBLE_ENEMY, excluded);
        }
    }
}

static void count_passage(tailor_pool *pool, uint32_t passage, int change)
{
    const tailor_sets *passages = &pool->design->content.passages;
    pool->passage_counts[passage] += (uint32_t)change;
    for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
        tailor_pool_mark(pool, passages->members[i], TAILOR_INELIGIBLE_PASSAGE,
                         pool->passage_counts[passage] > 0);
}

static void count_item(tailor_pool *pool, tailor_item_id item, int change)
{
    const tailor_content_rules *content = &pool->design->content;
    tailor_pool_mark(pool, item, TAILOR_INELIGIBLE_GIVEN, change > 0);
    pool->given += (size_t)change;
    if (content->has_area_rules) {
        uint32_t area = content->area_of[item];
        pool->area_counts[area] += (uint32_t)change;
        pool->share_counts[content->areas[area].share_group] += (uint32_t)change;
    }
    if (content->enemies.count > 0)
        count_enemies(pool, item, change);
    if (content->passage_of && content->passage_of[item] != TAILOR_NO_PASSAGE)
        count_passage(pool, content->passage_of[item], change);
}

void tailor_pool_take(tailor_pool *pool, tailor_item_id item)
{
    count_item(pool, item, 1);
}

void tailor_pool_put_back(tailor_pool *pool, tailor_item_id item)
{
    count_item(pool, item, -1);
}

size_t tailor_pool_shortfall(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    size_t missing = 0;
    for (size_t area = 0; content->has_minimums && area < content->area_count; area++)
        if (pool->area_counts[area] < content->areas[area].fewest)
            missing += content->areas[area].fewest - pool->area_counts[area];
    return missing;
}

static const double TIE = 1e-9;

/* How many items a share group would be behind its share after the next one. */
static double behind(const tailor_pool *pool, size_t group)
{
    return pool->design->content.shares[group] * (double)(pool->given + 1) -
           pool->share_counts[group];
}

size_t tailor_pool_share_shortfall(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    double under = 0, over = 0;
    for (size_t group = 0; content->shares && group < content->share_groups; group++) {
        double gap = content->shares[group] * (double)pool->given - pool->share_counts[group];
        *(gap > 0 ? &under : &over) += floor(fabs(gap) + TIE);
    }
    return (size_t)tailor_max(under, over);
}

size_t tailor_pool_passage_shortfall(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    const tailor_sets *passages = &content->passages;
    size_t missing = 0;
    for (size_t passage = 0; passage < passages->count; passage++) {
        size_t given = pool->passage_counts[passage], whole = 0;
        if (given == 0 || given >= content->passage_items)
            continue;
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
            whole += !(pool->ineligible[passages->members[i]] &
                       (TAILOR_INELIGIBLE_EXCLUDED | TAILOR_INELIGIBLE_WITHHELD));
        whole = whole < content->passage_items ? whole : content->passage_items;
        missing += whole > given ? whole - given : 0;
    }
    return missing;
}

/* Minus infinity if the area is shut. */
static double priority_of(const tailor_pool *pool, size_t area, bool only_below_minimum)
{
    const tailor_content_rules *content = &pool->design->content;
    const tailor_area *rule = &content->areas[area];
    size_t count = pool->area_counts[area];
    if (rule->items == 0 || count >= rule->most || (only_below_minimum && count >= rule->fewest))
        return -INFINITY;
    return content->shares ? behind(pool, rule->share_group) : 0;
}

bool tailor_pool_next_areas(tailor_pool *pool, bool only_below_minimum, double *priority)
{

    size_t areas = pool->design->content.area_count;
    double furthest = -INFINITY;
    for (size_t area = 0; area < areas; area++) {
        double own = priority_of(pool, area, only_below_minimum);
        if (own < *priority - TIE)
            furthest = tailor_max(furthest, own);
    }
    for (size_t area = 0; area < areas; area++)
        pool->area_closed[area] =
            !(fabs(priority_of(pool, area, only_below_minimum) - furthest) <= TIE);
    *priority = furthest;
    return isfinite(furthest);
}

size_t tailor_pool_passage_rest(const tailor_pool *pool, tailor_item_id last, tailor_item_id *out)
{
    const tailor_content_rules *content = &pool->design->content;
    uint32_t passage = content->passage_of[last];
    if (passage == TAILOR_NO_PASSAGE || pool->passage_counts[passage] >= content->passage_items)
        return 0;
    const unsigned waived = TAILOR_INELIGIBLE_PASSAGE | TAILOR_INELIGIBLE_SEEN |
                            TAILOR_INELIGIBLE_GATE | TAILOR_INELIGIBLE_STRATUM;
    size_t count = 0;
    for (uint32_t i = content->passages.starts[passage]; i < content->passages.starts[passage + 1];
         i++) {
        tailor_item_id item = content->passages.members[i];
        uint32_t area = content->area_of[item];
        if (!(pool->ineligible[item] & ~waived) &&
            pool->area_counts[area] < content->areas[area].most)
            out[count++] = item;
    }
    return count;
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
