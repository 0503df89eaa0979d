/* Ties go to the earlier item, on every processor. */
#include "tests/engine/fixtures.h"

#include "loop/test.h"

static const char *const INSTRUCTION_SETS[] = {"portable", "avx2", "avx512"};
static const char *const ESTIMATORS[] = {"ml", "map", "eap", "wle"};
enum { SETS = G_N_ELEMENTS(INSTRUCTION_SETS), LEVELS = 61, MOST_ITEMS = 1000 };

typedef enum { RASCH, TWO_SLOPES, SYMMETRIC_4PL, RATINGS, FEW_LEVELS, TIED_BANKS } tied_bank;

/* Difficulties from -3 to 3 by 0.1, in scattered order, so that every item has a mirror image about
 * any multiple of 0.05. Beyond the first 61 the items repeat. */
static size_t fill_bank(tied_bank bank, tailor_item *items)
{
    size_t count = bank == RASCH ? LEVELS : (bank == FEW_LEVELS ? 3 : 2) * LEVELS;
    for (size_t i = 0; i < count; i++) {
        double b = (double)(i * 17 % LEVELS) / 10 - 3, steps[] = {b - 0.5, b + 0.5};
        double slope = bank == TWO_SLOPES && i % 2 ? 1.7 : 1;
        items[i] = tailor_item_binary(slope, bank == FEW_LEVELS && i % 8 ? round(b) : b, 0, 1);
        if (bank == SYMMETRIC_4PL)
            items[i] = tailor_item_binary(2, b, 0.125, 0.875);
        if (bank == RATINGS)
            items[i] = tailor_item_polytomous(i < LEVELS ? TAILOR_GRADED : TAILOR_PARTIAL_CREDIT, 1,
                                              steps, 2);
    }
    return count;
}

/* A processor that lacks an instruction set runs the widest that it has in its place. */
static void check_same_everywhere(const tailor_bank_spec *spec, const char *options, int examinees)
{
    rig made[SETS];
    for (int set = 0; set < SETS; set++) {
        g_setenv("TAILOR_ISA", INSTRUCTION_SETS[set], true);
        made[set] = rig_for(spec, options);
    }
    g_unsetenv("TAILOR_ISA");
    for (uint32_t examinee = 0; examinee < (uint32_t)examinees; examinee++) {
        for (int set = 0; set < SETS; set++) {
            g_autoptr(GRand) random = g_rand_new_with_seed(examinee);
            double theta[] = {g_rand_double_range(random, -2, 2),
                              g_rand_double_range(random, -2, 2)};
            tailor_test_reset(made[set].test, &(tailor_examinee){.seed = 1, .index = examinee});
            for (tailor_item_id item; (item = next_item(&made[set])) != TAILOR_NO_ITEM;)
                answer_as(&made[set], item, theta, random);
            const tailor_test *own = made[set].test, *first = made[0].test;
            size_t length = tailor_test_length(first);
            if (tailor_test_length(own) != length ||
                tailor_test_decision(own) != tailor_test_decision(first) ||
                memcmp(tailor_test_answers(own), tailor_test_answers(first),
                       length * sizeof(tailor_answer)) != 0)
                fail_msg("%s, %zu items: examinee %u differs under %s", options, spec->count,
                         examinee, INSTRUCTION_SETS[set]);
        }
    }
    for (int set = 0; set < SETS; set++)
        rig_free(&made[set]);
}

static void check_tied_banks(const char *rules, int examinees)
{
    g_autofree tailor_item *items = g_new(tailor_item, MOST_ITEMS);
    for (tied_bank bank = 0; bank < TIED_BANKS; bank++)
        for (size_t i = 0; i < G_N_ELEMENTS(ESTIMATORS); i++) {
            g_autofree char *options =
                g_strdup_printf("estimator=%s max-items=12 %s", ESTIMATORS[i], rules);
            check_same_everywhere(
                &(tailor_bank_spec){.count = fill_bank(bank, items), .items = items}, options,
                examinees);
        }
}

static void every_criterion_gives_the_same_items_on_every_processor(void **state)
{
    (void)state;
    g_auto(GStrv) criteria = g_strsplit(tailor_option_find("select")->placeholder, "|", -1);
    for (char **criterion = criteria; *criterion; criterion++) {
        g_autofree char *rules = g_strdup_printf("select=%s cut=-0.55,0.55", *criterion);
        check_tied_banks(rules, 60);
    }
}

static void exposure_and_stopping_are_the_same_on_every_processor(void **state)
{
    (void)state;
    static const char *const RULES[] = {
        "exposure=randomesque",
        "exposure=progressive max-exposure=1",
        "exposure=stratified",
        "exposure=priced max-exposure=1",
        "exposure=priced max-exposure=1 select=nearest",
        "se=1 min-items=1",
        "se=0 se-bands=0:4=1 min-items=1",
        "se=0 theta-change=0.35 min-items=1 max-step=0.7",
        "se=0 min-information=0.25 min-items=1",
        "cut=-0.5,0.5 classify=sprt indifference=0.5 alpha=0.3 beta=0.3 min-items=1",
        "cut=0 classify=glr min-items=1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        check_tied_banks(RULES[i], 60);
}

static void several_traits_are_the_same_on_every_processor(void **state)
{
    (void)state;
    g_autofree tailor_item *items = g_new(tailor_item, MOST_ITEMS);
    size_t count = fill_bank(TWO_SLOPES, items);
    for (size_t i = 0; i < count; i++) {
        items[i].slopes[0] = i < LEVELS;
        items[i].slopes[1] = i >= LEVELS;
    }
    const tailor_bank_spec spec = {.count = count, .items = items, .dimensions = 2};
    for (int i = 0; i < 6; i++) {
        g_autofree char *options =
            g_strdup_printf("estimator=%s select=%s max-items=10", ESTIMATORS[i / 2],
                            i % 2 ? "a-optimal" : "d-optimal");
        check_same_everywhere(&spec, options, 30);
    }
}

/* In the Rasch model, the most informative item is the nearest. Distances are in whole hundred
 * thousandths, so that they tie exactly. */
static tailor_item_id earliest_nearest(const rig *made, const bool *given)
{
    tailor_item_id best = TAILOR_NO_ITEM;
    double least = INFINITY, aim = round(1e5 * tailor_test_aim(made->test));
    for (tailor_item_id item = 0; item < tailor_bank_size(made->bank); item++) {
        double b = round(1e5 * tailor_item_threshold(tailor_bank_item(made->bank, item), 0));
        if (!given[item] && fabs(b - aim) < least) {
            least = fabs(b - aim);
            best = item;
        }
    }
    return best;
}

static void equal_and_mirrored_items_go_in_the_banks_order(void **state)
{
    (void)state;
    static const char *const OPTIONS[] = {"estimator=wle", "estimator=ml max-step=0.25",
                                          "estimator=wle select=nearest"};
    g_autofree tailor_item *items = g_new(tailor_item, MOST_ITEMS);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(OPTIONS); i++) {
        rig made = rig_of(items, fill_bank(i % 2 ? FEW_LEVELS : RASCH, items), OPTIONS[i / 2]);
        for (int examinee = 0; examinee < 50; examinee++) {
            bool given[MOST_ITEMS] = {0};
            double theta = g_rand_double_range(random, -2, 2);
            tailor_test_reset(made.test, &(tailor_examinee){0});
            for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;) {
                assert_int_equal(item, earliest_nearest(&made, given));
                given[item] = true;
                answer_as(&made, item, &theta, random);
            }
        }
        rig_free(&made);
    }
}

static void a_search_among_equal_items_weighs_only_one(void **state)
{
    (void)state;
    g_autofree tailor_item *items = g_new(tailor_item, MOST_ITEMS);
    for (size_t i = 0; i < MOST_ITEMS; i++)
        items[i] = tailor_item_binary(1, 0, 0, 1);
    rig made = rig_of(items, MOST_ITEMS, "exclude=1,2");
    assert_int_equal(next_item(&made), 2);
    tailor_selector *selector = &made.test->selector;
    tailor_query query = tailor_pool_query(&selector->pool);
    assert_int_equal(tailor_index_contenders(&selector->index, 0.3, &query, selector->items), 1);
    rig_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_criterion_gives_the_same_items_on_every_processor),
        cmocka_unit_test(exposure_and_stopping_are_the_same_on_every_processor),
        cmocka_unit_test(several_traits_are_the_same_on_every_processor),
        cmocka_unit_test(a_search_among_equal_items_weighs_only_one),
        cmocka_unit_test(equal_and_mirrored_items_go_in_the_banks_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
