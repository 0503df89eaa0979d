/* Automated test assembly: fixed forms, parallel forms and multistage panels that meet a design's
 * blueprint and content rules. Work is counted, never timed, so a request always gives the same
 * forms. docs/assembly.md has the method. */
#ifndef TAILOR_ASSEMBLE_H
#define TAILOR_ASSEMBLE_H

#include "tailor/forms.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_ASSEMBLY_POINTS = 25 };
#define TAILOR_ASSEMBLY_TOLERANCE 0.05

/* All zeros asks for one fixed form with the most information summed over -1, 0 and 1. */
typedef struct {
    const double *at; /* abilities, rising; by default, evenly spaced from -1 to 1 */
    size_t at_count;
    const double *information; /* a target for each ability, or one for all */
    size_t information_count;  /* 0 asks for the most information */
    double tolerance;          /* around the targets; 0 means TAILOR_ASSEMBLY_TOLERANCE */
    size_t forms;              /* 0 means 1 */
    size_t overlap;            /* the most items that two forms share, beside the required ones */
    const size_t *stages;      /* the modules in each stage of a multistage form */
    size_t stage_count;
    double effort; /* multiplies the limits on work; 0 means 1 */
} tailor_assembly_request;

typedef struct {
    /* Gives the forms: see tailor/forms.h. Its settings are a whole design, without a blueprint. */
    tailor_design *design;
    size_t point_count;
    double at[TAILOR_MAX_ASSEMBLY_POINTS];
    bool has_target;
    double target[TAILOR_MAX_ASSEMBLY_POINTS], tolerance;
    /* Per form. Under stages, each point's is that of the modules that are meant for it. */
    double information[TAILOR_MAX_FORMS][TAILOR_MAX_ASSEMBLY_POINTS];
    /* With a target, the greatest distance from it. Otherwise the weakest form's information at
     * each point, summed. */
    double value;
    double bound;    /* no forms have a better value; with a target, never below the tolerance */
    bool met;        /* every form is within the tolerance, or there is no target */
    bool finished;   /* the target is met or the value is proved best; otherwise the work ran out */
    size_t required; /* items that the rules force into every form */
    size_t overlap;  /* the most that two forms share beside those */
} tailor_assembly;

/* The bank must outlive the result. The length is the blueprint's or, without one, max-items. It
 * fails with TAILOR_ERR_DATA if no forms meet the rules, or none were found. */
tailor_status tailor_assemble(const tailor_bank *bank, const tailor_settings *settings,
                              const tailor_assembly_request *request,
                              const tailor_progress *progress, tailor_assembly **out,
                              tailor_error *err);
void tailor_assembly_free(tailor_assembly *assembly);

/* A module's information about a bank's one trait. */
double tailor_module_information(const tailor_bank *bank, const tailor_module *module,
                                 double theta);

TAILOR_END_DECLS

#endif
