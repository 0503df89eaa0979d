/* Exposure by price: the choice against its definition, and the weights across a change of design.
 */
#include "tests/engine/fixtures.h"

#include "loop/test.h"
#include "tailor/exposure.h"

enum { ITEMS = 300, BANDS = 2 };

/* The item left with the highest criterion after its price, by looking at every one. */
static tailor_item_id best_for_its_price(const rig *made, const float *weights, const char *select)
{
    static tailor_candidate all[ITEMS + 1];
    const float *draws = made->test->selector.pool.draws;
    bool lower = strcmp(select, "cut") == 0 || tailor_test_aim(made->test) < 0.25;
    const float *in_band = weights + (lower ? 0 : ITEMS);
    tailor_item_id best = TAILOR_NO_ITEM;
    double highest = -INFINITY;
    for (size_t i = 0, count = tailor_test_candidates(made->test, ITEMS, all); i < count; i++) {
        tailor_item_id item = all[i].item;
        double weight = in_band[item] * (0.84 + 0.16 * pow(1 - draws[item], 3));
        double value = strcmp(select, "nearest") == 0  ? all[i].value + 1 - 1 / weight
                       : strcmp(select, "random") == 0 ? weight
                                                       : all[i].value * weight;
        if (item % 7 != 0 && value > highest) {
            highest = value;
            best = item;
        }
    }
    return best;
}

static void check_criterion(GRand *random, kind model, const char *select)
{
    g_autofree char *options =
        g_strdup_printf("se=0 max-items=15 exposure=priced exposure-bands=0.25 select=%s %s",
                        select, strcmp(select, "cut") == 0 ? "cut=-0.5" : "");
    rig made = random_rig(random, model, ITEMS, 2.5, options);
    float weights[BANDS * ITEMS];
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++)
        weights[i] = (float)fmin(exp(g_rand_double_range(random, -2, 1)), 1);
    for (uint32_t examinee = 0; examinee < 6; examinee++) {
        double theta = g_rand_double_range(random, -2, 2);
        tailor_test_reset(made.test, &(tailor_examinee){.index = examinee, .gates = weights});
        /* The weights' signs know of withheld items, but not of those to avoid. */
        for (tailor_item_id item = 0; item < ITEMS; item += 7)
            (examinee % 2 ? tailor_test_avoid : tailor_test_withhold)(made.test, item);
        for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;) {
            assert_int_equal(item, best_for_its_price(&made, weights, select));
            answer_as(&made, item, &theta, random);
        }
    }
    rig_free(&made);
}

static void every_criterion_is_exact_under_prices(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(GStrv) criteria = g_strsplit(tailor_option_find("select")->placeholder, "|", -1);
    for (char **select = criteria; *select; select++) {
        check_criterion(random, THREE_PL, *select);
        check_criterion(random, MIXED, *select);
    }
}

static void an_undone_item_can_be_given_again(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    rig made = random_rig(random, TWO_PL, ITEMS, 2.5, "se=0 max-items=8 exposure=priced");
    tailor_test *beside;
    assert_int_equal(tailor_test_new_beside(made.test, &beside, NULL), TAILOR_OK);
    for (int step = 0; step < 7; step++) {
        tailor_item_id item = next_item(&made), own;
        /* Two steps down the other path, and back. */
        for (int ahead = 0; ahead < 2; ahead++) {
            tailor_test_next(beside, &own, NULL);
            tailor_test_respond(beside, own, 1 - step % 2, NULL);
        }
        tailor_test_undo(beside);
        tailor_test_undo(beside);
        tailor_test_next(beside, &own, NULL);
        assert_int_equal(own, item);
        tailor_test_respond(beside, item, step % 2, NULL);
        tailor_test_respond(made.test, item, step % 2, NULL);
        assert_near(tailor_test_estimate(beside).theta, tailor_test_estimate(made.test).theta, 0);
    }
    tailor_test_free(beside);
    rig_free(&made);
}

/* Four items with derived weights of 0.5, after 1,000 tests under the old design. The first was at
 * the cap under a weight or gate of 0.25, the second idle, the third at twice the cap under 0.25,
 * and the last is new. */
static void carry_into_prices(const char *old_options, float out[4])
{
    tailor_item items[4];
    for (size_t i = 0; i < 4; i++)
        items[i] = tailor_item_binary(1, (double)i, 0, 1);
    rig before = rig_of(items, 4, old_options);
    rig after = rig_of(items, 4, "max-items=1 exposure=priced max-exposure=0.4");
    for (size_t i = 0; i < 4; i++)
        after.design->exposure.gates[i] = 0.5F;
    tailor_exposure *old, *carried;
    assert_int_equal(tailor_exposure_new(before.design, &old, NULL), TAILOR_OK);
    assert_int_equal(tailor_exposure_new(after.design, &carried, NULL), TAILOR_OK);
    old->tests = 1000;
    old->visits[0] = 1000;
    memcpy(old->given, (double[]){400, 0, 800}, 3 * sizeof(double));
    memcpy(old->opened, (double[]){250, 1000, 250}, 3 * sizeof(double));
    tailor_exposure_carry(carried, after.design,
                          &(tailor_exposure_source){old,
                                                    (tailor_item_id[]){0, 1, 2, TAILOR_NO_ITEM},
                                                    .same_bands = true});
    tailor_exposure_update(carried, after.design);
    memcpy(out, carried->gates, 4 * sizeof *out);
    tailor_exposure_free(old);
    tailor_exposure_free(carried);
    rig_free(&before);
    rig_free(&after);
}

static void an_edit_keeps_learned_prices_and_frees_no_item(void **state)
{
    (void)state;
    const double from_prices[] = {0.25, 0.5, 0.125, 0.5}, from_gates[] = {0.5, 0.5, 0.25, 0.5};
    float weights[4];
    carry_into_prices("max-items=1 exposure=priced max-exposure=0.4", weights);
    for (size_t i = 0; i < 4; i++)
        assert_near(weights[i], from_prices[i], 0.01);
    carry_into_prices("max-items=1 exposure=eligibility max-exposure=0.4", weights);
    for (size_t i = 0; i < 4; i++)
        assert_near(weights[i], from_gates[i], 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_criterion_is_exact_under_prices),
        cmocka_unit_test(an_undone_item_can_be_given_again),
        cmocka_unit_test(an_edit_keeps_learned_prices_and_frees_no_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
