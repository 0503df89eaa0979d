/* Finds each step's shadow test.
 *
 * Under a range of lengths it is the best of the shortest tests that meet the blueprint and hold at
 * least one more item. The blueprint is then met as early as it can be, and again after each later
 * item or passage, which is where a stopping rule may end the test. */
#include "selection/shadow/state.h"

/* The search for a first solution is made once, and has no earlier one to fall back on. */
enum { OPENING_EFFORT = 10 };

/* One step's search. Without a selector it is the opening's. */
typedef struct {
    const tailor_shadow *shadow;
    tailor_selector *selector;
    const tailor_situation *now;
    double progress;
    size_t given;
    tailor_domain *domain;
    const tailor_plan *from;
    tailor_shadow_step *step;
    tailor_solved outcome;
    bool ran_out; /* of work, in some solve */
    tailor_status status;
    tailor_error *err;
} search;

static bool solve(search *job)
{
    tailor_shadow_solver *solver = job->shadow->solver;
    const tailor_design *design = solver->design;
    tailor_domain *domain = job->domain;
    job->outcome = TAILOR_SOLVED_INFEASIBLE;
    if (domain->broken || job->status != TAILOR_OK)
        return false;
    tailor_domain_tidy(domain);
    if (job->selector)
        tailor_shadow_price(solver, domain, job->selector, job->now, job->progress);
    else
        tailor_shadow_price_opening(solver, domain, design->selection.start);
    job->status = tailor_brancher_solve(&solver->brancher, domain, solver->costs, job->from,
                                        &job->step->plan, &job->outcome, job->err);
    job->ran_out |=
        job->outcome == TAILOR_SOLVED_FEASIBLE || job->outcome == TAILOR_SOLVED_UNDECIDED;
    return job->status == TAILOR_OK && tailor_solved_has_values(job->outcome);
}

static void withhold(const search *job)
{
    const uint8_t *reasons = job->selector->pool.ineligible;
    for (tailor_item_id item = 0, count = (tailor_item_id)job->selector->pool.design->bank->count;
         item < count; item++)
        if ((reasons[item] & (TAILOR_INELIGIBLE_WITHHELD | TAILOR_INELIGIBLE_GIVEN)) ==
            TAILOR_INELIGIBLE_WITHHELD)
            tailor_domain_fix(job->domain, item, false);
}

static void fix_start_items(const search *job)
{
    const tailor_selection_rules *rules = &job->shadow->solver->design->selection;
    for (size_t i = job->given; i < rules->start_item_count; i++)
        if (!job->selector || !(job->selector->pool.ineligible[rules->start_items[i]] &
                                (TAILOR_INELIGIBLE_WITHHELD | TAILOR_INELIGIBLE_SEEN)))
            tailor_domain_fix(job->domain, rules->start_items[i], true);
}

/* Makes the domain afresh from the examinee's history, under its present bounds. */
static void rebuild(const search *job)
{
    tailor_domain_restart(job->domain);
    if (!job->selector)
        return;
    withhold(job);
    for (size_t step = 0; step < job->given; step++)
        tailor_domain_fix(job->domain, job->shadow->steps[step].item, true);
    for (size_t step = 0; step < job->given; step++)
        tailor_shadow_commit(job->shadow, &job->selector->pool, step, job->domain);
}

static void rebuild_for_lengths(const search *job, size_t shortest, size_t longest)
{
    tailor_row_range *row = &job->domain->rows[job->shadow->solver->length_row];
    row->lower = (double)shortest;
    row->upper = (double)longest;
    rebuild(job);
}

static bool solve_for_lengths(search *job, size_t shortest, size_t longest)
{
    rebuild_for_lengths(job, shortest, longest);
    fix_start_items(job);
    job->step->length = shortest;
    return solve(job);
}

static bool solve_shortest_from(search *job, size_t length)
{
    size_t longest = job->shadow->solver->longest;
    if (length > longest)
        return false;
    if (solve_for_lengths(job, length, length))
        return true;
    /* One search shows whether any greater length is worth trying. */
    if (length == longest || (length + 1 < longest && !solve_for_lengths(job, length + 1, longest)))
        return false;
    while (++length <= longest)
        if (solve_for_lengths(job, length, length))
            return true;
    return false;
}

static bool solve_repaired(search *job)
{
    tailor_shadow_step repaired = {0};
    if (job->status == TAILOR_OK)
        job->status = tailor_shadow_excuse(job->shadow, job->given, job->domain, job->err);
    if (job->status != TAILOR_OK)
        return false;
    rebuild(job);
    tailor_domain_tidy(job->domain);
    job->status = tailor_shadow_repair(job->shadow, job->given, job->domain, &repaired, job->err);
    rebuild_for_lengths(job, repaired.length, repaired.length);
    job->from = &repaired.plan;
    job->step->length = repaired.length;
    bool solved = solve(job);
    job->from = NULL;
    tailor_plan_clear(&repaired.plan);
    return solved;
}

/* Copies the domain of the step before, or else the opening's. False if the step before has lost
 * its own. */
static bool inherit_domain(const tailor_shadow *shadow, size_t step, tailor_domain *domain)
{
    const tailor_shadow_slot *slot = &shadow->slots[(step ? step - 1 : 0) % shadow->slot_count];
    bool kept = step > 0 && slot->step == step - 1;
    tailor_domain_copy(domain, kept ? &slot->domain : &shadow->solver->opening_domain);
    return kept || step == 0;
}

static bool find_shadow_test(search *job)
{
    const tailor_shadow *shadow = job->shadow;
    const tailor_shadow_solver *solver = shadow->solver;
    size_t given = job->given;
    const tailor_shadow_step *before = given ? &shadow->steps[given - 1] : &solver->opening;
    bool inherited = inherit_domain(shadow, given, job->domain);
    job->from = &before->plan;
    job->step->length = before->length;
    if (inherited && before->length > given) {
        if (given > 0)
            tailor_shadow_commit(shadow, &job->selector->pool, given - 1, job->domain);
        else if (job->selector->pool.any_withheld)
            withhold(job);
        /* The opening holds every start item, even one that this examinee has seen. */
        bool suits = given > 0 || !job->selector->pool.any_seen ||
                     solver->design->selection.start_item_count == 0;
        if (suits && solve(job))
            return true;
    }
    if (solve_shortest_from(job, before->length > given ? before->length : given + 1))
        return true;
    return !(given > 0 && tailor_shadow_is_met(shadow, given)) && solve_repaired(job);
}

tailor_choice tailor_shadow_choose(tailor_shadow *shadow, tailor_selector *selector,
                                   const tailor_situation *now, double progress)
{
    tailor_pool *pool = &selector->pool;
    tailor_shadow_slot *slot = &shadow->slots[pool->given % shadow->slot_count];
    search job = {shadow,
                  selector,
                  now,
                  progress,
                  pool->given,
                  &slot->domain,
                  .step = &shadow->steps[pool->given]};
    selector->matrix_is_current &= selector->choosing_again;
    selector->choosing_again = false;
    if (pool->gates)
        tailor_pool_apply_gates(pool, *now->aim);
    if (!slot->domain.sparse && !tailor_domain_init(&slot->domain, &shadow->solver->sparse)) {
        tailor_domain_clear(&slot->domain);
        slot->domain = (tailor_domain){0};
        job.status = TAILOR_ERR_MEMORY;
    }
    bool found = job.status == TAILOR_OK && find_shadow_test(&job);
    slot->step = found ? pool->given : SIZE_MAX;
    selector->index.out_of_memory |= job.status != TAILOR_OK;
    if (!found) {
        job.step->plan.one_count = job.step->length = 0;
        return (tailor_choice){.item = TAILOR_NO_ITEM};
    }
    tailor_choice choice = tailor_shadow_pick(shadow, selector, now, progress);
    if (choice.item == TAILOR_NO_ITEM)
        return choice;
    tailor_shadow_give(shadow, pool->given, choice.item);
    uint8_t reasons = pool->ineligible[choice.item];
    choice.relaxed =
        (uint8_t)((reasons & TAILOR_INELIGIBLE_SEEN ? 1U << TAILOR_RELAX_SEEN : 0) |
                  (reasons & TAILOR_INELIGIBLE_GATE ? 1U << TAILOR_RELAX_EXPOSURE : 0) |
                  (job.ran_out ? 1U << TAILOR_RELAX_OPTIMALITY : 0));
    return choice;
}

bool tailor_shadow_is_met(const tailor_shadow *shadow, size_t length)
{
    return shadow->steps[length - 1].planned && shadow->steps[length - 1].length == length;
}

bool tailor_shadow_holds(const tailor_shadow *shadow, size_t step, tailor_item_id item)
{
    const tailor_plan *plan = &shadow->steps[step].plan;
    bool held = false;
    for (size_t i = 0; i < plan->one_count; i++)
        held |= plan->ones[i] == item;
    return held;
}

tailor_status tailor_shadow_open(const tailor_shadow *shadow, tailor_error *err)
{
    tailor_shadow_solver *solver = shadow->solver;
    search job = {.shadow = shadow,
                  .domain = &solver->opening_domain,
                  .from = &(tailor_plan){0},
                  .step = &solver->opening,
                  .err = err};
    solver->brancher.most_nodes *= OPENING_EFFORT;
    bool found = solve_shortest_from(&job, solver->shortest);
    solver->brancher.most_nodes /= OPENING_EFFORT;
    if (found || job.status != TAILOR_OK)
        return job.status;
    if (job.outcome == TAILOR_SOLVED_UNDECIDED)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a long search found no test that meets the blueprint; widen its "
                           "narrowest sums and averages");
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "no test from this bank meets the blueprint%s; 'tailor bank check' names "
                       "the rows that conflict",
                       solver->design->selection.start_item_count ? " with these start-items" : "");
}
