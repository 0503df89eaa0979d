/* Distributions from which abilities and item parameters are drawn. */
#ifndef TAILOR_DISTRIBUTION_H
#define TAILOR_DISTRIBUTION_H

#include "tailor/error.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_DRAW_FIXED,     /* the value */
    TAILOR_DRAW_UNIFORM,   /* lowest, highest */
    TAILOR_DRAW_NORMAL,    /* mean, SD */
    TAILOR_DRAW_LOGNORMAL, /* mean and SD of the logarithm */
    TAILOR_DRAW_BETA,      /* the two shapes */
} tailor_draw_family;

typedef struct {
    tailor_draw_family family;
    double first, second;
} tailor_draw;

/* From "0.2", "uniform:0.5,2", "normal:0,1", "lognormal:0,0.3" or "beta:5,17". */
tailor_status tailor_draw_parse(const char *text, tailor_draw *out, tailor_error *err);
/* Whether the family is known, and its numbers are finite and within its limits. */
bool tailor_draw_is_valid(const tailor_draw *draw);
/* The value below which this share, strictly between 0 and 1, of the distribution lies. */
double tailor_draw_quantile(const tailor_draw *draw, double uniform);

TAILOR_END_DECLS

#endif
