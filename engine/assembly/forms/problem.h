/* What the stages of assembly share: the problem, and a draft of its forms. */
#ifndef TAILOR_ASSEMBLY_FORMS_PROBLEM_H
#define TAILOR_ASSEMBLY_FORMS_PROBLEM_H

#include "assembly/domain.h"
#include "design/design.h"
#include "tailor/assemble.h"

enum { TAILOR_MOST_FORM_MODULES = TAILOR_MAX_STAGES * TAILOR_MAX_MODULES };

/* Values that differ by less than this are equal: it is wider than the solver's tolerances. */
#define TAILOR_ASSEMBLY_TIE 1e-6

typedef struct {
    const tailor_design *design; /* has a blueprint */
    tailor_program rules;        /* for one test, with the variables of assembly/blueprint.h */
    tailor_sparse sparse;
    tailor_domain domain; /* its states say which variables every test has at 0, or at 1 */
    /* Per row: it ties items to their passage, and so holds in each module. The others hold on each
     * route through a form. */
    bool *within_module;
    size_t items, variables;
    bool impossible; /* not even one test meets the rules */

    size_t forms, overlap;
    tailor_form_rules shape; /* only its stages are set */
    size_t modules;          /* in a form */

    size_t points;
    double at[TAILOR_MAX_ASSEMBLY_POINTS];
    double *information; /* items by points */
    /* How much of a module's information counts at a point; a stage's shares sum to 1. */
    double shares[TAILOR_MOST_FORM_MODULES][TAILOR_MAX_ASSEMBLY_POINTS];
    bool has_target;
    double target[TAILOR_MAX_ASSEMBLY_POINTS], tolerance;
    double effort;
    const tailor_progress *progress;
} tailor_forms_problem;

/* Forms by variables: the module that holds the item or passage, from 1, or 0 for none. */
typedef uint8_t tailor_place;

/* Borrows the design. Clear it even on failure. */
tailor_status tailor_forms_problem_init(tailor_forms_problem *problem, const tailor_design *design,
                                        const tailor_assembly_request *request,
                                        const tailor_progress *progress, tailor_error *err);
void tailor_forms_problem_clear(tailor_forms_problem *problem);

/* Items that forms must not share beyond the overlap: those that are neither required nor banned.
 */
static inline bool tailor_forms_optional(const tailor_forms_problem *problem, size_t variable)
{
    return problem->domain.states[variable] == TAILOR_FREE;
}

static inline double tailor_forms_yield(const tailor_forms_problem *problem, size_t item,
                                        size_t module, size_t point)
{
    return problem->shares[module][point] * problem->information[item * problem->points + point];
}

typedef struct {
    double at[TAILOR_MAX_ASSEMBLY_POINTS];
} tailor_form_curve;

tailor_form_curve tailor_forms_curve(const tailor_forms_problem *problem,
                                     const tailor_place *places, size_t form);
/* What is maximised: the weakest of these forms' information at each point, summed, or else minus
 * their greatest distance from the target. */
double tailor_forms_score(const tailor_forms_problem *problem, const tailor_form_curve *curves,
                          size_t count);
/* The optional items that two forms share. */
size_t tailor_forms_shared(const tailor_forms_problem *problem, const tailor_place *places,
                           size_t one, size_t other);

static inline bool tailor_forms_on_target(const tailor_forms_problem *problem, double score)
{
    return problem->has_target && -score <= problem->tolerance + TAILOR_ASSEMBLY_TIE;
}

typedef struct {
    tailor_place *places; /* the caller frees them, even on failure */
    bool *shortlist;      /* per item, during the search: those that a first draft is made from */
    double score, bound;
    bool finished;
    bool stalled; /* rebuilding has improved no form */
} tailor_forms_draft;

/* The stages of the job, each in a file of its own. */
tailor_status tailor_forms_search(const tailor_forms_problem *problem, tailor_forms_draft *draft,
                                  tailor_error *err);
/* Improves forms that meet every rule, by swapping items. */
tailor_status tailor_forms_swap(const tailor_forms_problem *problem, tailor_place *places,
                                tailor_error *err);
/* Sets the options form-items, stages and routing. */
tailor_status tailor_forms_publish(const tailor_forms_problem *problem, const tailor_place *places,
                                   tailor_settings *settings, tailor_error *err);

#endif
