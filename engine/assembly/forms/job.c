/* The assembly job: from settings and a request to a design that gives the forms. */
#include "assembly/forms/problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The design whose rules the forms must meet. Only a blueprint's design has them as rows, so
 * max-items becomes a blueprint of one row. */
static tailor_status design_rules(const tailor_bank *bank, tailor_settings *settings,
                                  tailor_design **out, tailor_error *err)
{
    static const char *const REPLACED[] = {"form-items", "stages", "routing"};
    for (size_t i = 0; i < sizeof REPLACED / sizeof *REPLACED; i++)
        tailor_settings_set(settings, REPLACED[i], "", NULL);
    tailor_settings_drop_adaptive(settings);
    if (!tailor_settings_is_set(settings, "blueprint")) {
        if (!tailor_settings_is_set(settings, "max-items"))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "a form needs a length: give `blueprint` or `max-items`");
        size_t length = (size_t)tailor_settings_number(settings, "max-items");
        if (bank && length > bank->count)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "max-items is %zu, but the bank has %zu items", length, bank->count);
        char row[80];
        (void)snprintf(row, sizeof row, "length | count | item | %zu | %zu |", length, length);
        if (tailor_settings_set(settings, "blueprint", row, err) != TAILOR_OK)
            return TAILOR_ERR_MEMORY;
    }
    return tailor_design_new(bank, settings, out, err);
}

static void describe(const tailor_forms_problem *problem, const tailor_forms_draft *draft,
                     tailor_assembly *assembly)
{
    assembly->point_count = problem->points;
    memcpy(assembly->at, problem->at, sizeof assembly->at);
    memcpy(assembly->target, problem->target, sizeof assembly->target);
    assembly->has_target = problem->has_target;
    assembly->tolerance = problem->has_target ? problem->tolerance : NAN;
    assembly->value = fabs(draft->score);
    assembly->bound = problem->has_target ? fmax(-draft->bound, problem->tolerance) : draft->bound;
    assembly->met = !problem->has_target || tailor_forms_on_target(problem, draft->score);
    assembly->finished = draft->finished;
    for (size_t item = 0; item < problem->items; item++)
        assembly->required += problem->domain.states[item] == 1;
    for (size_t form = 0; form < problem->forms; form++) {
        tailor_form_curve curve = tailor_forms_curve(problem, draft->places, form);
        memcpy(assembly->information[form], curve.at, sizeof curve.at);
        for (size_t other = 0; other < form; other++) {
            size_t shared = tailor_forms_shared(problem, draft->places, form, other);
            assembly->overlap = shared > assembly->overlap ? shared : assembly->overlap;
        }
    }
}

static tailor_status assemble(const tailor_bank *bank, tailor_settings *settings,
                              const tailor_forms_problem *problem, tailor_assembly *assembly,
                              tailor_error *err)
{
    tailor_forms_draft draft;
    tailor_status status = tailor_forms_search(problem, &draft, err);
    if (status == TAILOR_OK)
        status = tailor_forms_publish(problem, draft.places, settings, err);
    if (status == TAILOR_OK) {
        describe(problem, &draft, assembly);
        status = tailor_design_new(bank, settings, &assembly->design, err);
    }
    free(draft.places);
    return status;
}

tailor_status tailor_assemble(const tailor_bank *bank, const tailor_settings *settings,
                              const tailor_assembly_request *request,
                              const tailor_progress *progress, tailor_assembly **out,
                              tailor_error *err)
{
    static const tailor_assembly_request USUAL;
    *out = NULL;
    tailor_assembly *assembly = calloc(1, sizeof *assembly);
    tailor_forms_problem *problem = calloc(1, sizeof *problem);
    tailor_settings *own = tailor_settings_copy(settings), *saved = tailor_settings_copy(settings);
    tailor_design *rules = NULL;
    tailor_status status = assembly && problem && own && saved
                               ? design_rules(bank, own, &rules, err)
                               : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status =
            tailor_forms_problem_init(problem, rules, request ? request : &USUAL, progress, err);
    if (status == TAILOR_OK)
        status = assemble(bank, saved, problem, assembly, err);
    if (problem)
        tailor_forms_problem_clear(problem);
    free(problem);
    tailor_design_free(rules);
    tailor_settings_free(own);
    tailor_settings_free(saved);
    if (status == TAILOR_OK)
        *out = assembly;
    else
        tailor_assembly_free(assembly);
    return status;
}

void tailor_assembly_free(tailor_assembly *assembly)
{
    if (assembly)
        tailor_design_free(assembly->design);
    free(assembly);
}

double tailor_module_information(const tailor_bank *bank, const tailor_module *module, double theta)
{
    double sum = 0;
    for (size_t i = 0; i < module->count; i++)
        sum += tailor_item_information(&bank->items[module->items[i]], theta);
    return sum;
}
