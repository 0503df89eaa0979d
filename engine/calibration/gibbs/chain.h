/* One Markov chain over binary items, and what the samplers share. */
#ifndef TAILOR_CALIBRATION_GIBBS_CHAIN_H
#define TAILOR_CALIBRATION_GIBBS_CHAIN_H

#include "algebra/weighted_moments.h"
#include "calibration/common/binomial.h"
#include "calibration/common/patterns.h"
#include "calibration/gibbs/coordinates.h"
#include "calibration/gibbs/generator.h"
#include "calibration/gibbs/kernels.h"
#include "tailor/gibbs.h"

/* The posterior, which all chains share. */
typedef struct {
    const tailor_responses *responses;
    const tailor_calibration *prepared; /* each item's status and rough starting values */
    tailor_item_priors priors;
    int free;      /* parameters per item */
    bool anchored; /* whether anchors fix the scale, which frees the population */
    tailor_patterns patterns;
    uint32_t *pattern_of; /* each person who counts */
    const tailor_binomial_kernels *binomial;
} tailor_target;

static inline bool tailor_target_estimates(const tailor_target *target, size_t item)
{
    return target->prepared->items[item].status == TAILOR_ITEM_ESTIMATED;
}

typedef struct {
    const tailor_target *target;
    tailor_generator generator;
    tailor_logistic *items;
    double mean, sd; /* of the population */
    int sweeps;
    void *workspace; /* the sampler's */
} tailor_chain;

/* The first sweeps are never kept: a sampler may climb towards the mode, and then tune itself. */
enum { TAILOR_CLIMBING_SWEEPS = 15, TAILOR_TUNING_SWEEPS = 150 };

/* begin and sweep return false when out of memory. end is safe after a failed begin. */
typedef struct {
    bool (*begin)(tailor_chain *chain);
    bool (*sweep)(tailor_chain *chain);
    void (*end)(void *workspace);
} tailor_sampler_descriptor;

extern const tailor_sampler_descriptor tailor_sampler_grid, tailor_sampler_augmentation;

/* The marginal log-likelihood at the chain's state. False when out of memory. */
bool tailor_chain_log_likelihood(const tailor_chain *chain, double *out);

/* The log prior density of a and b, up to a constant. */
double tailor_prior_of_curve(const tailor_item_priors *priors, const tailor_logistic *item);

typedef struct {
    double angles[TAILOR_CHARTS]; /* the step size in each, up to a right angle */
    double pivot;                 /* see coordinates.h */
} tailor_item_tuning;

/* Draws an item given its counts, by Metropolis-Hastings. */
void tailor_draw_item(tailor_chain *chain, size_t item, const tailor_item_counts *counts,
                      tailor_item_tuning *tuning);

/* With anchors: draws the population's mean and SD given the abilities. */
void tailor_draw_population(tailor_chain *chain, tailor_weighted_moments abilities);
/* Without anchors: shifts and stretches the items and the abilities together. The caller must
 * draw the abilities afresh. */
void tailor_draw_scale(tailor_chain *chain, tailor_weighted_moments abilities);
/* With anchors: shifts and stretches the population, the nodes at which the counts stand and every
 * other item against the anchors. size is the step size, which is tuned at first. */
void tailor_draw_anchor_scale(tailor_chain *chain, const tailor_ability_grid *grid, double *size);

#endif
