/* The order of work. A relaxation bounds what any forms could reach. The solver builds them one at
 * a time, which settles content; swaps then settle information, where the solver is slow. What is
 * still open goes back to the solver, form by form and at last all together. */
#include "assembly/forms/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A node of the search tree costs about as much as its program has terms, and a row as much as 20.
 */
static const double WORK = 1e8;
enum { FEWEST_NODES = 2000, MOST_NODES = 20000, SHARE_FOR_A_DRAFT = 100 };

/* The nodes that the work pays for. */
static double nodes_for(const tailor_forms_problem *problem, size_t copies)
{
    size_t terms = problem->rules.term_count + 20 * problem->rules.row_count +
                   problem->items * (2 * problem->points + 4);
    if (problem->overlap > 0)
        terms += 4 * copies * problem->items;
    return problem->effort * fmin(WORK / (double)(terms * problem->modules * copies), MOST_NODES);
}

static double score_of(const tailor_forms_problem *problem, const tailor_place *places,
                       size_t first, size_t count)
{
    tailor_form_curve curves[TAILOR_MAX_FORMS];
    for (size_t i = 0; i < count; i++)
        curves[i] = tailor_forms_curve(problem, places, first + i);
    return tailor_forms_score(problem, curves, count);
}

/* The least score that counts as better. */
static double better_than(double score)
{
    return score + TAILOR_ASSEMBLY_TIE * (1 + fabs(score));
}

static void judge(const tailor_forms_problem *problem, tailor_forms_draft *draft)
{
    draft->score = score_of(problem, draft->places, 0, problem->forms);
    draft->finished |=
        tailor_forms_on_target(problem, draft->score) || better_than(draft->score) >= draft->bound;
}

static tailor_status refuse_impossible(const tailor_forms_problem *problem, tailor_error *err)
{
    if (problem->forms > 1 && !problem->impossible)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the bank cannot supply %zu forms that meet the rules and share at most "
                           "%zu items beside the required ones; lower `forms`, or raise `overlap`",
                           problem->forms, problem->overlap);
    if (problem->modules > 1 && !problem->impossible)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the bank cannot fill %zu modules so that every route meets the rules; "
                           "try fewer `stages`",
                           problem->modules);
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "no form from this bank meets the rules; tailor bank check shows why");
}

static tailor_status find_bound(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                tailor_error *err)
{
    tailor_solution solution = {.outcome = TAILOR_SOLVED_INFEASIBLE};
    tailor_forms_part all = {
        .reserved = problem->forms, .least_score = -INFINITY, .used = draft->shortlist};
    tailor_status status = problem->impossible
                               ? TAILOR_OK
                               : tailor_forms_solve(problem, all, (tailor_solve_request){0},
                                                    draft->places, &solution, err);
    if (status == TAILOR_OK && solution.outcome == TAILOR_SOLVED_INFEASIBLE)
        return refuse_impossible(problem, err);
    draft->bound = solution.outcome == TAILOR_SOLVED_OPTIMAL ? solution.objective : INFINITY;
    return status;
}

/* To the items that the relaxation uses, adds an even sample of the others, in whole passages. */
static void widen_shortlist(const tailor_forms_problem *problem, bool *shortlist)
{
    enum { SAMPLE = 1000 };
    const uint32_t *passage_of = problem->design->content.passage_of;
    size_t stride = (problem->items + SAMPLE - 1) / SAMPLE;
    for (size_t item = 0; item < problem->items; item++) {
        bool alone = !passage_of || passage_of[item] == TAILOR_NO_PASSAGE;
        shortlist[item] |= (alone ? item : passage_of[item]) % stride == 0;
    }
}

/* Leaves the score at minus infinity if some form cannot be added to those before it. */
static tailor_status build_in_turn(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                   tailor_error *err)
{
    widen_shortlist(problem, draft->shortlist);
    bool abridged = problem->forms > 1 && memchr(draft->shortlist, false, problem->items);
    for (size_t form = 0; form < problem->forms; form++) {
        tailor_forms_part part = {.first = form,
                                  .count = 1,
                                  .reserved = problem->forms - form - 1,
                                  .least_score = -INFINITY,
                                  .shortlist = abridged ? draft->shortlist : NULL};
        char stage[64];
        (void)snprintf(stage, sizeof stage, "Form %zu of %zu", form + 1, problem->forms);
        double nodes = nodes_for(problem, 1);
        tailor_solve_request limits = {
            .most_nodes = (size_t)fmax(nodes, fmax(problem->effort, 1) * FEWEST_NODES),
            .enough_nodes = (size_t)(nodes / SHARE_FOR_A_DRAFT) + 1,
            .stage = stage};
        tailor_solution solution;
        tailor_status status =
            tailor_forms_solve(problem, part, limits, draft->places, &solution, err);
        part.shortlist = NULL;
        if (status == TAILOR_OK && abridged && !tailor_solved_has_values(solution.outcome))
            status = tailor_forms_solve(problem, part, limits, draft->places, &solution, err);
        if (status != TAILOR_OK || !tailor_solved_has_values(solution.outcome))
            return status;
        draft->finished = problem->forms == 1 && solution.outcome == TAILOR_SOLVED_OPTIMAL;
    }
    judge(problem, draft);
    return TAILOR_OK;
}

static tailor_status swap_items(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                tailor_error *err)
{
    if (isinf(draft->score))
        return TAILOR_OK;
    tailor_status status = tailor_forms_swap(problem, draft->places, err);
    judge(problem, draft);
    return status;
}

/* Swaps cannot change a form's passages, or several items that are tied together. */
static tailor_status rebuild_stragglers(const tailor_forms_problem *problem,
                                        tailor_forms_draft *draft, tailor_error *err)
{
    if (!problem->has_target || problem->forms == 1 || isinf(draft->score) || draft->stalled)
        return TAILOR_OK;
    tailor_solve_request limits = {.most_nodes = (size_t)nodes_for(problem, problem->forms) + 1,
                                   .stage = "Rebuilding forms"};
    draft->stalled = true;
    for (size_t form = 0; form < problem->forms; form++) {
        double score = score_of(problem, draft->places, form, 1);
        if (tailor_forms_on_target(problem, score))
            continue;
        tailor_solution solution;
        tailor_status status = tailor_forms_solve(
            problem,
            (tailor_forms_part){.first = form, .count = 1, .least_score = better_than(score)},
            limits, draft->places, &solution, err);
        if (status != TAILOR_OK)
            return status;
        draft->stalled &= !tailor_solved_has_values(solution.outcome);
    }
    judge(problem, draft);
    return draft->finished || draft->stalled ? TAILOR_OK : swap_items(problem, draft, err);
}

/* Seeks better forms, all at once; finding that there are none proves the draft best. */
static tailor_status solve_together(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                    tailor_error *err)
{
    enum { FEWEST_WORTH_TRYING = 1500, FEWEST_AS_A_LAST_RESORT = 100 };
    bool has_draft = !isinf(draft->score);
    double nodes = nodes_for(problem, problem->forms);
    if (problem->forms > 1 && nodes < (has_draft ? FEWEST_WORTH_TRYING : FEWEST_AS_A_LAST_RESORT))
        return TAILOR_OK;
    tailor_forms_part all = {.count = problem->forms,
                             .least_score = has_draft ? better_than(draft->score) : -INFINITY};
    tailor_solve_request limits = {.most_nodes = (size_t)nodes + 1, .stage = "Closing the gap"};
    tailor_solution solution;
    tailor_status status = tailor_forms_solve(problem, all, limits, draft->places, &solution, err);
    if (status != TAILOR_OK)
        return status;
    if (solution.outcome == TAILOR_SOLVED_INFEASIBLE && !has_draft)
        return refuse_impossible(problem, err);
    draft->finished =
        solution.outcome == TAILOR_SOLVED_OPTIMAL || solution.outcome == TAILOR_SOLVED_INFEASIBLE;
    draft->bound = fmin(draft->bound, solution.bound);
    if (!tailor_solved_has_values(solution.outcome))
        return TAILOR_OK;
    judge(problem, draft);
    return draft->finished ? TAILOR_OK : swap_items(problem, draft, err);
}

tailor_status tailor_forms_search(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                  tailor_error *err)
{
    static tailor_status (*const STEPS[])(const tailor_forms_problem *, tailor_forms_draft *,
                                          tailor_error *) = {
        find_bound,         build_in_turn,      swap_items,
        rebuild_stragglers, rebuild_stragglers, solve_together,
    };
    *draft = (tailor_forms_draft){.places = calloc(problem->forms, problem->variables),
                                  .shortlist = calloc(problem->items, sizeof *draft->shortlist),
                                  .score = -INFINITY};
    tailor_status status =
        draft->places && draft->shortlist ? TAILOR_OK : tailor_out_of_memory(err);
    for (size_t i = 0; status == TAILOR_OK && !draft->finished && i < sizeof STEPS / sizeof *STEPS;
         i++)
        status = STEPS[i](problem, draft, err);
    free(draft->shortlist);
    draft->shortlist = NULL;
    if (status != TAILOR_OK)
        return status;
    if (isinf(draft->score))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "no forms that meet the rules were found within the limit on work, "
                           "though some may exist; raise `effort`, or ask for less");
    if (draft->finished || draft->bound < draft->score)
        draft->bound = draft->score;
    return TAILOR_OK;
}
