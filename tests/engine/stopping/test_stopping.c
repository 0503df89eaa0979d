/* Each rule stops at the first step at which its definition, evaluated by brute force, holds. */
#include "tests/engine/fixtures.h"

typedef struct {
    const tailor_bank *bank;
    const tailor_answer *answers;
    size_t length;
    tailor_estimate now, before;
    const tailor_item *next;
} moment;

typedef bool definition(const moment *at);

static bool se_is_met(const moment *at)
{
    return at->now.se <= (at->now.theta >= 0.5 ? 0.45 : 0.33);
}

static bool theta_has_settled(const moment *at)
{
    return fabs(at->now.theta - at->before.theta) < 0.04;
}

static bool se_has_settled(const moment *at)
{
    return fabs(at->now.se - at->before.se) < 0.008;
}

static bool little_information_is_left(const moment *at)
{
    return tailor_item_information(at->next, at->now.theta) < 0.4;
}

static bool little_gain_is_left(const moment *at)
{
    double weights[DENSE], after[DENSE];
    dense_posterior(at->bank, at->answers, at->length, 1, weights);
    double gain = pow(dense_moments(weights).se, 2);
    for (int k = 0; k < 2; k++) {
        double likelihood = 0;
        for (int q = 0; q < DENSE; q++)
            likelihood += after[q] =
                weights[q] * chance(at->next, k, at->next->slopes[0] * dense_theta(q));
        gain -= likelihood * pow(dense_moments(after).se, 2);
    }
    return gain < 0.006;
}

static bool interval_clears_the_cuts(const moment *at)
{
    return fmin(fabs(at->now.theta + 1), fabs(at->now.theta - 0.5)) >= 1.644854 * at->now.se;
}

static double height(const moment *at, double theta)
{
    return log_likelihood(at->bank, at->answers, at->length, &theta);
}

static bool ratio_leaves_walds_bounds(const moment *at)
{
    double ratio = height(at, 0.8) - height(at, 0.2);
    return ratio >= log(0.9 / 0.02) || ratio <= log(0.1 / 0.98);
}

static bool generalised_ratio_leaves_the_bounds(const moment *at)
{
    double above = -INFINITY, below = -INFINITY;
    for (int q = 0; q < DENSE; q++) {
        double theta = dense_theta(q);
        above = theta > 0.7 - 1e-9 ? fmax(above, height(at, theta)) : above;
        below = theta < 0.3 + 1e-9 ? fmax(below, height(at, theta)) : below;
    }
    return fabs(above - below) >= log(19);
}

/* The first step of the finished test at which the rule holds. */
static size_t first_step(const rig *full, definition *holds)
{
    moment at = {.bank = full->bank, .answers = tailor_test_answers(full->test)};
    for (at.length = 5; at.length < tailor_test_length(full->test); at.length++) {
        at.before = score(full, at.answers, at.length - 1);
        at.now = score(full, at.answers, at.length);
        at.next = tailor_bank_item(full->bank, at.answers[at.length].item);
        if (holds(&at))
            break;
    }
    return at.length;
}

static void check_rule(const char *options, definition *holds, tailor_stop reason)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1), twin = g_rand_copy(random);
    g_autofree char *all = g_strconcat("estimator=eap max-items=35 se=0 ", options, NULL);
    rig full = random_rig(random, THREE_PL, 150, 2.2, "estimator=eap max-items=35 se=0");
    rig ruled = random_rig(twin, THREE_PL, 150, 2.2, all);
    int early = 0;
    for (guint32 examinee = 0; examinee < 25; examinee++) {
        tailor_test_reset(full.test, &(tailor_examinee){0});
        tailor_test_reset(ruled.test, &(tailor_examinee){0});
        g_rand_set_seed(random, examinee);
        g_rand_set_seed(twin, examinee);
        take_test(&full, examinee * 0.2 - 2.5, random);
        size_t length = take_test(&ruled, examinee * 0.2 - 2.5, twin);
        assert_int_equal(length, first_step(&full, holds));
        if (length < 35)
            assert_int_equal(tailor_test_stop_reason(ruled.test), reason);
        early += length < 35;
    }
    assert_true(early > 8);
    rig_free(&full);
    rig_free(&ruled);
}

static void precision_rules_follow_their_definitions(void **state)
{
    (void)state;
    check_rule("se=0.33 se-bands=0.5:4=0.45", se_is_met, TAILOR_STOP_SE);
    check_rule("theta-change=0.04", theta_has_settled, TAILOR_STOP_THETA_CHANGE);
    check_rule("se-change=0.008", se_has_settled, TAILOR_STOP_SE_CHANGE);
    check_rule("min-information=0.4", little_information_is_left, TAILOR_STOP_INFORMATION);
    check_rule("min-gain=0.006", little_gain_is_left, TAILOR_STOP_GAIN);
}

static void classifiers_follow_their_definitions(void **state)
{
    (void)state;
    check_rule("cut=-1,0.5 classify=interval confidence=0.9", interval_clears_the_cuts,
               TAILOR_STOP_CLASSIFIED);
    check_rule("cut=0.5 classify=sprt indifference=0.3 alpha=0.02 beta=0.1",
               ratio_leaves_walds_bounds, TAILOR_STOP_CLASSIFIED);
    check_rule("cut=0.5 classify=glr", generalised_ratio_leaves_the_bounds, TAILOR_STOP_CLASSIFIED);
}

static void the_cap_the_bank_and_the_clock_are_different_reasons(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    rig made = random_rig(random, TWO_PL, 8, 1, "max-items=3");
    assert_int_equal(take_test(&made, 0, random), 3);
    assert_int_equal(tailor_test_stop_reason(made.test), TAILOR_STOP_MAX_ITEMS);
    rig_free(&made);
    made = random_rig(random, TWO_PL, 8, 1, "");
    assert_int_equal(take_test(&made, 0, random), 8);
    assert_int_equal(tailor_test_stop_reason(made.test), TAILOR_STOP_BANK_EXHAUSTED);
    tailor_test_reset(made.test, &(tailor_examinee){0});
    assert_int_not_equal(next_item(&made), TAILOR_NO_ITEM);
    tailor_test_time_out(made.test);
    assert_int_equal(next_item(&made), TAILOR_NO_ITEM);
    assert_int_equal(tailor_test_stop_reason(made.test), TAILOR_STOP_TIME);
    rig_free(&made);
}

static void an_estimate_stuck_at_a_bound_has_not_settled(void **state)
{
    (void)state;
    tailor_item items[12];
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        items[i] = tailor_item_binary(1, 0, 0, 1);
    rig made = rig_of(items, G_N_ELEMENTS(items), "theta-change=0.1");
    for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;)
        tailor_test_respond(made.test, item, 1, NULL);
    assert_int_equal(tailor_test_length(made.test), 12);
    rig_free(&made);
}

static void decisions_at_a_tie_and_without_answers(void **state)
{
    (void)state;
    tailor_item item = tailor_item_binary(1, 0, 0, 1);
    rig made = rig_of((tailor_item[]){item, item}, 2, "cut=-1,0 estimator=map");
    assert_int_equal(tailor_design_classify(made.design, -1.1), 0);
    assert_int_equal(tailor_design_classify(made.design, -1), 1);
    tailor_test_respond(made.test, next_item(&made), 0, NULL);
    tailor_test_respond(made.test, next_item(&made), 1, NULL);
    /* One right of two is exactly on the second cut, whatever rounding makes of it. */
    assert_int_equal(tailor_design_classify(made.design, -1e-15), 2);
    assert_int_equal(tailor_test_decision(made.test), 2);
    tailor_test_reset(made.test, &(tailor_examinee){0});
    tailor_test_time_out(made.test);
    assert_int_equal(tailor_test_decision(made.test), 0);
    rig_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precision_rules_follow_their_definitions),
        cmocka_unit_test(classifiers_follow_their_definitions),
        cmocka_unit_test(the_cap_the_bank_and_the_clock_are_different_reasons),
        cmocka_unit_test(an_estimate_stuck_at_a_bound_has_not_settled),
        cmocka_unit_test(decisions_at_a_tie_and_without_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
