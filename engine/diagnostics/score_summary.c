/* Empirical reliability is the share of variance that is not error. With V the variance of the
 * estimates and E their mean squared SE, it is (V - E) / V where error adds to the truth, and
 * V / (V + E) where a prior has shrunk the estimates, whose variance then falls short of it.
 *
 * Groups are hidden by complementary suppression: if those that are too small are also too few
 * together, the smallest of the others joins them. */
#include "tailor/score_summary.h"

#include "diagnostics/significance.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

tailor_spread tailor_spread_of(double *values, size_t count)
{
    if (count == 0)
        return (tailor_spread){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    gsl_sort(values, 1, count);
    double sd = count > 1 ? gsl_stats_sd(values, 1, count) : NAN;
    return (tailor_spread){count,
                           gsl_stats_mean(values, 1, count),
                           sd,
                           sd / sqrt((double)count),
                           values[0],
                           gsl_stats_quantile_from_sorted_data(values, 1, count, 0.25),
                           gsl_stats_quantile_from_sorted_data(values, 1, count, 0.5),
                           gsl_stats_quantile_from_sorted_data(values, 1, count, 0.75),
                           values[count - 1]};
}

/* The least of 1, 2 and 5 times a power of ten that reaches this. */
static double round_up(double width)
{
    double power = pow(10, floor(log10(width))), leading = width / power;
    if (leading <= 2)
        return leading <= 1 ? power : 2 * power;
    return leading <= 5 ? 5 * power : 10 * power;
}

tailor_histogram tailor_histogram_of(const double *sorted, size_t count)
{
    tailor_histogram histogram = {0};
    if (count == 0)
        return histogram;
    double range = sorted[count - 1] - sorted[0];
    double wanted = fmin(TAILOR_MAX_HISTOGRAM_BINS - 2, 2 * sqrt((double)count));
    double width = range > 0 ? round_up(range / wanted) : 1, first = floor(sorted[0] / width);
    for (size_t i = 0; i < count; i++) {
        size_t bin = (size_t)fmin(floor(sorted[i] / width) - first, TAILOR_MAX_HISTOGRAM_BINS - 1);
        histogram.people[bin]++;
        histogram.bins = bin + 1;
    }
    for (size_t bin = 0; bin < histogram.bins; bin++)
        histogram.centres[bin] = (first + (double)bin + 0.5) * width;
    return histogram;
}

double tailor_empirical_reliability(double variance, double error_variance, bool shrunken)
{
    if (!(variance > 0) || !isfinite(error_variance))
        return NAN;
    return shrunken ? variance / (variance + error_variance)
                    : fmax(0, 1 - error_variance / variance);
}

double tailor_share_at_least(size_t hits, size_t count)
{
    const double z = 1.959963984540054, k = (double)hits, n = (double)count;
    return hits ? (k + z * z / 2 - z * sqrt(k * (n - k) / n + z * z / 4)) / (n + z * z) : 0;
}

size_t tailor_choose_anonymous_groups(const size_t *sizes, size_t count, size_t people,
                                      size_t smallest, bool *shown)
{
    size_t rest = people, least = count;
    for (size_t i = 0; i < count; i++) {
        shown[i] = sizes[i] >= smallest;
        if (!shown[i])
            continue;
        rest -= sizes[i];
        if (least == count || sizes[i] < sizes[least])
            least = i;
    }
    if (rest == 0 || rest >= smallest || least == count)
        return rest;
    shown[least] = false;
    return rest + sizes[least];
}

tailor_usage_summary tailor_summarise_usage(tailor_item_counts counts)
{
    tailor_usage_summary summary = {0};
    double given = 0, pairs = 0, tests = (double)counts.tests;
    for (size_t item = 0; item < counts.items; item++) {
        double own = (double)counts.given[item];
        given += own;
        pairs += own * (own - 1);
        summary.unused += own == 0;
        if (counts.given[item] > counts.given[summary.most_exposed])
            summary.most_exposed = item;
    }
    summary.highest = given > 0 ? (double)counts.given[summary.most_exposed] / tests : NAN;
    summary.overlap = given > 0 && tests > 1 ? pairs / (given * (tests - 1)) : NAN;
    summary.length = tests > 0 ? given / tests : NAN;
    return summary;
}

/* Fisher's exact test, one-sided: the prediction is a sample too. */
bool tailor_is_overexposed(tailor_item_counts observed, tailor_item_counts predicted, size_t item,
                           size_t periods)
{
    uint64_t seen = observed.given[item], expected = predicted.given[item];
    if (seen * predicted.tests <= expected * observed.tests)
        return false;
    double p = gsl_cdf_hypergeometric_Q((unsigned)seen - 1, (unsigned)observed.tests,
                                        (unsigned)predicted.tests, (unsigned)(seen + expected));
    return tailor_is_significant(p, observed.items * periods);
}
