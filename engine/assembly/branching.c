/* Depth-first branch and bound (Land and Doig 1960). The solution of the step before is nearly
 * always still feasible, and close to the best, so its cutoff rules out most variables at once. */
#include "assembly/branching.h"

#include "kernels/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A branch is dropped only if its bound is this far below the best solution, since the bound
 * carries the rounding of every pivot. Solutions are compared by fresh sums. */
static const double BOUND_MARGIN = 1e-10;
static const double WHOLE = 1e-9;
/* A block whose gain is no further below zero than this stays awake for the next step. */
static const double CLOSE_RIVAL = 0.05;
enum { FIRST_BATCH = 3 }; /* of blocks to wake */
/* The search starts with the last step's gap, or this, and doubles it. The last round has none. */
static const double LEAST_GAP = 0.01;
static const double PASSAGE_PRIORITY = 4;
enum { MOST_ROUNDS = 12 };
enum { MOST_WORK = 1000000000, MOST_NODES = 2000 };

void tailor_plan_clear(tailor_plan *plan)
{
    free(plan->ones);
    free(plan->basis);
}

bool tailor_brancher_init(tailor_brancher *brancher, const tailor_sparse *sparse,
                          const tailor_passage_layout *layout)
{
    size_t count = sparse->variable_count;
    *brancher = (tailor_brancher){
        .most_work = MOST_WORK,
        .most_nodes = MOST_NODES,
        .tie_breaks = calloc(count + 1, sizeof *brancher->tie_breaks),
        .fixed_sums = calloc(sparse->row_count + 1, sizeof *brancher->fixed_sums),
        .sums = calloc(sparse->row_count + 1, sizeof *brancher->sums),
        .branches = calloc(count + 1, sizeof *brancher->branches),
        .pseudocosts = calloc(count + 1, sizeof *brancher->pseudocosts),
        .best = calloc(count + 1, sizeof *brancher->best),
        .candidate = calloc(count + 1, sizeof *brancher->candidate),
    };
    if (!tailor_simplex_init(&brancher->simplex, sparse) ||
        !tailor_blocks_init(&brancher->blocks, sparse, layout) || !brancher->tie_breaks ||
        !brancher->fixed_sums || !brancher->sums || !brancher->branches || !brancher->pseudocosts ||
        !brancher->best || !brancher->candidate)
        return false;
    /* Uneven steps, so that different sets of variables have different sums. */
    for (uint32_t i = 0; i < count; i++)
        brancher->tie_breaks[i] =
            TAILOR_TIE_BREAK * ((double)(count - i) - 0.5 * tailor_noise(0, i)) / (double)count;
    return true;
}

void tailor_brancher_clear(tailor_brancher *brancher)
{
    tailor_simplex_clear(&brancher->simplex);
    tailor_blocks_clear(&brancher->blocks);
    free(brancher->tie_breaks);
    free(brancher->fixed_sums);
    free(brancher->sums);
    free(brancher->branches);
    free(brancher->pseudocosts);
    free(brancher->best);
    free(brancher->candidate);
}

/* Keeps the candidate if it is the best so far. False if it breaks a row. */
static bool offer(tailor_brancher *brancher, const tailor_domain *domain, size_t count)
{
    const tailor_sparse *sparse = domain->sparse;
    double *sums = brancher->sums, objective = 0;
    for (size_t i = 0; i < domain->binding_count; i++)
        sums[domain->binding[i]] = brancher->fixed_sums[i];
    for (size_t i = 0; i < count; i++) {
        objective += brancher->simplex.costs[brancher->candidate[i]];
        tailor_line_add(&sparse->by_column, brancher->candidate[i], 1, sums);
    }
    bool allowed = true;
    for (size_t i = 0; i < domain->binding_count; i++) {
        uint32_t row = domain->binding[i];
        allowed &= (sums[row] >= domain->rows[row].lower - sparse->rows[row].tolerance) &
                   (sums[row] <= domain->rows[row].upper + sparse->rows[row].tolerance);
    }
    if (allowed && objective > brancher->best_objective) {
        brancher->best_objective = objective;
        brancher->best_count = count;
        memcpy(brancher->best, brancher->candidate, count * sizeof *brancher->best);
    }
    return allowed;
}

static bool offer_values(tailor_brancher *brancher, const tailor_domain *domain,
                         const double *values)
{
    size_t count = 0;
    for (size_t i = 0; i < domain->open_count; i++) {
        brancher->candidate[count] = domain->open[i];
        count += values[domain->open[i]] > 0.5;
    }
    return offer(brancher, domain, count);
}

static tailor_pseudocost *pseudocost_of(const tailor_brancher *brancher, size_t variable)
{
    tailor_pseudocost *record = &brancher->pseudocosts[variable];
    if (record->search != brancher->searches)
        *record = (tailor_pseudocost){.search = brancher->searches};
    return record;
}

/* A variable that has not been tried is taken to be like the others. */
static double expected_fall(const tailor_brancher *brancher, uint32_t variable, bool up)
{
    const tailor_pseudocost *own = pseudocost_of(brancher, variable);
    const tailor_pseudocost *all =
        pseudocost_of(brancher, brancher->simplex.sparse->variable_count);
    double value = brancher->simplex.values[variable];
    double rate = own->counts[up] > 0 ? own->falls[up] / own->counts[up]
                                      : (all->falls[up] + LEAST_GAP) / (all->counts[up] + 1);
    return rate * (up ? 1 - value : value) + TAILOR_TIE_BREAK;
}

/* The basic variable whose two branches should lower the bound most (Benichou and others 1971);
 * TAILOR_NO_PLACE if all are whole. Passages decide more than items. */
static uint32_t branching_variable(const tailor_brancher *brancher)
{
    const tailor_simplex *simplex = &brancher->simplex;
    size_t first_passage = simplex->sparse->variable_count - brancher->blocks.count;
    uint32_t best = TAILOR_NO_PLACE;
    double highest = 0;
    for (size_t place = 0; place < simplex->basis.size; place++) {
        uint32_t variable = simplex->basis.variables[place];
        if (fabs(simplex->values[variable] - 0.5) >= 0.5 - WHOLE ||
            simplex->domain->states[variable] != TAILOR_FREE)
            continue;
        double score =
            expected_fall(brancher, variable, false) * expected_fall(brancher, variable, true);
        score *= variable >= first_passage ? PASSAGE_PRIORITY : 1;
        if (score > highest * (1 + WHOLE)) {
            highest = score;
            best = variable;
        }
    }
    return best;
}

static tailor_branch branch_on(tailor_brancher *brancher, uint32_t variable, size_t height)
{
    tailor_simplex *simplex = &brancher->simplex;
    return (tailor_branch){.variable = variable,
                           .value = simplex->values[variable] > 0.49,
                           .trail_count = simplex->domain->trail_count,
                           .active_count = simplex->active_count,
                           .below = height,
                           .above = tailor_basis_store(&simplex->basis, height),
                           .bound = simplex->objective,
                           .fraction = simplex->values[variable]};
}

static void note_fall(const tailor_brancher *brancher, const tailor_branch *branch, double fall)
{
    size_t records[] = {branch->variable, brancher->simplex.sparse->variable_count};
    for (size_t i = 0; i < 2; i++) {
        tailor_pseudocost *record = pseudocost_of(brancher, records[i]);
        record->falls[branch->value] +=
            fmax(fall, 0) / fmax(fabs(branch->value - branch->fraction), 0.05);
        record->counts[branch->value]++;
    }
}

static double cutoff(const tailor_brancher *brancher)
{
    return fmax(brancher->best_objective - BOUND_MARGIN, brancher->aspiration);
}

static tailor_simplex_outcome solve_node(tailor_brancher *brancher)
{
    return tailor_simplex_solve(&brancher->simplex, cutoff(brancher), brancher->most_work);
}

static tailor_simplex_outcome descend(tailor_brancher *brancher, tailor_domain *domain,
                                      const tailor_branch *branch)
{
    if (!tailor_domain_fix(domain, branch->variable, branch->value) ||
        !tailor_simplex_follow(&brancher->simplex, branch->trail_count))
        return TAILOR_SIMPLEX_CUT_OFF;
    tailor_simplex_outcome outcome = solve_node(brancher);
    note_fall(brancher, branch, branch->bound - brancher->simplex.objective);
    return outcome;
}

/* Returns whether the search was finished, and so has proved its result. */
static bool search(tailor_brancher *brancher, tailor_domain *domain, size_t height)
{
    tailor_simplex_outcome outcome = solve_node(brancher);
    tailor_simplex *simplex = &brancher->simplex;
    tailor_branch *branches = brancher->branches;
    size_t depth = 0;
    while (outcome != TAILOR_SIMPLEX_GAVE_UP) {
        if (outcome == TAILOR_SIMPLEX_OPTIMAL) {
            uint32_t variable = branching_variable(brancher);
            if (variable != TAILOR_NO_PLACE) {
                tailor_simplex_narrow(simplex, cutoff(brancher));
                branches[depth] =
                    branch_on(brancher, variable, depth ? branches[depth - 1].above : height);
                outcome = descend(brancher, domain, &branches[depth++]);
                continue;
            }
            if (!offer_values(brancher, domain, simplex->values))
                return false;
        }
        while (depth > 0 &&
               (branches[depth - 1].last || branches[depth - 1].bound < cutoff(brancher)))
            depth--;
        if (depth == 0)
            return true;
        tailor_branch *branch = &branches[depth - 1];
        branch->last = true;
        branch->value = !branch->value;
        tailor_domain_undo(domain, branch->trail_count);
        if (branch->above > branch->below)
            tailor_basis_recall(&simplex->basis, branch->below);
        tailor_simplex_reopen(simplex, branch->active_count);
        outcome = descend(brancher, domain, branch);
    }
    return false;
}

static tailor_status ask_glpk(tailor_brancher *brancher, const tailor_domain *domain,
                              tailor_solved *outcome, tailor_error *err)
{
    size_t count = domain->sparse->variable_count;
    tailor_program program = tailor_domain_program(domain);
    double *objective = calloc(3 * count + 1, sizeof *objective);
    tailor_status status = objective ? TAILOR_OK : tailor_out_of_memory(err);
    if (objective) {
        double *start = objective + count;
        for (size_t i = 0; i < domain->open_count; i++)
            objective[domain->open[i]] = brancher->simplex.costs[domain->open[i]];
        for (size_t i = 0; i < domain->one_count; i++)
            start[domain->ones[i]] = 1;
        for (size_t i = 0; i < brancher->best_count; i++)
            start[brancher->best[i]] = 1;
        tailor_solve_request request = {.objective = objective,
                                        .start = isinf(brancher->best_objective) ? NULL : start,
                                        .most_nodes = brancher->most_nodes};
        tailor_solution solution = {.values = start + count};
        status = tailor_program_solve(&program, &request, &solution, err);
        *outcome = solution.outcome;
        /* GLPK's tolerances are wider than the rows' own. */
        if (tailor_solved_has_values(*outcome) && !offer_values(brancher, domain, solution.values))
            *outcome = TAILOR_SOLVED_UNDECIDED;
    }
    free(objective);
    tailor_program_clear(&program);
    brancher->handed_over++;
    return status;
}

static bool make_room(void **array, size_t *room, size_t count, size_t size)
{
    if (count < *room)
        return true;
    free(*array);
    *array = calloc(2 * count + 8, size);
    *room = *array ? 2 * count + 8 : 0;
    return *array != NULL;
}

static bool keep_basis(const tailor_brancher *brancher, tailor_plan *plan)
{
    const tailor_simplex *simplex = &brancher->simplex;
    void *basis = plan->basis;
    bool made = make_room(&basis, &plan->basis_room, simplex->basis.size, sizeof *plan->basis);
    plan->basis = basis;
    plan->basis_count = made ? tailor_simplex_save(simplex, plan->basis) : 0;
    plan->basis_count =
        tailor_blocks_trim(&brancher->blocks, -CLOSE_RIVAL, plan->basis, plan->basis_count);
    return made;
}

bool tailor_plan_set(tailor_plan *plan, const tailor_domain *domain, const uint32_t *more,
                     size_t count)
{
    void *ones = plan->ones;
    bool made = make_room(&ones, &plan->one_room, domain->one_count + count, sizeof *plan->ones);
    plan->ones = ones;
    plan->one_count = made ? domain->one_count + count : 0;
    for (size_t i = 0; i < plan->one_count; i++)
        plan->ones[i] = i < domain->one_count ? domain->ones[i] : more[i - domain->one_count];
    return made;
}

static void begin(tailor_brancher *brancher, const tailor_domain *domain, const double *costs,
                  const tailor_plan *from)
{
    for (size_t i = 0; i < domain->open_count; i++)
        brancher->simplex.costs[domain->open[i]] = costs[i] + brancher->tie_breaks[domain->open[i]];
    for (size_t i = 0; i < domain->binding_count; i++)
        brancher->fixed_sums[i] = domain->rows[domain->binding[i]].fixed;
    size_t count = 0;
    for (size_t i = 0; i < from->one_count; i++) {
        brancher->candidate[count] = from->ones[i];
        count += domain->states[from->ones[i]] == TAILOR_FREE;
    }
    brancher->best_objective = brancher->aspiration = -INFINITY;
    brancher->best_count = 0;
    brancher->searches++;
    offer(brancher, domain, count);

    tailor_blocks *blocks = &brancher->blocks;
    tailor_blocks_lull(blocks, domain);
    for (size_t i = 0; i < count; i++)
        tailor_blocks_keep_awake(blocks, brancher->candidate[i]);
    for (size_t i = 0; i < from->basis_count; i++)
        if (from->basis[i].variable != TAILOR_NO_PLACE)
            tailor_blocks_keep_awake(blocks, from->basis[i].variable);
    tailor_simplex_start(&brancher->simplex, domain, &blocks->dormancy, from->basis,
                         from->basis_count);
}

/* Solves the whole relaxation, waking the blocks that it needs. Until none is left that could raise
 * the bound, the cutoff cannot be used. */
static tailor_simplex_outcome solve_root(tailor_brancher *brancher)
{
    tailor_simplex *simplex = &brancher->simplex;
    tailor_blocks *blocks = &brancher->blocks;
    if (blocks->count == 0)
        return solve_node(brancher);
    for (size_t batch = FIRST_BATCH;; batch += 1 + batch / 4) {
        tailor_simplex_outcome outcome =
            tailor_simplex_solve(simplex, -INFINITY, brancher->most_work);
        if (outcome == TAILOR_SIMPLEX_GAVE_UP || tailor_blocks_price(blocks, simplex) == 0 ||
            tailor_blocks_wake(blocks, simplex, batch,
                               outcome == TAILOR_SIMPLEX_OPTIMAL ? 0 : -INFINITY) == 0)
            return outcome;
    }
}

/* The best solution is usually far closer to the relaxation's bound than the last one is. So the
 * search first admits only solutions within a small gap of that bound, which leaves few variables
 * and few branches, and widens the gap until it finds one. Returns whether it finished. */
static bool search_by_gaps(tailor_brancher *brancher, tailor_domain *domain, double gap)
{
    tailor_simplex *simplex = &brancher->simplex;
    double bound = simplex->objective;
    size_t awake_count = simplex->active_count;
    size_t height = tailor_basis_store(&simplex->basis, 0);
    for (int round = 1;; round++) {
        brancher->aspiration = round < MOST_ROUNDS ? bound - ldexp(gap, round - 1) : -INFINITY;
        if (tailor_blocks_wake(&brancher->blocks, simplex, SIZE_MAX, cutoff(brancher) - bound) > 0)
            awake_count = simplex->active_count;
        bool finished = search(brancher, domain, height);
        tailor_domain_undo(domain, 0);
        if (!finished || brancher->best_objective - BOUND_MARGIN >= brancher->aspiration)
            return finished;
        tailor_basis_recall(&simplex->basis, 0);
        tailor_simplex_reopen(simplex, awake_count);
    }
}

/* Returns whether it has proved its result. Sets the plan's gap. */
static bool finish(tailor_brancher *brancher, tailor_domain *domain, tailor_simplex_outcome root,
                   const tailor_plan *from, tailor_plan *to)
{
    double bound = brancher->simplex.objective;
    to->gap = from->gap;
    if (root != TAILOR_SIMPLEX_OPTIMAL)
        return root == TAILOR_SIMPLEX_CUT_OFF;
    if (branching_variable(brancher) == TAILOR_NO_PLACE)
        return offer_values(brancher, domain, brancher->simplex.values);
    bool proved = search_by_gaps(brancher, domain, fmax(from->gap, LEAST_GAP));
    to->gap = fmin(bound - brancher->best_objective, 1);
    return proved;
}

tailor_status tailor_brancher_solve(tailor_brancher *brancher, tailor_domain *domain,
                                    const double *costs, const tailor_plan *from, tailor_plan *to,
                                    tailor_solved *outcome, tailor_error *err)
{
    *outcome = TAILOR_SOLVED_INFEASIBLE;
    if (domain->broken)
        return TAILOR_OK;
    begin(brancher, domain, costs, from);
    tailor_simplex_outcome root = solve_root(brancher);
    if (!keep_basis(brancher, to))
        return tailor_out_of_memory(err);
    bool proved = finish(brancher, domain, root, from, to);
    if (!proved && ask_glpk(brancher, domain, outcome, err) != TAILOR_OK)
        return TAILOR_ERR_MEMORY;
    if (isinf(brancher->best_objective))
        return TAILOR_OK;
    if (*outcome != TAILOR_SOLVED_OPTIMAL)
        *outcome = proved ? TAILOR_SOLVED_OPTIMAL : TAILOR_SOLVED_FEASIBLE;
    return tailor_plan_set(to, domain, brancher->best, brancher->best_count)
               ? TAILOR_OK
               : tailor_out_of_memory(err);
}
