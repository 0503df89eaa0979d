/* Usage: review_timer RESPONSES MODEL [KEY]. Prints the least CPU seconds of each of the review's
 * statistics, each with all the preparation that it needs. Every second person is in the focal
 * group. */
#include "diagnostics/review/sample.h"
#include "tailor/calibrated_bank.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { REPEATS = 7 };
typedef enum { CLASSICAL, OPTIONS, S_X2, Q3, M2, MANTEL_HAENSZEL, STATISTICS } statistic;
static const char *const NAMES[STATISTICS] = {"classical", "options", "s_x2",
                                              "q3",        "m2",      "mantel_haenszel"};

static bool compare_groups(const tailor_responses *responses, const tailor_calibration *fit)
{
    g_autofree tailor_group *groups = g_new(tailor_group, responses->people);
    g_autofree tailor_mantel_haenszel *out = g_new(tailor_mantel_haenszel, fit->count);
    for (size_t person = 0; person < responses->people; person++)
        groups[person] = person % 2 ? TAILOR_GROUP_FOCAL : TAILOR_GROUP_REFERENCE;
    return tailor_mantel_haenszel_dif(responses, fit, groups, out, NULL) == TAILOR_OK;
}

static bool compute(statistic which, const tailor_people *people, const tailor_calibration *fit)
{
    if (which == MANTEL_HAENSZEL)
        return compare_groups(&people->responses, fit);
    g_autofree tailor_item_review *items = g_new0(tailor_item_review, fit->count);
    tailor_review review = {.count = fit->count, .items = items};
    tailor_sample sample;
    bool done = tailor_sample_start(&sample, &people->responses, fit, NULL) == TAILOR_OK;
    if (done && which == CLASSICAL)
        done = tailor_review_classical(&sample, &review);
    if (done && which == OPTIONS)
        done = tailor_review_options(&sample, people->choices, &sample.scratch, &review);
    if (done && which == S_X2)
        done = tailor_review_s_x2(&sample, &review);
    if (done && which == Q3)
        done = tailor_sample_estimate(&sample) &&
               tailor_review_dependence(&sample, &sample.scratch, &review);
    if (done && which == M2)
        done = tailor_review_m2(&sample, &review.model);
    tailor_sample_release(&sample);
    return done;
}

static bool time_all(const tailor_people *people, const tailor_calibration *fit)
{
    for (statistic which = 0; which < STATISTICS; which++) {
        double least = INFINITY;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            clock_t start = clock();
            if (!compute(which, people, fit))
                return false;
            least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        }
        printf("%s %g\n", NAMES[which], least);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    tailor_error err = {0};
    tailor_read_options options = {.key = argv[3]};
    tailor_response_file *file;
    tailor_people people;
    tailor_calibration_result *result = NULL;
    tailor_status status = tailor_response_file_open(argv[1], NULL, &options, &file, &err);
    if (status == TAILOR_OK)
        status = tailor_response_file_all(file, &people, &err);
    if (status == TAILOR_OK) {
        tailor_calibration_data data = tailor_calibration_data_of(&people);
        tailor_calibration_settings settings =
            tailor_calibration_defaults(tailor_family_find(argv[2]));
        status = tailor_calibrate(&data, &settings, &result, &err);
    }
    bool done = status == TAILOR_OK && time_all(&people, result->fit);
    if (!done)
        fprintf(stderr, "%s\n", err.message);
    tailor_calibration_result_free(result);
    tailor_response_file_close(file);
    return !done;
}
