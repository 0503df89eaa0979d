/* The generator behind tailor/random.h, inline so that loops over it vectorise. Threefry uses only
 * additions, rotations and exclusive ors, which every vector unit has. */
#ifndef TAILOR_KERNELS_THREEFRY_H
#define TAILOR_KERNELS_THREEFRY_H

#include "tailor/random.h"

#include <Random123/threefry.h>
#include <string.h>

static inline uint64_t tailor_threefry(tailor_stream stream, uint32_t index)
{
    threefry2x32_ctr_t counter = {{stream.examinee, index}};
    threefry2x32_key_t key = {{stream.key[0], stream.key[1]}};
    threefry2x32_ctr_t block = threefry2x32(counter, key);
    return (uint64_t)block.v[0] << 32 | block.v[1];
}

/* Fills the fraction of a double in [1, 2), since AVX2 cannot convert 64-bit integers. */
static inline double tailor_bits_to_uniform(uint64_t bits)
{
    uint64_t pattern = bits >> 12 | UINT64_C(0x3ff0000000000000);
    double value;
    memcpy(&value, &pattern, sizeof value);
    return value - (1 - 0x1p-53);
}

#endif
