/* The conditions of `study recovery`, from its options, and their report. */
#ifndef UI_COMMANDS_STUDY_CONDITIONS_H
#define UI_COMMANDS_STUDY_CONDITIONS_H

#include "sims/studies/paper.h"
#include "ui/report/report.h"

#include <glib.h>

typedef struct {
    const char *name;
    tailor_item_priors priors;
    const tailor_paper_prior *paper; /* NULL unless it is one of the paper's */
} ui_prior_set;

/* Conditions run through the sizes fastest, then the lengths, then the priors. */
typedef struct {
    const char *method, *model;
    bool is_paper;
    GArray *priors;          /* of ui_prior_set */
    GArray *sizes, *lengths; /* of uint32_t, rising */
    size_t count, replications;
    tailor_recovery_condition *conditions;
    tailor_recovery_fit *fits; /* each condition's replications together */
} ui_recovery_conditions;

/* Release the grid even after a failure. */
tailor_status ui_recovery_conditions_read(const ui_arguments *arguments,
                                          ui_recovery_conditions *out, tailor_error *err);
void ui_recovery_conditions_release(ui_recovery_conditions *grid);

static inline const ui_prior_set *ui_recovery_priors(const ui_recovery_conditions *grid,
                                                     size_t condition)
{
    return &g_array_index(grid->priors, ui_prior_set,
                          condition / grid->sizes->len / grid->lengths->len);
}

ui_report *ui_recovery_report(const ui_recovery_conditions *grid);

#endif
