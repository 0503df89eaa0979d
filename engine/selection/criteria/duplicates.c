#include "selection/criteria/duplicates.h"

#include "model/model.h"
#include "selection/criteria/criteria.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_GROUP = 16, BUCKET_BITS = 12 };

typedef struct {
    uint64_t hash;
    tailor_item_id item;
} hashed_item;

static bool by_difficulty(const tailor_design *design)
{
    return design->selection.criterion->is_distance;
}

/* Its area and stratum, which make an item eligible or not together with many others. */
static uint64_t section_of(const tailor_design *design, tailor_item_id item)
{
    const uint8_t *stratum_of = design->exposure.stratum_of;
    uint64_t area = design->content.has_area_rules ? design->content.area_of[item] : 0;
    return area << 8 | (stratum_of ? stratum_of[item] : 0);
}

static uint64_t mix(uint64_t hash, double value)
{
    uint64_t bits;
    value += 0.0; /* turns -0 into 0 */
    memcpy(&bits, &value, sizeof bits);
    return (hash ^ hash >> 29 ^ bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

static uint64_t hash_of(const tailor_design *design, tailor_item_id id)
{
    const tailor_item *item = &design->bank->items[id];
    uint64_t hash = section_of(design, id);
    if (by_difficulty(design))
        return mix(hash, tailor_criterion_difficulty(item));
    hash = mix(mix(mix(hash, item->slopes[0]), item->lower), item->upper);
    for (int k = 0; k + 1 < item->categories; k++)
        hash = mix(hash, item->intercepts[k]);
    return mix(mix(hash, (double)item->model), (double)item->link);
}

static bool are_duplicates(const tailor_design *design, tailor_item_id one, tailor_item_id other)
{
    const tailor_item *a = &design->bank->items[one], *b = &design->bank->items[other];
    if (section_of(design, one) != section_of(design, other))
        return false;
    if (by_difficulty(design))
        return tailor_criterion_difficulty(a) == tailor_criterion_difficulty(b);
    bool same = a->model == b->model && a->link == b->link && a->categories == b->categories &&
                a->slopes[0] == b->slopes[0] && a->lower == b->lower && a->upper == b->upper;
    for (int k = 0; same && k + 1 < a->categories; k++)
        same = a->intercepts[k] == b->intercepts[k] &&
               tailor_step_weight(a, k) == tailor_step_weight(b, k);
    return same;
}

static int by_hash_then_item(const void *left, const void *right)
{
    const hashed_item *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

/* Keeps the items whose hashes' top bits are common enough for a group, which spares an ordinary
 * bank the sort. Returns how many. */
static size_t keep_common(hashed_item *items, size_t count)
{
    uint8_t counts[1 << BUCKET_BITS] = {0};
    for (size_t i = 0; i < count; i++) {
        uint8_t *bucket = &counts[items[i].hash >> (64 - BUCKET_BITS)];
        *bucket = (uint8_t)(*bucket + (*bucket < SMALLEST_GROUP));
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (counts[items[i].hash >> (64 - BUCKET_BITS)] == SMALLEST_GROUP)
            items[kept++] = items[i];
    return kept;
}

bool tailor_duplicates_find(const tailor_design *design, tailor_sets *out)
{
    size_t count = design->bank->count;
    hashed_item *items = calloc(count, sizeof *items);
    if (!items)
        return false;
    for (tailor_item_id i = 0; i < count; i++)
        items[i] = (hashed_item){hash_of(design, i), i};
    count = keep_common(items, count);
    qsort(items, count, sizeof *items, by_hash_then_item);
    *out = (tailor_sets){0, calloc(count / SMALLEST_GROUP + 1, sizeof *out->starts),
                         calloc(count + 1, sizeof *out->members)};
    bool allocated = out->starts && out->members;
    for (size_t first = 0, end = 0; allocated && first < count; first = end) {
        uint32_t next = out->starts[out->count];
        for (; end < count && are_duplicates(design, items[first].item, items[end].item); end++)
            out->members[next++] = items[end].item;
        if (end - first >= SMALLEST_GROUP)
            out->starts[++out->count] = next;
    }
    free(items);
    return allocated;
}

tailor_item_id tailor_duplicates_first(const tailor_sets *groups, size_t group,
                                       const tailor_query *query)
{
    const uint32_t *member = groups->members + groups->starts[group];
    const uint32_t *end = groups->members + groups->starts[group + 1];
    if ((query->area_of && query->area_closed[query->area_of[*member]]) ||
        query->ineligible[*member] & query->enforced & TAILOR_INELIGIBLE_STRATUM)
        return TAILOR_NO_ITEM;
    while (member < end && query->ineligible[*member] & query->enforced)
        member++;
    return member < end ? *member : TAILOR_NO_ITEM;
}
