/* Bayesian calibration of the 2PL, 3PL and 4PL by Gibbs sampling. */
#ifndef TAILOR_GIBBS_H
#define TAILOR_GIBBS_H

#include "tailor/calibrate.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_SAMPLER_GRID,         /* abilities on a grid, items from counts */
    TAILOR_SAMPLER_AUGMENTATION, /* two latent values per answer; mixes slowly */
} tailor_sampler;

enum { TAILOR_MAX_CHAINS = 64, TAILOR_MIN_SWEEPS = 300, TAILOR_MIN_KEPT = 50 };

/* Zero is a valid default for every field. Sweeps are counted per chain, warm-up included. */
typedef struct {
    tailor_sampler sampler;
    int chains;   /* 4 */
    int sweeps;   /* 0 runs until convergence, or until the specification's max_iterations */
    int kept;     /* the most draws to keep per chain; longer chains are thinned to fit */
    double ess;   /* convergence needs this bulk and tail ESS for every parameter: 400 */
    double r_hat; /* and an R-hat below this: 1.01 */
} tailor_gibbs_options;

/* The priors given, with any that is unset replaced by ln a ~ N(0, SD 0.5), b ~ N(0, SD 2),
 * c ~ Beta(5, 17) or d ~ Beta(17, 5). A normal prior on a is cut off at zero. */
tailor_item_priors tailor_gibbs_priors(tailor_item_priors given);

/* The mean and SD of the population are sampled only when anchors fix the scale. */
typedef enum {
    TAILOR_QUANTITY_A,
    TAILOR_QUANTITY_B,
    TAILOR_QUANTITY_C,
    TAILOR_QUANTITY_D,
    TAILOR_QUANTITY_MEAN,
    TAILOR_QUANTITY_SD,
} tailor_quantity;

/* "a", "b", "c", "d", "mean" or "sd". */
const char *tailor_quantity_name(tailor_quantity quantity);

typedef struct {
    tailor_item_id item; /* TAILOR_NO_ITEM for the population */
    tailor_quantity quantity;
    double mean, sd;
    double lower, upper;  /* the central 95% interval */
    double r_hat;         /* split, rank-normalised and folded */
    double ess, tail_ess; /* effective sample sizes over all chains */
} tailor_marginal;

typedef struct {
    size_t count;
    tailor_marginal *marginals;
    size_t chains, draws; /* draws are per chain */
    size_t thinning;      /* sweeps between draws */
    float *values;        /* values[(marginal * chains + chain) * draws + draw] */
    double worst_r_hat, least_ess;
} tailor_posterior;

void tailor_posterior_free(tailor_posterior *posterior);

/* The calibration holds posterior means, with posterior SDs as errors, and the marginal
 * log-likelihood at the means. A run that has not converged is still TAILOR_OK. The result does not
 * depend on the number of threads. */
tailor_status tailor_calibrate_gibbs(const tailor_responses *responses,
                                     const tailor_calibration_spec *spec,
                                     const tailor_gibbs_options *options, tailor_calibration **out,
                                     tailor_posterior **posterior, tailor_error *err);

TAILOR_END_DECLS

#endif
