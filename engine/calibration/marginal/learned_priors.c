/* Items of one model with as many categories form a class, whose free parameters share a normal
 * distribution. That is each one's prior.
 *
 * A few items are not of their class at all: a wrong key, a rating worded in reverse, a freak. An
 * item whose answers are better explained by a wide prior, after allowing for the rarity of such
 * items, gets that prior instead and has no say in its class. So a slope that is negative by chance
 * comes back to its fellows, and one that is really negative stays so. */
#include "calibration/marginal/learned_priors.h"

#include "algebra/matrix.h"
#include "calibration/marginal/item_population.h"
#include "calibration/marginal/normal_priors.h"
#include "calibration/marginal/scale_balance.h"
#include "model/model.h"
#include "model/uncertainty.h"
#include "tailor/factors.h"

#include <math.h>
#include <string.h>

enum { MOST = TAILOR_MAX_PARAMETERS, STEPS_PER_UPDATE = 4 };

/* Anchors were chosen for a bank and new items were not, so together they count as this many. */
static const double ANCHORS_WORTH = 10;

typedef struct item_class {
    struct item_class *next;
    size_t example; /* one of its new items */
    tailor_item_population population;
    size_t count, new_count; /* the new items come first, and then the anchors */
    size_t *items;
    tailor_item_evidence *evidence;
} item_class;

struct tailor_learned_priors {
    tailor_marginal_likelihood *marginal;
    item_class *classes;
    double **information, **linear; /* per item: its evidence */
    int *departures;                /* per item: how often it has become an outlier */
    double usual_slope, outlier_odds;
};

static bool is_new(const tailor_marginal_likelihood *marginal, size_t item)
{
    return marginal->blocks[item].prior.mean && !marginal->fit->items[item].refined;
}

static bool is_member(const tailor_marginal_likelihood *marginal, size_t example, size_t index)
{
    const tailor_calibrated_item *entry = &marginal->fit->items[index];
    const tailor_item *item = &entry->item, *like = &marginal->fit->items[example].item;
    if (item->model != like->model || item->categories != like->categories ||
        item->link != like->link)
        return false;
    if (is_new(marginal, index))
        return marginal->blocks[index].mask == marginal->blocks[example].mask;
    return tailor_calibrated_item_usable(entry) && item->slopes[0] > 0 &&
           (item->lower > 0) == (like->lower > 0) && (item->upper < 1) == (like->upper < 1);
}

typedef struct {
    double slope_mean, slope_sd; /* as shares of the usual slope */
    double level_sd, step_sd;    /* in logits */
} breadth;

static const breadth FIRST = {1, 0.6, 2, 1.5}, USUAL = {1, 0.35, 1.5, 0.6}, WIDE = {0, 1.3, 3, 2};

static bool is_intercept(const tailor_item *item, int parameter)
{
    return parameter > 0 && parameter < item->categories;
}

/* What such items are like before any is seen. */
static void imagine(const tailor_learned_priors *self, const item_class *class, breadth how,
                    tailor_item_population *out)
{
    const tailor_block *block = &self->marginal->blocks[class->example];
    const tailor_free_parameter *parameters = self->marginal->parameters + block->first;
    const tailor_item *item = &self->marginal->fit->items[class->example].item;
    double logit = tailor_link_unit(item->link) / tailor_link_unit(TAILOR_LOGIT);
    double gap =
        logit * fmin(1, 4.0 / item->categories) / (tailor_model_of(item)->adjacent ? 2 : 1);
    size_t n = out->size = block->size;
    out->asymptotes = 0;
    for (size_t p = 0; p < n; p++) {
        int index = parameters[p].index;
        double sd = 1;
        out->mean[p] = *parameters[p].value;
        if (index == 0) {
            out->mean[p] = how.slope_mean * self->usual_slope;
            sd = how.slope_sd * self->usual_slope;
        } else if (index < item->categories) {
            out->mean[p] = gap * (item->categories / 2.0 - index);
            sd = item->categories > 2 ? how.step_sd * logit : 0;
        } else if (tailor_model_of(item)->asymptotes) {
            out->mean[p] = parameters[p].value == &item->lower ? 0.2 : 0.93;
            sd = 0.06;
            out->asymptotes++;
        }
        for (size_t q = 0; q < n; q++) {
            bool intercepts = is_intercept(item, index) && is_intercept(item, parameters[q].index);
            out->covariance[p * n + q] = intercepts ? pow(how.level_sd * logit, 2) : 0;
        }
        out->covariance[p * n + p] += sd * sd;
    }
    tailor_item_population_settle(out);
}

/* On a rating scale only the location is the item's own, so only that gets a prior. */
static void give_prior(const tailor_marginal_likelihood *marginal, size_t index,
                       const tailor_item_population *prior)
{
    const tailor_normal_prior *own = &marginal->blocks[index].prior;
    size_t n = prior->size;
    memcpy(own->mean, prior->mean, n * sizeof *own->mean);
    memcpy(own->precision, prior->precision, n * n * sizeof *own->precision);
    if (!tailor_is_on_rating_scale(&marginal->fit->items[index]))
        return;
    double variance = 0; /* of the sum of the intercepts */
    for (size_t at = 0; at < n * n; at++)
        variance += prior->covariance[at];
    for (size_t at = 0; at < n * n; at++)
        own->precision[at] = 1 / variance;
}

static void join(tailor_learned_priors *self, item_class *class, size_t index)
{
    size_t n = self->marginal->blocks[class->example].size;
    double *memory;
    if (!TAILOR_TAKE(&self->marginal->arena, memory, n * (n + 1)))
        return;
    class->items[class->count] = index;
    class->evidence[class->count++] = (tailor_item_evidence){memory, memory + n, 1};
    if (!is_new(self->marginal, index))
        return;
    self->linear[index] = memory;
    self->information[index] = memory + n;
    give_prior(self->marginal, index, &class->population);
}

static void weigh_anchors(const tailor_marginal_likelihood *marginal, const item_class *class)
{
    const double exact = 1e6;
    const tailor_block *block = &marginal->blocks[class->example];
    for (size_t member = class->new_count; member < class->count; member++) {
        tailor_item_evidence *evidence = &class->evidence[member];
        tailor_item *item = &marginal->fit->items[class->items[member]].item;
        evidence->weight = fmin(1, ANCHORS_WORTH / (double)(class->count - class->new_count));
        for (size_t p = 0; p < block->size; p++) {
            evidence->information[p * block->size + p] = exact;
            evidence->linear[p] =
                exact * *tailor_parameter(item, 1, marginal->parameters[block->first + p].index);
        }
    }
}

static void add_class(tailor_learned_priors *self, size_t example)
{
    tailor_marginal_likelihood *marginal = self->marginal;
    size_t members = 0;
    for (size_t i = 0; i < marginal->fit->count; i++)
        members += is_member(marginal, example, i);
    item_class *class;
    if (!TAILOR_TAKE(&marginal->arena, class, 1) ||
        !TAILOR_TAKE(&marginal->arena, class->items, members) ||
        !TAILOR_TAKE(&marginal->arena, class->evidence, members))
        return;
    class->example = example;
    class->next = self->classes;
    self->classes = class;
    imagine(self, class, FIRST, &class->population);
    for (size_t i = 0; i < marginal->fit->count; i++)
        if (is_new(marginal, i) && is_member(marginal, example, i))
            join(self, class, i);
    class->new_count = class->count;
    for (size_t i = 0; i < marginal->fit->count; i++)
        if (!is_new(marginal, i) && is_member(marginal, example, i))
            join(self, class, i);
    weigh_anchors(marginal, class);
}

static double mean_slope(const tailor_calibration *fit)
{
    const double least = 0.2;
    double sum = 0, count = 0;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_calibrated_item_usable(&fit->items[i])) {
            sum += fabs(fit->items[i].item.slopes[0]);
            count++;
        }
    return fmax(sum / count, least);
}

tailor_learned_priors *tailor_learned_priors_new(tailor_marginal_likelihood *marginal)
{
    tailor_learned_priors *self;
    if (!TAILOR_TAKE(&marginal->arena, self, 1) ||
        !TAILOR_TAKE(&marginal->arena, self->information, marginal->fit->count) ||
        !TAILOR_TAKE(&marginal->arena, self->departures, marginal->fit->count) ||
        !TAILOR_TAKE(&marginal->arena, self->linear, marginal->fit->count))
        return NULL;
    self->marginal = marginal;
    self->usual_slope = mean_slope(marginal->fit);
    for (size_t i = 0; i < marginal->fit->count && !marginal->arena.failed; i++)
        if (is_new(marginal, i) && !self->linear[i])
            add_class(self, i);
    return marginal->arena.failed ? NULL : self;
}

/* The E-step's information is for known abilities, and the answers reveal only a share of it. */
static void take_evidence(const tailor_learned_priors *self, size_t index, double reliability)
{
    const tailor_marginal_likelihood *marginal = self->marginal;
    const tailor_block *block = &marginal->blocks[index];
    size_t n = block->size;
    double *information = self->information[index], values[MOST], prior_slope[MOST] = {0};
    tailor_normal_prior_at(marginal, block, prior_slope);
    for (size_t at = 0; at < n * n; at++)
        information[at] = reliability * (block->information[at] - block->prior.precision[at]);
    for (size_t p = 0; p < n; p++)
        values[p] = *marginal->parameters[block->first + p].value;
    for (size_t p = 0; p < n; p++)
        self->linear[index][p] = marginal->gradient[block->first + p] - prior_slope[p] +
                                 block->prior.skew[p] + tailor_dot(information + p * n, values, n);
}

static void find_outliers(const tailor_learned_priors *self, const item_class *class,
                          const tailor_item_population *wide)
{
    /* The quadratic moves with the prior, so a close call stays as it was, and an item that keeps
     * leaving its class stays out. */
    enum { MOST_DEPARTURES = 2 };
    const double inertia = 0.5;
    /* Using an item with a wrong key costs this many times more than piloting a sound one again. */
    const double miskey_cost = 5;
    bool has_slope = self->marginal->blocks[class->example].mask & 1;
    double mean[MOST], covariance[MOST * MOST];
    for (size_t member = 0; member < class->new_count; member++) {
        tailor_item_evidence *evidence = &class->evidence[member];
        double log_odds = tailor_item_posterior(wide, evidence, mean, covariance);
        log_odds += log(self->outlier_odds * (has_slope && mean[0] < 0 ? miskey_cost : 1));
        log_odds -= tailor_item_posterior(&class->population, evidence, mean, covariance);
        size_t index = class->items[member];
        bool *outlier = &self->marginal->fit->items[index].outlier;
        self->departures[index] += !*outlier && log_odds > inertia;
        *outlier = self->departures[index] >= MOST_DEPARTURES ||
                   log_odds > (*outlier ? -inertia : inertia);
        evidence->weight = !*outlier;
        if (*outlier)
            memset(self->marginal->blocks[index].prior.skew, 0, wide->size * sizeof(double));
    }
}

static void update_class(const tailor_learned_priors *self, item_class *class)
{
    tailor_item_population usual, wide;
    imagine(self, class, USUAL, &usual);
    imagine(self, class, WIDE, &wide);
    find_outliers(self, class, &wide);
    for (int step = 0; step < STEPS_PER_UPDATE; step++)
        tailor_item_population_step(&class->population, &usual, class->evidence, class->count);
    for (size_t member = 0; member < class->new_count; member++)
        give_prior(self->marginal, class->items[member],
                   class->evidence[member].weight > 0 ? &class->population : &wide);
}

void tailor_learned_priors_update(tailor_learned_priors *self, bool learn)
{
    const tailor_marginal_likelihood *marginal = self->marginal;
    double reliability = tailor_marginal_reliability(marginal);
    /* One item in fifty is an outlier, until these show otherwise. */
    double outliers = 1, others = 49;
    for (const item_class *class = self->classes; class; class = class->next)
        for (size_t member = 0; member < class->new_count; member++) {
            take_evidence(self, class->items[member], reliability);
            *(class->evidence[member].weight > 0 ? &others : &outliers) += 1;
        }
    self->outlier_odds = outliers / others;
    self->usual_slope = mean_slope(marginal->fit);
    for (item_class *class = self->classes; class && learn; class = class->next)
        update_class(self, class);
    if (!marginal->anchored)
        tailor_scale_balance(marginal, self->information, self->linear);
}

typedef struct {
    double count, first, second;
} mixture;

static void mix_in(mixture *sum, double weight, double mean, double variance)
{
    sum->count += weight;
    sum->first += weight * mean;
    sum->second += weight * (variance + mean * mean);
}

static tailor_parameter_prior as_normal(mixture sum)
{
    if (sum.count == 0)
        return (tailor_parameter_prior){0};
    double mean = sum.first / sum.count;
    return (tailor_parameter_prior){TAILOR_PRIOR_NORMAL, mean,
                                    sqrt(sum.second / sum.count - mean * mean)};
}

void tailor_learned_priors_describe(const tailor_learned_priors *self)
{
    const tailor_marginal_likelihood *marginal = self->marginal;
    tailor_calibration *fit = marginal->fit;
    mixture slope = {0}, difficulty = {0}, lower = {0}, upper = {0};
    for (const item_class *class = self->classes; class; class = class->next) {
        const tailor_item_population *population = &class->population;
        const tailor_free_parameter *parameters =
            marginal->parameters + marginal->blocks[class->example].first;
        const tailor_item *item = &fit->items[class->example].item;
        double weight = (double)class->new_count;
        double a = parameters[0].index == 0 ? population->mean[0] : item->slopes[0];
        for (size_t p = 0, n = population->size; p < n; p++) {
            double mean = population->mean[p], variance = population->covariance[p * n + p];
            if (parameters[p].index == 0)
                mix_in(&slope, weight, mean, variance);
            else if (parameters[p].index < item->categories)
                mix_in(&difficulty, weight, -mean / a, variance / (a * a));
            else if (tailor_model_of(item)->asymptotes)
                mix_in(parameters[p].value == &item->lower ? &lower : &upper, weight,
                       fmax(0, fmin(mean, 1)), variance);
        }
    }
    fit->learned_priors = (tailor_item_priors){.slope = as_normal(slope),
                                               .difficulty = as_normal(difficulty),
                                               .lower = as_normal(lower),
                                               .upper = as_normal(upper)};
}
