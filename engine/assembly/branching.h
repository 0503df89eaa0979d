/* Solves one 0-1 program again and again, as its costs change and its variables are fixed: branch
 * and bound on the dual simplex method, with GLPK for whatever that cannot settle in a fixed amount
 * of work. The result depends on the arguments alone. */
#ifndef TAILOR_ASSEMBLY_BRANCHING_H
#define TAILOR_ASSEMBLY_BRANCHING_H

#include "assembly/blocks.h"
#include "assembly/solve.h"

/* A solution, and the basis from which to seek the next. All zeros is neither. */
typedef struct {
    uint32_t *ones; /* the variables at 1 */
    size_t one_count, one_room;
    tailor_basis_entry *basis;
    size_t basis_count, basis_room;
    double gap; /* between the relaxation and the solution, when they last differed */
} tailor_plan;

void tailor_plan_clear(tailor_plan *plan);
/* Makes the solution the domain's ones and these. False when out of memory. */
bool tailor_plan_set(tailor_plan *plan, const tailor_domain *domain, const uint32_t *more,
                     size_t count);

typedef struct {
    uint32_t variable;
    bool value, last; /* last: the other value has been tried */
    size_t trail_count, active_count;
    size_t below, above; /* its basis in the stack */
    double bound, fraction;
} tailor_branch;

/* How far the bound has fallen per unit that a variable was moved down, and up, in this search. */
typedef struct {
    double falls[2], counts[2];
    uint64_t search;
} tailor_pseudocost;

typedef struct {
    tailor_simplex simplex;
    tailor_blocks blocks;
    uint64_t most_work; /* per call, before GLPK takes over */
    size_t most_nodes;  /* for GLPK */
    size_t handed_over; /* how many calls have gone to GLPK */
    double *tie_breaks; /* per variable */
    double *fixed_sums; /* per binding row, before any branching */
    double *sums;       /* scratch, per row */
    tailor_branch *branches;
    tailor_pseudocost *pseudocosts; /* per variable, and one more for them all */
    uint64_t searches;
    uint32_t *best, *candidate; /* free variables at 1 */
    size_t best_count;
    double best_objective;
    double aspiration; /* this round of the search ignores solutions below it */
} tailor_brancher;

/* Clear it even on failure. */
bool tailor_brancher_init(tailor_brancher *brancher, const tailor_sparse *sparse,
                          const tailor_passage_layout *layout);
void tailor_brancher_clear(tailor_brancher *brancher);

/* Each cost gains a term of at most this, which falls from the first variable to the last. It
 * settles ties in favour of earlier variables, by a margin far wider than rounding. */
#define TAILOR_TIE_BREAK 1e-8

/* Maximises the sum of costs over a tidy domain. costs has one for each of domain->open, in order,
 * on a scale where the differences that matter are up to about 1. from may be of another domain;
 * its solution, if it fits this one, is the least that the search returns. to gets a solution if
 * the outcome has one. */
tailor_status tailor_brancher_solve(tailor_brancher *brancher, tailor_domain *domain,
                                    const double *costs, const tailor_plan *from, tailor_plan *to,
                                    tailor_solved *outcome, tailor_error *err);

#endif
