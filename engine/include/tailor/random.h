/* Keyed random numbers: each is a pure function of a seed, an examinee, a purpose and an index, so
 * that neither the order of the draws nor the number of threads changes a result. */
#ifndef TAILOR_RANDOM_H
#define TAILOR_RANDOM_H

#include "tailor/error.h"

#include <stdint.h>

TAILOR_BEGIN_DECLS

/* Stored sessions replay from these values: add at the end, never renumber. */
typedef enum {
    TAILOR_RANDOM_ABILITY,
    TAILOR_RANDOM_ANSWER,
    TAILOR_RANDOM_SELECTION,
    TAILOR_RANDOM_GATE,
    TAILOR_RANDOM_OPTION_ORDER,
    TAILOR_RANDOM_PILOT,
    TAILOR_RANDOM_PARAMETER,
    TAILOR_RANDOM_SAMPLER,
    TAILOR_RANDOM_SEED,
    TAILOR_RANDOM_PRIOR,
    TAILOR_RANDOM_FORM,
} tailor_purpose;

typedef struct {
    uint32_t key[2];
    uint32_t examinee;
} tailor_stream;

tailor_stream tailor_stream_for(uint64_t seed, uint32_t examinee, tailor_purpose purpose);
uint64_t tailor_random_bits(tailor_stream stream, uint32_t index);
/* Strictly between 0 and 1. */
double tailor_random_uniform(tailor_stream stream, uint32_t index);
double tailor_random_normal(tailor_stream stream, uint32_t index);

TAILOR_END_DECLS

#endif
