/* Solves an integer program with GLPK. Any number of threads may call it at once. Limits count
 * work, never time, so the same call always gives the same answer. */
#ifndef TAILOR_ASSEMBLY_SOLVE_H
#define TAILOR_ASSEMBLY_SOLVE_H

#include "assembly/program.h"
#include "tailor/error.h"

typedef enum {
    TAILOR_SOLVED_OPTIMAL,    /* to within the gap */
    TAILOR_SOLVED_FEASIBLE,   /* the best found when the work ran out */
    TAILOR_SOLVED_INFEASIBLE, /* proved */
    TAILOR_SOLVED_UNDECIDED,  /* the work ran out before any solution was found */
} tailor_solved;

/* All zeros asks for any solution, however long that takes. */
typedef struct {
    const double *objective;     /* per variable, to maximise */
    const double *lower, *upper; /* per variable, in place of the program's bounds */
    const bool *dropped;         /* per row: leave it out */
    const bool *urgent;          /* per variable: branch on it before the others */
    const double *start;         /* per variable: a solution to improve on */
    size_t most_nodes;           /* of the search tree; 0 for no limit */
    size_t enough_nodes;         /* past these any solution will do; 0 for no such limit */
    double gap;                  /* stop within this share of the best that is still possible */
    bool relaxed;                /* let whole variables take fractions */
    bool cuts;                   /* add cutting planes: slower nodes, fewer of them */
    /* Hears of the share of most_nodes used, under this stage, and may cancel the search. */
    const tailor_progress *progress;
    const char *stage;
} tailor_solve_request;

typedef struct {
    tailor_solved outcome;
    double objective;
    double bound;   /* after a search that ran out of work: no solution is better */
    double *values; /* the caller's, per variable; filled if there is a solution. May be NULL */
    double *duals;  /* likewise per row, if relaxed: the objective's gain per unit of its bound */
} tailor_solution;

static inline bool tailor_solved_has_values(tailor_solved outcome)
{
    return outcome == TAILOR_SOLVED_OPTIMAL || outcome == TAILOR_SOLVED_FEASIBLE;
}

/* A program without a solution is an outcome, not a failure. */
tailor_status tailor_program_solve(const tailor_program *program,
                                   const tailor_solve_request *request, tailor_solution *solution,
                                   tailor_error *err);

#endif
