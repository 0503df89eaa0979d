/* The jobs of calibration and linking, as a C program calls them. */
#include "tailor/assemble.h"
#include "tailor/calibration_job.h"
#include "tailor/joint.h"
#include "tailor/linking.h"
#include "tailor/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { ITEMS = 10, PEOPLE = 600 };

static tailor_item true_item(int number)
{
    return tailor_item_binary(1 + 0.1 * number, 0.3 * (number - 5), 0, 1);
}

static size_t starts[PEOPLE + 1];
static tailor_answer answers[PEOPLE * ITEMS];

static tailor_calibration_data pilot(void)
{
    tailor_answer *next = answers;
    for (uint32_t person = 0; person < PEOPLE; person++) {
        tailor_stream stream = tailor_stream_for(1, person, TAILOR_RANDOM_ANSWER);
        double theta = tailor_random_normal(tailor_stream_for(1, 0, TAILOR_RANDOM_ABILITY), person);
        for (uint32_t i = 0; i < ITEMS; i++) {
            tailor_item item = true_item((int)i);
            *next++ = (tailor_answer){i, tailor_item_draw(&item, item.slopes[0] * theta,
                                                          tailor_random_uniform(stream, i))};
        }
        starts[person + 1] = (size_t)(next - answers);
    }
    return (tailor_calibration_data){.responses = {PEOPLE, ITEMS, starts, answers}};
}

static void answers_alone_give_a_bank(void **state)
{
    (void)state;
    tailor_calibration_data data = pilot();
    for (size_t person = 0; person < PEOPLE; person++)
        answers[person * ITEMS].category ^= 1;
    tailor_calibration_settings settings = tailor_calibration_defaults(TAILOR_FAMILY_2PL);
    tailor_calibration_result *result;
    assert_int_equal(tailor_calibrate(&data, &settings, &result, NULL), TAILOR_OK);
    assert_true(result->fit->converged && result->bank[0].held_back);
    assert_string_equal(result->item_ids[ITEMS - 1], "10");
    for (int i = 1; i < ITEMS; i++) {
        assert_false(result->bank[i].held_back);
        assert_true(fabs(result->bank[i].item.slopes[0] - true_item(i).slopes[0]) <
                    4 * result->fit->items[i].errors.slopes[0]);
    }
    tailor_calibration_result_free(result);
}

static void refused(const tailor_calibration_data *data, tailor_calibration_settings settings,
                    tailor_status status)
{
    tailor_calibration_result *result;
    tailor_error err = {""};
    assert_int_equal(tailor_calibrate(data, &settings, &result, &err), status);
    assert_null(result);
    assert_true(err.message[0] != '\0' && !strstr(err.message, "--"));
}

static bool cancel(void *context, const char *stage, double fraction)
{
    (void)context, (void)stage, (void)fraction;
    return false;
}

static void bad_input_is_an_error(void **state)
{
    (void)state;
    tailor_calibration_data data = pilot();
    const tailor_calibration_settings bad[] = {
        {.family = TAILOR_FAMILIES},
        {.method = TAILOR_CALIBRATION_METHODS},
        {.method = TAILOR_METHOD_CONDITIONAL},
        {.method = TAILOR_METHOD_JML, .most_dimensions = 2},
        {.fewest_dimensions = 3, .most_dimensions = 2},
        {.most_dimensions = TAILOR_MAX_DIMENSIONS + 1},
        {.scale = NAN},
        {.categories = 5},
        {.focal_group = "north"},
        {.released = (const char *[]){"1", NULL}},
        {.difficulty_prior = &(tailor_parameter_prior){TAILOR_PRIOR_NORMAL, 0, 0}},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        refused(&data, bad[i], TAILOR_ERR_DESIGN);
    tailor_calibration_settings usual = tailor_calibration_defaults(TAILOR_FAMILY_2PL);
    refused(&(tailor_calibration_data){0}, usual, TAILOR_ERR_DATA);
    const tailor_answer wrong[] = {{ITEMS, 0}, {0, -1}, {0, 2}, {0, 99}, {1, 0}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        answers[0] = wrong[i];
        refused(&data, usual, TAILOR_ERR_DATA);
    }
}

static void every_method_can_be_cancelled(void **state)
{
    (void)state;
    static double abilities[PEOPLE] = {1};
    tailor_calibration_data data = pilot();
    data.abilities = abilities;
    tailor_calibration_settings settings = tailor_calibration_defaults(TAILOR_FAMILY_2PL);
    settings.progress = &(tailor_progress){.report = cancel};
    for (; settings.method < TAILOR_CALIBRATION_METHODS; settings.method++)
        refused(&data, settings, TAILOR_ERR_CANCELLED);
}

static void banks_link_by_their_ids(void **state)
{
    (void)state;
    tailor_item items[2][ITEMS];
    tailor_bank *banks[2];
    for (int i = 0; i < ITEMS; i++) {
        items[0][i] = true_item(i);
        items[1][i] = tailor_item_binary(items[0][i].slopes[0] / 2,
                                         2 * tailor_item_threshold(&items[0][i], 0) + 1, 0, 1);
    }
    for (int side = 0; side < 2; side++) {
        tailor_bank_spec spec = {.count = ITEMS, .items = items[side]};
        assert_int_equal(tailor_bank_new(&spec, &banks[side], NULL), TAILOR_OK);
    }
    tailor_linked_bank source = {.bank = banks[0]}, target = {.bank = banks[1]};
    tailor_linking_result *result;
    assert_int_equal(tailor_link_banks(source, target, NULL, &result, NULL), TAILOR_OK);
    assert_int_equal(result->count, ITEMS);
    assert_true(hypot(result->linking.slope - 2, result->linking.intercept - 1) < 1e-6);
    tailor_linking_result_free(result);
    tailor_linking_settings settings = {.progress = &(tailor_progress){.report = cancel}};
    assert_int_equal(tailor_link_banks(source, target, &settings, &result, NULL),
                     TAILOR_ERR_CANCELLED);
    assert_int_equal(tailor_link_banks(source, (tailor_linked_bank){0}, NULL, &result, NULL),
                     TAILOR_ERR_DATA);
    tailor_bank_free(banks[0]);
    tailor_bank_free(banks[1]);
}

static void single_fits_refuse_what_is_missing(void **state)
{
    (void)state;
    tailor_responses all = pilot().responses;
    tailor_calibration_spec spec = {.family = TAILOR_FAMILY_2PL};
    tailor_calibration *fit;
    tailor_posterior *posterior;
    tailor_unequal_forms forms;
    tailor_gibbs_options unknown = {.sampler = (tailor_sampler)7};
    tailor_linking linking;
    tailor_item item = true_item(0);
    const tailor_status statuses[] = {
        tailor_calibrate_em(NULL, &spec, &fit, NULL),
        tailor_calibrate_em(&all, NULL, &fit, NULL),
        tailor_calibrate_jml(NULL, &spec, false, &fit, NULL),
        tailor_calibrate_conditional(&all, NULL, &spec, &fit, NULL),
        tailor_calibrate_gibbs(NULL, &spec, NULL, &fit, &posterior, NULL),
        tailor_calibrate_gibbs(&all, &spec, &unknown, &fit, &posterior, NULL),
        tailor_calibrate_by(&all, &spec, NULL, &fit, &posterior, NULL),
        tailor_calibration_rotate(NULL, TAILOR_VARIMAX, NULL),
        tailor_find_unequal_forms(NULL, &spec, &forms, NULL),
        tailor_linking_find(NULL, 1, TAILOR_LINKING_HAEBARA, false, &linking, NULL),
        tailor_linking_find(&(tailor_item_pair){&item, NULL}, 1, TAILOR_LINKING_HAEBARA, false,
                            &linking, NULL),
        tailor_linking_find(&(tailor_item_pair){&item, &item}, 1, TAILOR_LINKING_METHODS, false,
                            &linking, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        assert_in_range(statuses[i], TAILOR_ERR_DATA, TAILOR_ERR_DESIGN);
    tailor_calibration_data data = pilot();
    refused(&data, (tailor_calibration_settings){.scale = 1e300}, TAILOR_ERR_DESIGN);
}

static void every_check_gives(tailor_status status, tailor_responses all,
                              const tailor_calibration *fit)
{
    static tailor_item_fit fits[ITEMS];
    tailor_item_shift shifts[ITEMS];
    tailor_mantel_haenszel odds[ITEMS];
    tailor_population populations[2];
    tailor_group groups[PEOPLE];
    for (size_t person = 0; person < PEOPLE; person++)
        groups[person] = person % 2 ? TAILOR_GROUP_FOCAL : TAILOR_GROUP_REFERENCE;
    tailor_review *review;
    tailor_review_data data = {.responses = &all, .calibration = fit};
    assert_int_equal(tailor_review_items(&data, &review, NULL), status);
    tailor_review_free(review);
    assert_int_equal(tailor_fit_items(&all, fit, fits, NULL), status);
    assert_int_equal(tailor_fit_dif(&all, fit, groups, populations, shifts, NULL), status);
    assert_int_equal(tailor_mantel_haenszel_dif(&all, fit, groups, odds, NULL), status);
    assert_int_equal(tailor_fit_dif(&all, fit, NULL, populations, shifts, NULL), TAILOR_ERR_DESIGN);
    assert_int_equal(tailor_fit_drift(&all, NULL, populations, shifts, NULL), TAILOR_ERR_DESIGN);
}

static void checks_refuse_answers_that_do_not_match_the_fit(void **state)
{
    (void)state;
    tailor_responses all = pilot().responses;
    tailor_calibration *fit;
    tailor_calibration_spec spec = {.family = TAILOR_FAMILY_2PL};
    assert_int_equal(tailor_calibrate_em(&all, &spec, &fit, NULL), TAILOR_OK);
    every_check_gives(TAILOR_OK, all, fit);
    every_check_gives(TAILOR_ERR_DESIGN, all, NULL);
    every_check_gives(TAILOR_ERR_DATA, (tailor_responses){PEOPLE, 3, starts, answers}, fit);
    every_check_gives(TAILOR_ERR_DATA, (tailor_responses){PEOPLE, ITEMS, NULL, answers}, fit);
    const tailor_answer wrong[] = {{999999, 0}, {4, 0}, {5, -1}, {5, 2}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        answers[5] = wrong[i];
        every_check_gives(TAILOR_ERR_DATA, all, fit);
    }
    all = pilot().responses;
    starts[3] = 1;
    every_check_gives(TAILOR_ERR_DATA, all, fit);
    tailor_calibration_free(fit);
}

static void assembly_refuses_a_count_without_values(void **state)
{
    (void)state;
    tailor_item items[] = {true_item(0), true_item(1), true_item(2)};
    tailor_bank *bank;
    assert_int_equal(tailor_bank_new(&(tailor_bank_spec){.count = 3, .items = items}, &bank, NULL),
                     TAILOR_OK);
    tailor_settings *settings = tailor_settings_new();
    assert_int_equal(tailor_settings_set(settings, "max-items", "2", NULL), TAILOR_OK);
    const tailor_assembly_request requests[] = {
        {.at_count = 1}, {.information_count = 1}, {.stage_count = 2}};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        tailor_assembly *assembly;
        tailor_error err;
        assert_int_equal(tailor_assemble(bank, settings, &requests[i], NULL, &assembly, &err),
                         TAILOR_ERR_DESIGN);
        assert_non_null(strstr(err.message, "no values"));
    }
    tailor_settings_free(settings);
    tailor_bank_free(bank);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_alone_give_a_bank),
        cmocka_unit_test(bad_input_is_an_error),
        cmocka_unit_test(every_method_can_be_cancelled),
        cmocka_unit_test(banks_link_by_their_ids),
        cmocka_unit_test(single_fits_refuse_what_is_missing),
        cmocka_unit_test(checks_refuse_answers_that_do_not_match_the_fit),
        cmocka_unit_test(assembly_refuses_a_count_without_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
