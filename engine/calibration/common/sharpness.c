#include "calibration/common/sharpness.h"

#include "calibration/common/binomial.h"

#include <math.h>

/* People are taken in this many runs, and the longest test of each run is looked at. */
enum { RUNS = 16, HALF_STEPS = 5 };

double tailor_logistic_information(const void *items, size_t item, double theta)
{
    tailor_item full = tailor_logistic_item((const tailor_logistic *)items + item);
    return tailor_item_information(&full, theta);
}

static size_t longest_test(const size_t *starts, size_t first, size_t end)
{
    size_t longest = first;
    for (size_t person = first; person < end; person++)
        if (starts[person + 1] - starts[person] > starts[longest + 1] - starts[longest])
            longest = person;
    return longest;
}

double tailor_sharpest_posterior(const tailor_responses *responses,
                                 tailor_information_of *information, const void *items, double mean,
                                 double sd)
{
    double most = 0;
    for (size_t run = 0; run < RUNS; run++) {
        size_t person = longest_test(responses->starts, responses->people * run / RUNS,
                                     responses->people * (run + 1) / RUNS);
        for (int step = -HALF_STEPS; step <= HALF_STEPS; step++) {
            double sum = 0;
            for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++)
                sum += information(items, responses->answers[i].item, mean + sd * step / 2);
            most = fmax(most, sum);
        }
    }
    return 1 / sqrt(1 + most * sd * sd);
}
