/* A simulation's figures, from the errors e = estimate - truth of n people: bias = mean(e) and
 * RMSE = sqrt(mean(e^2)). A mean's Monte Carlo error is SD / sqrt(n), and the RMSE's is that of
 * mean(e^2) over 2 RMSE, by the delta method. */
#include "sims/simulation/sums.h"

void sim_sums_add_terms(sim_sums *total, const sim_terms *terms)
{
#pragma GCC unroll 16
    for (sim_sum sum = 0; sum < SIM_SUM_COUNT; sum++)
        total->of[sum] += (double)terms->of[sum] * sim_sum_unit(sum);
}

tailor_measure sim_mean(double sum, double sum_of_squares, double count)
{
    double mean = sum / count, variance = sum_of_squares / count - mean * mean;
    return (tailor_measure){mean,
                            count > 1 ? sqrt((variance > 0 ? variance : 0) / (count - 1)) : NAN};
}

tailor_measure tailor_share(double hits, double count)
{
    return sim_mean(hits, hits, count);
}

static tailor_measure reliability_of(const double *sum, double count)
{
    double truth = sum[SIM_TRUTH] / count, error = sum[SIM_ERROR] / count;
    double of_truth = sum[SIM_TRUTH_SQUARED] / count - truth * truth;
    double of_error = sum[SIM_ERROR_SQUARED] / count - error * error;
    double shared = sum[SIM_TRUTH_BY_ERROR] / count - truth * error;
    if (!(of_truth > 1e-8))
        return (tailor_measure){NAN, NAN};
    double squared =
        (of_truth + shared) * (of_truth + shared) / (of_truth * (of_truth + 2 * shared + of_error));
    /* The error is the large-sample one for a normal pair. */
    return (tailor_measure){squared, 2 * sqrt(squared / count) * (1 - squared)};
}

tailor_figures sim_figures_of(const sim_sums *sums, size_t traits)
{
    /* Traits are pooled, but counting each as a person would understate the errors. */
    double sum[SIM_SUM_COUNT];
    for (size_t i = 0; i < SIM_SUM_COUNT; i++)
        sum[i] = sums->of[i] / (double)traits;
    double count = sum[SIM_COUNT];
    tailor_measure square = sim_mean(sum[SIM_ERROR_SQUARED], sum[SIM_ERROR_FOURTH], count);
    double rmse = sqrt(square.value);
    return (tailor_figures){
        .count = (size_t)count,
        .length = sim_mean(sum[SIM_LENGTH], sum[SIM_LENGTH_SQUARED], count),
        .bias = sim_mean(sum[SIM_ERROR], sum[SIM_ERROR_SQUARED], count),
        .rmse = {rmse, rmse > 0 ? square.error / (2 * rmse) : 0},
        .coverage = tailor_share(sum[SIM_COVERED], count),
        .reliability = reliability_of(sum, count),
        .misclassified = tailor_share(sum[SIM_FALSE_PASS] + sum[SIM_FALSE_FAIL], count),
        .false_pass = tailor_share(sum[SIM_FALSE_PASS], count),
        .false_fail = tailor_share(sum[SIM_FALSE_FAIL], count),
        .mean_se = sum[SIM_SE] / count,
    };
}
