/* Distributions from which abilities and item parameters are drawn. */
#ifndef TAILOR_DISTRIBUTION_H
#define TAILOR_DISTRIBUTION_H

#include "tailor/error.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_DISTRIBUTION_FIXED,     /* the value */
    TAILOR_DISTRIBUTION_UNIFORM,   /* lowest, highest */
    TAILOR_DISTRIBUTION_NORMAL,    /* mean, SD */
    TAILOR_DISTRIBUTION_LOGNORMAL, /* mean and SD of the logarithm */
    TAILOR_DISTRIBUTION_BETA,      /* the two shapes */
} tailor_distribution_family;

typedef struct {
    tailor_distribution_family family;
    double first, second;
} tailor_distribution;

/* From "0.2", "uniform:0.5,2", "normal:0,1", "lognormal:0,0.3" or "beta:5,17". */
tailor_status tailor_distribution_parse(const char *text, tailor_distribution *out,
                                        tailor_error *err);
/* Whether the family is known, and its numbers are finite and within its limits. */
bool tailor_distribution_is_valid(const tailor_distribution *distribution);
/* The value below which this share, strictly between 0 and 1, of the distribution lies. */
double tailor_distribution_quantile(const tailor_distribution *distribution, double uniform);

TAILOR_END_DECLS

#endif
