/* Figures on the scores of real examinees, and the rules for publishing them. A figure that cannot
 * be had is NAN. */
#ifndef TAILOR_SCORE_SUMMARY_H
#define TAILOR_SCORE_SUMMARY_H

#include "tailor/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

TAILOR_BEGIN_DECLS

typedef struct {
    size_t count;
    double mean, sd, mean_error; /* the SD divides by count - 1 */
    double lowest, lower_quartile, median, upper_quartile, highest;
} tailor_spread;

/* Sorts the values. */
tailor_spread tailor_spread_of(double *values, size_t count);

enum { TAILOR_MAX_HISTOGRAM_BINS = 24 };

/* Bins of a round width, each of which includes its lower edge. */
typedef struct {
    size_t bins;
    double centres[TAILOR_MAX_HISTOGRAM_BINS], people[TAILOR_MAX_HISTOGRAM_BINS];
} tailor_histogram;

tailor_histogram tailor_histogram_of(const double *sorted, size_t count);

/* From the variance of the estimates and the mean of their squared SEs. Estimates are shrunken if a
 * prior pulls them, as under EAP and MAP. */
double tailor_empirical_reliability(double variance, double error_variance, bool shrunken);

/* The lower end of Wilson's 95% interval for hits out of a count above 0. */
double tailor_share_at_least(size_t hits, size_t count);

/* Chooses the groups whose figures can stand beside those of all the people, who may include some
 * in no group. Each has at least smallest people, and so have the rest together unless there are
 * none: subtraction gives their figures. Returns how many the rest are. */
size_t tailor_choose_anonymous_groups(const size_t *sizes, size_t count, size_t people,
                                      size_t smallest, bool *shown);

/* How often each item was given in so many tests. */
typedef struct {
    const uint64_t *given;
    size_t items;
    uint64_t tests;
} tailor_item_counts;

typedef struct {
    size_t most_exposed, unused;
    double highest, overlap, length;
} tailor_usage_summary;

tailor_usage_summary tailor_summarise_usage(tailor_item_counts counts);
/* Whether the item was given more often than predicted, beyond what chance explains for this many
 * items in so many periods. */
bool tailor_is_overexposed(tailor_item_counts observed, tailor_item_counts predicted, size_t item,
                           size_t periods);

TAILOR_END_DECLS

#endif
