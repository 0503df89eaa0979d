/* Moves of the whole scale. Shifting or stretching every ability and item together leaves the
 * likelihood as it was, so only the priors, and any anchors, decide on them. */
#include "calibration/gibbs/chain.h"

#include <gsl/gsl_randist.h>

/* The population's weak priors, when anchors free it: normal for the mean and for the log SD. */
#define MEAN_PRIOR_SD 3.0
#define LOG_SD_PRIOR_SD 1.0
#define TARGET_ACCEPTANCE 0.35
enum { ANCHOR_STEPS = 4 };

typedef struct {
    double mean, sd;
} frame;

static double population_prior(frame population)
{
    double mean = population.mean / MEAN_PRIOR_SD;
    double log_sd = log(population.sd) / LOG_SD_PRIOR_SD;
    return -(mean * mean + log_sd * log_sd) / 2;
}

/* From the posterior of a normal sample's mean and SD, under flat priors on the mean and log SD. */
static frame draw_frame(tailor_generator *generator, tailor_weighted_moments sample)
{
    double sd = tailor_moments_sd(sample) *
                sqrt(sample.count / gsl_ran_chisq(&generator->gsl, fmax(sample.count - 1, 1)));
    double noise = tailor_generator_normal(generator) / sqrt(sample.count);
    return (frame){tailor_moments_mean(sample) + sd * noise, sd};
}

void tailor_draw_population(tailor_chain *chain, tailor_weighted_moments abilities)
{
    frame next = draw_frame(&chain->generator, abilities);
    double log_ratio = population_prior(next) - population_prior((frame){chain->mean, chain->sd});
    if (tailor_generator_accepts(&chain->generator, log_ratio)) {
        chain->mean = next.mean;
        chain->sd = next.sd;
    }
}

/* Standardises the estimated items by the frame, if that is accepted given the rest of the ratio.
 * It takes (a, b) to (a sd, (b - mean) / sd), whose Jacobian is 1. */
static bool try_frame(tailor_chain *chain, frame next, double log_ratio)
{
    const tailor_target *target = chain->target;
    size_t count = target->responses->items;
    for (size_t item = 0; item < count; item++) {
        if (!tailor_target_estimates(target, item))
            continue;
        tailor_logistic moved =
            tailor_logistic_standardised(chain->items[item], next.mean, next.sd);
        log_ratio += tailor_prior_of_curve(&target->priors, &moved) -
                     tailor_prior_of_curve(&target->priors, &chain->items[item]);
    }
    if (!tailor_generator_accepts(&chain->generator, log_ratio))
        return false;
    for (size_t item = 0; item < count; item++)
        if (tailor_target_estimates(target, item))
            chain->items[item] =
                tailor_logistic_standardised(chain->items[item], next.mean, next.sd);
    return true;
}

/* Standardised by a frame drawn this way, the abilities are again a standard normal sample, so
 * their prior cancels against the proposal. */
void tailor_draw_scale(tailor_chain *chain, tailor_weighted_moments abilities)
{
    frame next = draw_frame(&chain->generator, abilities);
    if (next.sd > 0)
        try_frame(chain, next, 0);
}

/* The anchors' log-likelihood once the nodes have been standardised by the frame. */
static double anchor_likelihood(const tailor_chain *chain, const tailor_ability_grid *grid,
                                frame by)
{
    const tailor_target *target = chain->target;
    double sum = 0;
    for (size_t item = 0; item < target->responses->items; item++) {
        if (target->prepared->items[item].status != TAILOR_ITEM_ANCHORED ||
            !tailor_grid_has(grid, item))
            continue;
        tailor_item_counts own = tailor_grid_counts(grid, item);
        tailor_logistic anchor =
            tailor_logistic_standardised(chain->items[item], -by.mean / by.sd, 1 / by.sd);
        tailor_quadratic at;
        target->binomial->item(&anchor, 1, &own, &at);
        sum += at.value;
    }
    return sum;
}

void tailor_draw_anchor_scale(tailor_chain *chain, const tailor_ability_grid *grid, double *size)
{
    double likelihood = anchor_likelihood(chain, grid, (frame){0, 1});
    for (int step = 0; step < ANCHOR_STEPS; step++) {
        frame now = {chain->mean, chain->sd};
        frame next = {now.mean + *size * tailor_generator_normal(&chain->generator),
                      now.sd * exp(*size * tailor_generator_normal(&chain->generator))};
        frame by = {now.mean - next.mean * now.sd / next.sd, now.sd / next.sd};
        double next_likelihood = anchor_likelihood(chain, grid, by);
        bool moved = try_frame(chain, by,
                               next_likelihood - likelihood + population_prior(next) -
                                   population_prior(now));
        if (moved) {
            likelihood = next_likelihood;
            chain->mean = next.mean;
            chain->sd = next.sd;
            for (size_t node = 0; node < grid->nodes; node++)
                grid->theta[node] = (grid->theta[node] - by.mean) / by.sd;
        }
        if (chain->sweeps < TAILOR_TUNING_SWEEPS)
            *size *= exp(0.1 * (moved - TARGET_ACCEPTANCE));
    }
}
