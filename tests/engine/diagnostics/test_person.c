/* Person fit against Snijders' own formula and its null distribution, and the effort rule. */
#include "tailor/person.h"
#include "tailor/random.h"
#include "tailor/score.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ITEMS = 30, PEOPLE = 4000 };

typedef struct {
    tailor_bank *bank;
    tailor_design *design;
    tailor_scorer *scorer;
    tailor_answer answers[ITEMS];
    tailor_profile profile;
} trial;

static double slope_of(int i)
{
    return 0.8 + 0.3 * (i % 5);
}

static double difficulty_of(int i)
{
    return -2 + 4.0 * i / ITEMS;
}

static trial trial_new(tailor_model model, int dimensions, const char *estimator)
{
    tailor_item items[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        double b = difficulty_of(i);
        items[i] = model == TAILOR_BINARY
                       ? tailor_item_binary(slope_of(i), b, 0, 1)
                       : tailor_item_polytomous(model, slope_of(i), (double[]){b - 1, b, b + 1}, 3);
        items[i].slopes[0] = 0;
        items[i].slopes[i % dimensions] = slope_of(i);
    }
    trial made = {0};
    tailor_bank_spec spec = {.count = ITEMS, .items = items, .dimensions = dimensions};
    tailor_settings *settings = tailor_settings_new();
    assert_int_equal(tailor_settings_set(settings, "estimator", estimator, NULL), TAILOR_OK);
    assert_int_equal(tailor_bank_new(&spec, &made.bank, NULL), TAILOR_OK);
    assert_int_equal(tailor_design_new(made.bank, settings, &made.design, NULL), TAILOR_OK);
    assert_int_equal(tailor_scorer_new(made.design, &made.scorer, NULL), TAILOR_OK);
    tailor_settings_free(settings);
    return made;
}

static void trial_free(trial *old)
{
    tailor_scorer_free(old->scorer);
    tailor_design_free(old->design);
    tailor_bank_free(old->bank);
}

static double fit_of_person(trial *run, uint32_t person)
{
    tailor_stream ability = tailor_stream_for(1, person, TAILOR_RANDOM_ABILITY);
    tailor_stream luck = tailor_stream_for(1, person, TAILOR_RANDOM_ANSWER);
    double theta[] = {tailor_random_normal(ability, 0), tailor_random_normal(ability, 1)};
    for (uint32_t i = 0; i < ITEMS; i++) {
        const tailor_item *item = tailor_bank_item(run->bank, i);
        double eta = tailor_item_predictor(item, tailor_bank_dimensions(run->bank), theta);
        run->answers[i] =
            (tailor_answer){i, tailor_item_draw(item, eta, tailor_random_uniform(luck, i))};
    }
    tailor_estimate estimate;
    assert_int_equal(tailor_score(run->scorer, run->answers, ITEMS, &estimate, NULL), TAILOR_OK);
    tailor_scorer_profile(run->scorer, &run->profile);
    return tailor_person_fit(run->bank, run->answers, ITEMS, run->profile.theta);
}

/* For the 2PL and a MAP under N(0, 1): w = logit P, r = a and r0 = -theta. */
static double snijders(const tailor_answer *answers, double theta)
{
    double residual = 0, ww = 0, wr = 0, rr = 0;
    for (int i = 0; i < ITEMS; i++) {
        double r = slope_of(i), w = r * (theta - difficulty_of(i)), p = 1 / (1 + exp(-w));
        residual += (answers[i].category - p) * w;
        ww += p * (1 - p) * w * w;
        wr += p * (1 - p) * w * r;
        rr += p * (1 - p) * r * r;
    }
    double c = wr / rr;
    return (residual - c * theta) / sqrt(ww - 2 * c * wr + c * c * rr);
}

static void fit_matches_the_binary_formula(void **state)
{
    (void)state;
    trial run = trial_new(TAILOR_BINARY, 1, "map");
    for (uint32_t person = 0; person < 100; person++) {
        double fit = fit_of_person(&run, person);
        assert_true(fabs(fit - snijders(run.answers, run.profile.theta[0])) < 1e-3);
    }
    assert_true(isnan(tailor_person_fit(run.bank, run.answers, 2, run.profile.theta)));
    trial_free(&run);
}

static void expect_standard_normal(tailor_model model, int dimensions, const char *estimator)
{
    trial run = trial_new(model, dimensions, estimator);
    double mean = 0, square = 0, flagged = 0;
    for (uint32_t person = 0; person < PEOPLE; person++) {
        double fit = fit_of_person(&run, person);
        mean += fit / PEOPLE;
        square += fit * fit / PEOPLE;
        flagged += tailor_person_misfits(fit) ? 1.0 / PEOPLE : 0;
    }
    assert_true(fabs(mean) < 0.25);
    assert_true(fabs(sqrt(square - mean * mean) - 1) < 0.08);
    assert_true(flagged > 0.004 && flagged < 0.03);
    trial_free(&run);
}

static void fit_is_near_standard_normal_under_the_model(void **state)
{
    (void)state;
    expect_standard_normal(TAILOR_BINARY, 1, "wle");
    expect_standard_normal(TAILOR_GRADED, 1, "ml");
    expect_standard_normal(TAILOR_PARTIAL_CREDIT, 1, "eap");
    expect_standard_normal(TAILOR_GRADED, 2, "map");
}

static void rapid_guessing_has_a_floor_and_a_ceiling(void **state)
{
    (void)state;
    assert_float_equal(tailor_rapid_threshold(2), 1, 1e-9);
    assert_float_equal(tailor_rapid_threshold(45), 4.5, 1e-9);
    assert_float_equal(tailor_rapid_threshold(200), 10, 1e-9);
    assert_false(tailor_person_rushed(1, 4));
    assert_false(tailor_person_rushed(2, 20));
    assert_true(tailor_person_rushed(3, 20));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_matches_the_binary_formula),
        cmocka_unit_test(fit_is_near_standard_normal_under_the_model),
        cmocka_unit_test(rapid_guessing_has_a_floor_and_a_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
