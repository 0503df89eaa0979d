/* The vector likelihood against the plain item model, and the sampler's coordinates against finite
 * differences. */
#include "calibration/gibbs/coordinates.h"
#include "calibration/marginal/adjacent_kernels.h"
#include "tailor/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { POINTS = 24, CASES = 50 };

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance * (1 + fabs(expected))))
        fail_msg("%.12g is not %.12g", actual, expected);
}

static double between(uint32_t example, uint32_t index, double low, double high)
{
    tailor_stream stream = tailor_stream_for(1, example, TAILOR_RANDOM_PARAMETER);
    return low + (high - low) * tailor_random_uniform(stream, index);
}

static tailor_logistic random_item(uint32_t example)
{
    return (tailor_logistic){{between(example, 0, -2, 2), between(example, 1, 0.3, 3),
                              between(example, 2, 0.01, 0.3), between(example, 3, 0.8, 0.99)}};
}

/* counts are of wrong and then right answers. */
static void add_plainly(const tailor_logistic *logistic, double theta, const double *counts,
                        tailor_quadratic *of_item, tailor_quadratic *of_theta)
{
    tailor_item item = tailor_logistic_item(logistic);
    tailor_curves curves;
    double jacobian[6];
    tailor_item_curves(&item, item.slopes[0] * theta, &curves);
    tailor_item_jacobian(&item, item.slopes[0] * theta, &curves, jacobian);
    for (int k = 0; k < 2; k++) {
        double p = curves.probability[k];
        double derivative[] = {jacobian[k], jacobian[k] * theta, jacobian[2 + k], jacobian[4 + k]};
        of_item->value += counts[k] * log(p);
        of_theta->gradient[0] += counts[k] * curves.first[k] * item.slopes[0] / p;
        for (int i = 0; i < TAILOR_PARAMETERS; i++) {
            of_item->gradient[i] += counts[k] * derivative[i] / p;
            for (int j = 0; j <= i; j++)
                of_item->information[i][j] +=
                    (counts[0] + counts[1]) * derivative[i] * derivative[j] / p;
        }
    }
    of_theta->information[0][0] += (counts[0] + counts[1]) * tailor_item_information(&item, theta);
}

static void check_item(const tailor_binomial_kernels *kernels, uint32_t example)
{
    tailor_logistic item = random_item(example);
    double theta[POINTS];
    double right[POINTS];
    double wrong[POINTS];
    tailor_quadratic expected = {0};
    tailor_quadratic unused = {0};
    for (uint32_t i = 0; i < POINTS; i++) {
        theta[i] = between(example, 10 + i, -5, 5);
        wrong[i] = i % 3;
        right[i] = i % 5;
        add_plainly(&item, theta[i], (double[]){wrong[i], right[i]}, &expected, &unused);
    }
    tailor_quadratic found;
    int free = 2 + (int)example % 3;
    kernels->item(&item, free, &(tailor_item_counts){POINTS, theta, right, wrong}, &found);
    assert_near(found.value, expected.value, 1e-10);
    for (int i = 0; i < free; i++) {
        assert_near(found.gradient[i], expected.gradient[i], 1e-10);
        for (int j = 0; j <= i; j++)
            assert_near(found.information[i][j], expected.information[i][j], 1e-10);
    }
}

static void check_ability(const tailor_binomial_kernels *kernels, uint32_t example)
{
    double theta = between(example, 9, -4, 4);
    double rows[TAILOR_PARAMETERS][POINTS];
    double right[POINTS];
    double wrong[POINTS];
    tailor_quadratic of_items = {0};
    tailor_quadratic expected = {0};
    for (uint32_t i = 0; i < POINTS; i++) {
        tailor_logistic item = random_item(example + i);
        for (int row = 0; row < TAILOR_PARAMETERS; row++)
            rows[row][i] = item.at[row];
        wrong[i] = i % 2;
        right[i] = i % 3;
        add_plainly(&item, theta, (double[]){wrong[i], right[i]}, &of_items, &expected);
    }
    tailor_quadratic found;
    tailor_ability_counts counts = {POINTS, {rows[0], rows[1], rows[2], rows[3]}, right, wrong};
    kernels->ability(theta, &counts, &found);
    assert_near(found.value, of_items.value, 1e-10);
    assert_near(found.gradient[0], expected.gradient[0], 1e-10);
    assert_near(found.information[0][0], expected.information[0][0], 1e-10);
}

static void every_instruction_set_matches_the_item_model(void **state)
{
    (void)state;
    for (int isa = 0; isa <= (int)tailor_isa_best(); isa++)
        for (uint32_t example = 0; example < CASES; example++) {
            check_item(TAILOR_KERNELS(tailor_binomial, isa), example);
            check_ability(TAILOR_KERNELS(tailor_binomial, isa), example);
        }
}

static void check_adjacent(const tailor_adjacent_kernels *kernels, uint32_t example)
{
    enum { NODES = 32, CELLS = NODES * TAILOR_MAX_NOMINAL_CATEGORIES };
    tailor_item item = {.model = example % 2 ? TAILOR_NOMINAL : TAILOR_PARTIAL_CREDIT,
                        .categories = 2 + (int)example % (TAILOR_MAX_NOMINAL_CATEGORIES - 1),
                        .slopes = {between(example, 0, -1, 2.5)},
                        .upper = 1};
    for (uint32_t k = 0; (int)k + 1 < item.categories; k++) {
        item.intercepts[k] = between(example, 1 + k, -2, 2);
        item.scoring[k] = example % 2 ? between(example, 20 + k, -2, 2) : 0;
    }
    double theta[NODES], people[CELLS];
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        theta[cell % NODES] = -6 + 0.4 * (cell % NODES);
        people[cell] = between(example, 40 + cell, 0, 5);
    }
    tailor_node_counts counts = {1, NODES, theta, people};
    tailor_item_derivatives plain, quick;
    tailor_item_differentiate(&item, &counts, &plain);
    kernels->differentiate(&item, &counts, &quick);
    assert_int_equal(quick.size, plain.size);
    for (int p = 0; p < plain.size; p++)
        assert_near(quick.gradient[p], plain.gradient[p], 1e-9);
    for (int at = 0; at < plain.size * plain.size; at++)
        assert_near(quick.information[at], plain.information[at], 1e-9);
    float logs[CELLS];
    kernels->tabulate(&item, theta, NODES, logs);
    for (int node = 0; node < NODES; node++) {
        tailor_curves curves;
        tailor_item_curves(&item, item.slopes[0] * theta[node], &curves);
        for (int k = 0; k < item.categories; k++)
            assert_near(logs[k * NODES + node], log(curves.probability[k]), 1e-6);
    }
}

static void adjacent_kernels_match_the_item_model(void **state)
{
    (void)state;
    for (int isa = 0; isa <= (int)tailor_isa_best(); isa++)
        for (uint32_t example = 0; example < CASES; example++)
            check_adjacent(TAILOR_KERNELS(tailor_adjacent_kernel_table, isa), example);
}

static void check_chart(const tailor_logistic *item, tailor_coordinates point)
{
    tailor_chart chart;
    assert_true(tailor_chart_at(&point, TAILOR_PARAMETERS, &chart));
    for (int i = 0; i < TAILOR_PARAMETERS; i++) {
        assert_near(chart.item.at[i], item->at[i], 1e-10);
        tailor_coordinates moved = point;
        tailor_chart next;
        moved.at[i] += 1e-8;
        assert_true(tailor_chart_at(&moved, TAILOR_PARAMETERS, &next));
        assert_near((next.log_determinant - chart.log_determinant) / 1e-8,
                    chart.log_determinant_gradient[i], 1e-4);
        for (int row = 0; row < TAILOR_PARAMETERS; row++)
            assert_near((next.item.at[row] - chart.item.at[row]) / 1e-8, chart.jacobian[row][i],
                        1e-4);
    }
    double curve =
        chart.jacobian[0][0] * chart.jacobian[1][1] - chart.jacobian[0][1] * chart.jacobian[1][0];
    assert_near(chart.log_determinant,
                log(fabs(curve * chart.jacobian[2][2] * chart.jacobian[3][3])), 1e-10);
}

static void coordinates_invert_and_have_the_right_jacobian(void **state)
{
    (void)state;
    for (uint32_t example = 0; example < CASES; example++) {
        tailor_logistic item = random_item(example);
        check_chart(&item, tailor_coordinates_of(&item, example % TAILOR_CHARTS,
                                                 between(example, 4, -0.5, 0.5)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_matches_the_item_model),
        cmocka_unit_test(adjacent_kernels_match_the_item_model),
        cmocka_unit_test(coordinates_invert_and_have_the_right_jacobian),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
