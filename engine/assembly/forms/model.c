/* After van der Linden (2005), Linear Models for Optimal Test Design. Each module has a 0-1
 * variable for every item and passage, and I(f, k) is form f's information at point k.
 *
 *   most information:  maximise sum y(k)  with  y(k) <= I(f, k)
 *   a target T:        minimise d         with  |I(f, k) - T(k)| <= d,  d >= tolerance
 *
 * The forms still to come are one copy with fractional variables, their mean. Like the big shadow
 * test of van der Linden and Adema (1998), it keeps an early form from taking the best items, or
 * those that later ones need. */
#include "assembly/forms/model.h"

#include "assembly/blueprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const tailor_forms_problem *problem;
    const tailor_place *places;
    tailor_forms_part part;
    size_t copies; /* the forms to choose, and then the mean of those reserved */
    tailor_program program;
    uint32_t first_goal; /* the y(k), or d */
} model;

static uint32_t variable_of(const model *m, size_t copy, size_t module, size_t variable)
{
    return (uint32_t)((copy * m->problem->modules + module) * m->problem->variables + variable);
}

static void start_row(model *m, double lower, double upper)
{
    tailor_program_add_row(&m->program, lower, upper, TAILOR_NO_ORIGIN, NULL);
}

static uint32_t add_fraction(model *m, double lower, double upper)
{
    return tailor_program_add_variable(&m->program, (tailor_variable){lower, upper, false});
}

static void add_term(model *m, size_t copy, size_t module, size_t variable, double weight)
{
    uint32_t own = variable_of(m, copy, module, variable);
    if (!m->program.out_of_memory && m->program.variables[own].upper > 0)
        tailor_program_add_term(&m->program, own, weight);
}

/* Whether the form has it, in any module. */
static void add_use(model *m, size_t copy, size_t variable, double weight)
{
    for (size_t module = 0; module < m->problem->modules; module++)
        add_term(m, copy, module, variable, weight);
}

static bool is_held(const model *m, size_t form)
{
    return form < m->part.first || form >= m->part.first + m->part.count + m->part.reserved;
}

static size_t held_uses(const model *m, size_t item)
{
    size_t uses = 0;
    for (size_t form = 0; form < m->problem->forms; form++)
        uses += is_held(m, form) && m->places[form * m->problem->variables + item];
    return uses;
}

/* Whether the variable is an optional item that these forms may take. */
static bool is_on_offer(const model *m, size_t item)
{
    return item < m->problem->items && tailor_forms_optional(m->problem, item) &&
           (!m->part.shortlist || m->part.shortlist[item]) &&
           (m->problem->overlap > 0 || held_uses(m, item) == 0);
}

static bool is_ruled_out(const model *m, size_t variable)
{
    if (variable < m->problem->items && tailor_forms_optional(m->problem, variable))
        return !is_on_offer(m, variable);
    return m->problem->domain.states[variable] == 0;
}

static void add_choices(model *m)
{
    const tailor_forms_problem *problem = m->problem;
    for (size_t i = 0; i < m->copies * problem->modules * problem->variables; i++)
        tailor_program_add_variable(&m->program,
                                    (tailor_variable){0, !is_ruled_out(m, i % problem->variables),
                                                      i < variable_of(m, m->part.count, 0, 0)});
}

static void add_rule_terms(model *m, size_t copy, size_t module, const tailor_row *row)
{
    const tailor_term *terms = m->problem->rules.terms;
    for (size_t i = row->first; i < row->first + row->count; i++)
        add_term(m, copy, module, terms[i].variable, terms[i].weight);
}

/* Holds one bound, or an equality, on every route. A stage's worst module stands in for it, so the
 * rows grow with the modules and not with the routes. */
static void add_route_rule(model *m, size_t copy, const tailor_row *row, double lower, double upper)
{
    const tailor_form_rules *shape = &m->problem->shape;
    const size_t *starts = shape->stage_starts;
    uint32_t worst[TAILOR_MAX_STAGES] = {0};
    if (isinf(lower) && isinf(upper))
        return;
    for (size_t stage = 0; stage < shape->stage_count; stage++) {
        if (starts[stage + 1] - starts[stage] == 1)
            continue;
        worst[stage] = add_fraction(m, -INFINITY, INFINITY);
        for (size_t module = starts[stage]; module < starts[stage + 1]; module++) {
            start_row(m, isinf(lower) ? lower : 0, isinf(upper) ? upper : 0);
            add_rule_terms(m, copy, module, row);
            tailor_program_add_term(&m->program, worst[stage], -1);
        }
    }
    start_row(m, lower, upper);
    for (size_t stage = 0; stage < shape->stage_count; stage++)
        if (worst[stage])
            tailor_program_add_term(&m->program, worst[stage], 1);
        else
            add_rule_terms(m, copy, starts[stage], row);
}

static void add_rules(model *m, size_t copy)
{
    const tailor_forms_problem *problem = m->problem;
    bool branches = problem->modules > problem->shape.stage_count;
    for (size_t i = 0; i < problem->rules.row_count; i++) {
        const tailor_row *row = &problem->rules.rows[i];
        if (problem->within_module[i]) {
            for (size_t module = 0; module < problem->modules; module++) {
                start_row(m, row->lower, row->upper);
                add_rule_terms(m, copy, module, row);
            }
        } else if (!branches || row->lower == row->upper) {
            add_route_rule(m, copy, row, row->lower, row->upper);
        } else {
            add_route_rule(m, copy, row, row->lower, INFINITY);
            add_route_rule(m, copy, row, -INFINITY, row->upper);
        }
    }
}

static bool forms_are_disjoint(const tailor_forms_problem *problem)
{
    return problem->forms > 1 && problem->overlap == 0;
}

/* The stages divide the length evenly, and nothing is in two modules. */
static void add_modules(model *m, size_t copy)
{
    const tailor_forms_problem *problem = m->problem;
    size_t length = problem->design->blueprint->longest, stages = problem->shape.stage_count;
    for (size_t module = 0; stages > 1 && module < problem->modules; module++) {
        size_t own =
            length / stages + (tailor_forms_stage_of(&problem->shape, module) < length % stages);
        start_row(m, (double)own, (double)own);
        for (size_t item = 0; item < problem->items; item++)
            add_term(m, copy, module, item, 1);
    }
    for (size_t variable = 0; problem->modules > 1 && variable < problem->variables; variable++) {
        /* For disjoint forms, the limit on overlap says as much. */
        if (is_ruled_out(m, variable) || (forms_are_disjoint(problem) && is_on_offer(m, variable)))
            continue;
        start_row(m, -INFINITY, 1);
        add_use(m, copy, variable, 1);
    }
}

static void add_curve(model *m, size_t copy, size_t point)
{
    for (size_t module = 0; module < m->problem->modules; module++)
        for (size_t item = 0; item < m->problem->items; item++)
            add_term(m, copy, module, item, tailor_forms_yield(m->problem, item, module, point));
}

static void add_goal(model *m)
{
    const tailor_forms_problem *problem = m->problem;
    m->first_goal = (uint32_t)m->program.variable_count;
    if (problem->has_target)
        add_fraction(m, problem->tolerance, fmax(problem->tolerance, -m->part.least_score));
    else
        start_row(m, m->part.least_score, INFINITY);
    for (size_t k = 0; !problem->has_target && k < problem->points; k++)
        tailor_program_add_term(&m->program, add_fraction(m, 0, 1e9), 1);
    for (size_t i = 0; i < m->copies * problem->points; i++) {
        size_t copy = i / problem->points, k = i % problem->points;
        start_row(m, problem->target[k], INFINITY);
        add_curve(m, copy, k);
        if (!problem->has_target) {
            tailor_program_add_term(&m->program, m->first_goal + (uint32_t)k, -1);
            continue;
        }
        tailor_program_add_term(&m->program, m->first_goal, 1);
        start_row(m, -INFINITY, problem->target[k]);
        add_curve(m, copy, k);
        tailor_program_add_term(&m->program, m->first_goal, -1);
    }
}

/* Bounds by limit the sum of the variables added since first. */
static void limit_since(model *m, size_t first, double limit)
{
    start_row(m, -INFINITY, limit);
    for (size_t variable = first; variable < m->program.variable_count; variable++)
        tailor_program_add_term(&m->program, (uint32_t)variable, 1);
}

/* An item that the held forms use h times, and the others u times, is shared by h u + u (u - 1) / 2
 * more pairs of forms. For every j that is at least (h + j) u - j (j + 1) / 2. One such line guides
 * a draft, and several make a bound tight. */
static void limit_repeated_uses(model *m)
{
    const tailor_forms_problem *problem = m->problem;
    size_t first = m->program.variable_count, open = m->part.count + m->part.reserved;
    size_t last_line = m->part.count == 0 && problem->overlap > 0 ? open - 1 : 1;
    for (size_t item = 0; item < problem->items; item++) {
        if (!is_on_offer(m, item))
            continue;
        size_t held = held_uses(m, item);
        uint32_t pairs = problem->overlap > 0 ? add_fraction(m, 0, INFINITY) : 0;
        for (size_t j = held == 0; j <= last_line; j += j / 2 + 1) {
            start_row(m, -INFINITY, (double)(j * (j + 1)) / 2);
            for (size_t copy = 0; copy < m->copies; copy++)
                add_use(m, copy, item,
                        (double)((held + j) * (copy < m->part.count ? 1 : m->part.reserved)));
            tailor_program_add_term(&m->program, pairs, pairs ? -1 : 0);
        }
    }
    double others = (double)(problem->forms - open) + (double)(open - 1) / 2;
    limit_since(m, first, (double)(problem->overlap * open) * others);
}

static void limit_pair(model *m, size_t one, size_t other)
{
    size_t first = m->program.variable_count;
    for (size_t item = 0; item < m->problem->items; item++) {
        if (!tailor_forms_optional(m->problem, item))
            continue;
        start_row(m, -INFINITY, 1);
        add_use(m, one, item, 1);
        add_use(m, other, item, 1);
        tailor_program_add_term(&m->program, add_fraction(m, 0, 1), -1);
    }
    limit_since(m, first, (double)m->problem->overlap);
}

static void limit_against_held(model *m, size_t copy, size_t form)
{
    const tailor_forms_problem *problem = m->problem;
    start_row(m, -INFINITY, (double)problem->overlap);
    for (size_t item = 0; item < problem->items; item++)
        if (m->places[form * problem->variables + item] && tailor_forms_optional(problem, item))
            add_use(m, copy, item, 1);
}

static void add_overlap(model *m)
{
    if (forms_are_disjoint(m->problem) || (m->problem->forms > 1 && m->part.reserved > 0))
        limit_repeated_uses(m);
    for (size_t copy = 0; m->problem->overlap > 0 && copy < m->copies; copy++) {
        for (size_t form = 0; form < m->problem->forms; form++)
            if (is_held(m, form))
                limit_against_held(m, copy, form);
        for (size_t other = copy + 1; other < m->part.count; other++)
            limit_pair(m, copy, other);
    }
}

static void read_places(const model *m, const double *values, tailor_place *places)
{
    const tailor_forms_problem *problem = m->problem;
    places += m->part.first * problem->variables;
    memset(places, 0, m->part.count * problem->variables);
    for (size_t module = 0; m->part.used && module < problem->modules; module++)
        for (size_t item = 0; item < problem->items; item++)
            m->part.used[item] |= values[variable_of(m, m->part.count, module, item)] > 0;
    for (size_t i = 0; i < m->part.count * problem->modules; i++)
        for (size_t variable = 0; variable < problem->variables; variable++)
            if (values[i * problem->variables + variable] > 0.5)
                places[i / problem->modules * problem->variables + variable] =
                    (tailor_place)(i % problem->modules + 1);
}

/* Many fractional forms hit a target exactly, and a search among them can go on for long without
 * finding a whole one. So it starts from the whole form nearest to one of them, which content alone
 * decides. scratch has room for two solutions. */
static tailor_status find_start(const model *m, tailor_solve_request *request, double *scratch,
                                tailor_error *err)
{
    tailor_solve_request step = *request;
    tailor_solution solution = {.values = scratch};
    step.relaxed = true;
    tailor_status status = tailor_program_solve(&m->program, &step, &solution, err);
    if (status != TAILOR_OK || solution.outcome != TAILOR_SOLVED_OPTIMAL)
        return status;
    for (size_t i = variable_of(m, m->part.count, 0, 0); i < m->program.variable_count; i++)
        scratch[i] = 0;
    step.relaxed = false;
    step.objective = scratch;
    step.enough_nodes = 1;
    solution.values = scratch + m->program.variable_count;
    status = tailor_program_solve(&m->program, &step, &solution, err);
    if (tailor_solved_has_values(solution.outcome))
        request->start = solution.values;
    return status;
}

tailor_status tailor_forms_solve(const tailor_forms_problem *problem, tailor_forms_part part,
                                 tailor_solve_request request, tailor_place *places,
                                 tailor_solution *solution, tailor_error *err)
{
    model m = {problem, places, part, .copies = part.count + (part.reserved > 0)};
    add_choices(&m);
    for (size_t copy = 0; copy < m.copies; copy++) {
        add_rules(&m, copy);
        add_modules(&m, copy);
    }
    add_overlap(&m);
    add_goal(&m);

    size_t count = m.program.variable_count;
    double *objective = calloc(4 * count + 1, sizeof *objective);
    bool *urgent = calloc(count + 1, sizeof *urgent);
    *solution = (tailor_solution){.outcome = TAILOR_SOLVED_UNDECIDED};
    tailor_status status = objective && urgent ? TAILOR_OK : tailor_out_of_memory(err);
    if (objective && urgent) {
        /* Once the passages are settled, little is left to decide. */
        for (size_t i = 0; i < count && i < variable_of(&m, part.count, 0, 0); i++)
            urgent[i] = i % problem->variables >= problem->items;
        request.urgent = problem->variables > problem->items ? urgent : NULL;
        for (size_t goal = m.first_goal; goal < count; goal++)
            objective[goal] = problem->has_target ? -1 : 1;
        request.objective = objective;
        request.relaxed = part.count == 0;
        request.progress = problem->progress;
        solution->values = objective + count;
        if (problem->has_target && part.count > 0 && isinf(part.least_score))
            status = find_start(&m, &request, objective + 2 * count, err);
        if (status == TAILOR_OK)
            status = tailor_program_solve(&m.program, &request, solution, err);
        if (status == TAILOR_OK && tailor_solved_has_values(solution->outcome))
            read_places(&m, solution->values, places);
    }
    solution->values = NULL;
    free(objective);
    free(urgent);
    tailor_program_clear(&m.program);
    return status;
}
