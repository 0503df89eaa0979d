/* Checks a request for Bayesian calibration, and turns the chains' draws into its result. */
#include "calibration/common/logistic.h"
#include "calibration/common/preparation.h"
#include "calibration/gibbs/run.h"

#include <stdlib.h>

enum { DEFAULT_CHAINS = 4, DEFAULT_KEPT = 1000, DEFAULT_MAX_SWEEPS = 100000 };
#define DEFAULT_ESS 400.0
#define DEFAULT_R_HAT 1.01

static const tailor_logistic_scope SCOPE = {"Gibbs sampling", "2pl to 4pl", .upper = true};

static const tailor_item_priors DEFAULT_PRIORS = {
    .slope = {TAILOR_PRIOR_LOGNORMAL, 0, 0.5},
    .difficulty = {TAILOR_PRIOR_NORMAL, 0, 2},
    .lower = {TAILOR_PRIOR_BETA, 5, 17},
    .upper = {TAILOR_PRIOR_BETA, 17, 5},
};

const char *tailor_quantity_name(tailor_quantity quantity)
{
    static const char *const NAMES[] = {
        [TAILOR_QUANTITY_A] = "a", [TAILOR_QUANTITY_B] = "b",       [TAILOR_QUANTITY_C] = "c",
        [TAILOR_QUANTITY_D] = "d", [TAILOR_QUANTITY_MEAN] = "mean", [TAILOR_QUANTITY_SD] = "sd",
    };
    return NAMES[quantity];
}

void tailor_posterior_free(tailor_posterior *posterior)
{
    if (!posterior)
        return;
    free(posterior->marginals);
    free(posterior->values);
    free(posterior);
}

static tailor_parameter_prior prior_or(tailor_parameter_prior prior, tailor_parameter_prior other)
{
    return prior.kind == TAILOR_PRIOR_NONE ? other : prior;
}

tailor_item_priors tailor_gibbs_priors(tailor_item_priors given)
{
    tailor_item_priors usual = DEFAULT_PRIORS;
    return (tailor_item_priors){.slope = prior_or(given.slope, usual.slope),
                                .difficulty = prior_or(given.difficulty, usual.difficulty),
                                .lower = prior_or(given.lower, usual.lower),
                                .upper = prior_or(given.upper, usual.upper)};
}

static tailor_status check_priors(const tailor_item_priors *priors, tailor_error *err)
{
    if (priors->slope.kind == TAILOR_PRIOR_BETA || priors->difficulty.kind != TAILOR_PRIOR_NORMAL ||
        priors->lower.kind != TAILOR_PRIOR_BETA || priors->upper.kind != TAILOR_PRIOR_BETA)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "Gibbs sampling needs a normal or lognormal prior on a, a normal prior "
                           "on b, and beta priors on c and d");
    if (!(priors->slope.second > 0 && priors->difficulty.second > 0 && priors->lower.first > 0 &&
          priors->lower.second > 0 && priors->upper.first > 0 && priors->upper.second > 0))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "a prior's SD or shapes must be above zero");
    return TAILOR_OK;
}

static tailor_status settle_options(tailor_calibration_spec *spec, tailor_gibbs_options *options,
                                    tailor_error *err)
{
    if (options->sampler != TAILOR_SAMPLER_GRID && options->sampler != TAILOR_SAMPLER_AUGMENTATION)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`sampler` must be grid or augmentation");
    options->chains = options->chains > 0 ? options->chains : DEFAULT_CHAINS;
    options->ess = options->ess > 0 ? options->ess : DEFAULT_ESS;
    options->r_hat = options->r_hat > 0 ? options->r_hat : DEFAULT_R_HAT;
    /* Just after thinning the store is half full, and must still be able to reach the target. */
    if (options->kept <= 0)
        options->kept = (int)fmax(DEFAULT_KEPT, 4 * options->ess / options->chains);
    spec->max_iterations = spec->max_iterations > 0 ? spec->max_iterations : DEFAULT_MAX_SWEEPS;
    spec->threads = (int)fmax(1, fmin(spec->threads, options->chains));
    spec->priors = tailor_gibbs_priors(spec->priors);
    if (options->chains > TAILOR_MAX_CHAINS || options->kept < TAILOR_MIN_KEPT ||
        (options->sweeps ? options->sweeps : spec->max_iterations) < TAILOR_MIN_SWEEPS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "Gibbs sampling takes at most %d chains, each of at least %d sweeps "
                           "and keeping at least %d draws",
                           TAILOR_MAX_CHAINS, TAILOR_MIN_SWEEPS, TAILOR_MIN_KEPT);
    if (!options->sweeps && (double)options->kept * options->chains < options->ess)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%d chains of %d kept draws cannot reach an ESS of %g: keep more",
                           options->chains, options->kept, options->ess);
    return check_priors(&spec->priors, err);
}

/* NULL when out of memory. */
static tailor_posterior *name_marginals(const tailor_target *target)
{
    size_t items = target->responses->items;
    tailor_posterior *posterior = calloc(1, sizeof *posterior);
    tailor_marginal *marginals = calloc(items * (size_t)target->free + 2, sizeof *marginals);
    if (!posterior || !marginals) {
        free(posterior);
        free(marginals);
        return NULL;
    }
    posterior->marginals = marginals;
    for (tailor_item_id item = 0; item < items; item++)
        for (int i = 0; i < target->free && tailor_target_estimates(target, item); i++)
            marginals[posterior->count++] =
                (tailor_marginal){.item = item, .quantity = (tailor_quantity)i};
    for (int i = TAILOR_QUANTITY_MEAN; i <= TAILOR_QUANTITY_SD && target->anchored; i++)
        marginals[posterior->count++] =
            (tailor_marginal){.item = TAILOR_NO_ITEM, .quantity = (tailor_quantity)i};
    return posterior;
}

/* The posterior SD of -a b, from the draws of a and, next after them, of b. */
static double intercept_error(const tailor_posterior *posterior, size_t slope)
{
    size_t total = posterior->chains * posterior->draws;
    const float *a = posterior->values + slope * total;
    tailor_weighted_moments moments = {0};
    for (size_t i = 0; i < total; i++)
        tailor_moments_add(&moments, (double)a[i] * a[total + i], 1);
    return tailor_moments_sd(moments);
}

static void take_item(const tailor_posterior *posterior, size_t first, int free,
                      tailor_calibrated_item *out)
{
    const tailor_marginal *of = posterior->marginals + first;
    bool guesses = free > TAILOR_LOWER;
    bool slips = free > TAILOR_UPPER;
    out->item = tailor_item_binary(of[TAILOR_QUANTITY_A].mean, of[TAILOR_QUANTITY_B].mean,
                                   guesses ? of[TAILOR_QUANTITY_C].mean : 0,
                                   slips ? of[TAILOR_QUANTITY_D].mean : 1);
    out->errors.slopes[0] = of[TAILOR_QUANTITY_A].sd;
    out->errors.thresholds[0] = of[TAILOR_QUANTITY_B].sd;
    out->errors.intercepts[0] = intercept_error(posterior, first);
    out->errors.lower = guesses ? of[TAILOR_QUANTITY_C].sd : NAN;
    out->errors.upper = slips ? of[TAILOR_QUANTITY_D].sd : NAN;
}

static tailor_status take_means(const tailor_target *target, const tailor_posterior *posterior,
                                tailor_calibration *out, tailor_error *err)
{
    for (size_t i = 0; i < posterior->count; i++) {
        const tailor_marginal *marginal = &posterior->marginals[i];
        if (marginal->quantity == TAILOR_QUANTITY_A) {
            take_item(posterior, i, target->free, &out->items[marginal->item]);
        } else if (marginal->quantity == TAILOR_QUANTITY_MEAN) {
            out->mean[0] = marginal->mean;
            out->mean_errors[0] = marginal->sd;
        } else if (marginal->quantity == TAILOR_QUANTITY_SD) {
            out->covariance[0] = marginal->mean * marginal->mean;
            out->covariance_errors[0] = 2 * marginal->mean * marginal->sd;
        }
    }
    out->parameters = posterior->count;
    tailor_chain means = {.target = target,
                          .items = tailor_logistics_of(out),
                          .mean = out->mean[0],
                          .sd = sqrt(out->covariance[0])};
    bool found = means.items && tailor_chain_log_likelihood(&means, &out->log_likelihood);
    free(means.items);
    return found ? TAILOR_OK : tailor_out_of_memory(err);
}

static tailor_status list_patterns(tailor_target *target, tailor_error *err)
{
    tailor_status status =
        tailor_patterns_build(target->responses, NULL, target->prepared, &target->patterns, err);
    if (status != TAILOR_OK)
        return status;
    uint32_t *next = target->pattern_of = calloc(target->prepared->people, sizeof *next);
    if (!next)
        return tailor_out_of_memory(err);
    for (uint32_t pattern = 0; pattern < target->patterns.observed; pattern++)
        for (size_t i = 0; i < (size_t)target->patterns.weights[pattern]; i++)
            *next++ = pattern;
    return TAILOR_OK;
}

static tailor_status calibrate(const tailor_responses *responses,
                               const tailor_calibration_spec *spec,
                               const tailor_gibbs_options *options, tailor_calibration *calibration,
                               tailor_posterior **posterior, tailor_error *err)
{
    tailor_target target = {
        .responses = responses,
        .prepared = calibration,
        .priors = spec->priors,
        .free = tailor_family_free(spec->family),
        .anchored = tailor_is_anchored(calibration),
        .binomial = TAILOR_KERNELS(tailor_binomial, tailor_isa_best()),
    };
    *posterior = name_marginals(&target);
    if (!*posterior)
        return tailor_out_of_memory(err);
    tailor_status status = list_patterns(&target, err);
    if (status == TAILOR_OK)
        status = tailor_run_chains(&target, spec, options, *posterior, calibration, err);
    if (status == TAILOR_OK)
        status = take_means(&target, *posterior, calibration, err);
    tailor_patterns_release(&target.patterns);
    free(target.pattern_of);
    return status;
}

tailor_status tailor_calibrate_gibbs(const tailor_responses *responses,
                                     const tailor_calibration_spec *spec,
                                     const tailor_gibbs_options *options, tailor_calibration **out,
                                     tailor_posterior **posterior, tailor_error *err)
{
    *out = NULL;
    *posterior = NULL;
    tailor_status status = tailor_check_fit_arguments(responses, spec, err);
    if (status != TAILOR_OK)
        return status;
    tailor_calibration_spec settled = *spec;
    tailor_gibbs_options chosen = options ? *options : (tailor_gibbs_options){0};
    tailor_prepared prepared;
    status = tailor_require_logistic(responses, spec, &SCOPE, err);
    if (status == TAILOR_OK)
        status = settle_options(&settled, &chosen, err);
    if (status == TAILOR_OK)
        status = tailor_prepare(responses, &settled, 0, &prepared, out, err);
    if (status != TAILOR_OK)
        return status;
    status = calibrate(&prepared.responses, &settled, &chosen, *out, posterior, err);
    tailor_prepared_release(&prepared);
    if (status != TAILOR_OK) {
        tailor_calibration_free(*out);
        tailor_posterior_free(*posterior);
        *out = NULL;
        *posterior = NULL;
    }
    return status;
}
