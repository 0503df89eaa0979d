/* A chain's random numbers: the keyed generator, read in order, behind GSL's interface. */
#ifndef TAILOR_CALIBRATION_GIBBS_GENERATOR_H
#define TAILOR_CALIBRATION_GIBBS_GENERATOR_H

#include "tailor/random.h"

#include <gsl/gsl_rng.h>
#include <stdbool.h>

enum { TAILOR_GENERATOR_BATCH = 256 };

/* Points into itself, so it must not be moved once started. */
typedef struct {
    gsl_rng gsl;
    void (*fill)(tailor_stream stream, uint32_t first, size_t count, double *out);
    tailor_stream stream;
    uint32_t index;
    size_t used;
    double batch[TAILOR_GENERATOR_BATCH];
} tailor_generator;

void tailor_generator_start(tailor_generator *generator, uint64_t seed, uint32_t chain);
/* Up to TAILOR_GENERATOR_BATCH uniform numbers, strictly between 0 and 1. */
void tailor_generator_fill(tailor_generator *generator, size_t count, double *out);
double tailor_generator_uniform(tailor_generator *generator);
double tailor_generator_normal(tailor_generator *generator);
/* The Metropolis-Hastings decision. A ratio of NAN is rejected. */
bool tailor_generator_accepts(tailor_generator *generator, double log_ratio);

#endif
