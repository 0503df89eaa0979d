#include "sims/studies/paper.h"

#include <glib.h>
#include <math.h>

#define A TAILOR_QUANTITY_A
#define B TAILOR_QUANTITY_B
#define C TAILOR_QUANTITY_C

const tailor_paper_prior tailor_paper_priors[TAILOR_PAPER_PRIORS] = {
    {"a-narrow", A, false}, {"a-wide", A, true},    {"b-narrow", B, false},
    {"b-wide", B, true},    {"c-narrow", C, false}, {"c-wide", C, true},
};

static const struct {
    tailor_quantity about;
    bool wide;
    uint32_t people, items;
    double rmse;
} PUBLISHED[] = {
    {A, false, 1000, 10, 0.3069}, {A, false, 2000, 10, 0.2312}, {A, false, 5000, 10, 0.1261},
    {A, false, 1000, 20, 0.2914}, {A, false, 1000, 40, 0.2430}, {A, true, 1000, 10, 0.4239},
    {B, false, 1000, 20, 0.4445}, {B, false, 2000, 20, 0.2875}, {B, false, 5000, 20, 0.1549},
    {B, false, 2000, 10, 0.2907}, {B, false, 2000, 40, 0.2776}, {B, true, 2000, 20, 0.3030},
    {C, false, 1000, 40, 0.0649}, {C, false, 2000, 40, 0.0593}, {C, false, 5000, 40, 0.0453},
    {C, false, 5000, 10, 0.0598}, {C, false, 5000, 20, 0.0511}, {C, true, 5000, 40, 0.0564},
};

const tailor_paper_prior *tailor_paper_find(const char *name)
{
    for (size_t i = 0; i < TAILOR_PAPER_PRIORS; i++)
        if (g_str_equal(name, tailor_paper_priors[i].name))
            return &tailor_paper_priors[i];
    return NULL;
}

tailor_item_priors tailor_paper_item_priors(const tailor_paper_prior *prior)
{
    bool flat_c = prior->wide && prior->about == C;
    return (tailor_item_priors){
        .slope = {TAILOR_PRIOR_NORMAL, 0, prior->wide && prior->about == A ? 5 : 1},
        .difficulty = {TAILOR_PRIOR_NORMAL, 0, prior->wide && prior->about == B ? 5 : 1},
        .lower = {TAILOR_PRIOR_BETA, flat_c ? 1 : 5, flat_c ? 1 : 17},
        .upper = tailor_item_priors_default().upper,
    };
}

void tailor_paper_truth(tailor_recipe *recipe)
{
    recipe->slope = (tailor_distribution){TAILOR_DISTRIBUTION_LOGNORMAL, 0, sqrt(0.2)};
    recipe->difficulty = (tailor_distribution){TAILOR_DISTRIBUTION_NORMAL, 0, 1};
    recipe->lower = (tailor_distribution){TAILOR_DISTRIBUTION_BETA, 8, 32};
}

double tailor_paper_rmse(const tailor_paper_prior *prior, uint32_t people, uint32_t items)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PUBLISHED); i++)
        if (PUBLISHED[i].about == prior->about && PUBLISHED[i].wide == prior->wide &&
            PUBLISHED[i].people == people && PUBLISHED[i].items == items)
            return PUBLISHED[i].rmse;
    return NAN;
}
