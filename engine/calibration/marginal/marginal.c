#include "calibration/marginal/marginal.h"

#include "algebra/matrix.h"
#include "calibration/marginal/groups.h"
#include "calibration/marginal/normal_priors.h"
#include "model/model.h"

#include <math.h>

/* A slope that reaches its bound is a Heywood case. Several factors get a lower bound, since their
 * quadrature cannot follow as steep a curve. */
static double slope_bound(const tailor_marginal_likelihood *self)
{
    double logistic = self->dimensions == 1 ? 20 : 10;
    return self->spec->link == TAILOR_PROBIT ? logistic / 1.7 : logistic;
}

/* What is known of a refined item takes the place of every other prior. */
static const tailor_item_priors *priors_of(const tailor_marginal_likelihood *self, size_t item)
{
    static const tailor_item_priors NONE;
    return self->fit->items[item].refined ? &NONE : &self->spec->priors;
}

static tailor_free_parameter item_parameter(const tailor_marginal_likelihood *self,
                                            const tailor_item_priors *priors, tailor_item *item,
                                            int index)
{
    int dimensions = (int)self->dimensions;
    tailor_free_parameter parameter = {tailor_parameter(item, dimensions, index), -200, 200,
                                       .index = index};
    if (index < dimensions) {
        parameter.open = priors->slope.kind == TAILOR_PRIOR_LOGNORMAL;
        parameter.highest = slope_bound(self);
        parameter.lowest = parameter.open ? 0 : -parameter.highest;
    } else if (tailor_model_of(item)->unordered && index >= dimensions + item->categories - 1) {
        parameter.highest = slope_bound(self);
        parameter.lowest = -parameter.highest;
    } else if (parameter.value == &item->lower || parameter.value == &item->upper) {
        tailor_prior_kind kind =
            (parameter.value == &item->lower ? priors->lower : priors->upper).kind;
        parameter.open = kind == TAILOR_PRIOR_BETA || kind == TAILOR_PRIOR_LOGNORMAL;
        parameter.lowest = 0;
        parameter.highest = 1;
    }
    return parameter;
}

/* A refined item keeps its own model, and whichever parameters it has no doubt of. */
static uint64_t uncertain_parameters(const tailor_item *item)
{
    const double *sd = item->uncertainty;
    uint64_t mask = (UINT64_C(1) << item->categories) - (sd[TAILOR_UNCERTAIN_SLOPE] > 0 ? 1 : 2);
    if (tailor_model_of(item)->asymptotes)
        mask |=
            (sd[TAILOR_UNCERTAIN_LOWER] > 0 ? 4U : 0) | (sd[TAILOR_UNCERTAIN_UPPER] > 0 ? 8U : 0);
    return mask;
}

static void lay_out_item(tailor_marginal_likelihood *self, size_t index, uint32_t loads)
{
    tailor_calibrated_item *entry = &self->fit->items[index];
    tailor_block *block = &self->blocks[index];
    block->first = self->size;
    if (entry->status != TAILOR_ITEM_ESTIMATED)
        return;
    uint64_t slopes = (UINT64_C(1) << self->dimensions) - 1;
    block->mask = tailor_family_parameters(entry->family, &entry->item, (int)self->dimensions) &
                  (~slopes | loads);
    if (entry->refined)
        block->mask = uncertain_parameters(&entry->item);
    for (int p = 0; p < TAILOR_MAX_PARAMETERS; p++)
        if (block->mask >> p & 1)
            self->parameters[self->size++] =
                item_parameter(self, priors_of(self, index), &entry->item, p);
    block->size = self->size - block->first;
}

/* Anchors fix the origin and the unit, and fixed slopes the unit; otherwise the population must. */
static void lay_out_population(tailor_marginal_likelihood *self)
{
    bool variances = self->anchored || tailor_calibration_slopes(self->fit) != TAILOR_SLOPES_OWN;
    int dimensions = (int)self->dimensions;
    self->population->first = self->size;
    for (int row = 0; row < dimensions; row++) {
        if (self->anchored)
            self->parameters[self->size++] =
                (tailor_free_parameter){&self->fit->mean[row], -1e3, 1e3, false, row, -1, 0};
        for (int column = 0; column <= row; column++) {
            double *value = &self->fit->covariance[row * dimensions + column];
            double limit = variances ? 1e3 : 0.995;
            if (column == row ? variances : !self->exploratory && !self->spec->uncorrelated)
                self->parameters[self->size++] = (tailor_free_parameter){
                    value, column == row ? 1e-4 : -limit, limit, false, row, column, 0};
        }
    }
    /* A small class may be all alike, which is no reason to fail. */
    if (self->refining) {
        tailor_free_parameter *mean = &self->parameters[self->population->first];
        mean[0].lowest = -(mean[0].highest = 8);
        mean[1].lowest = 0.1;
        mean[1].highest = 25;
    }
    tailor_groups_lay_out(self);
    self->population->size = self->size - self->population->first;
}

tailor_status tailor_marginal_lay_out(tailor_marginal_likelihood *self, const uint32_t *loads,
                                      tailor_error *err)
{
    size_t items = self->fit->count, most = TAILOR_MAX_BLOCK, elements = 0;
    for (size_t i = 0; i < items; i++)
        most += (size_t)tailor_parameter_count(&self->fit->items[i].item, (int)self->dimensions);
    TAILOR_TAKE(&self->arena, self->parameters, most);
    TAILOR_TAKE(&self->arena, self->gradient, most);
    TAILOR_TAKE(&self->arena, self->blocks, items + 1);
    TAILOR_TAKE(&self->arena, self->log_marginals, self->patterns.count);
    if (self->arena.failed)
        return tailor_out_of_memory(err);
    self->population = &self->blocks[items];
    for (size_t i = 0; i < items; i++)
        lay_out_item(self, i, loads[i]);
    lay_out_population(self);

    for (size_t b = 0; b <= items; b++)
        elements += self->blocks[b].size * self->blocks[b].size;
    double *information;
    if (!TAILOR_TAKE(&self->arena, information, elements))
        return tailor_out_of_memory(err);
    for (size_t b = 0; b <= items; b++) {
        self->blocks[b].information = information;
        information += self->blocks[b].size * self->blocks[b].size;
    }
    self->rating_scale = tailor_rating_scale_of(self->fit);
    self->fit->parameters = self->size - tailor_rating_scale_constraints(&self->rating_scale);
    return tailor_normal_priors_start(self, err);
}

bool tailor_marginal_set(tailor_marginal_likelihood *self, const double *values)
{
    for (size_t p = 0; p < self->size; p++)
        *self->parameters[p].value = values[p];
    double *covariance = self->fit->covariance;
    for (size_t row = 0; row < self->dimensions; row++)
        for (size_t column = 0; column < row; column++)
            covariance[column * self->dimensions + row] =
                covariance[row * self->dimensions + column];
    tailor_normal normal;
    return tailor_population_normal(self, &normal);
}

bool tailor_parameter_at_bound(const tailor_free_parameter *parameter)
{
    return *parameter->value <= parameter->lowest || *parameter->value >= parameter->highest;
}

/* The longest share of a step that leaves a quarter of a gap which must stay positive. */
static double keep_open(double gap, double change)
{
    return change < -0.75 * gap ? -0.75 * gap / change : 1;
}

static double order_reach(const tailor_marginal_likelihood *self, size_t index, const double *step)
{
    const tailor_block *block = &self->blocks[index];
    const tailor_item *item = &self->fit->items[index].item;
    double change[TAILOR_MAX_PARAMETERS] = {0}, reach = 1;
    for (size_t p = 0; p < block->size; p++)
        change[self->parameters[block->first + p].index] = step[p];
    const double *own = change + self->dimensions;
    if (tailor_model_of(item)->asymptotes)
        return keep_open(item->upper - item->lower, own[2] - own[1]);
    for (int k = 1; tailor_model_of(item)->ordered_intercepts && k + 1 < item->categories; k++)
        reach = fmin(reach,
                     keep_open(item->intercepts[k - 1] - item->intercepts[k], own[k - 1] - own[k]));
    return reach;
}

double tailor_marginal_reach(const tailor_marginal_likelihood *self, size_t block,
                             const double *step)
{
    bool population = &self->blocks[block] == self->population;
    double reach = population ? 1 : order_reach(self, block, step);
    for (size_t p = 0; p < self->blocks[block].size; p++) {
        const tailor_free_parameter *parameter = &self->parameters[self->blocks[block].first + p];
        double value = *parameter->value;
        double room = step[p] > 0 ? parameter->highest - value : value - parameter->lowest;
        /* Only an asymptote's upper bound can be open. */
        if ((parameter->open && (step[p] < 0 || parameter->highest == 1)) ||
            (population && parameter->column >= 0 && room > 0.01))
            room *= 0.75;
        double trusted = parameter->highest <= 1 ? 0.25 : 1 + fabs(value) / 2;
        double allowed = fmin(room, trusted);
        if (fabs(step[p]) * reach > allowed)
            reach = allowed / fabs(step[p]);
    }
    return reach;
}

void tailor_marginal_store_item(tailor_marginal_likelihood *self, size_t item,
                                tailor_item_derivatives *derivatives)
{
    const tailor_block *block = &self->blocks[item];
    const tailor_free_parameter *parameters = self->parameters + block->first;
    tailor_item_log_prior(&self->fit->items[item].item, (int)self->dimensions, block->mask,
                          priors_of(self, item), derivatives);
    for (size_t p = 0; p < block->size; p++) {
        self->gradient[block->first + p] = derivatives->gradient[parameters[p].index];
        for (size_t q = 0; q < block->size; q++)
            block->information[p * block->size + q] =
                derivatives
                    ->information[parameters[p].index * derivatives->size + parameters[q].index];
    }
    tailor_normal_prior_at(self, block, self->gradient + block->first);
    for (size_t at = 0; block->prior.mean && at < block->size * block->size; at++)
        block->information[at] += block->prior.precision[at];
}

double tailor_marginal_value(const tailor_marginal_likelihood *self, bool penalised)
{
    const tailor_patterns *patterns = &self->patterns;
    double total = tailor_dot(patterns->weights, self->log_marginals,
                              penalised ? patterns->count : patterns->observed);
    for (size_t i = 0; penalised && i < self->fit->count; i++)
        total += tailor_item_log_prior(&self->fit->items[i].item, (int)self->dimensions,
                                       self->blocks[i].mask, priors_of(self, i), NULL) +
                 tailor_normal_prior_at(self, &self->blocks[i], NULL);
    return total;
}
