/* Compiled without fused multiply-add. The floor that a search finds scales the progressive
 * method's noise, so it must be the same to the last bit on every processor. */
#include "kernels/search.h"

#include "kernels/floats.h"

typedef uint32_t words __attribute__((vector_size(sizeof(floats))));

static inline floats load_floats(const float *from)
{
    return *(const unaligned_floats *)from;
}

/* The bytes are gathered in ordinary registers, where the processor has far more units. */
static inline float_bits allowed_lanes(const tailor_query *query, const uint32_t *items)
{
    uint64_t packed[(FLOATS + 7) / 8] = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < FLOATS; lane++)
        packed[lane / 8] |= (uint64_t)query->ineligible[items[lane]] << 8 * (lane % 8);
    for (int word = 0; word < (FLOATS + 7) / 8; word++)
        packed[word] &= query->enforced * UINT64_C(0x0101010101010101);
    if (query->area_of)
#pragma GCC unroll 16
        for (int lane = 0; lane < FLOATS; lane++)
            packed[lane / 8] |= (uint64_t)query->area_closed[query->area_of[items[lane]]]
                                << 8 * (lane % 8);
#if defined(__AVX512F__)
    return (float_bits)_mm512_cvtepu8_epi32(
               _mm_set_epi64x((int64_t)packed[1], (int64_t)packed[0])) == 0;
#elif defined(__AVX2__)
    return (float_bits)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)packed[0])) == 0;
#else
    return ((uint32_t)packed[0] & (words){0xff, 0xff00, 0xff0000, 0xff000000}) == 0;
#endif
}

static inline floats gather_floats(const float *from, const uint32_t *items)
{
#define FOUR_FROM(lane)                                                                            \
    from[items[lane]], from[items[(lane) + 1]], from[items[(lane) + 2]], from[items[(lane) + 3]]
#if defined(__AVX512F__)
    return (floats){FOUR_FROM(0), FOUR_FROM(4), FOUR_FROM(8), FOUR_FROM(12)};
#elif defined(__AVX2__)
    return (floats){FOUR_FROM(0), FOUR_FROM(4)};
#else
    return (floats){FOUR_FROM(0)};
#endif
}

/* Which of a query's parts a search reads. Each is compiled on its own. */
typedef enum { FILTER, WEIGHTS, FILTER_AND_WEIGHTS } search_kind;

/* Stores each lane's upper bound, and returns its lower bound. */
static inline floats bound_lanes(const tailor_strip *strip, size_t lane, const tailor_query *query,
                                 search_kind kind, bool again, float *highs)
{
    floats value =
        load_floats(strip->left + lane) + query->across * load_floats(strip->rise + lane);
    floats slack = load_floats(strip->slack + lane);
    if (kind == FILTER && query->noise > 0) {
        words bits;
        memcpy(&bits, strip->items + lane, sizeof bits);
        TAILOR_MIX(bits, query->key);
        value += query->noise * 0x1p-24F * __builtin_convertvector((float_bits)bits, floats);
        slack += query->noise * 1e-6F;
    }
    float_bits allowed = ~(float_bits){0};
    if (kind != FILTER) {
        floats weights = gather_floats(query->weights, strip->items + lane);
        value = query->is_distance ? value + (1 - 1 / weights) : value * weights;
        slack = query->is_distance ? slack + 1e-6F / weights : slack * weights;
        allowed = weights > 0;
    }
    if (kind != WEIGHTS)
        allowed &= again ? (float_bits)(load_floats(highs) > -INFINITY)
                         : allowed_lanes(query, strip->items + lane);
    value = floats_choose(allowed, value, floats_of(-INFINITY));
    floats high = value + slack;
    memcpy(highs, &high, sizeof high);
    return value - slack;
}

__attribute__((always_inline)) static inline size_t search(const tailor_strips *strips,
                                                           tailor_query *given, search_kind kind,
                                                           float *highs, uint32_t *out)
{
    /* Copies, since a store to highs might otherwise change them. */
    const tailor_strips list = *strips;
    const tailor_query query = *given;
    floats lows = floats_of(-INFINITY);
    size_t seen = 0;
    for (; seen < list.count && !floats_reaching(lows, list.ceilings[seen] + query.noise); seen++)
        for (size_t lane = 0; lane < TAILOR_STRIP; lane += FLOATS) {
            floats low = bound_lanes(&list.strips[seen], lane, &query, kind, seen < query.seen,
                                     highs + seen * TAILOR_STRIP + lane);
            lows = floats_max(low, lows);
        }
    float floor = given->floor = floats_highest(lows);
    bool settled = floor >= list.ceilings[seen] + query.noise;
    given->seen = settled && !out ? seen : 0;
    if (!settled)
        return SIZE_MAX;
    size_t count = 0, lanes = !out || isinf(floor) ? 0 : seen * TAILOR_STRIP;
    for (size_t start = 0; start < lanes; start += 64) {
        uint64_t reaching = 0;
        for (size_t lane = 0; lane < 64 && start + lane < lanes; lane += FLOATS)
            reaching |= (uint64_t)floats_reaching(load_floats(highs + start + lane), floor) << lane;
        for (; reaching; reaching &= reaching - 1) {
            size_t position = start + (size_t)__builtin_ctzll(reaching);
            out[count++] = list.strips[position / TAILOR_STRIP].items[position % TAILOR_STRIP];
        }
    }
    return count;
}

static bool all_allowed(const tailor_query *query, const uint32_t *items, size_t count)
{
    unsigned reasons = 0;
    for (size_t i = 0; i < count; i++)
        reasons |= query->ineligible[items[i]];
    return !(reasons & query->enforced);
}

/* Kept out of line, so that the usual search does not pay for its registers. */
__attribute__((noinline)) static size_t
weighted_shortlist(const tailor_strips *list, tailor_query *query, float *highs, uint32_t *out)
{
    /* Looking items up is most of the work, and the weights usually rule out all that the filter
     * does. The item that set the floor is among those found, so if all are allowed it stands. */
    if (!query->area_of) {
        size_t count = search(list, query, WEIGHTS, highs, out);
        if (count == SIZE_MAX || all_allowed(query, out, count))
            return count;
    }
    return search(list, query, FILTER_AND_WEIGHTS, highs, out);
}

static size_t shortlist(const tailor_strips *list, tailor_query *query, float *highs, uint32_t *out)
{
    return query->weights ? weighted_shortlist(list, query, highs, out)
                          : search(list, query, FILTER, highs, out);
}

static void draw_at(uint64_t key, const uint32_t *restrict indices, size_t count,
                    float *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = tailor_noise(key, indices[i]);
}

static void close_gates(const float *restrict draws, const float *restrict gates, size_t count,
                        uint8_t bit, uint8_t *restrict flags)
{
    for (size_t i = 0; i < count; i++)
        flags[i] = (uint8_t)((flags[i] & ~bit) | (draws[i] < gates[i] ? 0 : bit));
}

static void jitter(const float *restrict draws, const float *restrict weights, size_t count,
                   uint8_t mask, const uint8_t *restrict flags, float *restrict out)
{
    const float spread = 0.16F, least = 1e-6F;
    for (size_t i = 0; i < count; i++) {
        float rest = 1 - (draws[i] < 1 ? draws[i] : 1);
        float weight =
            (weights[i] > least ? weights[i] : least) * (1 - spread * (1 - rest * rest * rest));
        out[i] = flags[i] & mask ? -weight : weight;
    }
}

const tailor_search_kernels TAILOR_KERNEL(tailor_search) = {shortlist, draw_at, close_gates,
                                                            jitter};
