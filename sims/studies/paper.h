/* The simulation study of Fu and Zhou (2022), as docs/studies.md reads it. */
#ifndef TAILOR_SIMS_STUDIES_PAPER_H
#define TAILOR_SIMS_STUDIES_PAPER_H

#include "sims/studies/recovery.h"

#define TAILOR_PAPER_SIZES "1000,2000,5000"
#define TAILOR_PAPER_LENGTHS "10,20,40"
#define TAILOR_PAPER_SCALE 1.7

/* One of the six priors. The two parameters that it is not about keep their narrow priors. */
typedef struct {
    const char *name;
    tailor_quantity about;
    bool wide;
} tailor_paper_prior;

enum { TAILOR_PAPER_PRIORS = 6 };
extern const tailor_paper_prior tailor_paper_priors[TAILOR_PAPER_PRIORS];

/* NULL if none has this name. */
const tailor_paper_prior *tailor_paper_find(const char *name);
tailor_item_priors tailor_paper_item_priors(const tailor_paper_prior *prior);
/* Sets the distributions of a, b and c. */
void tailor_paper_truth(tailor_recipe *recipe);
/* The published RMSE of the parameter that the prior is about; NAN if we know of none. */
double tailor_paper_rmse(const tailor_paper_prior *prior, uint32_t people, uint32_t items);

#endif
