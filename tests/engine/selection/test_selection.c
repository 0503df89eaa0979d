/* Each criterion against a brute-force evaluation of its definition. */
#include "tests/engine/fixtures.h"

#include "loop/test.h"

typedef struct {
    double aim, weights[DENSE];
} viewpoint;

typedef double definition(const tailor_item *item, const viewpoint *from);

static double information(const tailor_item *item, const viewpoint *from)
{
    return tailor_item_information(item, from->aim);
}

static double information_at_cut(const tailor_item *item, const viewpoint *from)
{
    return tailor_item_information(item, from->aim <= 0.1 ? -0.8 : 1);
}

static double nearness(const tailor_item *item, const viewpoint *from)
{
    if (item->model == TAILOR_NOMINAL)
        return -fabs(tailor_item_threshold(item, 0) - from->aim);
    double mean = 0;
    for (int k = 0; k < item->categories - 1; k++)
        mean -= item->intercepts[k] / item->slopes[0] / (item->categories - 1);
    return -fabs(mean - from->aim);
}

static double mean_information(const tailor_item *item, const viewpoint *from)
{
    double total = 0;
    for (int q = 0; q < DENSE; q++)
        total += from->weights[q] * tailor_item_information(item, dense_theta(q));
    return total;
}

static double divergence(const tailor_item *item, const viewpoint *from)
{
    tailor_curves here, there;
    tailor_item_curves(item, item->slopes[0] * from->aim, &here);
    double total = 0;
    for (int q = 0; q < DENSE; q++) {
        tailor_item_curves(item, item->slopes[0] * dense_theta(q), &there);
        for (int k = 0; k < item->categories; k++)
            total += from->weights[q] * here.probability[k] *
                     log(here.probability[k] / there.probability[k]);
    }
    return total;
}

static double minus_expected_variance(const tailor_item *item, const viewpoint *from)
{
    double total = 0;
    for (int k = 0; k < item->categories; k++) {
        double after[DENSE], likelihood = 0;
        for (int q = 0; q < DENSE; q++)
            likelihood += after[q] =
                from->weights[q] * chance(item, k, item->slopes[0] * dense_theta(q));
        total -= likelihood * pow(dense_moments(after).se, 2);
    }
    return total;
}

static bool was_given(const rig *made, tailor_item_id item)
{
    for (size_t i = 0; i < tailor_test_length(made->test); i++)
        if (tailor_test_answers(made->test)[i].item == item)
            return true;
    return false;
}

/* How many of the items left come before this one. */
static size_t rank_of(const rig *made, tailor_item_id chosen, definition *value,
                      const viewpoint *from)
{
    double own = value(tailor_bank_item(made->bank, chosen), from);
    size_t rank = 0;
    for (tailor_item_id item = 0; item < tailor_bank_size(made->bank); item++) {
        double other = value(tailor_bank_item(made->bank, item), from);
        rank += !was_given(made, item) && (other > own || (other == own && item < chosen));
    }
    return rank;
}

/* precision is that of the criterion's prior; negative if it weighs nothing. */
static void check_criterion(rig made, definition *value, double precision, int examinees)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int examinee = 0; examinee < examinees; examinee++) {
        double theta = g_rand_double_range(random, -3.5, 3.5);
        tailor_test_reset(made.test, &(tailor_examinee){0});
        for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;) {
            viewpoint from = {.aim = tailor_test_aim(made.test)};
            if (precision >= 0)
                dense_posterior(made.bank, tailor_test_answers(made.test),
                                tailor_test_length(made.test), precision, from.weights);
            assert_int_equal(rank_of(&made, item, value, &from), 0);
            answer_as(&made, item, &theta, random);
        }
    }
    rig_free(&made);
}

static void pointwise_criteria_are_exact(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (kind model = 0; model <= MIXED; model++) {
        check_criterion(random_rig(random, model, 400, 3, "se=0 max-items=25"), information, -1,
                        12);
        check_criterion(random_rig(random, model, 90, 12, "se=0 max-items=90 estimator=eap"),
                        information, -1, 3);
    }
    check_criterion(random_rig(random, THREE_PL, 5000, 1, "se=0 max-items=150"), information, -1,
                    2);
    check_criterion(random_rig(random, MIXED, 400, 2, "se=0 select=nearest"), nearness, -1, 10);
    check_criterion(random_rig(random, MIXED, 400, 2, "se=0 select=cut cut=-0.8,1"),
                    information_at_cut, -1, 10);
}

static void weighted_criteria_are_exact(void **state)
{
    (void)state;
    const struct {
        const char *name;
        definition *value;
        double precision;
    } criteria[] = {
        {"likelihood-information", mean_information, 0},
        {"posterior-information", mean_information, 1},
        {"kl", divergence, 0},
        {"posterior-kl", divergence, 1},
        {"variance", minus_expected_variance, 1},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t c = 0; c < G_N_ELEMENTS(criteria); c++) {
        g_autofree char *options = g_strdup_printf("se=0 max-items=12 select=%s", criteria[c].name);
        check_criterion(random_rig(random, THREE_PL, 70, 3, options), criteria[c].value,
                        criteria[c].precision, 3);
        check_criterion(random_rig(random, MIXED, 40, 3, options), criteria[c].value,
                        criteria[c].precision, 2);
        /* The posterior ends narrower than the grid's step. */
        check_criterion(random_rig(random, GRADED, 60, 7.5, options), criteria[c].value,
                        criteria[c].precision, 1);
    }
}

static void ties_go_to_the_earlier_item(void **state)
{
    (void)state;
    tailor_item items[200];
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        items[i] = tailor_item_binary(1, (double)(i % 4) - 1.5, 0, 1);
    check_criterion(rig_of(items, G_N_ELEMENTS(items), "se=0 max-items=120 start=0.1"), information,
                    -1, 4);
}

static void the_aim_moves_at_most_max_step(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    rig made = random_rig(random, TWO_PL, 100, 2, "start=-1");
    for (int step = 0; step < 4; step++) {
        tailor_item_id item = next_item(&made);
        assert_near(tailor_test_aim(made.test), -1 + 0.7 * step, 1e-12);
        tailor_test_respond(made.test, item, tailor_bank_item(made.bank, item)->slopes[0] > 0,
                            NULL);
        assert_near(tailor_test_estimate(made.test).theta, 4, 0);
    }
    tailor_test_reset(made.test, &(tailor_examinee){.prior_mean = 1.5, .prior_sd = 0.5});
    assert_near(tailor_test_aim(made.test), 1.5, 0);
    rig_free(&made);
}

static void randomesque_is_even_among_the_best(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    /* Slopes this alike make many near ties. */
    rig made = random_rig(random, TWO_PL, 600, 0.45,
                          "se=0 max-items=20 exposure=randomesque randomesque=6");
    double counts[6] = {0}, theta = 0.5;
    for (uint32_t examinee = 0; examinee < 90; examinee++) {
        tailor_test_reset(made.test, &(tailor_examinee){.seed = 1, .index = examinee});
        for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;) {
            size_t rank =
                rank_of(&made, item, information, &(viewpoint){.aim = tailor_test_aim(made.test)});
            double aim, drawn = tailor_random_uniform(tailor_test_situation(made.test, &aim).stream,
                                                      TAILOR_MAX_ITEMS);
            assert_int_equal(rank, (size_t)(6 * drawn));
            counts[rank % 6]++;
            answer_as(&made, item, &theta, random);
        }
    }
    for (size_t rank = 0; rank < 6; rank++)
        assert_near(counts[rank], 300, 60);
    rig_free(&made);
}

static void count_first_items(const char *options, double counts[4])
{
    const tailor_item items[] = {tailor_item_binary(1, 0, 0, 1), tailor_item_binary(1, 0.1, 0, 1),
                                 tailor_item_binary(1, 2, 0, 1), tailor_item_binary(1, 3, 0, 1)};
    rig made = rig_of(items, 4, options);
    memset(counts, 0, 4 * sizeof *counts);
    for (uint32_t examinee = 0; examinee < 4000; examinee++) {
        tailor_test_reset(made.test, &(tailor_examinee){.seed = 1, .index = examinee});
        counts[next_item(&made) % 4]++;
    }
    rig_free(&made);
}

static void chance_covers_the_first_item(void **state)
{
    (void)state;
    double counts[4];
    count_first_items("exposure=randomesque randomesque=2", counts);
    assert_near(counts[0], 2000, 120);
    assert_near(counts[2] + counts[3], 0, 0);
    const char *const even[] = {"select=random", "exposure=randomesque randomesque=7",
                                "exposure=progressive max-exposure=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(even); i++) {
        count_first_items(even[i], counts);
        for (size_t item = 0; item < 4; item++)
            assert_near(counts[item], 1000, 100);
    }
}

/* The engine may take the range of the chance part a little low. */
static tailor_item_id best_blend(const rig *made, double share, double range)
{
    double aim = tailor_test_aim(made->test), most = 0, best = -1;
    uint64_t key = tailor_test_situation(made->test, &aim).noise_key;
    tailor_item_id winner = TAILOR_NO_ITEM, count = (tailor_item_id)tailor_bank_size(made->bank);
    for (tailor_item_id item = 0; item < count; item++)
        if (!was_given(made, item))
            most = fmax(most, tailor_item_information(tailor_bank_item(made->bank, item), aim));
    for (tailor_item_id item = 0; item < count; item++) {
        double noise = range * tailor_noise(key, item);
        double value =
            (1 - share) * noise +
            share * tailor_item_information(tailor_bank_item(made->bank, item), aim) / most;
        if (!was_given(made, item) && value > best) {
            best = value;
            winner = item;
        }
    }
    return winner;
}

static void progressive_follows_its_definition(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    rig made = random_rig(random, THREE_PL, 500, 2.5, "se=0 max-items=30 exposure=progressive");
    double theta = -0.7;
    for (uint32_t examinee = 0; examinee < 20; examinee++) {
        tailor_test_reset(made.test, &(tailor_examinee){.seed = 2, .index = examinee});
        for (tailor_item_id item; (item = next_item(&made)) != TAILOR_NO_ITEM;) {
            size_t length = tailor_test_length(made.test);
            double share = (double)length / 30;
            assert_true(length == 0 || item == best_blend(&made, share, 1) ||
                        item == best_blend(&made, share, 0.995));
            answer_as(&made, item, &theta, random);
        }
    }
    rig_free(&made);
}

static void stratified_saves_the_steep_items_for_last(void **state)
{
    (void)state;
    tailor_item items[120];
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        items[i] = tailor_item_binary(0.5 + 0.01 * (double)i, (double)(i * 7 % 40) / 8 - 2.5, 0, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    rig made = rig_of(items, G_N_ELEMENTS(items),
                      "se=0 max-items=12 exposure=stratified strata=3 randomesque=1");
    assert_int_equal(take_test(&made, 0.4, random), 12);
    assert_near(tailor_item_threshold(&items[tailor_test_answers(made.test)[0].item], 0), 0, 1e-12);
    for (size_t i = 0; i < 12; i++)
        assert_int_equal(tailor_test_answers(made.test)[i].item / 40, i / 4);
    rig_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointwise_criteria_are_exact),
        cmocka_unit_test(weighted_criteria_are_exact),
        cmocka_unit_test(ties_go_to_the_earlier_item),
        cmocka_unit_test(the_aim_moves_at_most_max_step),
        cmocka_unit_test(randomesque_is_even_among_the_best),
        cmocka_unit_test(chance_covers_the_first_item),
        cmocka_unit_test(progressive_follows_its_definition),
        cmocka_unit_test(stratified_saves_the_steep_items_for_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
