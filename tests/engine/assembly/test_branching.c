/* The solver of shadow tests against GLPK and brute force, on seeded random blueprints. */
#include "../fixtures.h"
#include "assembly/branching.h"
#include "tailor/random.h"

enum { MOST_VARIABLES = 1000 };

typedef struct {
    tailor_stream stream;
    uint32_t drawn;
    tailor_program program;
    uint32_t items, length, passages, passage_of[MOST_VARIABLES];
    bool tied; /* its costs take only three values */
} problem;

static double uniform(problem *made)
{
    return tailor_random_uniform(made->stream, made->drawn++);
}

static uint32_t below(problem *made, uint32_t limit)
{
    return (uint32_t)(uniform(made) * limit);
}

static void add_passages(problem *made)
{
    tailor_program *program = &made->program;
    uint32_t size = 3 + below(made, 4), count = made->items / size - below(made, 2);
    uint32_t first = tailor_program_add_binaries(program, count), fewest = 1 + below(made, 2);
    made->passages = count;
    for (uint32_t item = 0; item < made->items; item++)
        made->passage_of[item] = item / size;
    for (uint32_t passage = 0; passage < count; passage++) {
        for (uint32_t side = 0; side < 2; side++) {
            tailor_program_add_row(program, side ? -INFINITY : 0, side ? 0 : INFINITY, 0, NULL);
            tailor_program_add_term(program, first + passage, -(double)(fewest + 2 * side));
            for (uint32_t item = passage * size; item < (passage + 1) * size; item++)
                tailor_program_add_term(program, item, 1);
        }
        for (uint32_t item = passage * size; item < (passage + 1) * size; item++) {
            tailor_program_add_row(program, -INFINITY, 0, 0, NULL);
            tailor_program_add_term(program, item, 1);
            tailor_program_add_term(program, first + passage, -1);
        }
    }
    tailor_program_add_row(program, 1, ceil(made->length / (fewest + 1.0)), 0, NULL);
    for (uint32_t passage = 0; passage < count; passage++)
        tailor_program_add_term(program, first + passage, 1);
}

static void add_rule(problem *made)
{
    tailor_program *program = &made->program;
    uint32_t type = below(made, 8), one = below(made, made->items - 1);
    double share = 0.15 + 0.5 * uniform(made), expected = share * made->length;
    if (type == 0) { /* enemies, or all or none */
        bool together = below(made, 2);
        tailor_program_add_row(program, 0, !together, 0, NULL);
        tailor_program_add_term(program, one, 1);
        tailor_program_add_term(program, one + 1, together ? -1 : 1);
    } else if (type < 3) { /* a sum of decimals, of either sign, on a small or a large scale */
        double scale = below(made, 2) ? 0.01 : 7, offset = below(made, 2) ? 0 : -30;
        double middle = scale * expected * (50 + offset), width = scale * (5 + below(made, 40));
        tailor_program_add_row(program, below(made, 3) ? middle - width : -INFINITY, middle + width,
                               0, NULL);
        for (uint32_t item = 0; item < made->items; item++)
            tailor_program_add_term(
                program, item, uniform(made) < share ? scale * (below(made, 100) + offset) : 0);
    } else {
        double lower = floor(expected) - below(made, 2);
        tailor_program_add_row(program, lower, lower + below(made, 3), 0, NULL);
        for (uint32_t item = 0; item < made->items; item++)
            tailor_program_add_term(program, item, uniform(made) < share);
    }
}

static problem random_problem(uint64_t seed, uint32_t fewest_items, uint32_t more_items)
{
    problem made = {.stream = tailor_stream_for(seed, fewest_items, TAILOR_RANDOM_PARAMETER)};
    made.items = fewest_items + below(&made, more_items);
    made.length = 3 + below(&made, made.items / 4 < 8 ? made.items / 4 : 8);
    made.tied = below(&made, 3) == 0;
    tailor_program_add_binaries(&made.program, made.items);
    tailor_program_add_row(&made.program, made.length, made.length, 0, NULL);
    for (uint32_t item = 0; item < made.items; item++)
        tailor_program_add_term(&made.program, item, 1);
    if (below(&made, 3) == 0)
        add_passages(&made);
    for (uint32_t rules = 1 + below(&made, made.items < 20 ? 3 : 8); rules > 0; rules--)
        add_rule(&made);
    return made;
}

/* One step's question, and the solver's answer. */
typedef struct {
    const problem *asked;
    double costs[MOST_VARIABLES], lower[MOST_VARIABLES], values[MOST_VARIABLES];
    const double *tie_breaks;
    tailor_solved outcome;
} step;

static double worth(const step *now, const double *values, bool with_tie_breaks)
{
    double sum = 0;
    for (size_t i = 0; i < now->asked->program.variable_count; i++)
        sum += values[i] * (now->costs[i] + with_tie_breaks * now->tie_breaks[i]);
    return sum;
}

static void check_by_glpk(const step *now)
{
    tailor_solution solution = {0};
    tailor_solve_request request = {.objective = now->costs, .lower = now->lower};
    assert_int_equal(tailor_program_solve(&now->asked->program, &request, &solution, NULL),
                     TAILOR_OK);
    assert_int_equal(now->outcome, solution.outcome);
    if (now->outcome == TAILOR_SOLVED_OPTIMAL)
        assert_true(fabs(worth(now, now->values, false) - solution.objective) < 2e-7);
}

static void check_by_brute_force(const step *now)
{
    size_t count = now->asked->program.variable_count;
    double best = -INFINITY, values[MOST_VARIABLES];
    for (uint32_t bits = 0; bits < 1U << count; bits++) {
        if (__builtin_popcount(bits % (1U << now->asked->items)) != (int)now->asked->length)
            continue;
        bool holds_given = true;
        for (size_t i = 0; i < count; i++) {
            values[i] = bits >> i & 1;
            holds_given &= values[i] >= now->lower[i];
        }
        if (holds_given && tailor_program_allows(&now->asked->program, values))
            best = fmax(best, worth(now, values, true));
    }
    assert_int_equal(now->outcome, isinf(best) ? TAILOR_SOLVED_INFEASIBLE : TAILOR_SOLVED_OPTIMAL);
    assert_true(isinf(best) || worth(now, now->values, true) == best);
}

typedef struct {
    size_t steps, infeasible, handed_over;
} tally;

/* Gives a random item of each solution, and moves the costs. */
static void walk(problem made, uint64_t most_work, void (*check)(const step *), tally *seen)
{
    tailor_sparse sparse;
    tailor_domain domain;
    tailor_brancher brancher;
    tailor_passage_layout layout = {made.items, made.passages, made.passage_of};
    tailor_plan plans[2] = {{0}};
    assert_true(tailor_sparse_init(&sparse, &made.program));
    assert_true(tailor_domain_init(&domain, &sparse));
    assert_true(tailor_brancher_init(&brancher, &sparse, &layout));
    brancher.most_work = most_work ? most_work : brancher.most_work;
    tailor_domain_restart(&domain);
    step now = {.asked = &made, .tie_breaks = brancher.tie_breaks};
    for (uint32_t given = 0; given < made.length; given++, seen->steps++) {
        double open_costs[MOST_VARIABLES];
        tailor_plan *plan = &plans[given % 2];
        for (uint32_t item = 0; item < made.items; item++)
            now.costs[item] =
                made.tied ? below(&made, 3) / 3.0 : 0.7 * now.costs[item] + 0.3 * uniform(&made);
        tailor_domain_tidy(&domain);
        for (size_t i = 0; i < domain.open_count; i++)
            open_costs[i] = now.costs[domain.open[i]];
        assert_int_equal(tailor_brancher_solve(&brancher, &domain, open_costs,
                                               &plans[(given + 1) % 2], plan, &now.outcome, NULL),
                         TAILOR_OK);
        memset(now.values, 0, sizeof now.values);
        for (size_t i = 0; i < plan->one_count; i++)
            now.values[plan->ones[i]] = 1;
        check(&now);
        if (now.outcome != TAILOR_SOLVED_OPTIMAL) {
            seen->infeasible++;
            break;
        }
        assert_true(tailor_program_allows(&made.program, now.values));
        uint32_t item = below(&made, made.items);
        while (now.values[item] == now.lower[item])
            item = item + 1 < made.items ? item + 1 : 0;
        now.lower[item] = 1;
        assert_true(tailor_domain_fix(&domain, item, true));
    }
    seen->handed_over += brancher.handed_over;
    tailor_plan_clear(&plans[0]);
    tailor_plan_clear(&plans[1]);
    tailor_brancher_clear(&brancher);
    tailor_domain_clear(&domain);
    tailor_sparse_clear(&sparse);
    tailor_program_clear(&made.program);
}

static void every_step_equals_glpk(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 2000; seed++)
        walk(random_problem(seed, 20, seed % 10 ? 25 : 90), 0, check_by_glpk, &seen);
    print_message("# %zu steps, %zu infeasible\n", seen.steps, seen.infeasible);
    assert_in_range(seen.infeasible, 100, 1000);
    assert_int_equal(seen.handed_over, 0);
}

static void wide_problems_equal_glpk(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 40; seed++)
        walk(random_problem(seed, 450, 250), 0, check_by_glpk, &seen);
    assert_true(seen.steps > 200);
    assert_int_equal(seen.handed_over, 0);
}

static void ties_are_settled_as_by_brute_force(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 1000; seed++)
        walk(random_problem(seed, 9, 4), 0, check_by_brute_force, &seen);
    assert_in_range(seen.infeasible, 50, 500);
}

static void glpk_finishes_what_runs_out_of_work(void **state)
{
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 150; seed++)
        walk(random_problem(seed, 20, 20), 1 + 20 * seed, check_by_glpk, &seen);
    assert_true(seen.handed_over > 100);
}

static void an_error_in_glpk_is_reported_and_survived(void **state)
{
    (void)state;
    tailor_program program = {0};
    tailor_solution solution = {0};
    tailor_error err;
    tailor_program_add_binaries(&program, 2);
    tailor_program_add_row(&program, 0, 1, 0, NULL);
    tailor_program_add_term(&program, 0, 1);
    tailor_program_add_term(&program, 0, 1);
    tailor_solve_request request = {.objective = (double[]){1, 2}};
    assert_int_not_equal(tailor_program_solve(&program, &request, &solution, &err), TAILOR_OK);
    assert_non_null(strstr(err.message, "duplicate"));
    program.terms[1].variable = 1;
    assert_int_equal(tailor_program_solve(&program, &request, &solution, &err), TAILOR_OK);
    assert_true(solution.objective == 2);
    tailor_program_clear(&program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_equals_glpk),
        cmocka_unit_test(wide_problems_equal_glpk),
        cmocka_unit_test(ties_are_settled_as_by_brute_force),
        cmocka_unit_test(glpk_finishes_what_runs_out_of_work),
        cmocka_unit_test(an_error_in_glpk_is_reported_and_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
