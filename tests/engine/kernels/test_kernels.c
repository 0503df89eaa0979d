/* Every instruction set that this processor runs, against the item model and the portable path. */
#include "tests/engine/fixtures.h"

#include "estimation/tables.h"

enum { COUNT = 37, ROOM = 40, NODES = 128 };

static const tailor_kernels *kernels_for(tailor_isa isa)
{
    return TAILOR_KERNELS(tailor_core_kernels, isa);
}

static void sums_over_answers_match_the_model(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 50; trial++) {
        tailor_logistic_block blocks[ROOM / TAILOR_BLOCK];
        double theta = g_rand_double_range(random, -4, 4), height = 0, informations[COUNT];
        tailor_derivatives sum = {0};
        for (size_t i = 0; i < ROOM; i++)
            tailor_logistic_set(blocks, i, NULL, 0);
        for (size_t i = 0; i < COUNT; i++) {
            tailor_item item = random_item(random, (kind)(i % 3), 4);
            int category = g_rand_boolean(random);
            tailor_logistic_set(blocks, i, &item, category);
            tailor_derivatives own = tailor_answer_derivatives(&item, category, theta);
            sum.score += own.score;
            sum.observed += own.observed;
            sum.information += informations[i] = own.information;
            sum.information_slope += (tailor_item_information(&item, theta + 1e-6) -
                                      tailor_item_information(&item, theta - 1e-6)) /
                                     2e-6;
            sum.skew += own.skew;
            height += log(chance(&item, category, item.slopes[0] * theta));
        }
        for (tailor_isa isa = 0; isa <= tailor_isa_best(); isa++) {
            tailor_derivatives fast = kernels_for(isa)->derivatives(blocks, COUNT, theta);
            assert_near(fast.score, sum.score, 1e-11);
            assert_near(fast.observed, sum.observed, 1e-11);
            assert_near(fast.information, sum.information, 1e-11);
            assert_near(fast.information_slope, sum.information_slope, 1e-7);
            assert_near(fast.skew, sum.skew, 1e-11);
            assert_near(kernels_for(isa)->log_likelihood(blocks, COUNT, theta), height, 1e-11);
            double each[ROOM];
            kernels_for(isa)->information(blocks, COUNT, theta, each);
            for (size_t i = 0; i < COUNT; i++)
                assert_near(each[i] / informations[i], 1, 1e-12);
        }
    }
}

static void answers_and_probabilities_match_the_model(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (uint32_t trial = 0; trial < 100; trial++) {
        tailor_item item = random_item(random, MIXED, 3);
        int category = g_rand_int_range(random, 0, item.categories);
        uint32_t examinees[ROOM];
        double etas[ROOM];
        for (size_t i = 0; i < ROOM; i++) {
            examinees[i] = g_rand_int(random);
            etas[i] = g_rand_double_range(random, -8, 8);
        }
        for (tailor_isa isa = 0; isa <= tailor_isa_best(); isa++) {
            int32_t drawn[ROOM];
            double values[ROOM];
            for (size_t i = 0; i < ROOM; i++)
                values[i] = 3;
            kernels_for(isa)->multiply_probability(&item, category, 0.5, etas, COUNT, values);
            kernels_for(isa)->draw_answers(&item, tailor_stream_for(9, 0, TAILOR_RANDOM_ANSWER),
                                           trial, examinees, etas, COUNT, drawn);
            for (size_t i = 0; i < COUNT; i++) {
                double uniform = tailor_random_uniform(
                    tailor_stream_for(9, examinees[i], TAILOR_RANDOM_ANSWER), trial);
                assert_int_equal(drawn[i], tailor_item_draw(&item, etas[i], uniform));
                assert_near(values[i] / chance(&item, category, etas[i]), 1.5, 1e-11);
            }
        }
    }
}

static size_t plain_peaks(const double *row, double margin, uint32_t *out)
{
    double top = -INFINITY;
    size_t count = 0;
    for (size_t q = 0; q < NODES; q++)
        top = fmax(top, row[q]);
    for (uint32_t q = 0; q < NODES; q++)
        if (row[q] >= top - margin && (q == 0 || row[q] > row[q - 1]) &&
            (q + 1 == NODES || row[q] >= row[q + 1]))
            out[count++] = q;
    return count;
}

static double plain_bend(const double *row, const double *weights)
{
    double sharpest = 0;
    for (size_t q = 1; q + 1 < NODES; q++)
        sharpest =
            weights[q] >= 0.9 ? fmax(sharpest, 2 * row[q] - row[q - 1] - row[q + 1]) : sharpest;
    return sharpest;
}

static void rows_match_plain_loops_and_the_portable_path(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 50; trial++) {
        double a[NODES + TAILOR_BLOCK] = {0}, b[NODES + TAILOR_BLOCK] = {0}, sum[NODES],
                         rule[NODES], weights[2][NODES];
        double product = 0, top = -INFINITY;
        for (size_t q = 0; q < NODES; q++) {
            a[q] = g_rand_int_range(random, -5, 0);
            b[q] = g_rand_int_range(random, -5, 0);
            rule[q] = g_rand_double(random);
            product += a[q] * rule[q] * b[q];
            top = fmax(top, a[q] + b[q]);
        }
        kernels_for(0)->weigh(a, b, rule, NODES, weights[0]);
        tailor_moments portable = kernels_for(0)->moments(weights[0], a, NODES);
        for (tailor_isa isa = 0; isa <= tailor_isa_best(); isa++) {
            const tailor_kernels *kernels = kernels_for(isa);
            kernels->add_row(a, b, NODES, sum);
            uint32_t expected[NODES], found[NODES];
            size_t count = plain_peaks(sum, 2.5, expected);
            assert_int_equal(kernels->peaks(a, b, NODES, 2.5, found), count);
            assert_memory_equal(found, expected, count * sizeof *found);
            double pair[2];
            kernels->weighted_sums(a, rule, b, NODES, pair);
            assert_near(pair[1], product, 1e-11);
            assert_near(kernels->sharpest_bend(a, b, rule, 0.9, NODES), plain_bend(sum, rule), 0);
            kernels->weigh(a, b, rule, NODES, weights[1]);
            tailor_moments fast = kernels->moments(weights[1], a, NODES);
            assert_near(fast.mean, portable.mean, 1e-12);
            assert_near(fast.variance, portable.variance, 1e-12);
            for (size_t q = 0; q < NODES; q++)
                assert_near(weights[1][q], rule[q] * exp(a[q] + b[q] - top), 1e-14);
        }
    }
}

static void gates_are_the_same_on_every_instruction_set(void **state)
{
    (void)state;
    enum { ITEMS = 4001 };
    static uint32_t indices[ITEMS];
    static float gates[ITEMS], draws[2][ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) {
        indices[i] = i;
        gates[i] = 0.3F;
    }
    uint64_t key = tailor_random_bits(tailor_stream_for(5, 6, TAILOR_RANDOM_GATE), 0);
    TAILOR_KERNELS(tailor_search, 0)->draw_at(key, indices, ITEMS, draws[0]);
    for (tailor_isa isa = 0; isa <= tailor_isa_best(); isa++) {
        uint8_t flags[ITEMS];
        memset(flags, 5, ITEMS);
        TAILOR_KERNELS(tailor_search, isa)->draw_at(key, indices, ITEMS, draws[1]);
        assert_memory_equal(draws[0], draws[1], sizeof draws[0]);
        TAILOR_KERNELS(tailor_search, isa)->close_gates(draws[1], gates, ITEMS, 4, flags);
        double open = 0;
        for (size_t i = 0; i < ITEMS; i++) {
            assert_int_equal(flags[i], draws[0][i] < 0.3F ? 1 : 5);
            open += flags[i] == 1;
        }
        assert_near(open / ITEMS, 0.3, 0.025);
    }
}

/* Neighbouring items, and items a power of two apart, are open together by chance alone. */
static void luck_is_independent_between_items(void **state)
{
    (void)state;
    enum { PEOPLE = 40000 };
    for (uint32_t gap = 1; gap <= 512; gap *= 2) {
        double cells[4][4] = {{0}}, chi_squared = 0;
        for (uint32_t person = 0; person < PEOPLE; person++) {
            uint64_t key = tailor_random_bits(tailor_stream_for(1, person, TAILOR_RANDOM_GATE), 0);
            cells[(int)(4 * tailor_noise(key, 7))][(int)(4 * tailor_noise(key, 7 + gap))]++;
        }
        for (int cell = 0; cell < 16; cell++)
            chi_squared += pow(cells[cell / 4][cell % 4] - PEOPLE / 16.0, 2) / (PEOPLE / 16.0);
        assert_true(chi_squared < 45);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_over_answers_match_the_model),
        cmocka_unit_test(answers_and_probabilities_match_the_model),
        cmocka_unit_test(rows_match_plain_loops_and_the_portable_path),
        cmocka_unit_test(gates_are_the_same_on_every_instruction_set),
        cmocka_unit_test(luck_is_independent_between_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
