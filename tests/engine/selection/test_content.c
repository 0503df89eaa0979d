#include "tests/engine/fixtures.h"

enum { BANK = 40 };

/* Items 1 to 20 are in area X, and more informative than 21 to 40 in Y. Items 3 to 5 are a
 * passage, and 10 and 11 enemies, if with_columns. */
static tailor_status two_areas(rig *out, bool with_columns, const char *options)
{
    tailor_item items[BANK];
    tailor_labels labels[BANK];
    for (size_t i = 0; i < BANK; i++) {
        items[i] = tailor_item_binary(i < 20 ? 2 : 1, (double)(i % 20) / 5 - 2, 0, 1);
        labels[i] = (tailor_labels){.area = i < 20 ? "X" : "Y",
                                    .passage = with_columns && i >= 2 && i <= 4 ? "story" : NULL,
                                    .enemies = with_columns && i == 9 ? "11" : NULL};
    }
    return rig_try(out, &(tailor_bank_spec){.count = BANK, .items = items, .labels = labels},
                   options);
}

static rig finished_test(bool with_columns, const char *options, double theta, guint32 seed)
{
    rig made;
    if (two_areas(&made, with_columns, options) != TAILOR_OK)
        fail_msg("%s", made.err.message);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    take_test(&made, theta, random);
    return made;
}

/* How many of the items numbered first to last, from 1, were given. */
static size_t given_among(const rig *made, size_t first, size_t last)
{
    size_t count = 0;
    for (size_t i = 0; i < tailor_test_length(made->test); i++) {
        size_t number = tailor_test_answers(made->test)[i].item + 1;
        count += number >= first && number <= last;
    }
    return count;
}

static void shares_decide_the_mix(void **state)
{
    (void)state;
    const char *const spellings[] = {"X=0.2,Y=0.8", "X=20,Y=80", "y=80%", "X=0.2", "X=1,Y=4"};
    for (guint32 i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *options = g_strconcat("se=0 max-items=10 balance=", spellings[i], NULL);
        rig made = finished_test(false, options, 0, i);
        assert_int_equal(given_among(&made, 1, 20), 2);
        assert_int_equal(given_among(&made, 21, 40), 8);
        assert_int_equal(tailor_test_relaxed(made.test, TAILOR_RELAX_SHARE), 0);
        rig_free(&made);
    }
}

static void a_dry_area_relaxes_its_share_and_is_counted(void **state)
{
    (void)state;
    rig made = finished_test(false, "se=0 max-items=30 balance=X=0.2,Y=0.8", 0, 1);
    assert_int_equal(given_among(&made, 21, 40), 20);
    assert_int_equal(given_among(&made, 1, 20), 10);
    assert_int_equal(tailor_test_relaxed(made.test, TAILOR_RELAX_SHARE), 4);
    rig_free(&made);
}

static void a_share_or_minimum_that_yields_to_another_rule_is_counted(void **state)
{
    (void)state;
    rig made = finished_test(false, "se=0 max-items=10 balance=X=0.5 area-max=X=2", 0, 1);
    assert_true(tailor_test_relaxed(made.test, TAILOR_RELAX_SHARE) >= 3);
    rig_free(&made);
    made =
        finished_test(false, "se=0 max-items=5 start-items=1 passages=1+2+3+4 area-min=Y=3", 0, 1);
    assert_int_equal(tailor_test_relaxed(made.test, TAILOR_RELAX_AREA_MINIMUM), 2);
    rig_free(&made);
}

static void minimums_and_maximums_hold(void **state)
{
    (void)state;
    rig made = finished_test(false, "se=5 area-min=Y=9", 0, 1);
    assert_int_equal(given_among(&made, 21, 40), 9);
    assert_int_equal(tailor_test_stop_reason(made.test), TAILOR_STOP_SE);
    rig_free(&made);
    made = finished_test(false, "se=0.01 area-max=X=3 exclude=21,22", 0, 1);
    assert_int_equal(given_among(&made, 1, 20), 3);
    assert_int_equal(given_among(&made, 21, 22), 0);
    assert_int_equal(tailor_test_length(made.test), 21);
    assert_int_equal(tailor_test_stop_reason(made.test), TAILOR_STOP_BANK_EXHAUSTED);
    rig_free(&made);
}

static void enemies_never_meet(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < 10; seed++) {
        rig made =
            finished_test(true, "se=0 max-items=40 enemies=21+22+23,23+24", seed * 0.4 - 2, seed);
        assert_int_equal(given_among(&made, 10, 11), 1);
        assert_int_equal(given_among(&made, 21, 23), 1);
        assert_true(given_among(&made, 23, 24) <= 1);
        rig_free(&made);
    }
}

static void passages_stay_together_and_are_finished(void **state)
{
    (void)state;
    size_t opened = 0;
    for (guint32 seed = 0; seed < 40; seed++) {
        size_t size = seed % 2 ? 2 : 3;
        rig made = finished_test(true, seed % 2 ? "se=0.5 passage-items=2" : "se=0.5", -1.2, seed);
        const tailor_answer *answers = tailor_test_answers(made.test);
        size_t runs = 0;
        for (size_t i = 0; i < tailor_test_length(made.test); i++)
            runs += answers[i].item - 2 < 3 && (i == 0 || answers[i - 1].item - 2 >= 3);
        assert_in_range(runs, 0, 1);
        assert_int_equal(given_among(&made, 3, 5), runs * size);
        opened += runs;
        rig_free(&made);
    }
    assert_true(opened > 20);
}

static void start_items_open_the_test(void **state)
{
    (void)state;
    rig made = finished_test(false, "start-items=40,1", 0, 1);
    assert_int_equal(tailor_test_answers(made.test)[0].item, 39);
    assert_int_equal(tailor_test_answers(made.test)[1].item, 0);
    rig_free(&made);
}

static void rules_give_way_in_their_order(void **state)
{
    (void)state;
    rig made;
    assert_int_equal(
        two_areas(&made, false,
                  "se=0.01 max-items=6 balance=X=0.99 exposure=eligibility max-exposure=1"),
        TAILOR_OK);
    /* Open: one item of each area, and one more that was seen. Item 4 is shut, the rest withheld.
     */
    float gates[BANK] = {[0] = 1, [1] = 1, [30] = 1};
    tailor_test_reset(made.test, &(tailor_examinee){.gates = gates});
    tailor_test_avoid(made.test, 1);
    for (tailor_item_id item = 2; item < BANK; item++)
        if (item != 3 && item != 30)
            tailor_test_withhold(made.test, item);
    const tailor_item_id expected[] = {0, 30, 1, 3, TAILOR_NO_ITEM};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_int_equal(next_item(&made), expected[i]);
        tailor_test_respond(made.test, expected[i], 1, NULL);
    }
    assert_int_equal(tailor_test_relaxed(made.test, TAILOR_RELAX_SEEN), 1);
    assert_int_equal(tailor_test_relaxed(made.test, TAILOR_RELAX_EXPOSURE), 1);
    rig_free(&made);
}

static void undoing_leaves_no_trace(void **state)
{
    (void)state;
    const char *options =
        "se=0.4 estimator=wle balance=X=0.7 enemies=8+9+12 area-max=Y=4 exposure=randomesque";
    rig direct, wandering;
    assert_int_equal(two_areas(&direct, true, options), TAILOR_OK);
    assert_int_equal(two_areas(&wandering, true, options), TAILOR_OK);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (tailor_item_id item; (item = next_item(&direct)) != TAILOR_NO_ITEM;) {
        size_t length = tailor_test_length(wandering.test);
        for (size_t end = take_test(&wandering, g_rand_double_range(random, -2, 2), random);
             end > length; end--)
            tailor_test_undo(wandering.test);
        assert_int_equal(next_item(&wandering), item);
        int category = g_rand_int_range(random, TAILOR_UNSCORED, 2);
        tailor_test_respond(direct.test, item, category, NULL);
        tailor_test_respond(wandering.test, item, category, NULL);
        assert_near(tailor_test_estimate(wandering.test).theta,
                    tailor_test_estimate(direct.test).theta, 0);
    }
    assert_int_equal(next_item(&wandering), TAILOR_NO_ITEM);
    rig_free(&direct);
    rig_free(&wandering);
}

static void contradictions_are_refused_with_their_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"balance=Z=1", "no area 'Z'; it has X, Y"},
        {"balance=X=30", "unclear"},
        {"balance=X=0,5", "decimals"},
        {"area-min=X=21", "can supply only 20"},
        {"area-min=X=5 area-max=X=4", "area-max allows only 4"},
        {"area-min=X=9,Y=9 max-items=10", "18 items in all"},
        {"area-max=X=2,Y=2", "at least 5"},
        {"exclude=99", "no item '99'"},
        {"enemies=1,2", "joined by +"},
        {"passages=1+2,2+3", "two passages"},
        {"start-items=1 exclude=1", "also excluded"},
        {"start-items=1,2 area-max=X=1", "area-max"},
        {"start-items=1,2 enemies=1+2", "an enemy"},
        {"prior-mean=5 theta-max=4", "outside the bounds"},
        {"cut=3.9 classify=glr", "indifference region"},
        {"start-items=1 exposure=eligibility", "start-items"},
        {"min-items=9 max-items=8", "above max-items"},
        {"theta-min=2 theta-max=1", "below theta-max"},
        {"start=5", "outside the bounds"},
        {"estimator=eap extreme=log2n", "only to estimator ml"},
        {"classify=sprt", "set cut"},
        {"cut=1,0", "must rise"},
        {"se-bands=0:2=0.3,1:3=0.4", "overlaps"},
        {"exposure-bands=0", "bands need exposure"},
        {"se=0 max-items=20 max-exposure=0.3", "a cap of 0.5 or more"},
        {"prior-correlation=0.5", "several dimensions"},
        {"se=abc", "must be a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        rig made;
        assert_int_equal(two_areas(&made, false, cases[i][0]), TAILOR_ERR_DESIGN);
        if (!strstr(made.err.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], made.err.message);
        rig_free(&made);
    }
}

static void a_cap_without_gates_or_counts_is_refused(void **state)
{
    (void)state;
    rig made;
    assert_int_equal(two_areas(&made, false, "max-exposure=0.5"), TAILOR_OK);
    tailor_item_id item;
    assert_int_equal(tailor_test_next(made.test, &item, &made.err), TAILOR_ERR_DESIGN);
    assert_non_null(strstr(made.err.message, "max-exposure needs its gates"));
    float gates[BANK] = {[7] = 1};
    tailor_test_reset(made.test, &(tailor_examinee){.gates = gates});
    assert_int_equal(next_item(&made), 7);
    rig_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_decide_the_mix),
        cmocka_unit_test(a_dry_area_relaxes_its_share_and_is_counted),
        cmocka_unit_test(a_share_or_minimum_that_yields_to_another_rule_is_counted),
        cmocka_unit_test(minimums_and_maximums_hold),
        cmocka_unit_test(enemies_never_meet),
        cmocka_unit_test(a_cap_without_gates_or_counts_is_refused),
        cmocka_unit_test(passages_stay_together_and_are_finished),
        cmocka_unit_test(start_items_open_the_test),
        cmocka_unit_test(rules_give_way_in_their_order),
        cmocka_unit_test(undoing_leaves_no_trace),
        cmocka_unit_test(contradictions_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
