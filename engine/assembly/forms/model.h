/* The integer program for some of a draft's forms, with the others held as they are. */
#ifndef TAILOR_ASSEMBLY_FORMS_MODEL_H
#define TAILOR_ASSEMBLY_FORMS_MODEL_H

#include "assembly/forms/problem.h"
#include "assembly/solve.h"

typedef struct {
    size_t first, count;   /* the forms to choose */
    size_t reserved;       /* forms still to come, for which items are left */
    double least_score;    /* of the forms chosen; minus infinity for any */
    const bool *shortlist; /* per item: whether it may be chosen; NULL for all */
    bool *used;            /* NULL, or per item: set if the reserved forms have any of it */
} tailor_forms_part;

/* Solves for the part, with request's limits. If there is a solution, it replaces those forms in
 * places. With no forms to choose, the objective is a bound on the reserved ones' score. */
tailor_status tailor_forms_solve(const tailor_forms_problem *problem, tailor_forms_part part,
                                 tailor_solve_request request, tailor_place *places,
                                 tailor_solution *solution, tailor_error *err);

#endif
