/* A vector of floats as wide as the instruction set that this source is being compiled for. */
#ifndef TAILOR_KERNELS_FLOATS_H
#define TAILOR_KERNELS_FLOATS_H

#include "kernels/vector.h"

enum { FLOATS = 2 * LANES };

/* An array of these must be aligned. */
typedef float floats __attribute__((vector_size(FLOATS * sizeof(float)), may_alias));
typedef floats unaligned_floats __attribute__((aligned(sizeof(float))));
typedef int32_t float_bits __attribute__((vector_size(FLOATS * sizeof(float)), may_alias));

static inline floats floats_of(float value)
{
    return value - (floats){0};
}

static inline floats floats_choose(float_bits condition, floats yes, floats no)
{
    return (floats)(((float_bits)yes & condition) | ((float_bits)no & ~condition));
}

#if defined(__AVX512F__)

#define floats_log Sleef_logf16_u35avx512f
#define floats_max _mm512_max_ps
#define floats_min _mm512_min_ps
#define floats_sum _mm512_reduce_add_ps
#define floats_highest _mm512_reduce_max_ps
#define floats_any_above(left, right) (_mm512_cmp_ps_mask(left, right, _CMP_GT_OQ) != 0)
/* Bit i is set where lane i is at least the level. */
#define floats_reaching(value, level)                                                              \
    ((unsigned)_mm512_cmp_ps_mask(value, floats_of(level), _CMP_GE_OQ))

#elif defined(__AVX2__)

#define floats_log Sleef_logf8_u35avx2
#define floats_max _mm256_max_ps
#define floats_min _mm256_min_ps
#define floats_any_above(left, right) (_mm256_movemask_ps((floats)((left) > (right))) != 0)
#define floats_reaching(value, level) ((unsigned)_mm256_movemask_ps((floats)((value) >= (level))))

static inline float floats_sum(floats value)
{
    __m128 half = _mm256_castps256_ps128(value) + _mm256_extractf128_ps(value, 1);
    half += _mm_movehl_ps(half, half);
    return half[0] + half[1];
}

static inline float floats_highest(floats value)
{
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(value), _mm256_extractf128_ps(value, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return half[0] > half[1] ? half[0] : half[1];
}

#else

static inline floats floats_log(floats value)
{
    return (floats){logf(value[0]), logf(value[1]), logf(value[2]), logf(value[3])};
}

static inline floats floats_max(floats left, floats right)
{
    return floats_choose(left > right, left, right);
}

static inline floats floats_min(floats left, floats right)
{
    return floats_choose(left < right, left, right);
}

static inline float floats_sum(floats value)
{
    return (value[0] + value[1]) + (value[2] + value[3]);
}

static inline float floats_highest(floats value)
{
    value = floats_max(value, (floats){value[2], value[3]});
    return value[0] > value[1] ? value[0] : value[1];
}

#define floats_any_above(left, right) (floats_highest((left) - (right)) > 0)

static inline unsigned floats_reaching(floats value, float level)
{
    float_bits bits = (value >= level) & (float_bits){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#endif

/* For values within 87 of zero, to 2e-7: 2^n times the series of what remains. Inline, because a
 * call to SLEEF spills every register and took a third of the E-step. */
static inline floats floats_exp(floats value)
{
    /* Adding this rounds to an integer, and leaves it with the exponent's bias in the low bits. */
    const float rounder = 0x1.8p23F + 127, ln2_high = 0x1.62e4p-1F, ln2_low = 0x1.7f7d1cp-20F;
    floats shifted = value * (float)M_LOG2E + rounder, n = shifted - rounder;
    floats r = value - n * ln2_high - n * ln2_low;
    floats tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    floats series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)));
    return series * (floats)(((float_bits)shifted & 0xFF) << 23);
}

static inline floats floats_clamp(floats value, float limit)
{
    return floats_min(floats_max(value, floats_of(-limit)), floats_of(limit));
}

#endif
