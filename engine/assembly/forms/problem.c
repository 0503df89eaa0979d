#include "assembly/forms/problem.h"

#include "assembly/blueprint.h"
#include "assembly/content_rows.h"
#include "assembly/required.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VARIABLES = 250000, LEAST_DEFAULT_POINTS = 3 };

static tailor_status read_stages(tailor_forms_problem *problem,
                                 const tailor_assembly_request *request, tailor_error *err)
{
    tailor_form_rules *shape = &problem->shape;
    *shape = (tailor_form_rules){.stage_count = 1, .stage_starts = {0, 1}};
    if (request->stage_count > TAILOR_MAX_STAGES)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the limit is %d stages", TAILOR_MAX_STAGES);
    for (size_t stage = 0; stage < request->stage_count; stage++) {
        if (request->stages[stage] < 1 || request->stages[stage] > TAILOR_MAX_MODULES)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "a stage has from 1 to %d modules",
                               TAILOR_MAX_MODULES);
        shape->stage_count = stage + 1;
        shape->stage_starts[stage + 1] = shape->stage_starts[stage] + request->stages[stage];
    }
    problem->modules = tailor_forms_modules(shape);
    if (shape->stage_count > problem->design->blueprint->longest)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "a test of %zu items cannot fill %zu stages",
                           problem->design->blueprint->longest, shape->stage_count);
    if (problem->modules * problem->items > MOST_VARIABLES)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the bank's items times a form's modules, %zu by %zu, pass the limit of "
                           "%d; assemble from a part of the bank",
                           problem->items, problem->modules, MOST_VARIABLES);
    return TAILOR_OK;
}

static size_t widest_stage(const tailor_form_rules *shape)
{
    size_t widest = 0;
    for (const size_t *start = shape->stage_starts;
         start < shape->stage_starts + shape->stage_count; start++)
        widest = start[1] - start[0] > widest ? start[1] - start[0] : widest;
    return widest;
}

static tailor_status read_points(tailor_forms_problem *problem,
                                 const tailor_assembly_request *request, tailor_error *err)
{
    size_t widest = widest_stage(&problem->shape);
    size_t usual = widest > 1 ? widest : LEAST_DEFAULT_POINTS;
    problem->points = request->at_count ? request->at_count : usual;
    if (problem->points > TAILOR_MAX_ASSEMBLY_POINTS)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`at` has %zu abilities, but the limit is %d",
                           problem->points, TAILOR_MAX_ASSEMBLY_POINTS);
    if (problem->points < widest)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a stage of %zu modules needs as many abilities in `at`", widest);
    for (size_t k = 0; k < problem->points; k++) {
        problem->at[k] =
            request->at_count ? request->at[k] : 2 * (double)k / (double)(usual - 1) - 1;
        if (!(fabs(problem->at[k]) <= 20) || (k > 0 && problem->at[k] <= problem->at[k - 1]))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "the abilities in `at` must rise, from -20 to 20");
    }
    return TAILOR_OK;
}

static tailor_status read_target(tailor_forms_problem *problem,
                                 const tailor_assembly_request *request, tailor_error *err)
{
    size_t count = request->information_count;
    problem->has_target = count > 0;
    problem->tolerance = request->tolerance != 0 ? request->tolerance : TAILOR_ASSEMBLY_TOLERANCE;
    if (count == 0 && request->tolerance != 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "a tolerance needs a target: set `information`");
    if (!(problem->tolerance > 0 && isfinite(problem->tolerance)))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the tolerance must be above 0");
    if (count > 1 && count != problem->points)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`information` has %zu values for %zu abilities; name one in `at` for "
                           "each",
                           count, problem->points);
    for (size_t k = 0; count > 0 && k < problem->points; k++) {
        problem->target[k] = request->information[k % count];
        if (!(problem->target[k] >= 0 && problem->target[k] <= 1e6))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`information` must be from 0 to 1e6");
    }
    return TAILOR_OK;
}

/* A stage's modules divide the points evenly, in order, and a point on a border counts for both. */
static void share_points(tailor_forms_problem *problem)
{
    double points = (double)problem->points;
    for (size_t module = 0; module < problem->modules; module++) {
        const size_t *starts =
            &problem->shape.stage_starts[tailor_forms_stage_of(&problem->shape, module)];
        double width = (double)(starts[1] - starts[0]), level = (double)(module - starts[0]);
        for (size_t k = 0; k < problem->points; k++)
            problem->shares[module][k] = fmax(0, fmin((level + 1) * points / width, (double)k + 1) -
                                                     fmax(level * points / width, (double)k));
    }
}

/* Rounding far above the last bit keeps the search the same on every processor. */
static bool tabulate_information(tailor_forms_problem *problem)
{
    problem->information = calloc(problem->items * problem->points, sizeof *problem->information);
    for (size_t i = 0; problem->information && i < problem->items * problem->points; i++) {
        double exact = tailor_item_information(&problem->design->bank->items[i / problem->points],
                                               problem->at[i % problem->points]);
        problem->information[i] = round(exact * 0x1p24) / 0x1p24;
    }
    return problem->information != NULL;
}

static bool gather_rules(tailor_forms_problem *problem)
{
    tailor_program *rules = &problem->rules;
    *rules = tailor_program_copy(&problem->design->blueprint->program);
    tailor_blueprint_add_content(problem->design, rules);
    problem->variables = rules->variable_count;
    problem->within_module = calloc(rules->row_count + 1, sizeof *problem->within_module);
    if (rules->out_of_memory || !problem->within_module ||
        !tailor_sparse_init(&problem->sparse, rules) ||
        !tailor_domain_init(&problem->domain, &problem->sparse))
        return false;
    tailor_domain_restart(&problem->domain);
    for (size_t i = 0; i < rules->row_count; i++) {
        const tailor_row *row = &rules->rows[i];
        size_t items = 0;
        for (size_t term = row->first; term < row->first + row->count; term++)
            items += rules->terms[term].variable < problem->items;
        problem->within_module[i] = items > 0 && items < row->count;
    }
    return true;
}

static tailor_status find_required(tailor_forms_problem *problem, tailor_error *err)
{
    bool *required = calloc(problem->items, sizeof *required);
    if (!required)
        return tailor_out_of_memory(err);
    tailor_solved outcome;
    tailor_status status = tailor_program_find_required(&problem->rules, problem->items,
                                                        problem->progress, required, &outcome, err);
    problem->impossible = outcome == TAILOR_SOLVED_INFEASIBLE;
    for (uint32_t item = 0; item < problem->items; item++)
        if (required[item] && tailor_forms_optional(problem, item))
            tailor_domain_fix(&problem->domain, item, true);
    free(required);
    return status;
}

tailor_status tailor_forms_problem_init(tailor_forms_problem *problem, const tailor_design *design,
                                        const tailor_assembly_request *request,
                                        const tailor_progress *progress, tailor_error *err)
{
    *problem = (tailor_forms_problem){.design = design,
                                      .progress = progress,
                                      .items = design->bank->count,
                                      .forms = request->forms ? request->forms : 1,
                                      .overlap = request->overlap,
                                      .effort = request->effort != 0 ? request->effort : 1};
    if ((request->at_count && !request->at) ||
        (request->information_count && !request->information) ||
        (request->stage_count && !request->stages))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`at`, `information` or `stages` has a count, but no values");
    if (design->bank->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "assembly needs a bank of one dimension, and this one has %d",
                           design->bank->dimensions);
    if (problem->forms > TAILOR_MAX_FORMS)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the limit is %d forms", TAILOR_MAX_FORMS);
    if (!(problem->effort >= 0.01 && problem->effort <= 1000))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the effort must be from 0.01 to 1000");
    tailor_status status = read_stages(problem, request, err);
    if (status == TAILOR_OK)
        status = read_points(problem, request, err);
    if (status == TAILOR_OK)
        status = read_target(problem, request, err);
    if (status != TAILOR_OK)
        return status;
    share_points(problem);
    if (!tabulate_information(problem) || !gather_rules(problem))
        return tailor_out_of_memory(err);
    return find_required(problem, err);
}

void tailor_forms_problem_clear(tailor_forms_problem *problem)
{
    tailor_domain_clear(&problem->domain);
    tailor_sparse_clear(&problem->sparse);
    tailor_program_clear(&problem->rules);
    free(problem->within_module);
    free(problem->information);
}

tailor_form_curve tailor_forms_curve(const tailor_forms_problem *problem,
                                     const tailor_place *places, size_t form)
{
    tailor_form_curve curve = {{0}};
    places += form * problem->variables;
    for (size_t item = 0; item < problem->items; item++)
        for (size_t k = 0; places[item] && k < problem->points; k++)
            curve.at[k] += tailor_forms_yield(problem, item, places[item] - 1U, k);
    return curve;
}

double tailor_forms_score(const tailor_forms_problem *problem, const tailor_form_curve *curves,
                          size_t count)
{
    double sum = 0, distance = 0;
    for (size_t k = 0; k < problem->points; k++) {
        double weakest = INFINITY;
        for (const tailor_form_curve *curve = curves; curve < curves + count; curve++) {
            weakest = curve->at[k] < weakest ? curve->at[k] : weakest;
            distance = tailor_max(distance, fabs(curve->at[k] - problem->target[k]));
        }
        sum += weakest;
    }
    return problem->has_target ? -distance : sum;
}

size_t tailor_forms_shared(const tailor_forms_problem *problem, const tailor_place *places,
                           size_t one, size_t other)
{
    size_t shared = 0;
    for (size_t item = 0; item < problem->items; item++)
        shared += places[one * problem->variables + item] &&
                  places[other * problem->variables + item] && tailor_forms_optional(problem, item);
    return shared;
}
