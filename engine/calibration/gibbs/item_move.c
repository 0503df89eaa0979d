/* An item given its counts. With g the gradient of the log posterior at x and G its expected
 * information, the proposal is
 *
 *     x + (1 - cos angle) G^-1 g + sin(angle) G^-1/2 z,     z standard normal,
 *
 * which is always accepted if the posterior is normal. A right angle gives independent draws, and a
 * small one a Langevin step. */
#include "calibration/gibbs/chain.h"
#include "calibration/gibbs/coordinates.h"

#include <math.h>

enum { STEPS = 4 };
#define NARROWEST_ANGLE 0.2
#define TARGET_ACCEPTANCE 0.5
#define SHORT_STEP_SHARE 0.1 /* of steps, which let the chain out of the tails */

typedef struct {
    tailor_coordinates point;
    tailor_logistic item;
    double log_density;
    double centre;
    double factor[TAILOR_PARAMETERS * TAILOR_PARAMETERS], log_determinant; /* of G^1/2 */
    double newton[TAILOR_PARAMETERS];
} site;

/* A log prior density, its derivative, and a positive stand-in for its curvature. */
typedef struct {
    double value, slope, curvature;
} prior_point;

static prior_point prior_at(tailor_parameter_prior prior, double x)
{
    if (prior.kind == TAILOR_PRIOR_BETA)
        return (prior_point){(prior.first - 1) * log(x) + (prior.second - 1) * log(1 - x),
                             (prior.first - 1) / x - (prior.second - 1) / (1 - x),
                             (prior.first + prior.second) / (x * (1 - x))};
    double precision = 1 / (prior.second * prior.second);
    if (prior.kind == TAILOR_PRIOR_NORMAL) {
        double gap = x - prior.first;
        return (prior_point){-gap * gap * precision / 2, -gap * precision, precision};
    }
    double log_x = log(x);
    double gap = log_x - prior.first;
    return (prior_point){-gap * gap * precision / 2 - log_x, -(gap * precision + 1) / x,
                         precision / (x * x)};
}

double tailor_prior_of_curve(const tailor_item_priors *priors, const tailor_logistic *item)
{
    if (item->at[TAILOR_SLOPE] > TAILOR_MAX_SLOPE)
        return -INFINITY;
    return prior_at(priors->slope, item->at[TAILOR_SLOPE]).value +
           prior_at(priors->difficulty, tailor_logistic_difficulty(item)).value;
}

static void add_prior(tailor_quadratic *sum, int parameter, prior_point prior)
{
    sum->value += prior.value;
    sum->gradient[parameter] += prior.slope;
    sum->information[parameter][parameter] += prior.curvature;
}

static void add_priors(const tailor_target *target, const tailor_logistic *item,
                       tailor_quadratic *sum)
{
    const tailor_item_priors *priors = &target->priors;
    add_prior(sum, TAILOR_SLOPE, prior_at(priors->slope, item->at[TAILOR_SLOPE]));
    if (target->free > TAILOR_LOWER)
        add_prior(sum, TAILOR_LOWER, prior_at(priors->lower, item->at[TAILOR_LOWER]));
    if (target->free > TAILOR_UPPER)
        add_prior(sum, TAILOR_UPPER, prior_at(priors->upper, item->at[TAILOR_UPPER]));

    /* The prior is on b = -intercept / a, and the change of variable has the Jacobian 1 / a. */
    double a = item->at[TAILOR_SLOPE];
    double b = tailor_logistic_difficulty(item);
    prior_point prior = prior_at(priors->difficulty, b);
    double curvature = prior.curvature / (a * a);
    add_prior(sum, TAILOR_INTERCEPT, (prior_point){prior.value, -prior.slope / a, curvature});
    add_prior(sum, TAILOR_SLOPE,
              (prior_point){-log(a), -(prior.slope * b + 1) / a, curvature * b * b});
    sum->information[TAILOR_SLOPE][TAILOR_INTERCEPT] += curvature * b;
}

typedef struct {
    tailor_chain *chain;
    const tailor_item_counts *counts;
} conditional;

/* Completes a site from its point. False if the posterior is zero there. */
static bool survey(const conditional *given, site *at)
{
    const tailor_target *target = given->chain->target;
    size_t size = (size_t)target->free;
    tailor_chart chart;
    if (!tailor_chart_at(&at->point, target->free, &chart))
        return false;
    at->item = chart.item;
    tailor_quadratic plain;
    tailor_quadratic sum;
    target->binomial->item(&at->item, target->free, given->counts, &plain);
    at->centre = tailor_quadratic_centre(&plain);
    add_priors(target, &at->item, &plain);
    tailor_chart_pull(&chart, target->free, &plain, &sum);
    if (!tailor_quadratic_newton(&sum, target->free, at->factor, at->newton))
        return false;
    double determinant = 1;
    for (size_t i = 0; i < size; i++)
        determinant *= at->factor[i * size + i];
    at->log_determinant = log(determinant);
    at->log_density = sum.value;
    return true;
}

typedef struct {
    double drift, noise;
} stride;

static double log_proposal(const site *from, const site *to, size_t size, stride step)
{
    double squares = 0;
    for (size_t column = 0; column < size; column++) {
        double z = 0;
        for (size_t row = column; row < size; row++)
            z += from->factor[row * size + column] *
                 (to->point.at[row] - from->point.at[row] - step.drift * from->newton[row]);
        squares += z * z;
    }
    return from->log_determinant - squares / (2 * step.noise * step.noise);
}

static tailor_coordinates propose(tailor_generator *generator, const site *from, size_t size,
                                  stride step)
{
    tailor_coordinates point = from->point;
    double noise[TAILOR_PARAMETERS];
    for (size_t row = size; row-- > 0;) {
        noise[row] = tailor_generator_normal(generator);
        for (size_t later = row + 1; later < size; later++)
            noise[row] -= from->factor[later * size + row] * noise[later];
        noise[row] /= from->factor[row * size + row];
        point.at[row] += step.drift * from->newton[row] + step.noise * noise[row];
    }
    return point;
}

static bool move(const conditional *given, double angle, site *at)
{
    tailor_chain *chain = given->chain;
    size_t size = (size_t)chain->target->free;
    stride step = {1 - cos(angle), sin(angle)};
    site next = {.point = propose(&chain->generator, at, size, step)};
    if (!survey(given, &next))
        return false;
    double log_ratio = next.log_density - at->log_density;
    /* Far from the mode the way back is so unlikely that a true step would seldom be accepted. */
    if (chain->sweeps >= TAILOR_CLIMBING_SWEEPS)
        log_ratio += log_proposal(&next, at, size, step) - log_proposal(at, &next, size, step);
    if (!tailor_generator_accepts(&chain->generator, log_ratio))
        return false;
    *at = next;
    return true;
}

static void tune(tailor_item_tuning *tuning, int sweeps, bool moved, const site *at)
{
    double rate = 0.8 / sqrt(1 + sweeps);
    double *angle = &tuning->angles[at->point.kind];
    *angle = fmin(fmax(*angle * exp(rate * (moved - TARGET_ACCEPTANCE)), NARROWEST_ANGLE), M_PI_2);
    if (isfinite(at->centre))
        tuning->pivot += rate / STEPS * (at->centre - tuning->pivot);
}

/* Mostly the one that allows the longer steps. */
static tailor_chart_kind choose_chart(tailor_chain *chain, const tailor_item_tuning *tuning)
{
    double ratio = tuning->angles[TAILOR_CHART_PIVOT] / tuning->angles[TAILOR_CHART_PLAIN];
    double plain = chain->sweeps < TAILOR_TUNING_SWEEPS ? 0.5 : 1 / (1 + ratio * ratio * ratio);
    return tailor_generator_uniform(&chain->generator) < fmin(fmax(plain, 0.1), 0.9)
               ? TAILOR_CHART_PLAIN
               : TAILOR_CHART_PIVOT;
}

void tailor_draw_item(tailor_chain *chain, size_t item, const tailor_item_counts *counts,
                      tailor_item_tuning *tuning)
{
    conditional given = {chain, counts};
    tailor_chart_kind kind = choose_chart(chain, tuning);
    site at = {.point = tailor_coordinates_of(&chain->items[item], kind, tuning->pivot)};
    if (!survey(&given, &at))
        return;
    for (int step = 0; step < STEPS; step++) {
        double shortening = tailor_generator_uniform(&chain->generator) / SHORT_STEP_SHARE;
        if (shortening < 1) {
            move(&given, tuning->angles[kind] * shortening / 2, &at);
            continue;
        }
        bool moved = move(&given, tuning->angles[kind], &at);
        if (chain->sweeps < TAILOR_TUNING_SWEEPS)
            tune(tuning, chain->sweeps, moved, &at);
    }
    chain->items[item] = at.item;
}
