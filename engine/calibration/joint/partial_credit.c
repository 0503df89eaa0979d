/* Joint maximum likelihood for partial credit items (Wright and Masters 1982). With T_k the
 * probability of category k or above, an intercept's gradient is the answers that reached k less
 * sum T_k, and the information is sum T_max(j,k) - T_j T_k. An ability's gradient is the score less
 * its mean, and its information the score's variance. People with the same items and score share
 * one ability.
 *
 * Newton steps for the abilities and for the items alternate. One that changes a log odds by up to
 * L is multiplied by log(1 + L) / L, which cannot lower a likelihood of this form (Bach 2010). */
#include "calibration/joint/partial_credit.h"

#include "algebra/matrix.h"
#include "algebra/weighted_moments.h"
#include "calibration/common/arena.h"
#include "calibration/common/item_step.h"
#include "calibration/common/logistic.h"
#include "calibration/common/preparation.h"
#include "calibration/common/rating_scale.h"
#include "calibration/joint/layout.h"
#include "model/model.h"

#include <string.h>

#define TOLERANCE 1e-6   /* on the largest change of a parameter in a cycle */
#define THETA_LIMIT 25.0 /* keeps the odds of the highest category finite */
enum { DEFAULT_CYCLES = 5000 };

typedef struct {
    size_t steps;
    double *odds;               /* of each category against the lowest, at an ability of 0 */
    double *information, *move; /* steps by steps; and the gradient, then the Newton step */
} item_state;

typedef struct {
    const tailor_calibration_spec *spec;
    tailor_calibration *fit;
    bool known, anchored;
    tailor_layout layout;
    double *theta, *exp_theta; /* per group */
    item_state *items;
    tailor_rating_scale scale; /* as the last item step summed it */
} estimation;

bool tailor_joint_is_partial_credit(const tailor_calibration_spec *spec, size_t items)
{
    bool polytomous = false;
    for (size_t i = 0; i < items; i++) {
        tailor_family family = tailor_spec_family(spec, i);
        if (tailor_family_of(family)->slopes != TAILOR_SLOPES_UNIT)
            return false;
        polytomous |= tailor_family_is_polytomous(family);
    }
    return polytomous;
}

static tailor_status check_scope(const tailor_calibration_spec *spec, const tailor_calibration *fit,
                                 tailor_error *err)
{
    if (fit->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "for several dimensions, use the method em");
    for (size_t i = 0; i < fit->count; i++) {
        const tailor_item *item = &fit->items[i].item;
        if (item->slopes[0] != 1 || item->link != TAILOR_LOGIT || item->lower != 0 ||
            item->upper != 1 ||
            (item->categories > 2 &&
             tailor_model_of(item) != tailor_model_properties_of(TAILOR_PARTIAL_CREDIT)))
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "this method needs Rasch or partial credit anchors of slope 1, and "
                               "item %s is not one: use the method em",
                               tailor_name_item(spec, i).text);
    }
    return TAILOR_OK;
}

static double damping(double reach)
{
    return reach > 0 ? log1p(reach) / reach : 1;
}

static void set_odds(const estimation *self)
{
    for (size_t i = 0; i < self->fit->count; i++) {
        double *odds = self->items[i].odds;
        odds[0] = 1;
        for (size_t k = 0; k < self->items[i].steps; k++)
            odds[k + 1] = odds[k] * exp(self->fit->items[i].item.intercepts[k]);
    }
}

static void step_ability(const estimation *self, size_t group)
{
    const tailor_responses *groups = &self->layout.groups;
    double score = 0, mean = 0, variance = 0;
    size_t most_steps = 0;
    for (size_t i = groups->starts[group]; i < groups->starts[group + 1]; i++) {
        const item_state *item = &self->items[groups->answers[i].item];
        double total = 1, first = 0, second = 0, power = 1;
        for (int k = 1; k <= (int)item->steps; k++) {
            power *= self->exp_theta[group];
            double weight = item->odds[k] * power;
            total += weight;
            first += weight * k;
            second += weight * (k * k);
        }
        double reciprocal = 1 / total, own = first * reciprocal;
        mean += own;
        variance += second * reciprocal - own * own;
        score += groups->answers[i].category;
        most_steps = item->steps > most_steps ? item->steps : most_steps;
    }
    double step = (score / self->layout.sizes[group] - mean) / fmax(variance, 1e-12);
    self->theta[group] += step * damping(fabs(step) * (double)most_steps);
}

static tailor_weighted_moments ability_moments(const estimation *self)
{
    const tailor_responses *groups = &self->layout.groups;
    tailor_weighted_moments moments = {0};
    for (size_t group = 0; group < groups->people; group++)
        if (groups->starts[group + 1] > groups->starts[group])
            tailor_moments_add(&moments, self->theta[group], self->layout.sizes[group]);
    return moments;
}

/* Moves the origin to the given ability. */
static void recentre(const estimation *self, double origin)
{
    for (size_t group = 0; group < self->layout.groups.people; group++) {
        self->theta[group] = fmax(fmin(self->theta[group] - origin, THETA_LIMIT), -THETA_LIMIT);
        self->exp_theta[group] = exp(self->theta[group]);
    }
    for (size_t i = 0; i < self->fit->count; i++)
        for (size_t k = 0; k < self->items[i].steps; k++)
            self->fit->items[i].item.intercepts[k] += origin;
    set_odds(self);
}

/* Takes in so many people of one ability. Returns the sum of the categories' odds. */
static double add_expected(const item_state *item, double exp_theta, double people)
{
    size_t n = item->steps;
    double reached[TAILOR_MAX_STEPS], power = 1, sum = 0;
    for (size_t k = 0; k < n; k++)
        reached[k] = item->odds[k + 1] * (power *= exp_theta);
    for (size_t k = n; k-- > 0;)
        reached[k] = sum += reached[k];
    double reciprocal = 1 / (1 + sum);
    for (size_t j = 0; j < n; j++) {
        reached[j] *= reciprocal;
        double expected = people * reached[j];
        item->move[j] -= expected;
        for (size_t k = 0; k <= j; k++)
            item->information[j * n + k] += expected * (1 - reached[k]);
    }
    return 1 + sum;
}

static void differentiate(const estimation *self, size_t index)
{
    const tailor_calibrated_item *entry = &self->fit->items[index];
    const item_state *item = &self->items[index];
    const tailor_layout *layout = &self->layout;
    size_t n = item->steps;
    memset(item->information, 0, n * n * sizeof *item->information);
    double reached = 0;
    for (size_t k = n; k > 0; k--)
        item->move[k - 1] = reached += (double)entry->counts[k] + 0.5 * (entry->unused >> k & 1);
    if (entry->unused)
        add_expected(item, 1, 0.5 * __builtin_popcount(entry->unused));
    for (size_t i = layout->item_starts[index]; i < layout->item_starts[index + 1]; i++) {
        size_t group = layout->item_answers[i].item;
        add_expected(item, self->exp_theta[group], layout->sizes[group]);
    }
    tailor_item_derivatives prior = {.size = tailor_parameter_count(&entry->item, 1)};
    tailor_item_log_prior(&entry->item, 1, tailor_family_parameters(entry->family, &entry->item, 1),
                          &self->spec->priors, &prior);
    for (size_t j = 0; j < n; j++) {
        item->move[j] += prior.gradient[1 + j];
        for (size_t k = 0; k <= j; k++)
            item->information[k * n + j] = item->information[j * n + k] +=
                prior.information[(1 + j) * (size_t)prior.size + 1 + k];
    }
}

static bool factor_item(const item_state *item, double *factor)
{
    memcpy(factor, item->information, item->steps * item->steps * sizeof *factor);
    return tailor_matrix_factor(factor, item->steps);
}

static double reach_of(const item_state *item)
{
    double sum = 0;
    for (size_t k = 0; k < item->steps; k++)
        sum += fabs(item->move[k]);
    return sum;
}

/* Leaves each estimated item's Newton step, and returns the longest reach on the rating scale. */
static double plan_items(estimation *self)
{
    const tailor_calibration *fit = self->fit;
    self->scale = tailor_rating_scale_of(fit);
    for (size_t i = 0; i < fit->count; i++) {
        const item_state *item = &self->items[i];
        double factor[TAILOR_MAX_STEPS * TAILOR_MAX_STEPS];
        if (fit->items[i].status != TAILOR_ITEM_ESTIMATED)
            continue;
        differentiate(self, i);
        if (tailor_is_on_rating_scale(&fit->items[i]))
            tailor_rating_scale_add(&self->scale, item->information, item->move);
        else if (factor_item(item, factor))
            tailor_matrix_solve(factor, item->steps, item->move);
    }
    tailor_rating_scale_solve(&self->scale);
    double reach = 0;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_is_on_rating_scale(&fit->items[i])) {
            tailor_rating_scale_step(&self->scale, self->items[i].information, self->items[i].move);
            reach = fmax(reach, reach_of(&self->items[i]));
        }
    return reach;
}

/* Returns the largest change of an item. */
static double cycle(estimation *self)
{
    for (size_t group = 0; !self->known && group < self->layout.groups.people; group++)
        step_ability(self, group);
    recentre(self, self->known || self->anchored ? 0 : tailor_moments_mean(ability_moments(self)));
    double shared = plan_items(self), largest = 0;
    for (size_t i = 0; i < self->fit->count; i++) {
        tailor_calibrated_item *entry = &self->fit->items[i];
        double reach = tailor_is_on_rating_scale(entry) ? shared : reach_of(&self->items[i]);
        for (size_t k = 0; k < self->items[i].steps; k++)
            entry->item.intercepts[k] += self->items[i].move[k] * damping(reach);
        largest = reach <= largest ? largest : reach;
    }
    set_odds(self);
    return largest;
}

/* From the information given the abilities. */
static void set_errors(const estimation *self, size_t index)
{
    tailor_calibrated_item *entry = &self->fit->items[index];
    const item_state *item = &self->items[index];
    double factor[TAILOR_MAX_STEPS * TAILOR_MAX_STEPS],
        covariance[TAILOR_MAX_STEPS * TAILOR_MAX_STEPS];
    if (!factor_item(item, factor))
        return;
    tailor_matrix_invert(factor, item->steps, covariance);
    for (size_t k = 0; k < item->steps; k++)
        entry->errors.intercepts[k] = entry->errors.thresholds[k] =
            sqrt(tailor_is_on_rating_scale(entry)
                     ? tailor_rating_scale_variance(&self->scale, item->information, k)
                     : covariance[k * item->steps + k]);
}

static double item_log_likelihood(const estimation *self, size_t index)
{
    const tailor_layout *layout = &self->layout;
    const item_state *item = &self->items[index];
    double sum = 0;
    for (size_t k = 1; k <= item->steps && self->fit->items[index].answers > 0; k++)
        sum += (double)self->fit->items[index].counts[k] * log(item->odds[k]);
    for (size_t i = layout->item_starts[index]; i < layout->item_starts[index + 1]; i++) {
        tailor_answer group = layout->item_answers[i];
        sum += group.category * self->theta[group.item] -
               layout->sizes[group.item] * log(add_expected(item, self->exp_theta[group.item], 0));
    }
    return sum;
}

static void finish(const estimation *self)
{
    tailor_calibration *fit = self->fit;
    for (size_t i = 0; i < fit->count; i++) {
        if (tailor_calibrated_item_usable(&fit->items[i]))
            fit->log_likelihood += item_log_likelihood(self, i);
        if (fit->items[i].status != TAILOR_ITEM_ESTIMATED)
            continue;
        set_errors(self, i);
        fit->parameters += self->items[i].steps;
    }
    fit->parameters -= tailor_rating_scale_constraints(&self->scale);
    fit->parameters += self->known ? 0 : fit->people - !self->anchored;
    tailor_weighted_moments moments = ability_moments(self);
    fit->mean[0] = self->known || self->anchored ? tailor_moments_mean(moments) : 0;
    fit->covariance[0] = pow(tailor_moments_sd(moments), 2);
    tailor_calibration_note_unused(fit, self->spec);
}

static bool prepare(estimation *self, const tailor_responses *responses, const double *known,
                    tailor_arena *arena)
{
    double *room;
    size_t size = 0;
    for (size_t i = 0; i < responses->items; i++)
        size += (size_t)(self->fit->items[i].item.categories *
                         (self->fit->items[i].item.categories + 1));
    if (!tailor_layout_build(responses, !known, &self->layout) ||
        !TAILOR_TAKE(arena, self->theta, responses->people) ||
        !TAILOR_TAKE(arena, self->exp_theta, responses->people) ||
        !TAILOR_TAKE(arena, self->items, responses->items) || !TAILOR_TAKE(arena, room, size))
        return false;
    for (size_t i = 0; i < responses->items; i++) {
        size_t n = (size_t)self->fit->items[i].item.categories - 1;
        self->items[i] = (item_state){n, room, room + 2 * n + 1, room + n + 1};
        room += (n + 1) * (n + 1);
    }
    if (known)
        memcpy(self->theta, known, responses->people * sizeof *known);
    recentre(self, 0);
    return true;
}

static tailor_status iterate(estimation *self, tailor_error *err)
{
    int limit = self->spec->max_iterations > 0 ? self->spec->max_iterations : DEFAULT_CYCLES;
    while (!self->fit->converged && self->fit->iterations < limit) {
        double change = cycle(self);
        self->fit->converged = self->fit->iterations++ > 0 && change < TOLERANCE;
        if (!tailor_progress_report(self->spec->progress, "Estimating",
                                    fmin(fmax(log(change) / log(TOLERANCE), 0), 1)))
            return tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    finish(self);
    return TAILOR_OK;
}

tailor_status tailor_joint_partial_credit(const tailor_responses *responses, const double *known,
                                          const tailor_calibration_spec *spec,
                                          tailor_calibration *fit, tailor_error *err)
{
    estimation self = {spec, fit, known != NULL, .anchored = tailor_is_anchored(fit)};
    tailor_arena arena = {0};
    tailor_status status = check_scope(spec, fit, err);
    if (status == TAILOR_OK)
        status = prepare(&self, responses, known, &arena) ? iterate(&self, err)
                                                          : tailor_out_of_memory(err);
    tailor_layout_release(&self.layout);
    tailor_arena_release(&arena);
    return status;
}
