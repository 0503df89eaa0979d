/* The data-augmentation sampler of Fu and Zhou. Each answer has a uniform number u and a source: a
 * guess (right) with probability c, a slip (wrong) with probability 1 - d, and otherwise the curve,
 * which gives a right answer when logit(u) <= a (theta - b). Given these, c and d follow from the
 * counts of sources, and b, theta and a are each their prior, cut to the interval in which the
 * curve still gives every answer that came from it. The intervals shrink as 1/N while the posterior
 * shrinks as 1/sqrt(N), so the sweeps needed grow in proportion to N. */
#include "calibration/gibbs/chain.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>

typedef enum { FROM_CURVE, FROM_GUESS, FROM_SLIP, SOURCES } source;

typedef struct {
    double low, high;
} interval;

typedef struct {
    double sources[SOURCES];
    interval allowed;
} item_state;

typedef struct {
    double *theta;
    double *logits; /* of each answer's u; NAN unless the answer came from the curve */
    item_state *items;
} augmentation_workspace;

static double draw_normal_within(tailor_generator *generator, double mean, double sd,
                                 interval allowed)
{
    /* The lower tail keeps its precision, so an interval above the mean is mirrored. */
    double sign = allowed.low > mean ? -1 : 1;
    double from = gsl_cdf_ugaussian_P(sign * (allowed.low - mean) / sd);
    double to = gsl_cdf_ugaussian_P(sign * (allowed.high - mean) / sd);
    double share = from + (to - from) * tailor_generator_uniform(generator);
    double value = mean + sign * sd * gsl_cdf_ugaussian_Pinv(fmax(share, 1e-300));
    return fmin(fmax(value, allowed.low), allowed.high);
}

static double draw_prior_within(tailor_generator *generator, tailor_parameter_prior prior,
                                interval allowed)
{
    if (prior.kind == TAILOR_PRIOR_NORMAL)
        return draw_normal_within(generator, prior.first, prior.second, allowed);
    interval logarithms = {log(allowed.low), log(allowed.high)};
    return exp(draw_normal_within(generator, prior.first, prior.second, logarithms));
}

/* Narrows the interval to the x at which the curve, slope * x + offset, still gives the answer. */
static void narrow(interval *allowed, double slope, double offset, double logit, bool right)
{
    double edge = (logit - offset) / slope;
    if (right == (slope > 0)) {
        if (edge > allowed->low)
            allowed->low = edge;
    } else if (edge < allowed->high) {
        allowed->high = edge;
    }
}

/* Draws u given the answer's source, and then its source given u. */
static source draw_latent(tailor_generator *generator, const tailor_logistic *item, double theta,
                          bool right, double *logit)
{
    const double *at = item->at;
    double curve = 1 / (1 + exp(-at[TAILOR_SLOPE] * theta - at[TAILOR_INTERCEPT]));
    double u = tailor_generator_uniform(generator);
    if (!isnan(*logit))
        u = right ? u * curve : curve + u * (1 - curve);
    double chance = right ? at[TAILOR_LOWER] / at[TAILOR_UPPER]
                          : (1 - at[TAILOR_UPPER]) / (1 - at[TAILOR_LOWER]);
    bool explained = !isnan(*logit) || (u <= curve) == right;
    if (explained && (chance == 0 || tailor_generator_uniform(generator) >= chance)) {
        *logit = log(u / (1 - u));
        return FROM_CURVE;
    }
    *logit = NAN;
    return right ? FROM_GUESS : FROM_SLIP;
}

/* One of c and 1 - d, which can be at most room: the density is its beta prior times
 * x^count (room - x)^rest. The proposal is exact when room is 1, as in the 3PL. */
static double draw_asymptote(tailor_generator *generator, double now, double room, double alpha,
                             double beta, double count, double rest)
{
    double next = room * gsl_ran_beta(&generator->gsl, alpha + count, beta + rest);
    double log_ratio =
        (beta - 1) * (log((1 - next) / (1 - next / room)) - log((1 - now) / (1 - now / room)));
    return tailor_generator_accepts(generator, log_ratio) ? next : now;
}

static void draw_asymptotes(tailor_chain *chain, double *at, const double *sources)
{
    tailor_parameter_prior lower = chain->target->priors.lower;
    tailor_parameter_prior upper = chain->target->priors.upper;
    if (chain->target->free > TAILOR_LOWER)
        at[TAILOR_LOWER] =
            draw_asymptote(&chain->generator, at[TAILOR_LOWER], at[TAILOR_UPPER], lower.first,
                           lower.second, sources[FROM_GUESS], sources[FROM_CURVE]);
    if (chain->target->free > TAILOR_UPPER)
        at[TAILOR_UPPER] =
            1 - draw_asymptote(&chain->generator, 1 - at[TAILOR_UPPER], 1 - at[TAILOR_LOWER],
                               upper.second, upper.first, sources[FROM_SLIP], sources[FROM_CURVE]);
}

/* The latent values, then the asymptotes and b. */
static void draw_difficulties(tailor_chain *chain, augmentation_workspace *self)
{
    const tailor_responses *responses = chain->target->responses;
    for (size_t item = 0; item < responses->items; item++)
        self->items[item] = (item_state){.allowed = {-INFINITY, INFINITY}};
    for (size_t person = 0; person < responses->people; person++)
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
            tailor_answer answer = responses->answers[i];
            item_state *state = &self->items[answer.item];
            const tailor_logistic *item = &chain->items[answer.item];
            double a = item->at[TAILOR_SLOPE];
            state->sources[draw_latent(&chain->generator, item, self->theta[person],
                                       answer.category, &self->logits[i])]++;
            narrow(&state->allowed, -a, a * self->theta[person], self->logits[i], answer.category);
        }
    for (size_t item = 0; item < responses->items; item++) {
        if (!tailor_target_estimates(chain->target, item))
            continue;
        double *at = chain->items[item].at;
        draw_asymptotes(chain, at, self->items[item].sources);
        at[TAILOR_INTERCEPT] =
            -at[TAILOR_SLOPE] * draw_prior_within(&chain->generator,
                                                  chain->target->priors.difficulty,
                                                  self->items[item].allowed);
    }
}

/* Also finds the interval for each slope. */
static tailor_weighted_moments draw_abilities(tailor_chain *chain, augmentation_workspace *self)
{
    const tailor_responses *responses = chain->target->responses;
    for (size_t item = 0; item < responses->items; item++)
        self->items[item].allowed = (interval){0, TAILOR_MAX_SLOPE};
    tailor_weighted_moments moments = {0};
    for (size_t person = 0; person < responses->people; person++) {
        size_t first = responses->starts[person];
        size_t end = responses->starts[person + 1];
        interval allowed = {-INFINITY, INFINITY};
        for (size_t i = first; i < end; i++) {
            const double *at = chain->items[responses->answers[i].item].at;
            narrow(&allowed, at[TAILOR_SLOPE], at[TAILOR_INTERCEPT], self->logits[i],
                   responses->answers[i].category);
        }
        double theta = draw_normal_within(&chain->generator, chain->mean, chain->sd, allowed);
        self->theta[person] = theta;
        tailor_moments_add(&moments, theta, end > first);
        for (size_t i = first; i < end; i++) {
            tailor_answer answer = responses->answers[i];
            narrow(&self->items[answer.item].allowed,
                   theta - tailor_logistic_difficulty(&chain->items[answer.item]), 0,
                   self->logits[i], answer.category);
        }
    }
    return moments;
}

static bool augmentation_sweep(tailor_chain *chain)
{
    augmentation_workspace *self = chain->workspace;
    const tailor_target *target = chain->target;
    draw_difficulties(chain, self);
    tailor_weighted_moments abilities = draw_abilities(chain, self);
    for (size_t item = 0; item < target->responses->items; item++) {
        if (!tailor_target_estimates(target, item))
            continue;
        double b = tailor_logistic_difficulty(&chain->items[item]);
        double a =
            draw_prior_within(&chain->generator, target->priors.slope, self->items[item].allowed);
        chain->items[item].at[TAILOR_SLOPE] = a;
        chain->items[item].at[TAILOR_INTERCEPT] = -a * b;
    }
    if (target->anchored)
        tailor_draw_population(chain, abilities);
    return true;
}

static bool augmentation_begin(tailor_chain *chain)
{
    const tailor_responses *responses = chain->target->responses;
    augmentation_workspace *self = calloc(1, sizeof *self);
    chain->workspace = self;
    if (!self)
        return false;
    self->theta = calloc(responses->people, sizeof *self->theta);
    self->logits = calloc(responses->starts[responses->people], sizeof *self->logits);
    self->items = calloc(responses->items, sizeof *self->items);
    if (!self->theta || !self->logits || !self->items)
        return false;
    for (size_t person = 0; person < responses->people; person++)
        self->theta[person] = tailor_generator_normal(&chain->generator);
    return true;
}

static void augmentation_end(void *workspace)
{
    augmentation_workspace *self = workspace;
    if (self) {
        free(self->theta);
        free(self->logits);
        free(self->items);
    }
    free(self);
}

const tailor_sampler_descriptor tailor_sampler_augmentation = {
    augmentation_begin, augmentation_sweep, augmentation_end};
