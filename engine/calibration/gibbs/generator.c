#include "calibration/gibbs/generator.h"

#include "calibration/gibbs/kernels.h"
#include "tailor/gibbs.h"

#include <gsl/gsl_randist.h>
#include <math.h>

void tailor_generator_fill(tailor_generator *generator, size_t count, double *out)
{
    /* A long chain uses up a stream, and moves on to one that no other chain has. */
    if (generator->index > UINT32_MAX - TAILOR_GENERATOR_BATCH) {
        generator->stream.examinee += TAILOR_MAX_CHAINS;
        generator->index = 0;
    }
    generator->fill(generator->stream, generator->index, count, out);
    generator->index += (uint32_t)count;
}

double tailor_generator_uniform(tailor_generator *generator)
{
    if (generator->used == TAILOR_GENERATOR_BATCH) {
        tailor_generator_fill(generator, TAILOR_GENERATOR_BATCH, generator->batch);
        generator->used = 0;
    }
    return generator->batch[generator->used++];
}

double tailor_generator_normal(tailor_generator *generator)
{
    return gsl_ran_gaussian_ziggurat(&generator->gsl, 1);
}

bool tailor_generator_accepts(tailor_generator *generator, double log_ratio)
{
    return log_ratio >= 0 || tailor_generator_uniform(generator) < exp(log_ratio);
}

static double next_uniform(void *state)
{
    return tailor_generator_uniform(state);
}

static unsigned long next_integer(void *state)
{
    return (uint32_t)(tailor_generator_uniform(state) * 0x1p32);
}

void tailor_generator_start(tailor_generator *generator, uint64_t seed, uint32_t chain)
{
    static const gsl_rng_type KEYED = {
        .name = "tailor", .max = UINT32_MAX, .get = next_integer, .get_double = next_uniform};
    *generator = (tailor_generator){
        .gsl = {&KEYED, generator},
        .fill = TAILOR_KERNELS(tailor_sampling, tailor_isa_best())->uniforms,
        .stream = tailor_stream_for(seed, chain, TAILOR_RANDOM_SAMPLER),
        .used = TAILOR_GENERATOR_BATCH,
    };
}
