/* The observed proportions that the report draws beside each item's curve. */
#include "tailor/fit.h"
#include "tailor/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { PEOPLE = 6000, ITEMS = 12 };

/* Each person skips a third of the items. */
static tailor_responses simulate(tailor_calibrated_item *items)
{
    static size_t starts[PEOPLE + 1];
    static tailor_answer answers[PEOPLE * ITEMS];
    for (uint32_t person = 0; person < PEOPLE; person++) {
        tailor_stream luck = tailor_stream_for(1, person, TAILOR_RANDOM_ANSWER);
        double theta = tailor_random_normal(luck, ITEMS);
        starts[person + 1] = starts[person];
        for (uint32_t i = 0; i < ITEMS; i++) {
            if ((person + i) % 3 == 0)
                continue;
            int category = tailor_item_draw(&items[i].item, items[i].item.slopes[0] * theta,
                                            tailor_random_uniform(luck, i));
            answers[starts[person + 1]++] = (tailor_answer){i, category};
            items[i].counts[category]++;
        }
    }
    return (tailor_responses){PEOPLE, ITEMS, starts, answers};
}

static void check_category(const tailor_item_fit *fit, const tailor_calibrated_item *entry, int k)
{
    double count = 0;
    for (const tailor_fit_bin *bin = fit->bins; bin < fit->bins + fit->bin_count; bin++) {
        tailor_curves curves;
        tailor_item_curves(&entry->item, entry->item.slopes[0] * bin->theta, &curves);
        assert_true(fabs(bin->observed[k] - curves.probability[k]) < 0.06);
        assert_true(bin == fit->bins || bin->theta > bin[-1].theta);
        count += bin->people * bin->observed[k];
    }
    assert_true(fabs(count - (double)entry->counts[k]) < 0.01);
}

static void bins_hold_every_answer_and_follow_the_true_curves(void **state)
{
    (void)state;
    tailor_calibrated_item items[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++) {
        double b[] = {i / 6.0 - 1.5, i / 6.0 - 0.5};
        items[i].status = TAILOR_ITEM_ANCHORED;
        items[i].item = i % 2 ? tailor_item_polytomous(TAILOR_GRADED, 1.4, b, 2)
                              : tailor_item_binary(1.2, b[1], 0.2, 1);
    }
    tailor_responses responses = simulate(items);
    tailor_calibration truth = {.count = ITEMS, .items = items, .dimensions = 1, .covariance = {1}};
    tailor_item_fit fits[ITEMS];
    assert_int_equal(tailor_fit_items(&responses, &truth, fits, NULL), TAILOR_OK);
    for (int i = 0; i < ITEMS; i++) {
        assert_in_range(fits[i].bin_count, 8, TAILOR_FIT_BINS);
        assert_true(fits[i].df == 4 && !fits[i].misfit);
        for (int k = 0; k < items[i].item.categories; k++)
            check_category(&fits[i], &items[i], k);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bins_hold_every_answer_and_follow_the_true_curves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
