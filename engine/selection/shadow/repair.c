/* A blueprint that the bank can meet may still be out of one examinee's reach, when items are
 * withheld or a record is replayed. The test then goes on under bounds widened as little as will
 * do: GLPK minimises the sum of the shortfalls. Only a bound that the items given so far do not
 * meet can give way, so a maximum that holds stays. */
#include "selection/shadow/state.h"

#include <stdlib.h>

/* An item of length counts for more than one of any other row; among equals the test is short. */
static const double LENGTH_WEIGHT = 10, ITEM_COST = 1e-4;
enum { MOST_NODES = 200 };

static void mark_given(const tailor_shadow *shadow, size_t given, double *values)
{
    const tailor_shadow_solver *solver = shadow->solver;
    for (size_t step = 0; step < given; step++) {
        uint32_t passage = tailor_shadow_passage_of(solver, shadow->steps[step].item);
        values[shadow->steps[step].item] = 1;
        if (passage != TAILOR_NO_PASSAGE && passage < solver->blueprint->passage_count)
            values[solver->blueprint->item_count + passage] = 1;
    }
}

static void widen_for(tailor_domain *domain, const double *values)
{
    const tailor_sparse *sparse = domain->sparse;
    for (size_t row = 0; row < sparse->row_count; row++) {
        double sum = tailor_line_dot(&sparse->by_row, row, values);
        domain->rows[row].lower = tailor_min(sparse->rows[row].lower, sum);
        domain->rows[row].upper = tailor_max(sparse->rows[row].upper, sum);
    }
}

tailor_status tailor_shadow_excuse(const tailor_shadow *shadow, size_t given, tailor_domain *domain,
                                   tailor_error *err)
{
    double *values = calloc(domain->sparse->variable_count, sizeof *values);
    if (!values)
        return tailor_out_of_memory(err);
    mark_given(shadow, given, values);
    widen_for(domain, values);
    free(values);
    return TAILOR_OK;
}

/* Restates each widened bound with a variable for its shortfall, which starts at the whole of it.
 */
static void add_shortfalls(const tailor_shadow_solver *solver, const tailor_domain *domain,
                           tailor_program *program, double *objective, double *start)
{
    const tailor_sparse *sparse = domain->sparse;
    for (size_t row = 0; row < sparse->row_count; row++) {
        const tailor_sparse_row *asked = &sparse->rows[row];
        bool too_low = domain->rows[row].lower < asked->lower;
        if (!too_low && domain->rows[row].upper <= asked->upper)
            continue;
        uint32_t shortfall =
            tailor_program_add_variable(program, (tailor_variable){0, INFINITY, false});
        objective[shortfall] = row == solver->length_row ? -LENGTH_WEIGHT : -1;
        start[shortfall] = too_low ? asked->lower - domain->rows[row].lower
                                   : domain->rows[row].upper - asked->upper;
        tailor_program_add_row(program, too_low ? asked->lower : -INFINITY,
                               too_low ? INFINITY : asked->upper, TAILOR_NO_ORIGIN, NULL);
        tailor_program_add_term(program, shortfall, too_low ? 1 : -1);
        for (uint32_t at = sparse->by_row.starts[row]; at < sparse->by_row.starts[row + 1]; at++)
            tailor_program_add_term(program, sparse->by_row.indices[at],
                                    sparse->by_row.weights[at]);
    }
}

static bool keep(const tailor_shadow_solver *solver, tailor_domain *domain, const double *values,
                 tailor_shadow_step *out)
{
    uint32_t *chosen = solver->brancher.candidate;
    size_t count = 0;
    for (size_t i = 0; i < domain->open_count; i++)
        if (values[domain->open[i]] > 0.5)
            chosen[count++] = domain->open[i];
    out->length = 0;
    for (size_t item = 0; item < solver->blueprint->item_count; item++)
        out->length += values[item] > 0.5;
    widen_for(domain, values);
    return tailor_plan_set(&out->plan, domain, chosen, count);
}

tailor_status tailor_shadow_repair(const tailor_shadow *shadow, size_t given, tailor_domain *domain,
                                   tailor_shadow_step *out, tailor_error *err)
{
    const tailor_shadow_solver *solver = shadow->solver;
    size_t room = domain->sparse->variable_count + domain->sparse->row_count;
    double *objective = calloc(3 * room, sizeof *objective);
    if (!objective)
        return tailor_out_of_memory(err);
    double *start = objective + room;
    for (size_t item = 0; item < solver->blueprint->item_count; item++)
        objective[item] = -ITEM_COST;
    mark_given(shadow, given, start);
    tailor_program program = tailor_domain_program(domain);
    add_shortfalls(solver, domain, &program, objective, start);

    tailor_solve_request request = {
        .objective = objective, .start = start, .most_nodes = MOST_NODES, .gap = 0.01};
    tailor_solution solution = {.values = start + room};
    tailor_status status = tailor_program_solve(&program, &request, &solution, err);
    if (status == TAILOR_OK &&
        !keep(solver, domain, tailor_solved_has_values(solution.outcome) ? solution.values : start,
              out))
        status = tailor_out_of_memory(err);
    tailor_program_clear(&program);
    free(objective);
    return status;
}
