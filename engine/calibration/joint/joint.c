/* Joint maximum likelihood (Birnbaum 1968) maximises sum log P(x_pi | theta_p, item_i) over items
 * and abilities together; conditional estimation maximises it over the items alone.
 *
 * Conditional estimation repeats the item step. Joint estimation alternates it with the ability
 * step, and fixes the scale in between (Birnbaum's scheme). A cycle carries a change only
 * from one form to the next, which is slow where forms are chained together, so it is given
 * momentum (Nesterov's, restarted whenever a cycle runs against it or the moves grow). */
#include "tailor/joint.h"

#include "algebra/weighted_moments.h"
#include "calibration/common/preparation.h"
#include "calibration/joint/partial_credit.h"
#include "calibration/joint/steps.h"

#include <stdlib.h>

#define TOLERANCE 1e-6 /* on the largest change of a parameter in a cycle */
#define TOLERATED_GROWTH 2.0
#define START_LOWER 0.15
/* In SDs from the mean. Unless slopes are equal, even a mixed pattern can have no finite ability.
 */
#define THETA_LIMIT 4.0
enum { DEFAULT_CYCLES = 2000, UNAIDED_CYCLES = 2, LAST_CYCLES = 20 };

typedef struct {
    tailor_joint joint;
    const double *known; /* abilities; NULL if they are estimated */
    bool anchored;
    /* The items' parameters and then the abilities: where this cycle began, and where the one
     * before it ended. */
    double *began, *ended;
    int run;                  /* cycles since the momentum was restarted */
    double shortest;          /* the least squared move in any of them */
    double slope_information; /* of the 1PL's common slope */
} estimation;

static tailor_slopes slopes_of(const tailor_calibration_spec *spec)
{
    return tailor_family_of(spec->family)->slopes;
}

static bool has_equal_slopes(const estimation *self)
{
    tailor_slopes slopes = slopes_of(self->joint.spec);
    if (slopes == TAILOR_SLOPES_OWN || (slopes == TAILOR_SLOPES_COMMON && self->anchored))
        return false;
    for (size_t item = 0; item < self->joint.result->count; item++) {
        const double *at = self->joint.items[item].at;
        if (at[TAILOR_SLOPE] != 1 || at[TAILOR_LOWER] != 0 || at[TAILOR_UPPER] != 1)
            return false;
    }
    return true;
}

static void start(const estimation *self)
{
    const tailor_joint *joint = &self->joint;
    const tailor_responses *groups = &joint->layout.groups;
    for (size_t item = 0; item < groups->items && joint->free > TAILOR_LOWER; item++)
        if (joint->result->items[item].status == TAILOR_ITEM_ESTIMATED)
            joint->items[item].at[TAILOR_LOWER] = START_LOWER;
    for (size_t group = 0; group < groups->people; group++) {
        double right = 0.5;
        double wrong = 0.5;
        for (size_t i = groups->starts[group]; i < groups->starts[group + 1]; i++) {
            right += groups->answers[i].category;
            wrong += (double)joint->layout.sizes[group] - groups->answers[i].category;
        }
        joint->theta[group] = self->known ? self->known[group] : log(right / wrong);
    }
}

static size_t state_size(const tailor_joint *joint)
{
    return joint->result->count * TAILOR_PARAMETERS + joint->layout.groups.people;
}

static double *state_at(const tailor_joint *joint, size_t index)
{
    size_t parameters = joint->result->count * TAILOR_PARAMETERS;
    return index < parameters
               ? &joint->items[index / TAILOR_PARAMETERS].at[index % TAILOR_PARAMETERS]
               : &joint->theta[index - parameters];
}

static bool prepare(estimation *self, const tailor_responses *responses)
{
    tailor_joint *joint = &self->joint;
    joint->items = tailor_logistics_of(joint->result);
    if (!joint->items)
        return false;
    bool equal_slopes = has_equal_slopes(self);
    if (!tailor_layout_build(responses, equal_slopes && !self->known, &joint->layout))
        return false;
    /* Anchors need not be centred on these people, so they get more room. */
    joint->theta_limit = equal_slopes ? INFINITY : THETA_LIMIT * (self->anchored ? 2 : 1);
    joint->theta = calloc(responses->people, sizeof *joint->theta);
    joint->models = calloc(responses->items, sizeof *joint->models);
    joint->scratch = calloc(tailor_joint_scratch(&joint->layout) * (size_t)joint->threads,
                            sizeof *joint->scratch);
    joint->settled = calloc(responses->items, sizeof *joint->settled);
    self->began = calloc(state_size(joint), sizeof *self->began);
    self->ended = calloc(state_size(joint), sizeof *self->ended);
    return joint->theta && joint->models && joint->scratch && joint->settled && self->began &&
           self->ended;
}

static tailor_weighted_moments ability_moments(const tailor_joint *joint)
{
    const tailor_responses *groups = &joint->layout.groups;
    tailor_weighted_moments moments = {0};
    for (size_t group = 0; group < groups->people; group++)
        if (groups->starts[group + 1] > groups->starts[group])
            tailor_moments_add(&moments, joint->theta[group], joint->layout.sizes[group]);
    return moments;
}

static void fix_scale(const tailor_joint *joint)
{
    tailor_weighted_moments moments = ability_moments(joint);
    double mean = tailor_moments_mean(moments);
    double sd = tailor_moments_sd(moments);
    if (slopes_of(joint->spec) == TAILOR_SLOPES_UNIT || sd < TOLERANCE)
        sd = 1;
    for (size_t group = 0; group < joint->layout.groups.people; group++)
        joint->theta[group] = (joint->theta[group] - mean) / sd;
    for (size_t item = 0; item < joint->result->count; item++)
        if (joint->result->items[item].status == TAILOR_ITEM_ESTIMATED)
            joint->items[item] = tailor_logistic_standardised(joint->items[item], mean, sd);
}

static void carry_on(estimation *self)
{
    const tailor_joint *joint = &self->joint;
    double agreement = 0;
    double length = 0;
    for (size_t i = 0; i < state_size(joint); i++) {
        double move = *state_at(joint, i) - self->began[i];
        agreement += move * (*state_at(joint, i) - self->ended[i]);
        length += move * move;
    }
    self->run = agreement > 0 && length < TOLERATED_GROWTH * self->shortest ? self->run + 1 : 0;
    self->shortest = self->run > 0 ? fmin(self->shortest, length) : length;
    double momentum = fmax(self->run - UNAIDED_CYCLES, 0) / (self->run + 1.0);
    for (size_t i = 0; i < state_size(joint); i++) {
        double now = *state_at(joint, i);
        double next = now + momentum * (now - self->ended[i]);
        self->ended[i] = now;
        /* Asymptotes lie close to their bounds, and follow the rest soon enough. */
        if (i >= joint->result->count * TAILOR_PARAMETERS || i % TAILOR_PARAMETERS < TAILOR_LOWER)
            *state_at(joint, i) = next;
    }
}

/* Returns the largest change of a parameter. */
static double cycle(estimation *self, bool first)
{
    const tailor_joint *joint = &self->joint;
    if (!self->known && !first)
        carry_on(self);
    for (size_t i = 0; i < state_size(joint); i++)
        self->began[i] = *state_at(joint, i);
    if (!self->known)
        tailor_joint_step_abilities(joint);
    if (!self->known && !self->anchored)
        fix_scale(joint);
    else if (slopes_of(joint->spec) == TAILOR_SLOPES_COMMON && !first)
        self->slope_information = tailor_joint_step_common_slope(joint);
    tailor_joint_step_items(joint);
    double largest = first ? INFINITY : 0;
    for (size_t item = 0; item < joint->result->count; item++) {
        double change = 0;
        for (size_t i = 0; i < TAILOR_PARAMETERS; i++)
            change = fmax(
                change, fabs(joint->items[item].at[i] - self->began[item * TAILOR_PARAMETERS + i]));
        largest = fmax(largest, change);
        joint->settled[item] =
            self->known && slopes_of(joint->spec) != TAILOR_SLOPES_COMMON && change < TOLERANCE;
    }
    return largest;
}

/* From the information given the abilities. */
static void set_errors(const estimation *self, size_t index, tailor_item_errors *errors)
{
    const tailor_joint *joint = &self->joint;
    const tailor_logistic *item = &joint->items[index];
    tailor_quadratic model = joint->models[index];
    int size = joint->free;
    if (self->slope_information > 0) {
        /* The common slope's variance, carried over to the intercept. */
        size = 2;
        model.information[TAILOR_SLOPE][TAILOR_SLOPE] =
            self->slope_information +
            tailor_quadratic_centre(&model) * model.information[TAILOR_SLOPE][TAILOR_INTERCEPT];
    }
    double factor[TAILOR_PARAMETERS * TAILOR_PARAMETERS];
    double covariance[TAILOR_PARAMETERS * TAILOR_PARAMETERS] = {0};
    double step[TAILOR_PARAMETERS];
    if (!tailor_quadratic_newton(&model, size, factor, step))
        return;
    tailor_matrix_invert(factor, (size_t)size, covariance);
    double b = tailor_logistic_difficulty(item);
    double of_slope = covariance[TAILOR_SLOPE * size + TAILOR_SLOPE];
    errors->intercepts[0] = sqrt(covariance[0]);
    errors->thresholds[0] = sqrt(covariance[0] + 2 * b * covariance[size] + b * b * of_slope) /
                            fabs(item->at[TAILOR_SLOPE]);
    if (size > TAILOR_SLOPE)
        errors->slopes[0] = sqrt(of_slope);
    if (size > TAILOR_LOWER)
        errors->lower = sqrt(covariance[TAILOR_LOWER * size + TAILOR_LOWER]);
}

static bool is_running_away(const tailor_joint *joint, size_t item)
{
    return joint->result->items[item].status == TAILOR_ITEM_ESTIMATED &&
           fabs(joint->items[item].at[TAILOR_SLOPE]) >= TAILOR_JOINT_STEEPEST;
}

static bool has_run_away(const tailor_calibrated_item *item)
{
    return item->heywood;
}

static void finish(const estimation *self)
{
    const tailor_joint *joint = &self->joint;
    tailor_calibration *result = joint->result;
    tailor_slopes slopes = slopes_of(joint->spec);
    for (size_t index = 0; index < result->count; index++) {
        tailor_calibrated_item *entry = &result->items[index];
        if (entry->status != TAILOR_ITEM_ESTIMATED)
            continue;
        entry->item = tailor_logistic_item(&joint->items[index]);
        set_errors(self, index, &entry->errors);
        entry->heywood = is_running_away(joint, index);
        result->converged &= !entry->heywood;
        result->parameters += (size_t)joint->free;
    }
    tailor_calibration_note_items(result, joint->spec, has_run_away,
                                  "The slope has no finite estimate (put a prior on a, or use the "
                                  "method em)");
    result->parameters += slopes == TAILOR_SLOPES_COMMON;
    if (!self->known)
        result->parameters +=
            result->people - (self->anchored ? 0 : 1U + (slopes != TAILOR_SLOPES_UNIT));
    result->log_likelihood = tailor_joint_log_likelihood(joint);
    tailor_weighted_moments moments = ability_moments(joint);
    result->mean[0] = self->known || self->anchored ? tailor_moments_mean(moments) : 0;
    result->covariance[0] = pow(tailor_moments_sd(moments), 2);
}

static tailor_status iterate(estimation *self, tailor_error *err)
{
    const tailor_calibration_spec *spec = self->joint.spec;
    tailor_calibration *result = self->joint.result;
    int limit = spec->max_iterations > 0 ? spec->max_iterations : DEFAULT_CYCLES;
    start(self);
    while (!result->converged && result->iterations < limit) {
        double change = cycle(self, result->iterations++ == 0);
        result->converged = change < TOLERANCE;
        /* Abilities follow a slope that has run away, so it will not come back. */
        for (size_t item = 0; item < result->count && !self->known; item++)
            if (is_running_away(&self->joint, item))
                limit = (int)fmin(limit, result->iterations + LAST_CYCLES);
        if (!tailor_progress_report(spec->progress, "Estimating",
                                    fmin(fmax(log(change) / log(TOLERANCE), 0), 1)))
            return tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    }
    finish(self);
    return TAILOR_OK;
}

static tailor_status estimate_binary(const tailor_responses *responses, const double *known,
                                     const tailor_calibration_spec *spec, tailor_calibration *fit,
                                     tailor_error *err)
{
    estimation self = {
        .joint = {.spec = spec,
                  .result = fit,
                  .kernels = TAILOR_KERNELS(tailor_binomial, tailor_isa_best()),
                  .free = tailor_family_free(spec->family),
                  .threads = spec->threads > 0 ? spec->threads : 1},
        .known = known,
        .anchored = tailor_is_anchored(fit),
    };
    tailor_status status =
        prepare(&self, responses) ? iterate(&self, err) : tailor_out_of_memory(err);
    tailor_layout_release(&self.joint.layout);
    free(self.joint.items);
    free(self.joint.theta);
    free(self.joint.models);
    free(self.joint.scratch);
    free(self.joint.settled);
    free(self.began);
    free(self.ended);
    return status;
}

static tailor_status estimate(const tailor_responses *responses, const double *known,
                              const tailor_calibration_spec *spec, tailor_calibration **out,
                              tailor_error *err)
{
    *out = NULL;
    tailor_prepared prepared;
    tailor_logistic_scope scope = {known ? "conditional estimation" : "joint maximum likelihood",
                                   "rasch to 3pl, pcm and rsm", .shared_slopes = true};
    bool partial_credit = tailor_joint_is_partial_credit(spec, responses->items);
    tailor_status status =
        partial_credit ? TAILOR_OK : tailor_require_logistic(responses, spec, &scope, err);
    if (status == TAILOR_OK)
        status = tailor_prepare(responses, spec,
                                known ? TAILOR_KNOWN_ABILITIES : TAILOR_DROP_EXTREME_PEOPLE,
                                &prepared, out, err);
    if (status != TAILOR_OK)
        return status;
    status = (partial_credit ? tailor_joint_partial_credit
                             : estimate_binary)(&prepared.responses, known, spec, *out, err);
    tailor_prepared_release(&prepared);
    if (status != TAILOR_OK) {
        tailor_calibration_free(*out);
        *out = NULL;
    }
    return status;
}

tailor_status tailor_calibrate_conditional(const tailor_responses *responses,
                                           const double *abilities,
                                           const tailor_calibration_spec *spec,
                                           tailor_calibration **out, tailor_error *err)
{
    *out = NULL;
    tailor_status status = tailor_check_fit_arguments(responses, spec, err);
    if (status != TAILOR_OK)
        return status;
    if (!abilities)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "conditional estimation needs abilities");
    bool differ = false;
    for (size_t person = 0; person < responses->people; person++) {
        if (!isfinite(abilities[person]))
            return tailor_fail(err, TAILOR_ERR_DATA, "person %zu has no finite ability",
                               person + 1);
        differ |= abilities[person] != abilities[0];
    }
    if (!differ && slopes_of(spec) != TAILOR_SLOPES_UNIT)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "everyone has the same ability, so no slope can be estimated");
    return estimate(responses, abilities, spec, out, err);
}

static void shrink_logits(tailor_calibration *result, tailor_slopes slopes)
{
    double factor = 1 - (double)result->people / (double)result->answers;
    for (size_t index = 0; index < result->count; index++) {
        tailor_item *item = &result->items[index].item;
        if (result->items[index].status != TAILOR_ITEM_ESTIMATED)
            continue;
        for (int k = 0; k + 1 < item->categories; k++)
            item->intercepts[k] *= factor;
        item->slopes[0] *= slopes == TAILOR_SLOPES_COMMON ? factor : 1;
    }
    tailor_calibration_note(result, "Logits were multiplied by (J - 1) / J = %.4f, against bias.",
                            factor);
}

tailor_status tailor_calibrate_jml(const tailor_responses *responses,
                                   const tailor_calibration_spec *spec, bool correct_bias,
                                   tailor_calibration **out, tailor_error *err)
{
    *out = NULL;
    tailor_status status = tailor_check_fit_arguments(responses, spec, err);
    if (status == TAILOR_OK)
        status = estimate(responses, NULL, spec, out, err);
    if (status != TAILOR_OK)
        return status;
    if (correct_bias && slopes_of(spec) != TAILOR_SLOPES_OWN && !tailor_is_anchored(*out))
        shrink_logits(*out, slopes_of(spec));
    return TAILOR_OK;
}
