/* A weighted mean and SD, for values of about unit size. */
#ifndef TAILOR_ALGEBRA_WEIGHTED_MOMENTS_H
#define TAILOR_ALGEBRA_WEIGHTED_MOMENTS_H

#include <math.h>

typedef struct {
    double count, sum, squares;
} tailor_weighted_moments;

static inline void tailor_moments_add(tailor_weighted_moments *moments, double value, double weight)
{
    moments->count += weight;
    moments->sum += weight * value;
    moments->squares += weight * value * value;
}

static inline double tailor_moments_mean(tailor_weighted_moments moments)
{
    return moments.sum / moments.count;
}

/* The divisor is the count. */
static inline double tailor_moments_sd(tailor_weighted_moments moments)
{
    double mean = tailor_moments_mean(moments);
    return sqrt(fmax(moments.squares / moments.count - mean * mean, 0));
}

#endif
