/* A subscore is Warm's estimate from one group's answers, with its likelihood-ratio interval. A
 * prior would pull short subscores further than the total, and so make every able person look weak
 * in every part.
 *
 * A group stands out when one ability for it and another for the rest fit better than one for all:
 *
 *     2 (max l_group + max l_rest - max l_all) > z^2 (1 + 1 / n_group + 1 / n_rest - 1 / n_all),
 *
 * where z is the normal deviate for 5%, two-sided, shared out among the person's comparisons
 * (Bonferroni). The last factor is a correction of Bartlett's kind, sized for right-or-wrong items:
 * without it, groups of five items give 8% false claims. The group is not compared with the total,
 * which contains it. */
#include "tailor/subscores.h"

#include "tailor/attributes.h"
#include "tailor/scores.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

static const double FALSE_CLAIMS = 0.05;

typedef struct {
    tailor_design *design;
    tailor_scorer *scorer;
} estimator;

struct tailor_subscorer {
    const tailor_bank *bank;
    tailor_column *column;
    tailor_scale scale;
    estimator ml, wle;
    tailor_answer *part; /* room for an answer to every item */
};

const char *tailor_standing_name(tailor_standing standing)
{
    static const char *const NAMES[] = {NULL, "weakness", "similar", "strength"};
    return (size_t)standing < sizeof NAMES / sizeof *NAMES ? NAMES[standing] : NULL;
}

static tailor_status estimator_init(estimator *out, const tailor_design *like, const char *name,
                                    tailor_error *err)
{
    tailor_settings *settings = tailor_settings_copy(tailor_design_settings(like));
    if (!settings)
        return tailor_out_of_memory(err);
    tailor_settings_keep_scoring(settings);
    tailor_status status = tailor_settings_set(settings, "estimator", name, err);
    if (status == TAILOR_OK)
        status = tailor_settings_set(settings, "extreme", "", err);
    if (status == TAILOR_OK)
        status = tailor_design_new(tailor_design_bank(like), settings, &out->design, err);
    tailor_settings_free(settings);
    return status == TAILOR_OK ? tailor_scorer_new(out->design, &out->scorer, err) : status;
}

static tailor_status prepare(tailor_subscorer *self, const tailor_design *design,
                             const char *attribute, tailor_error *err)
{
    self->bank = tailor_design_bank(design);
    if (tailor_bank_dimensions(self->bank) > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "subscores need a bank of one dimension; this one's traits already have "
                           "a score each");
    self->scale = tailor_scale_of(tailor_design_settings(design));
    self->scale.cut_count = 0; /* pass marks are for whole tests */
    tailor_status status = tailor_column_new(self->bank, attribute, &self->column, err);
    if (status != TAILOR_OK)
        return status;
    size_t groups = tailor_column_value_count(self->column);
    if (groups == 0 || groups > TAILOR_MAX_SUBSCORES)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "subscores need a column with from 1 to %d different values, and "
                           "'%.60s' has %zu",
                           TAILOR_MAX_SUBSCORES, attribute, groups);
    self->part = calloc(tailor_bank_size(self->bank), sizeof *self->part);
    if (!self->part)
        return tailor_out_of_memory(err);
    status = estimator_init(&self->ml, design, "ml", err);
    return status == TAILOR_OK ? estimator_init(&self->wle, design, "wle", err) : status;
}

tailor_status tailor_subscorer_new(const tailor_design *design, const char *attribute,
                                   tailor_subscorer **out, tailor_error *err)
{
    *out = NULL;
    if (!design || !attribute)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the design or the attribute is NULL");
    tailor_subscorer *self = calloc(1, sizeof *self);
    tailor_status status = self ? prepare(self, design, attribute, err) : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        *out = self;
    else
        tailor_subscorer_free(self);
    return status;
}

void tailor_subscorer_free(tailor_subscorer *subscorer)
{
    if (!subscorer)
        return;
    tailor_scorer_free(subscorer->ml.scorer);
    tailor_scorer_free(subscorer->wle.scorer);
    tailor_design_free(subscorer->ml.design);
    tailor_design_free(subscorer->wle.design);
    tailor_column_free(subscorer->column);
    free(subscorer->part);
    free(subscorer);
}

size_t tailor_subscorer_count(const tailor_subscorer *subscorer)
{
    return tailor_column_value_count(subscorer->column);
}

const char *tailor_subscorer_name(const tailor_subscorer *subscorer, size_t group)
{
    return tailor_column_value(subscorer->column, (uint32_t)group);
}

typedef struct {
    double theta, height;
} peak;

/* The answers have been checked. */
static peak peak_of(tailor_subscorer *self, const tailor_answer *answers, size_t count)
{
    tailor_estimate estimate = {0};
    (void)tailor_score(self->ml.scorer, answers, count, &estimate, NULL);
    peak top = {estimate.theta, 0};
    for (size_t i = 0; i < count; i++) {
        const tailor_item *item = tailor_bank_item(self->bank, answers[i].item);
        tailor_curves curves;
        tailor_item_curves(item, tailor_item_predictor(item, 1, &top.theta), &curves);
        top.height += log(curves.probability[answers[i].category]);
    }
    return top;
}

/* Moves the group's answers to the front of part. */
static void bring_forward(tailor_subscorer *self, size_t count, size_t group)
{
    for (size_t i = 0, front = 0; i < count; i++)
        if (tailor_column_value_of(self->column, self->part[i].item) == group) {
            tailor_answer displaced = self->part[front];
            self->part[front++] = self->part[i];
            self->part[i] = displaced;
        }
}

/* Copies the scored answers to part, and counts each group's. Returns how many there are. */
static size_t count_groups(tailor_subscorer *self, const tailor_answer *answers, size_t count,
                           tailor_subscore *out)
{
    size_t scored = 0;
    for (size_t group = 0; group < tailor_subscorer_count(self); group++)
        out[group] = (tailor_subscore){.scaled = tailor_scaled_none()};
    for (size_t i = 0; i < count; i++) {
        if (answers[i].category == TAILOR_UNSCORED)
            continue;
        self->part[scored++] = answers[i];
        uint32_t group = tailor_column_value_of(self->column, answers[i].item);
        if (group != TAILOR_MISSING_VALUE)
            out[group].length++;
    }
    return scored;
}

/* What a gain in log-likelihood must exceed. */
static double least_gain(const tailor_subscore *subscores, size_t groups, size_t scored)
{
    size_t comparisons = 0, grouped = 0;
    for (size_t group = 0; group < groups; group++) {
        comparisons += subscores[group].length > 0;
        grouped += subscores[group].length;
    }
    /* Each of two groups is the other's rest. */
    if (comparisons < 2 || (comparisons == 2 && grouped == scored))
        comparisons = 1;
    double z = gsl_cdf_ugaussian_Qinv(FALSE_CLAIMS / 2 / (double)comparisons);
    return z * z / 2;
}

tailor_status tailor_subscores(tailor_subscorer *subscorer, const tailor_answer *answers,
                               size_t count, tailor_subscore *out, tailor_error *err)
{
    tailor_estimate estimate;
    tailor_status status =
        tailor_score(subscorer ? subscorer->ml.scorer : NULL, answers, count, &estimate, err);
    if (status != TAILOR_OK || !subscorer)
        return status;
    const tailor_answer *part = subscorer->part;
    size_t groups = tailor_subscorer_count(subscorer);
    size_t scored = count_groups(subscorer, answers, count, out);
    double together = peak_of(subscorer, part, scored).height;
    double least = least_gain(out, groups, scored);
    for (size_t group = 0; group < groups; group++) {
        size_t length = out[group].length;
        if (length == 0)
            continue;
        bring_forward(subscorer, scored, group);
        (void)tailor_score(subscorer->wle.scorer, part, length, &estimate, NULL);
        out[group].scaled =
            tailor_scale_score(&subscorer->scale, estimate.theta, estimate.se,
                               tailor_scorer_interval(subscorer->wle.scorer, 0), -1);
        if (length == scored)
            continue;
        peak own = peak_of(subscorer, part, length);
        peak rest = peak_of(subscorer, part + length, scored - length);
        double correction =
            1 + 1 / (double)length + 1 / (double)(scored - length) - 1 / (double)scored;
        double gain = own.height + rest.height - together;
        out[group].standing = gain <= least * correction ? TAILOR_STANDING_SIMILAR
                              : own.theta > rest.theta   ? TAILOR_STANDING_STRENGTH
                                                         : TAILOR_STANDING_WEAKNESS;
    }
    return TAILOR_OK;
}
