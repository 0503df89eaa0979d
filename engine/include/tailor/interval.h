/* How far from an estimate the ability may be. */
#ifndef TAILOR_INTERVAL_H
#define TAILOR_INTERVAL_H

#include "tailor/test.h"

TAILOR_BEGIN_DECLS

/* A trait's 95% likelihood-ratio interval. An end is infinite where the answers do not rule out the
 * bound of the scale. Both are NAN if no answer measures the trait. */
typedef struct {
    double low, high;
} tailor_interval;

/* Of the answers last scored. */
tailor_interval tailor_scorer_interval(tailor_scorer *scorer, int trait);
/* Of the answers so far. */
tailor_interval tailor_test_interval(tailor_test *test, int trait);

TAILOR_END_DECLS

#endif
