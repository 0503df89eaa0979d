/* Figures on how a run used its items. */
#include "sims/simulation/run.h"

#include <glib.h>

size_t sim_length_quantile(const uint64_t *lengths, size_t longest, double share)
{
    uint64_t total = 0, so_far = 0;
    for (size_t length = 0; length <= longest; length++)
        total += lengths[length];
    for (size_t length = 0; length < longest; length++) {
        so_far += lengths[length];
        if (so_far > 0 && (double)so_far >= share * (double)total)
            return length;
    }
    return longest;
}

sim_exposure sim_exposure_of(const uint64_t *given, size_t items, size_t examinees)
{
    sim_exposure exposure = {0};
    double people = (double)examinees, total = 0, pairs = 0;
    for (tailor_item_id item = 0; item < items; item++) {
        double count = (double)given[item];
        total += count;
        pairs += count * (count - 1);
        exposure.unused += given[item] == 0;
        if (given[item] > given[exposure.most_exposed])
            exposure.most_exposed = item;
    }
    exposure.highest = sim_share((double)given[exposure.most_exposed], people);
    exposure.overlap = pairs / ((people - 1) * total);
    return exposure;
}

/* The error comes from how much each sampled examinee's test pulls on the figure. */
sim_measure sim_overlap_of(const sim_result *result)
{
    double overlap = sim_exposure_of(result->given, result->items, result->examinees).overlap;
    double people = (double)result->examinees, sampled = (double)result->sampled;
    double lengths = 0, pulls = 0, squares = 0;
    for (size_t person = 0; person < result->sampled; person++) {
        const tailor_item_id *items = result->sample_items + person * result->longest;
        double pull = 0;
        for (size_t i = 0; i < result->sample_length[person]; i++)
            pull += 2 * (double)result->given[items[i]] / people - overlap;
        lengths += (double)result->sample_length[person];
        pulls += pull;
        squares += pull * pull;
    }
    double error = sim_mean(pulls, squares, sampled).error * sqrt(sampled / people);
    return (sim_measure){overlap, error * sampled / lengths};
}

uint64_t sim_given_beyond_cap(const sim_result *result, double cap)
{
    double people = (double)result->examinees, allowed = cap * people, beyond = 0, most = 0;
    for (size_t item = 0; item < result->items; item++) {
        beyond += MAX((double)result->given[item] - allowed, 0);
        most = MAX((double)result->given[item], most);
    }
    return most > 1.05 * allowed + 4 * sqrt(allowed * (1 - cap)) ? (uint64_t)ceil(beyond) : 0;
}

double *sim_area_means(const tailor_design *design, const sim_result *result)
{
    double *means = g_new0(double, tailor_design_area_count(design));
    for (tailor_item_id item = 0; item < result->items; item++)
        means[tailor_design_area_of(design, item)] +=
            (double)result->given[item] / (double)result->examinees;
    return means;
}
