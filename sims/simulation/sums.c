#include "sims/simulation/sums.h"

void sim_sums_add_terms(sim_sums *total, const sim_terms *terms)
{
    for (size_t i = 0; i < SIM_SUM_COUNT; i++) {
        double unit = i == SIM_ERROR_FOURTH ? SIM_COARSE_QUANTUM : SIM_QUANTUM;
        total->of[i] += (double)terms->of[i] * (i < SIM_ERROR ? 1 : unit);
    }
}

void sim_sums_add(sim_sums *total, const sim_sums *sums)
{
    for (size_t i = 0; i < SIM_SUM_COUNT; i++)
        total->of[i] += sums->of[i];
}

sim_measure sim_mean(double sum, double sum_of_squares, double count)
{
    double mean = sum / count, variance = sum_of_squares / count - mean * mean;
    return (sim_measure){mean, count > 1 ? sqrt((variance > 0 ? variance : 0) / (count - 1)) : NAN};
}

sim_measure sim_share(double hits, double count)
{
    return sim_mean(hits, hits, count);
}

static sim_measure reliability_of(const double *sum, double count)
{
    double truth = sum[SIM_TRUTH] / count, error = sum[SIM_ERROR] / count;
    double of_truth = sum[SIM_TRUTH_SQUARED] / count - truth * truth;
    double of_error = sum[SIM_ERROR_SQUARED] / count - error * error;
    double shared = sum[SIM_TRUTH_BY_ERROR] / count - truth * error;
    if (!(of_truth > 1e-8))
        return (sim_measure){NAN, NAN};
    double squared =
        (of_truth + shared) * (of_truth + shared) / (of_truth * (of_truth + 2 * shared + of_error));
    /* The error is the large-sample one for a normal pair. */
    return (sim_measure){squared, 2 * sqrt(squared / count) * (1 - squared)};
}

sim_figures sim_figures_of(const sim_sums *sums, size_t traits)
{
    /* Traits are pooled, but counting each as a person would understate the errors. */
    double sum[SIM_SUM_COUNT];
    for (size_t i = 0; i < SIM_SUM_COUNT; i++)
        sum[i] = sums->of[i] / (double)traits;
    double count = sum[SIM_COUNT];
    sim_measure square = sim_mean(sum[SIM_ERROR_SQUARED], sum[SIM_ERROR_FOURTH], count);
    double rmse = sqrt(square.value);
    return (sim_figures){
        .count = (size_t)count,
        .length = sim_mean(sum[SIM_LENGTH], sum[SIM_LENGTH_SQUARED], count),
        .bias = sim_mean(sum[SIM_ERROR], sum[SIM_ERROR_SQUARED], count),
        .rmse = {rmse, rmse > 0 ? square.error / (2 * rmse) : 0},
        .coverage = sim_share(sum[SIM_COVERED], count),
        .reliability = reliability_of(sum, count),
        .misclassified = sim_share(sum[SIM_FALSE_PASS] + sum[SIM_FALSE_FAIL], count),
        .false_pass = sim_share(sum[SIM_FALSE_PASS], count),
        .false_fail = sim_share(sum[SIM_FALSE_FAIL], count),
        .mean_se = sum[SIM_SE] / count,
    };
}
