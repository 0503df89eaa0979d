/* Scores where the usual arithmetic gives out: items far out of reach, priors near a bound, and
 * likelihoods with several peaks in several traits. */
#include "tests/engine/fixtures.h"

#include "model/answer.h"

static tailor_item far_item(kind model, double a, double b)
{
    double steps[] = {b, b + 0.01};
    tailor_item item = tailor_item_binary(a, b, 0, 1);
    if (model != TWO_PL && model != PROBIT)
        item = tailor_item_polytomous(
            model == PARTIAL_CREDIT ? TAILOR_PARTIAL_CREDIT : TAILOR_GRADED, a, steps, 2);
    item.link = model >= PROBIT ? TAILOR_PROBIT : TAILOR_LOGIT;
    return item;
}

static const kind WITHOUT_GUESSING[] = {TWO_PL, GRADED, PARTIAL_CREDIT, PROBIT, PROBIT_GRADED};

/* Between 1e-290 and 1e-200, both the tails' formulas and the plain ones hold. */
static void the_tails_continue_the_curves(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(WITHOUT_GUESSING); i++) {
        tailor_item item = far_item(WITHOUT_GUESSING[i], 1, 0);
        int checked = 0;
        for (int step = -700 * 3; step <= 700 * 3; step++) {
            int category = abs(step) % item.categories;
            double eta = step / 3.0;
            tailor_curves curves;
            tailor_item_curves(&item, eta, &curves);
            double p = curves.probability[category], slope = curves.first[category] / p;
            if (p < 1e-290 || p > TAILOR_IMPROBABLE)
                continue;
            tailor_log_slopes tail;
            assert_near(tailor_answer_in_tail(&item, category, eta, &tail), log(p), 1e-8);
            assert_near(tail.score, slope, 1e-7);
            assert_near(tail.observed, slope * slope - curves.second[category] / p, 1e-4);
            checked++;
        }
        assert_true(checked > 10);
    }
}

/* The far item multiplies the likelihood by exp(1.5 theta), which mirrors the near item's curve. */
static void an_answer_far_out_of_reach_still_counts(void **state)
{
    (void)state;
    static const double DISTANCES[] = {30, 250, 500, 1e6, 1e300};
    for (size_t i = 0; i < G_N_ELEMENTS(DISTANCES) * 6; i++) {
        int sign = i % 2 ? -1 : 1;
        kind model = WITHOUT_GUESSING[i / 2 % 3];
        double b = sign * DISTANCES[i / 6];
        if (model == GRADED && b + 0.01 == b)
            continue;
        tailor_item items[] = {far_item(model, 1.5, b), tailor_item_binary(1.5, 0, 0, 1)};
        tailor_answer answers[] = {{0, model != TWO_PL || sign > 0}, {1, sign < 0}};
        rig ml = rig_of(items, 2, ""), eap = rig_of(items, 2, "estimator=eap");
        assert_near(score(&ml, answers, 2).theta, 4 * sign, 0);
        assert_int_equal(score(&ml, answers, 2).flag,
                         sign > 0 ? TAILOR_FLAG_UPPER_BOUND : TAILOR_FLAG_LOWER_BOUND);
        assert_near(score(&eap, answers, 2).theta, 0.530 * sign, 1e-3);
        rig_free(&ml);
        rig_free(&eap);
    }
}

static void a_certain_answer_alone_goes_to_its_own_bound(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(WITHOUT_GUESSING); i++) {
        int sign = i % 2 ? -1 : 1;
        tailor_item item = far_item(WITHOUT_GUESSING[i / 2], 1.5, -500 * sign);
        rig made = rig_of(&item, 1, "");
        tailor_answer answer = {0, sign > 0 ? item.categories - 1 : 0};
        assert_near(score(&made, &answer, 1).theta, 4 * sign, 0);
        rig_free(&made);
    }
}

/* By symmetry the estimate is midway, where both probabilities are below 1e-300. */
static void opposed_improbable_answers_meet_midway(void **state)
{
    (void)state;
    tailor_item items[] = {far_item(PROBIT, 2, 21), far_item(PROBIT, 2, -20)};
    rig made = rig_of(items, 2, "");
    assert_near(score(&made, (tailor_answer[]){{0, 1}, {1, 0}}, 2).theta, 0.5, 1e-5);
    rig_free(&made);
}

static void far_answers_count_in_several_traits(void **state)
{
    (void)state;
    tailor_item items[] = {far_item(TWO_PL, 1.5, 500), far_item(TWO_PL, 1.5, 0)};
    const tailor_bank_spec spec = {.count = 2, .items = items, .dimensions = 2};
    const tailor_answer answers[] = {{0, 1}, {1, 0}};
    rig ml = rig_for(&spec, ""), eap = rig_for(&spec, "estimator=eap");
    assert_near(score(&ml, answers, 2).theta, 4, 0);
    assert_near(score(&eap, answers, 2).theta, 0.530, 2e-3);
    rig_free(&ml);
    rig_free(&eap);
}

static rig three_items(const char *options)
{
    tailor_item items[] = {tailor_item_binary(1.2, -1, 0, 1), tailor_item_binary(0.8, 0, 0, 1),
                           tailor_item_binary(1.5, 1, 0, 1)};
    return rig_of(items, 3, options);
}

static const tailor_answer ALL_RIGHT[] = {{0, 1}, {1, 1}, {2, 1}};

static void bounds_that_nobody_set_follow_the_prior(void **state)
{
    (void)state;
    rig following = three_items("estimator=eap prior-mean=2 prior-sd=1.5");
    rig fixed = three_items("estimator=eap prior-mean=2 prior-sd=1.5 theta-max=4");
    assert_near(score(&following, ALL_RIGHT, 3).theta, 2.771, 1e-3);
    assert_near(score(&following, ALL_RIGHT, 3).se, 1.185, 1e-3);
    assert_near(score(&fixed, ALL_RIGHT, 3).theta, 2.426, 1e-3);
    rig_free(&following);
    rig_free(&fixed);
}

static double all_right_with_prior(const rig *made, double mean, double sd)
{
    tailor_test_reset(made->test, &(tailor_examinee){.prior_mean = mean, .prior_sd = sd});
    for (tailor_item_id item; (item = next_item(made)) != TAILOR_NO_ITEM;)
        assert_int_equal(tailor_test_respond(made->test, item, 1, NULL), TAILOR_OK);
    return tailor_test_estimate(made->test).theta;
}

static void bounds_follow_a_persons_own_prior(void **state)
{
    (void)state;
    rig made = three_items("estimator=eap"), fixed = three_items("estimator=eap theta-max=4");
    rig alike = three_items("estimator=eap prior-mean=4.2 prior-sd=0.6");
    double usual = all_right_with_prior(&made, 0, 0);
    for (int round = 0; round < 2; round++) {
        assert_near(all_right_with_prior(&made, 2, 1.5), 2.771, 1e-3);
        assert_near(all_right_with_prior(&made, 4.2, 0.6), score(&alike, ALL_RIGHT, 3).theta, 1e-9);
        assert_near(all_right_with_prior(&made, 0, 0), usual, 0);
    }
    assert_true(all_right_with_prior(&made, 4.2, 0.6) > 4.2);
    assert_true(all_right_with_prior(&fixed, 4.2, 0.6) < 4);
    rig_free(&made);
    rig_free(&fixed);
    rig_free(&alike);
}

enum { LENGTH = 12, SIDE = 41 };

/* The highest log-likelihood on a fine lattice. logs holds each item's, by category and point. */
static double highest_on_lattice(const double *logs, const tailor_answer *answers)
{
    double highest = -INFINITY;
    for (size_t point = 0; point < (size_t)SIDE * SIDE; point++) {
        double height = 0;
        for (size_t i = 0; i < LENGTH; i++)
            height += logs[(2 * i + (size_t)answers[i].category) * SIDE * SIDE + point];
        highest = fmax(highest, height);
    }
    return highest;
}

static int lesser_peaks(GRand *random, int patterns)
{
    tailor_item items[LENGTH];
    g_autofree double *logs = g_new(double, (size_t)2 * LENGTH * SIDE * SIDE);
    for (size_t i = 0; i < LENGTH; i++) {
        items[i] = random_item(random, THREE_PL, 2.5);
        items[i].slopes[1 - i % 2] = g_rand_double_range(random, -0.5, 1.5);
        items[i].slopes[i % 2] = g_rand_double_range(random, 0.5, 2.5);
        for (int at = 0; at < 2 * SIDE * SIDE; at++) {
            int row = at / SIDE % SIDE;
            double theta[] = {-4 + 0.2 * row, -4 + 0.2 * (at % SIDE)};
            logs[2 * i * SIDE * SIDE + (size_t)at] = log(
                chance(&items[i], at / (SIDE * SIDE), tailor_item_predictor(&items[i], 2, theta)));
        }
    }
    rig made = rig_for(&(tailor_bank_spec){.count = LENGTH, .items = items, .dimensions = 2}, "");
    int missed = 0;
    for (int pattern = 0; pattern < patterns; pattern++) {
        tailor_answer answers[LENGTH];
        for (tailor_item_id i = 0; i < LENGTH; i++)
            answers[i] = (tailor_answer){i, g_rand_boolean(random)};
        tailor_profile found;
        score(&made, answers, LENGTH);
        tailor_scorer_profile(made.scorer, &found);
        missed += log_likelihood(made.bank, answers, LENGTH, found.theta) <
                  highest_on_lattice(logs, answers) - 1e-6;
    }
    rig_free(&made);
    return missed;
}

static void ml_in_two_traits_finds_the_highest_peak(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    int missed = 0;
    for (int bank = 0; bank < 40; bank++)
        missed += lesser_peaks(random, 100);
    assert_int_equal(missed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tails_continue_the_curves),
        cmocka_unit_test(an_answer_far_out_of_reach_still_counts),
        cmocka_unit_test(a_certain_answer_alone_goes_to_its_own_bound),
        cmocka_unit_test(opposed_improbable_answers_meet_midway),
        cmocka_unit_test(far_answers_count_in_several_traits),
        cmocka_unit_test(bounds_that_nobody_set_follow_the_prior),
        cmocka_unit_test(bounds_follow_a_persons_own_prior),
        cmocka_unit_test(ml_in_two_traits_finds_the_highest_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
