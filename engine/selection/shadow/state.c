/* Makes and frees shadow tests and their solver. */
#include "selection/shadow/state.h"

#include "assembly/content_rows.h"

#include <stdlib.h>

static bool counts_every_item(const tailor_program *program, const tailor_row *row, size_t items)
{
    bool counts = row->count == items;
    for (size_t term = row->first; counts && term < row->first + items; term++)
        counts = program->terms[term].weight == 1 && program->terms[term].variable < items;
    return counts;
}

/* The row that bounds the length, by the design's limit too. Each search narrows it to one. */
static void find_length_row(tailor_shadow_solver *solver, tailor_program *program)
{
    size_t items = solver->blueprint->item_count, row = 0;
    while (row < program->row_count && !counts_every_item(program, &program->rows[row], items))
        row++;
    if (row == program->row_count) {
        tailor_program_add_row(program, 0, INFINITY, TAILOR_NO_ORIGIN, NULL);
        for (uint32_t item = 0; item < items; item++)
            tailor_program_add_term(program, item, 1);
    }
    size_t longest = tailor_design_longest(solver->design);
    solver->length_row = (uint32_t)row;
    solver->shortest = solver->blueprint->shortest > 0 ? solver->blueprint->shortest : 1;
    solver->longest = solver->blueprint->longest < longest ? solver->blueprint->longest : longest;
    if (program->out_of_memory)
        return;
    program->rows[row].lower = (double)solver->shortest;
    program->rows[row].upper = (double)solver->longest;
}

static bool find_highest_orders(tailor_shadow_solver *solver)
{
    const tailor_sets *passages = &solver->design->content.passages;
    const double *order = solver->blueprint->item_order;
    if (!order || passages->count == 0)
        return true;
    solver->highest_orders = calloc(passages->count, sizeof *solver->highest_orders);
    for (size_t passage = 0; solver->highest_orders && passage < passages->count; passage++) {
        double highest = -INFINITY;
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
            highest = tailor_max(highest, order[passages->members[i]]);
        solver->highest_orders[passage] = highest;
    }
    return solver->highest_orders != NULL;
}

static bool init_solver(tailor_shadow_solver *solver, const tailor_design *design)
{
    solver->design = design;
    solver->blueprint = design->blueprint;
    tailor_program program = tailor_program_copy(&solver->blueprint->program);
    tailor_blueprint_add_content(design, &program);
    find_length_row(solver, &program);
    bool made = tailor_sparse_init(&solver->sparse, &program);
    tailor_program_clear(&program);

    tailor_passage_layout layout = {design->bank->count, solver->blueprint->passage_count,
                                    design->content.passage_of};
    size_t blocks = tailor_blocks_for(design->bank->count);
    solver->values = calloc(blocks * TAILOR_BLOCK, sizeof *solver->values);
    solver->costs = calloc(solver->sparse.variable_count, sizeof *solver->costs);
    solver->blocks = calloc(blocks, sizeof *solver->blocks);
    solver->tallies = calloc(design->content.passages.count + 1, sizeof *solver->tallies);
    for (size_t lane = 0; solver->blocks && lane < blocks * TAILOR_BLOCK; lane++)
        tailor_logistic_set(solver->blocks, lane, NULL, 0);
    return made && solver->values && solver->costs && solver->blocks && solver->tallies &&
           find_highest_orders(solver) &&
           tailor_brancher_init(&solver->brancher, &solver->sparse, &layout) &&
           tailor_domain_init(&solver->opening_domain, &solver->sparse);
}

static void free_solver(tailor_shadow_solver *solver)
{
    if (!solver)
        return;
    tailor_sparse_clear(&solver->sparse);
    tailor_brancher_clear(&solver->brancher);
    tailor_domain_clear(&solver->opening_domain);
    tailor_plan_clear(&solver->opening.plan);
    free(solver->highest_orders);
    free(solver->values);
    free(solver->costs);
    free(solver->blocks);
    free(solver->tallies);
    free(solver);
}

tailor_status tailor_shadow_new(const tailor_design *design, const tailor_shadow *host,
                                tailor_shadow **out, tailor_error *err)
{
    *out = NULL;
    tailor_shadow *shadow = calloc(1, sizeof *shadow);
    if (!shadow)
        return tailor_out_of_memory(err);
    shadow->step_count = tailor_design_longest(design) + 1;
    shadow->slot_count = host ? 2 : shadow->step_count;
    shadow->borrows_solver = host != NULL;
    shadow->solver = host ? host->solver : calloc(1, sizeof *shadow->solver);
    shadow->steps = calloc(shadow->step_count, sizeof *shadow->steps);
    shadow->slots = calloc(shadow->slot_count, sizeof *shadow->slots);
    tailor_status status = TAILOR_OK;
    if (!shadow->solver || !shadow->steps || !shadow->slots ||
        (!host && !init_solver(shadow->solver, design)))
        status = tailor_out_of_memory(err);
    else if (!host)
        status = tailor_shadow_open(shadow, err);
    if (status == TAILOR_OK)
        *out = shadow;
    else
        tailor_shadow_free(shadow);
    return status;
}

void tailor_shadow_free(tailor_shadow *shadow)
{
    if (!shadow)
        return;
    for (size_t step = 0; shadow->steps && step < shadow->step_count; step++)
        tailor_plan_clear(&shadow->steps[step].plan);
    for (size_t slot = 0; shadow->slots && slot < shadow->slot_count; slot++)
        tailor_domain_clear(&shadow->slots[slot].domain);
    if (!shadow->borrows_solver)
        free_solver(shadow->solver);
    free(shadow->steps);
    free(shadow->slots);
    free(shadow);
}
