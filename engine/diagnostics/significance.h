/* Score tests, and significance across many items. */
#ifndef TAILOR_DIAGNOSTICS_SIGNIFICANCE_H
#define TAILOR_DIAGNOSTICS_SIGNIFICANCE_H

#include <stdbool.h>
#include <stddef.h>

/* One unit of the ETS delta scale, where its class of moderate DIF begins. */
#define TAILOR_NOTABLE_LOGITS (1 / 2.35)

/* sums are the totals of size scores, and products the lower triangle, packed by rows, of the sums
 * of their products. Both are overwritten: sums[i] becomes the z statistic of score i given the
 * earlier ones, or NAN if it adds nothing to them. */
void tailor_whiten(double *sums, double *products, size_t size);

/* Whether p is significant at 5% for all of this many tests together, by Bonferroni's rule. */
static inline bool tailor_is_significant(double p, size_t tests)
{
    return p * (double)tests < 0.05;
}

#endif
