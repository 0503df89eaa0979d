/* The distribution of the summed score, against a sum over every pattern of answers. */
#include "tailor/summed_score.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { ITEMS = 4, NODES = 3, PATTERNS = 2 * 4 * 3 * 2, HIGHEST = 7 };

static void test_mixed_items_match_every_pattern_summed(void **state)
{
    (void)state;
    const tailor_item items[ITEMS] = {
        tailor_item_binary(1.3, 0.4, 0.2, 0.95),
        tailor_item_polytomous(TAILOR_GRADED, 1.8, (double[]){-1, 0.2, 1.1}, 3),
        tailor_item_polytomous(TAILOR_PARTIAL_CREDIT, 0.7, (double[]){0.5, -0.3}, 2),
        tailor_item_binary(-0.9, -1, 0, 1),
    };
    const tailor_item *const form[] = {items, items + 1, items + 2, items + 3};
    const double theta[NODES] = {-2.5, 0.1, 3};
    assert_int_equal(tailor_summed_score_highest(form, ITEMS), HIGHEST);
    double found[HIGHEST + 1][NODES], expected[HIGHEST + 1][NODES] = {0};
    assert_int_equal(
        tailor_summed_score_likelihoods(form, ITEMS, theta, NODES, (double *)found, NULL),
        TAILOR_OK);
    for (int node = 0; node < NODES; node++) {
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            double probability = 1;
            int sum = 0;
            for (int i = 0, rest = pattern; i < ITEMS; rest /= items[i++].categories) {
                tailor_curves curves;
                tailor_item_curves(&items[i], items[i].slopes[0] * theta[node], &curves);
                probability *= curves.probability[rest % items[i].categories];
                sum += rest % items[i].categories;
            }
            expected[sum][node] += probability;
        }
        for (int sum = 0; sum <= HIGHEST; sum++)
            assert_true(fabs(found[sum][node] / expected[sum][node] - 1) < 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mixed_items_match_every_pattern_summed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
