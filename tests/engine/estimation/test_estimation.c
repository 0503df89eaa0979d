#include "tests/engine/fixtures.h"

enum { BANK = 150 };

/* Random answers fit no ability, so they give the awkward likelihoods. */
static size_t random_answers(const rig *made, GRand *random, size_t most, tailor_answer *answers)
{
    size_t count = (size_t)g_rand_int_range(random, 1, (int)most + 1);
    size_t first = (size_t)g_rand_int_range(random, 0, BANK);
    double theta = g_rand_double_range(random, -5, 5);
    bool consistent = g_rand_boolean(random);
    for (size_t i = 0; i < count; i++) {
        tailor_item_id id = (tailor_item_id)((first + i) % BANK);
        const tailor_item *item = tailor_bank_item(made->bank, id);
        answers[i] = (tailor_answer){
            id, consistent ? tailor_item_draw(item, item->slopes[0] * theta, g_rand_double(random))
                           : g_rand_int_range(random, 0, item->categories)};
    }
    return count;
}

static double test_information(const rig *made, const tailor_answer *answers, size_t count,
                               double theta)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += tailor_item_information(tailor_bank_item(made->bank, answers[i].item), theta);
    return total;
}

static void worked_example_gives_its_iterates(void **state)
{
    (void)state;
    const tailor_item items[] = {tailor_item_binary(1, -1, 0, 1), tailor_item_binary(1.2, 0, 0, 1),
                                 tailor_item_binary(0.8, 1, 0, 1)};
    rig made = rig_of(items, 3, "");
    tailor_estimate estimate = score(&made, (tailor_answer[]){{0, 1}, {1, 0}, {2, 1}}, 3);
    assert_near(estimate.theta, 0.3248463, 5e-8);
    assert_near(estimate.se, 1.229569, 5e-7);
    tailor_iteration steps[TAILOR_MAX_ITERATIONS];
    assert_int_equal(tailor_scorer_iterations(made.scorer, 1, steps), 4);
    assert_near(steps[0].next, 0.226676, 5e-7);
    assert_near(steps[1].next, 0.323937, 5e-7);
    assert_near(steps[2].next, 0.324846, 5e-7);
    /* From far out the full step overshoots, and is halved. */
    size_t count = tailor_scorer_iterations(made.scorer, 4, steps);
    assert_true(steps[0].halvings > 0);
    for (size_t i = 1; i < count; i++)
        assert_true(steps[i].log_likelihood > steps[i - 1].log_likelihood);
    rig_free(&made);
}

static double newton_step(const rig *made, const tailor_answer *answers, size_t count, double theta,
                          double precision)
{
    double heights[3];
    for (int i = 0; i < 3; i++) {
        double near = theta + (i - 1) * 1e-4;
        heights[i] =
            log_likelihood(made->bank, answers, count, &near) - precision * near * near / 2;
    }
    return 1e-4 * (heights[2] - heights[0]) / 2 / (2 * heights[1] - heights[0] - heights[2]);
}

static void check_highest_peak(kind model, double steepest, double precision, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    rig made = random_rig(random, model, BANK, steepest, precision > 0 ? "estimator=map" : "");
    for (int trial = 0; trial < 150; trial++) {
        tailor_answer answers[BANK];
        size_t count = random_answers(&made, random, 12, answers);
        tailor_estimate found = score(&made, answers, count);
        double height = log_likelihood(made.bank, answers, count, &found.theta) -
                        precision * found.theta * found.theta / 2;
        for (int q = 0; q < DENSE; q++) {
            double theta = dense_theta(q);
            assert_true(height >= log_likelihood(made.bank, answers, count, &theta) -
                                      precision * theta * theta / 2 - 1e-8);
        }
        if (fabs(found.theta) < 4 && found.se < 2)
            assert_near(newton_step(&made, answers, count, found.theta, precision), 0, 2e-6);
        assert_int_equal(found.flag != TAILOR_FLAG_NONE, fabs(found.theta) == 4);
        if (found.se < 100)
            assert_near(found.se *
                            sqrt(test_information(&made, answers, count, found.theta) + precision),
                        1, 2e-5);
    }
    rig_free(&made);
}

static void ml_and_map_are_on_the_highest_peak(void **state)
{
    (void)state;
    check_highest_peak(THREE_PL, 3.9, 0, 1);
    check_highest_peak(FOUR_PL, 3.9, 0, 2);
    check_highest_peak(FOUR_PL, 15, 0, 3);
    check_highest_peak(MIXED, 3, 0, 4);
    check_highest_peak(FOUR_PL, 3.9, 1, 5);
    check_highest_peak(MIXED, 3, 1, 6);
}

static void extreme_patterns_reach_their_bound_however_flat(void **state)
{
    (void)state;
    const tailor_item items[] = {tailor_item_binary(40, 0, 0.2, 0.9),
                                 tailor_item_binary(-30, 1, 0.1, 1)};
    const tailor_answer ablest[] = {{0, 1}, {1, 0}}, weakest[] = {{0, 0}, {1, 1}};
    rig made = rig_of(items, 2, "");
    assert_int_equal(score(&made, ablest, 2).flag, TAILOR_FLAG_UPPER_BOUND);
    assert_int_equal(score(&made, weakest, 2).flag, TAILOR_FLAG_LOWER_BOUND);
    rig_free(&made);
    made = rig_of(items, 2, "extreme=log2n");
    assert_near(score(&made, ablest, 2).theta, log(4), 1e-15);
    assert_near(score(&made, weakest, 2).theta, -log(4), 1e-15);
    rig_free(&made);
}

static void eap_matches_dense_integration(void **state)
{
    (void)state;
    const struct {
        kind model;
        double steepest;
        size_t longest;
    } cases[] = {{THREE_PL, 3.9, 10},
                 {TWO_PL, 3.9, BANK},
                 {GRADED, 7, BANK},
                 {FOUR_PL, 3.9, 60},
                 {MIXED, 3, 40}};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        rig made = random_rig(random, cases[c].model, BANK, cases[c].steepest, "estimator=eap");
        for (int trial = 0; trial < 40; trial++) {
            tailor_answer answers[BANK];
            double weights[DENSE];
            size_t count = random_answers(&made, random, cases[c].longest, answers);
            dense_posterior(made.bank, answers, count, 1, weights);
            tailor_estimate expected = dense_moments(weights), found = score(&made, answers, count);
            assert_near(found.theta, expected.theta, 2e-4);
            assert_near(found.se, expected.se, 2e-4);
        }
        rig_free(&made);
    }
}

static void eap_holds_for_thousands_of_items(void **state)
{
    (void)state;
    enum { COUNT = 6000 };
    static tailor_item items[COUNT];
    static tailor_answer answers[COUNT];
    for (tailor_item_id i = 0; i < COUNT; i++) {
        items[i] = tailor_item_binary(3, 0.77, 0, 1);
        answers[i] = (tailor_answer){i, i < COUNT / 2};
    }
    rig made = rig_of(items, COUNT, "estimator=eap");
    double precision = COUNT * 9.0 / 4 + 1;
    tailor_estimate found = score(&made, answers, COUNT);
    assert_near(found.theta, 0.77 * (precision - 1) / precision, 1e-5);
    assert_near(found.se, 1 / sqrt(precision), 1e-5);
    rig_free(&made);
}

static double warm_equation(const rig *made, const tailor_answer *answers, size_t count,
                            double theta)
{
    double above = theta + 1e-6, below = theta - 1e-6, skew = 0;
    for (size_t i = 0; i < count; i++) {
        const tailor_item *item = tailor_bank_item(made->bank, answers[i].item);
        tailor_curves curves;
        tailor_item_curves(item, item->slopes[0] * theta, &curves);
        for (int k = 0; k < item->categories; k++)
            skew += pow(item->slopes[0], 3) * curves.first[k] * curves.second[k] /
                    curves.probability[k];
    }
    return (log_likelihood(made->bank, answers, count, &above) -
            log_likelihood(made->bank, answers, count, &below)) /
               2e-6 +
           skew / (2 * test_information(made, answers, count, theta));
}

static void wle_solves_warms_equation(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (kind model = 0; model <= MIXED; model++) {
        rig made = random_rig(random, model, BANK, 2.5, "estimator=wle");
        for (int trial = 0; trial < 100; trial++) {
            tailor_answer answers[BANK];
            size_t count = random_answers(&made, random, 20, answers);
            tailor_estimate found = score(&made, answers, count);
            assert_int_not_equal(found.flag, TAILOR_FLAG_NOT_CONVERGED);
            assert_true(found.theta == -4 ||
                        warm_equation(&made, answers, count, found.theta - 1e-4) > 0);
            assert_true(found.theta == 4 ||
                        warm_equation(&made, answers, count, found.theta + 1e-4) < 0);
        }
        rig_free(&made);
    }
}

static void a_test_and_the_scorer_agree_in_any_order(void **state)
{
    (void)state;
    const char *const estimators[] = {"estimator=ml", "estimator=map", "estimator=eap",
                                      "estimator=wle"};
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (size_t e = 0; e < G_N_ELEMENTS(estimators); e++) {
        rig made = random_rig(random, MIXED, BANK, 2, estimators[e]);
        for (int trial = 0; trial < 30; trial++) {
            tailor_test_reset(made.test, &(tailor_examinee){0});
            size_t length = take_test(&made, g_rand_double_range(random, -3, 3), random);
            tailor_answer backwards[BANK];
            for (size_t i = 0; i < length; i++)
                backwards[i] = tailor_test_answers(made.test)[length - 1 - i];
            tailor_estimate scored = score(&made, backwards, length);
            assert_near(scored.theta, tailor_test_estimate(made.test).theta, 1e-11);
            assert_near(scored.se, tailor_test_estimate(made.test).se, 1e-11);
        }
        rig_free(&made);
    }
}

static void bad_answers_are_refused(void **state)
{
    (void)state;
    tailor_item item = tailor_item_binary(1, 0, 0, 1);
    rig made = rig_of((tailor_item[]){item, item}, 2, "");
    const tailor_answer cases[][2] = {{{0, 2}, {1, 0}}, {{0, 1}, {2, 0}}, {{1, 1}, {1, 0}}};
    tailor_estimate estimate;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(tailor_score(made.scorer, cases[i], 2, &estimate, NULL), TAILOR_ERR_DATA);
    assert_int_equal(tailor_test_respond(made.test, 0, 1, NULL), TAILOR_ERR_DATA);
    assert_int_equal(tailor_test_respond(made.test, 1 - next_item(&made), 1, NULL),
                     TAILOR_ERR_DATA);
    assert_int_equal(tailor_test_respond(made.test, next_item(&made), 2, NULL), TAILOR_ERR_DATA);
    rig_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_its_iterates),
        cmocka_unit_test(ml_and_map_are_on_the_highest_peak),
        cmocka_unit_test(extreme_patterns_reach_their_bound_however_flat),
        cmocka_unit_test(eap_matches_dense_integration),
        cmocka_unit_test(eap_holds_for_thousands_of_items),
        cmocka_unit_test(wle_solves_warms_equation),
        cmocka_unit_test(a_test_and_the_scorer_agree_in_any_order),
        cmocka_unit_test(bad_answers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
