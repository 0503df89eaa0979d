/* One contract over every row of the tables of criteria and stopping rules. */
#include "tests/engine/fixtures.h"

#include "design/design.h"

#define ROW(name, word) {word, &tailor_criterion_##name},
static const struct {
    const char *word;
    const tailor_criterion *criterion;
} CRITERIA[] = {TAILOR_CRITERIA(ROW)};

enum { ITEMS = 40 };

static tailor_status try_with_traits(rig *out, int traits, const char *options)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    tailor_item items[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        items[i] = random_item(random, TWO_PL, 2);
        items[i].slopes[1] = traits > 1 ? 0.1 * (i % 9) : 0;
    }
    return rig_try(out, &(tailor_bank_spec){.count = ITEMS, .items = items, .dimensions = traits},
                   options);
}

static bool first_items_vary(const rig *made)
{
    tailor_item_id first = next_item(made);
    bool varies = false;
    for (uint32_t index = 1; index < 10; index++) {
        tailor_test_reset(made->test, &(tailor_examinee){.index = index});
        varies |= next_item(made) != first;
    }
    return varies;
}

static void criteria_are_as_they_declare(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(CRITERIA); i++) {
        const tailor_criterion *criterion = CRITERIA[i].criterion;
        assert_true(!criterion->value_at != !criterion->score_bank);
        g_autofree char *options = g_strdup_printf("select=%s%s", CRITERIA[i].word,
                                                   criterion->aims_at_cut ? " cut=0" : "");
        rig made;
        assert_int_equal(try_with_traits(&made, 1, options), TAILOR_OK);
        assert_int_equal(first_items_vary(&made), criterion->is_random);
        assert_string_equal(
            tailor_test_choice(made.test),
            (criterion->for_one_trait ? criterion->for_one_trait : criterion)->phrase);
        rig_free(&made);
        assert_int_equal(try_with_traits(&made, 2, options) == TAILOR_OK,
                         criterion->several_traits || criterion->for_several_traits);
        rig_free(&made);
    }
}

static void every_reason_to_stop_has_a_name_of_its_own(void **state)
{
    (void)state;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (tailor_stop reason = 0; reason < TAILOR_STOP_COUNT; reason++) {
        assert_non_null(tailor_stop_description(reason));
        assert_true(g_hash_table_add(names, (char *)tailor_stop_name(reason)));
    }
}

static void a_threshold_puts_its_rule_in_force(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < TAILOR_STOPPING_RULE_COUNT; i++) {
        const tailor_stopping_descriptor *rule = tailor_stopping_table[i];
        if (!rule->option)
            continue;
        g_autofree char *options = g_strdup_printf("estimator=map se=0 %s=9", rule->option);
        rig made;
        assert_int_equal(try_with_traits(&made, 1, options), TAILOR_OK);
        assert_int_equal(take_test(&made, 0, random), rule->limits_length ? 9 : 5);
        assert_int_equal(tailor_test_stop_reason(made.test), rule->reason);
        rig_free(&made);
        assert_int_equal(try_with_traits(&made, 2, options) == TAILOR_OK,
                         !rule->one_trait_options[0]);
        rig_free(&made);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(criteria_are_as_they_declare),
        cmocka_unit_test(every_reason_to_stop_has_a_name_of_its_own),
        cmocka_unit_test(a_threshold_puts_its_rule_in_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
