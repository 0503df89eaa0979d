#include "tests/engine/fixtures.h"

#include "calibration/common/item_step.h"
#include "model/model.h"

static const double STEP = 1e-5;

static void derivatives_match_finite_differences(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 500; trial++) {
        tailor_item item = random_item(random, MIXED, 2.5);
        double eta = g_rand_double_range(random, -5, 5), total = 0;
        tailor_curves at, above, below;
        tailor_item_curves(&item, eta, &at);
        tailor_item_curves(&item, eta + STEP, &above);
        tailor_item_curves(&item, eta - STEP, &below);
        for (int k = 0; k < item.categories; k++) {
            total += at.probability[k];
            assert_near(at.first[k], (above.probability[k] - below.probability[k]) / (2 * STEP),
                        1e-8);
            assert_near(at.second[k], (above.first[k] - below.first[k]) / (2 * STEP), 1e-8);
        }
        assert_near(total, 1, 1e-14);
        assert_true(tailor_curves_information(&at, item.categories) <=
                    tailor_item_most_information(&item));
    }
}

static void jacobian_matches_finite_differences(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 300; trial++) {
        tailor_item item = random_item(random, MIXED, 2.5);
        double eta = g_rand_double_range(random, -3, 3), jacobian[8 * 5];
        tailor_curves at;
        tailor_item_curves(&item, eta, &at);
        tailor_item_jacobian(&item, eta, &at, jacobian);
        for (int j = 0; j + 1 < tailor_parameter_count(&item, 1); j++) {
            tailor_item moved = item;
            *tailor_parameter(&moved, 1, j + 1) += 1e-7;
            for (int k = 0; k < item.categories; k++)
                assert_near(jacobian[j * item.categories + k],
                            (chance(&moved, k, eta) - at.probability[k]) / 1e-7, 1e-6);
        }
    }
}

static void far_tails_keep_their_precision(void **state)
{
    (void)state;
    tailor_item graded = tailor_item_polytomous(TAILOR_GRADED, 1, (double[]){0, 1}, 2);
    assert_near(chance(&graded, 1, 60) / (exp(-59) - exp(-60)), 1, 1e-12);
    assert_near(chance(&graded, 1, -60) / (exp(-60) - exp(-61)), 1, 1e-12);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 100; trial++) {
        tailor_item item = random_item(random, MIXED, 99);
        double information = tailor_item_information(&item, trial % 2 ? 20 : -20);
        assert_true(information >= 0 && information < 1e-6);
    }
}

static void information_has_the_published_values(void **state)
{
    (void)state;
    tailor_item steps =
        tailor_item_polytomous(TAILOR_PARTIAL_CREDIT, 1.2, (double[]){-0.5, 0.6}, 2);
    steps = tailor_item_scaled(&steps, 1.702);
    assert_near(tailor_item_information(&steps, 0), 1.642, 1e-3);
    const tailor_item items[] = {tailor_item_binary(1, 0, 0, 1), tailor_item_binary(2, 0.8, 0, 1),
                                 tailor_item_binary(2, 0.8, 0.35, 1)};
    const double expected[] = {0.2500, 0.5591, 0.1329};
    for (size_t i = 0; i < 3; i++)
        assert_near(tailor_item_information(&items[i], 0), expected[i], 1e-4);
}

static void a_nominal_item_has_bocks_probabilities(void **state)
{
    (void)state;
    const double slopes[] = {0.2, -0.9, 1.1, -0.4}, intercepts[] = {0.5, -1, 0.3, 0.2};
    tailor_item item = tailor_item_nominal(slopes, intercepts, 4);
    double found_slopes[4], found_intercepts[4], total = 0;
    tailor_item_nominal_parameters(&item, found_slopes, found_intercepts);
    for (int k = 0; k < 4; k++)
        total += exp(slopes[k] * 0.7 + intercepts[k]);
    for (int k = 0; k < 4; k++) {
        assert_near(chance(&item, k, item.slopes[0] * 0.7),
                    exp(slopes[k] * 0.7 + intercepts[k]) / total, 1e-14);
        assert_near(found_slopes[k], slopes[k], 1e-14);
        assert_near(found_intercepts[k], intercepts[k], 1e-14);
    }
    assert_int_equal(tailor_item_worst_category(&item), 1);
    assert_near(chance(&item, 2, item.slopes[0] * tailor_item_threshold(&item, 0)), 0.5, 1e-10);
    tailor_item linked = tailor_linking_apply((tailor_linking){.slope = 2, .intercept = 1}, &item);
    assert_near(chance(&linked, 3, linked.slopes[0] * 2.4), chance(&item, 3, item.slopes[0] * 0.7),
                1e-14);
}

static void draws_follow_the_probabilities(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int trial = 0; trial < 20; trial++) {
        tailor_item item = random_item(random, MIXED, 2);
        double counts[5] = {0};
        for (int i = 0; i < 2000; i++)
            counts[tailor_item_draw(&item, 0.3, (i + 0.5) / 2000)]++;
        for (int k = 0; k < item.categories; k++)
            assert_near(counts[k] / 2000, chance(&item, k, 0.3), 1e-3);
    }
}

static void impossible_items_are_refused_by_name(void **state)
{
    (void)state;
    const double falling[] = {0.5, -0.5};
    const struct {
        tailor_item item;
        const char *cause;
    } cases[] = {
        {tailor_item_binary(1, 0, 0.9, 0.9), "c < d"},
        {tailor_item_binary(1, NAN, 0, 1), "not finite"},
        {tailor_item_binary(0, 0, 0, 1), "measures nothing"},
        {tailor_item_binary(101, 0, 0, 1), "slope"},
        {tailor_item_polytomous(TAILOR_GRADED, 1, falling, 2), "must rise"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rig made;
        tailor_bank_spec spec = {
            .count = 1, .items = &cases[i].item, .labels = &(tailor_labels){.id = "q7"}};
        assert_int_equal(rig_try(&made, &spec, ""), TAILOR_ERR_DATA);
        assert_non_null(strstr(made.err.message, "item q7"));
        assert_non_null(strstr(made.err.message, cases[i].cause));
    }
    tailor_item steps = tailor_item_polytomous(TAILOR_PARTIAL_CREDIT, 1, falling, 2);
    assert_int_equal(tailor_item_validate(&steps, 1, NULL), TAILOR_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_match_finite_differences),
        cmocka_unit_test(jacobian_matches_finite_differences),
        cmocka_unit_test(far_tails_keep_their_precision),
        cmocka_unit_test(information_has_the_published_values),
        cmocka_unit_test(a_nominal_item_has_bocks_probabilities),
        cmocka_unit_test(draws_follow_the_probabilities),
        cmocka_unit_test(impossible_items_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
