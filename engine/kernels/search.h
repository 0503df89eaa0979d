/* The inner loops of selection. */
#ifndef TAILOR_KERNELS_SEARCH_H
#define TAILOR_KERNELS_SEARCH_H

#include "kernels/isa.h"
#include "tailor/random.h"

#include <stdbool.h>
#include <stddef.h>

enum { TAILOR_STRIP = 16 };

/* Part of a cell's list. At a fraction t across the cell, an item's criterion is within slack of
 * left + t rise. Unused lanes have a left of minus infinity. */
typedef struct {
    uint32_t items[TAILOR_STRIP];
    float left[TAILOR_STRIP], rise[TAILOR_STRIP], slack[TAILOR_STRIP];
} tailor_strip;

typedef struct {
    size_t count;
    tailor_strip *strips;
    float *ceilings; /* on the criterion from each strip on; one more for the items not listed */
} tailor_strips;

typedef struct {
    /* An item is allowed if none of its reasons for ineligibility is enforced, and its area is
     * open. */
    const uint8_t *ineligible;
    uint8_t enforced;
    const uint32_t *area_of; /* NULL if no area is closed */
    const uint8_t *area_closed;

    float across; /* where the aim lies in its cell, from 0 to 1 */
    float noise;  /* each item's value also gets this times its tailor_noise */
    uint64_t key;
    /* Unless NULL, a weight of at most 1 per item, applied as by tailor_weighted. A negative
     * one rules its item out. Such a query has no noise, and is not for the floor alone. */
    const float *weights;
    bool is_distance;

    /* Set by the search: the highest value is at least this, and within a slack of it. */
    float floor;
    /* Set by a search for the floor alone: how many strips it saw. Repeating the query, with highs
     * untouched, then need not look those items up again. */
    size_t seen;
} tailor_query;

typedef struct {
    /* Collects the allowed items that could have the highest value, and returns how many; SIZE_MAX
     * if an unlisted item could. If out is NULL only the floor is found. highs is scratch, with a
     * float for each lane of each strip. */
    size_t (*shortlist)(const tailor_strips *list, tailor_query *query, float *highs,
                        uint32_t *out);
    /* tailor_noise for each index. */
    void (*draw_at)(uint64_t key, const uint32_t *indices, size_t count, float *out);
    /* Sets bit in flags where the draw is not below the gate, and clears it elsewhere. */
    void (*close_gates)(const float *draws, const float *gates, size_t count, uint8_t bit,
                        uint8_t *flags);
    /* Each weight times the jitter 1 - J + J (1 - draw)^3, where J is 0.16. Its SD is 0.045, and
     * its thin upper tail keeps the response to a price smooth for items that few people get.
     * It is negated where flags has a bit of mask. */
    void (*jitter)(const float *draws, const float *weights, size_t count, uint8_t mask,
                   const uint8_t *flags, float *out);
} tailor_search_kernels;

TAILOR_DECLARE_KERNELS(tailor_search_kernels, tailor_search);

/* A criterion's value under a weight. Minus a distance has no scale, so it is lowered instead. */
static inline double tailor_weighted(double value, double weight, bool is_distance)
{
    return is_distance ? value + (1 - 1 / weight) : value * weight;
}

/* A coarse uniform number in [0, 1) for one of many items. The key comes from tailor/random.h, so
 * a few rounds of multiplying and shifting are enough to spread it over them. It is a macro so that
 * it serves scalars and vectors. */
#define TAILOR_MIX(bits, key)                                                                      \
    do {                                                                                           \
        (bits) = (bits)*0x9E3779B9U + (uint32_t)(key);                                             \
        (bits) = ((bits) ^ (bits) >> 16) * 0x85EBCA6BU + (uint32_t)((key) >> 32);                  \
        (bits) = ((bits) ^ (bits) >> 13) * 0xC2B2AE35U >> 8;                                       \
    } while (0)

static inline float tailor_noise(uint64_t key, uint32_t index)
{
    TAILOR_MIX(index, key);
    return (float)(int32_t)index * 0x1p-24F;
}

#endif
