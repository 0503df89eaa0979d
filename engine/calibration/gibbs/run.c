/* The chains run in rounds of growing length, with a check after each. Their draws go into a store
 * of fixed size: when it is full, every other draw is dropped and the spacing doubles. Besides the
 * tuning sweeps, the first eighth of the store is discarded as warm-up. */
#include "calibration/gibbs/run.h"

#include "calibration/gibbs/convergence.h"

#include <stdlib.h>
#include <string.h>

#define GROWTH 1.2          /* from one check to the next */
#define START_SPREAD 0.3    /* of the starting values, so that R-hat can tell chains apart */
#define ANSWERS_PER_LEG 1e8 /* between reports of progress */
enum { WARM_UP_SHARE = 8, FIRST_CHECK = 450 };

typedef struct {
    const tailor_target *target;
    const tailor_sampler_descriptor *sampler;
    const tailor_calibration_spec *spec;
    const tailor_gibbs_options *options;
    tailor_posterior *posterior; /* whose values are the store, with capacity draws per chain */
    tailor_chain *chains;
    tailor_logistic *items; /* of every chain */
    size_t capacity;
    size_t laggard;  /* the marginal that failed the last check */
    double expected; /* sweeps until convergence, for the progress report */
} run;

static double beta_mean(tailor_parameter_prior prior)
{
    return prior.first / (prior.first + prior.second);
}

static void scatter(tailor_chain *chain, double *at)
{
    const tailor_target *target = chain->target;
    tailor_generator *generator = &chain->generator;
    at[TAILOR_SLOPE] *= exp(START_SPREAD * tailor_generator_normal(generator));
    at[TAILOR_INTERCEPT] += START_SPREAD * tailor_generator_normal(generator);
    if (target->free > TAILOR_LOWER)
        at[TAILOR_LOWER] = fmin(beta_mean(target->priors.lower), 0.25) *
                           (0.5 + tailor_generator_uniform(generator));
    if (target->free > TAILOR_UPPER)
        at[TAILOR_UPPER] = 1 - fmin(1 - beta_mean(target->priors.upper), 0.25) *
                                   (0.5 + tailor_generator_uniform(generator));
}

static bool start_chain(const run *self, uint32_t index)
{
    const tailor_target *target = self->target;
    tailor_chain *chain = &self->chains[index];
    size_t count = target->responses->items;
    *chain = (tailor_chain){.target = target, .items = self->items + index * count, .sd = 1};
    tailor_generator_start(&chain->generator, self->spec->seed, index);
    for (size_t item = 0; item < count; item++) {
        chain->items[item] = tailor_logistic_of(&target->prepared->items[item].item);
        if (tailor_target_estimates(target, item))
            scatter(chain, chain->items[item].at);
    }
    return self->sampler->begin(chain);
}

static double value_of(const tailor_chain *chain, const tailor_marginal *marginal)
{
    switch (marginal->quantity) {
    case TAILOR_QUANTITY_A:
        return chain->items[marginal->item].at[TAILOR_SLOPE];
    case TAILOR_QUANTITY_B:
        return tailor_logistic_difficulty(&chain->items[marginal->item]);
    case TAILOR_QUANTITY_C:
        return chain->items[marginal->item].at[TAILOR_LOWER];
    case TAILOR_QUANTITY_D:
        return chain->items[marginal->item].at[TAILOR_UPPER];
    case TAILOR_QUANTITY_MEAN:
        return chain->mean;
    default:
        return chain->sd;
    }
}

static float *stored(const run *self, size_t marginal, size_t chain)
{
    return self->posterior->values + (marginal * self->posterior->chains + chain) * self->capacity;
}

static bool advance_chain(const run *self, size_t index, int sweeps)
{
    const tailor_posterior *posterior = self->posterior;
    tailor_chain *chain = &self->chains[index];
    while (chain->sweeps < sweeps) {
        if (!self->sampler->sweep(chain))
            return false;
        if (++chain->sweeps <= TAILOR_TUNING_SWEEPS)
            continue;
        size_t tuned = (size_t)(chain->sweeps - TAILOR_TUNING_SWEEPS);
        if (tuned % posterior->thinning != 0)
            continue;
        for (size_t i = 0; i < posterior->count; i++)
            stored(self, i, index)[tuned / posterior->thinning - 1] =
                (float)value_of(chain, &posterior->marginals[i]);
    }
    return true;
}

static void thin(const run *self)
{
    float *values = self->posterior->values;
    for (size_t row = 0; row < self->posterior->count * self->posterior->chains; row++)
        for (size_t i = 0; i < self->capacity / 2; i++)
            values[row * self->capacity + i] = values[row * self->capacity + 2 * i + 1];
    self->posterior->thinning *= 2;
}

static tailor_status advance(const run *self, int sweeps, tailor_error *err)
{
    size_t chains = self->posterior->chains;
    const tailor_chain *first = self->chains;
    double leg = ceil(ANSWERS_PER_LEG / (double)(self->target->prepared->answers * chains));
    while (first->sweeps < sweeps) {
        double full = TAILOR_TUNING_SWEEPS + (double)(self->capacity * self->posterior->thinning);
        if (first->sweeps >= full) {
            thin(self);
            continue;
        }
        int until = (int)fmin(fmin(sweeps, full), first->sweeps + leg);
        bool fine = true;
#pragma omp parallel for num_threads(self->spec->threads) reduction(&& : fine)
        for (size_t chain = 0; chain < chains; chain++)
            fine = advance_chain(self, chain, until) && fine;
        if (!fine)
            return tailor_out_of_memory(err);
        if (!tailor_progress_report(self->spec->progress, "Sampling",
                                    until / fmax(self->expected, sweeps)))
            return tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    return TAILOR_OK;
}

/* Sets the number of draws to keep, and returns how many come before them. */
static size_t choose_draws(const run *self)
{
    size_t held = (size_t)(self->chains->sweeps - TAILOR_TUNING_SWEEPS) / self->posterior->thinning;
    self->posterior->draws = (held - held / WARM_UP_SHARE) / 2 * 2;
    return held - self->posterior->draws;
}

/* Unless it is the last, a check ends at the first marginal that fails. */
static tailor_status check(run *self, bool last, bool *converged, tailor_error *err)
{
    tailor_posterior *posterior = self->posterior;
    size_t skipped = choose_draws(self);
    tailor_diagnostics *diagnostics = tailor_diagnostics_new(posterior->chains, posterior->draws);
    if (!diagnostics)
        return tailor_out_of_memory(err);
    *converged = true;
    posterior->worst_r_hat = 0;
    posterior->least_ess = INFINITY;
    for (size_t i = 0, first = self->laggard; i < posterior->count && (last || *converged); i++) {
        self->laggard = (first + i) % posterior->count;
        tailor_marginal *marginal = &posterior->marginals[self->laggard];
        tailor_diagnose(diagnostics, stored(self, self->laggard, 0) + skipped, self->capacity,
                        marginal);
        double ess = fmin(marginal->ess, marginal->tail_ess);
        *converged &= ess >= self->options->ess && marginal->r_hat < self->options->r_hat;
        posterior->worst_r_hat = fmax(posterior->worst_r_hat, marginal->r_hat);
        posterior->least_ess = fmin(posterior->least_ess, ess);
    }
    tailor_diagnostics_free(diagnostics);
    self->expected = self->chains->sweeps * fmax(GROWTH, self->options->ess / posterior->least_ess);
    return TAILOR_OK;
}

static tailor_status sample(run *self, tailor_calibration *calibration, tailor_error *err)
{
    int limit = self->options->sweeps ? self->options->sweeps : self->spec->max_iterations;
    int sweeps = self->options->sweeps ? limit : (int)fmin(FIRST_CHECK, limit);
    for (;; sweeps = (int)fmin(GROWTH * sweeps, limit)) {
        tailor_status status = advance(self, sweeps, err);
        if (status == TAILOR_OK)
            status = check(self, sweeps == limit, &calibration->converged, err);
        if (status != TAILOR_OK)
            return status;
        if (calibration->converged || sweeps == limit)
            break;
    }
    calibration->iterations = sweeps;
    tailor_posterior *posterior = self->posterior;
    size_t skipped = choose_draws(self);
    for (size_t row = 0; row < posterior->count * posterior->chains; row++)
        memmove(posterior->values + row * posterior->draws,
                posterior->values + row * self->capacity + skipped,
                posterior->draws * sizeof *posterior->values);
    return TAILOR_OK;
}

tailor_status tailor_run_chains(const tailor_target *target, const tailor_calibration_spec *spec,
                                const tailor_gibbs_options *options, tailor_posterior *posterior,
                                tailor_calibration *calibration, tailor_error *err)
{
    size_t kept = (size_t)options->kept;
    run self = {
        .target = target,
        .sampler = options->sampler == TAILOR_SAMPLER_GRID ? &tailor_sampler_grid
                                                           : &tailor_sampler_augmentation,
        .spec = spec,
        .options = options,
        .posterior = posterior,
        .chains = calloc((size_t)options->chains, sizeof *self.chains),
        .items = calloc((size_t)options->chains * target->responses->items, sizeof *self.items),
        .capacity = kept * WARM_UP_SHARE / (WARM_UP_SHARE - 1) / 2 * 2,
        .expected = options->sweeps ? options->sweeps : 4 * FIRST_CHECK,
    };
    posterior->chains = (size_t)options->chains;
    posterior->thinning = 1;
    posterior->values =
        calloc(posterior->count * posterior->chains * self.capacity, sizeof *posterior->values);
    bool ready = self.chains && self.items && posterior->values;
    for (uint32_t chain = 0; ready && chain < posterior->chains; chain++)
        ready = start_chain(&self, chain);
    tailor_status status;
    if (ready)
        status = sample(&self, calibration, err);
    else
        status = tailor_out_of_memory(err);
    for (size_t chain = 0; self.chains && chain < posterior->chains; chain++)
        self.sampler->end(self.chains[chain].workspace);
    free(self.items);
    free(self.chains);
    return status;
}
