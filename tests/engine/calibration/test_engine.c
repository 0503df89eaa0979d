#include "algebra/matrix.h"
#include "calibration/common/item_step.h"
#include "calibration/common/preparation.h"
#include "tailor/factors.h"
#include "tailor/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        if (!(fabs((value) - (expected)) <= (tolerance)))                                          \
            fail_msg("%s is %.9g, not %.9g", #value, value, (double)(expected));                   \
    } while (0)

enum { ITEMS = 16, PEOPLE = 500 };

typedef struct {
    tailor_family family;
    tailor_link link;
    int dimensions;
} model;

static const model MODELS[] = {
    {TAILOR_FAMILY_2PL, TAILOR_LOGIT, 1},  {TAILOR_FAMILY_4PL, TAILOR_PROBIT, 1},
    {TAILOR_FAMILY_GPCM, TAILOR_LOGIT, 1}, {TAILOR_FAMILY_3PL, TAILOR_LOGIT, 2},
    {TAILOR_FAMILY_GPCM, TAILOR_LOGIT, 2}, {TAILOR_FAMILY_GRM, TAILOR_PROBIT, 2},
    {TAILOR_FAMILY_GRM, TAILOR_LOGIT, 4},
};
enum { MODEL_COUNT = sizeof MODELS / sizeof *MODELS };

static tailor_item make_item(model kind, int number)
{
    double b = (number % 5 - 2) * 0.4, slope = kind.link == TAILOR_PROBIT ? 1 : 1.7;
    tailor_item item = tailor_item_binary(slope, b, kind.family >= TAILOR_FAMILY_3PL ? 0.15 : 0,
                                          kind.family == TAILOR_FAMILY_4PL ? 0.93 : 1);
    if (kind.family >= TAILOR_FAMILY_GRM)
        item = tailor_item_polytomous(kind.family == TAILOR_FAMILY_GRM ? TAILOR_GRADED
                                                                       : TAILOR_PARTIAL_CREDIT,
                                      slope, (double[]){b - 0.9, b, b + 0.8}, 3);
    item.link = kind.link;
    for (int m = 0; m < kind.dimensions; m++)
        item.slopes[m] = m == number % kind.dimensions ? slope : 0.2;
    return item;
}

typedef struct {
    tailor_responses responses;
    size_t *starts;
    tailor_answer *answers;
} sample;

/* A tenth of the answers are missing. */
static sample simulate(model kind, uint32_t people)
{
    sample out = {.starts = calloc(people + 1, sizeof *out.starts),
                  .answers = calloc((size_t)people * ITEMS, sizeof *out.answers)};
    size_t count = 0;
    for (uint32_t person = 0; person < people; person++) {
        tailor_stream stream = tailor_stream_for(7, person, TAILOR_RANDOM_ANSWER);
        double theta[TAILOR_MAX_DIMENSIONS];
        for (uint32_t m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
            theta[m] = tailor_random_normal(stream, 2 * ITEMS + m);
        for (uint32_t i = 0; i < ITEMS; i++) {
            tailor_item item = make_item(kind, (int)i);
            double eta = tailor_item_predictor(&item, kind.dimensions, theta);
            if (tailor_random_uniform(stream, ITEMS + i) > 0.1)
                out.answers[count++] = (tailor_answer){
                    i, tailor_item_draw(&item, eta, tailor_random_uniform(stream, i))};
        }
        out.starts[person + 1] = count;
    }
    out.responses = (tailor_responses){people, ITEMS, out.starts, out.answers};
    return out;
}

static void release(const sample *data)
{
    free(data->starts);
    free(data->answers);
}

static tailor_calibration *calibrate(const sample *data, model kind, int threads)
{
    tailor_calibration_spec spec = {kind.family, kind.link, kind.dimensions, .threads = threads,
                                    .priors = tailor_item_priors_default()};
    tailor_calibration *fit;
    assert_int_equal(tailor_calibrate_em(&data->responses, &spec, &fit, NULL), TAILOR_OK);
    assert_true(fit->converged);
    return fit;
}

static const tailor_item_priors PRIORS = {{TAILOR_PRIOR_LOGNORMAL, 0.1, 0.5},
                                          {TAILOR_PRIOR_NORMAL, 0.3, 2},
                                          {TAILOR_PRIOR_BETA, 5, 17},
                                          {TAILOR_PRIOR_BETA, 20, 2},
                                          3};

static double log_posterior(const tailor_item *item, uint64_t mask,
                            const tailor_node_counts *counts)
{
    double total = tailor_item_log_prior(item, counts->dimensions, mask, &PRIORS, NULL);
    for (size_t node = 0; node < counts->nodes; node++) {
        tailor_curves curves;
        const double *theta = counts->theta + node * (size_t)counts->dimensions;
        tailor_item_curves(item, tailor_item_predictor(item, counts->dimensions, theta), &curves);
        for (size_t k = 0; k < (size_t)item->categories; k++)
            total += counts->counts[k * counts->nodes + node] * log(curves.probability[k]);
    }
    return total;
}

static void gradient_matches_finite_differences(void **state)
{
    (void)state;
    const double theta[] = {-1.5, 0.2, 1.1, 0.7, -0.4, 2, 0.9, -1, 0.1, 0.5, -0.8, 1.3};
    const double counts[] = {9, 4, 1, 3, 6, 2.5, 1, 5, 4, 0, 2, 8};
    for (const model *kind = MODELS; kind < MODELS + MODEL_COUNT; kind++) {
        tailor_item item = make_item(*kind, 1);
        tailor_node_counts nodes = {kind->dimensions, 3, theta, counts};
        uint64_t mask = tailor_family_parameters(kind->family, &item, kind->dimensions);
        tailor_item_derivatives derivatives;
        tailor_item_differentiate(&item, &nodes, &derivatives);
        tailor_item_log_prior(&item, kind->dimensions, mask, &PRIORS, &derivatives);
        for (int p = 0; p < derivatives.size; p++) {
            tailor_item up = item, down = item;
            *tailor_parameter(&up, kind->dimensions, p) += 1e-6;
            *tailor_parameter(&down, kind->dimensions, p) -= 1e-6;
            double rise = log_posterior(&up, mask, &nodes) - log_posterior(&down, mask, &nodes);
            assert_near(derivatives.gradient[p], rise / 2e-6, 1e-5 * fmax(1, fabs(rise / 2e-6)));
        }
    }
}

static void matrices_invert_or_are_refused(void **state)
{
    (void)state;
    enum { N = 11 };
    double matrix[N * N], factor[N * N], inverse[N * N];
    for (int i = 0; i < N * N; i++)
        matrix[i] = factor[i] = pow(0.8, abs(i / N - i % N));
    assert_true(tailor_matrix_factor(factor, N));
    tailor_matrix_invert(factor, N, inverse);
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++)
            assert_near(tailor_dot(matrix + i * N, inverse + j * N, N), i == j, 1e-12);
    assert_false(tailor_matrix_factor((double[]){1, 2, 2, 1}, 2));
}

static void instruction_sets_agree(void **state)
{
    (void)state;
    for (const model *kind = MODELS; kind < MODELS + MODEL_COUNT; kind++) {
        sample data = simulate(*kind, PEOPLE);
        setenv("TAILOR_ISA", "portable", 1);
        tailor_calibration *portable = calibrate(&data, *kind, 1);
        for (int widest = 0; widest < 2; widest++) {
            setenv("TAILOR_ISA", widest ? "" : "avx2", 1);
            tailor_calibration *fast = calibrate(&data, *kind, 1);
            assert_near(fast->log_likelihood, portable->log_likelihood, 0.01);
            for (size_t i = 0; i < ITEMS; i++) {
                const tailor_calibrated_item *left = &fast->items[i], *right = &portable->items[i];
                assert_near(left->item.slopes[0], right->item.slopes[0], 0.005);
                assert_near(left->errors.intercepts[0] / right->errors.intercepts[0], 1, 0.005);
            }
            tailor_calibration_free(fast);
        }
        tailor_calibration_free(portable);
        release(&data);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    const model kinds[] = {{TAILOR_FAMILY_GRM, TAILOR_LOGIT, 1},
                           {TAILOR_FAMILY_GRM, TAILOR_LOGIT, 4}};
    for (size_t k = 0; k < 2; k++) {
        /* One dimension takes a second thread only for many people. */
        sample data = simulate(kinds[k], k == 0 ? 60000 : PEOPLE);
        tailor_calibration *one = calibrate(&data, kinds[k], 1),
                           *three = calibrate(&data, kinds[k], 3);
        assert_near(three->log_likelihood, one->log_likelihood, 0);
        for (size_t i = 0; i < ITEMS; i++) {
            assert_near(three->items[i].item.slopes[0], one->items[i].item.slopes[0], 0);
            assert_near(three->items[i].errors.intercepts[1], one->items[i].errors.intercepts[1],
                        0);
        }
        tailor_calibration_free(one);
        tailor_calibration_free(three);
        release(&data);
    }
}

static void derived_values_match_the_worked_example(void **state)
{
    (void)state;
    tailor_item item = {TAILOR_GRADED, TAILOR_PROBIT, 3, 0, 1, {1, 1.5}, .intercepts = {1.2, -0.8}};
    tailor_calibration population = {.dimensions = 2, .covariance = {1, 0, 0, 1}};
    tailor_factor_item derived = tailor_item_factors(&item, &population);
    assert_near(derived.discrimination, 1.8028, 1e-4);
    assert_near(derived.difficulties[0], -0.6656, 1e-4);
    assert_near(derived.difficulties[1], 0.4438, 1e-4);
    assert_near(derived.cosines[0], 0.5547, 1e-4);
    assert_near(derived.cosines[1], 0.8321, 1e-4);
    assert_near(derived.loadings[0], 0.4851, 1e-4);
    assert_near(derived.loadings[1], 0.7276, 1e-4);
    assert_near(derived.thresholds[0], -1.2 / sqrt(4.25), 1e-12);
    assert_near(derived.communality, 3.25 / 4.25, 1e-12);
}

/* Leaving out the perfect scorer leaves item 2 with no right answer, and without that item the
 * second person's score is perfect. */
static void screening_repeats_until_nothing_is_extreme(void **state)
{
    (void)state;
    const tailor_answer answers[] = {{0, 1}, {1, 1}, {2, 1}, {0, 1}, {1, 1}, {2, 0},
                                     {0, 1}, {1, 0}, {2, 0}, {0, 0}, {1, 1}, {2, 0}};
    tailor_responses responses = {5, 3, (size_t[]){0, 3, 6, 9, 12, 12}, answers};
    tailor_prepared prepared;
    tailor_calibration *fit;
    assert_int_equal(tailor_prepare(&responses, &(tailor_calibration_spec){0},
                                    TAILOR_DROP_EXTREME_PEOPLE, &prepared, &fit, NULL),
                     TAILOR_OK);
    assert_int_equal(fit->items[2].status, TAILOR_ITEM_ALL_LOWEST);
    assert_int_equal(fit->extreme_people, 2);
    assert_int_equal(fit->empty_people, 1);
    assert_int_equal(fit->people, 2);
    assert_int_equal(prepared.responses.starts[5], 4);
    tailor_prepared_release(&prepared);
    tailor_calibration_free(fit);
}

static bool refuse(void *context, const char *stage, double fraction)
{
    (void)context;
    (void)stage;
    return fraction == 0;
}

static void a_fit_can_be_cancelled(void **state)
{
    (void)state;
    sample data = simulate(MODELS[0], PEOPLE);
    tailor_calibration_spec spec = {TAILOR_FAMILY_2PL,
                                    .progress = &(tailor_progress){refuse, NULL}};
    tailor_calibration *fit;
    assert_int_equal(tailor_calibrate_em(&data.responses, &spec, &fit, NULL), TAILOR_ERR_CANCELLED);
    assert_null(fit);
    release(&data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradient_matches_finite_differences),
        cmocka_unit_test(matrices_invert_or_are_refused),
        cmocka_unit_test(instruction_sets_agree),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(derived_values_match_the_worked_example),
        cmocka_unit_test(screening_repeats_until_nothing_is_extreme),
        cmocka_unit_test(a_fit_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
