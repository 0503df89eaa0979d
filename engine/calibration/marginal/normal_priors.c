/* Item i has the log prior -(x - mean)' precision (x - mean) / 2 + (skew + balance)' x on its free
 * parameters x.
 *
 * Few answers leave a posterior skewed, so its mean is not its mode. The mean of the best normal
 * approximation is where the gradient, averaged over that normal, is zero (Opper and Archambeau
 * 2009). The skew is that average less the gradient at the centre, from second differences along
 * the posterior's axes; with it, the maximum that EM finds is the posterior mean. */
#include "calibration/marginal/normal_priors.h"

#include "algebra/matrix.h"
#include "calibration/marginal/bock_aitkin.h"
#include "model/model.h"
#include "model/uncertainty.h"

#include <math.h>
#include <string.h>

enum { MOST = TAILOR_MAX_PARAMETERS };

/* The precision between two parameters that an item's uncertainty stands for. */
static double known_precision(const tailor_item *item, int p, int q)
{
    const double *sd = item->uncertainty;
    double steps = item->categories - 1;
    if (p >= item->categories || q >= item->categories) {
        int part = p == 2 ? TAILOR_UNCERTAIN_LOWER : TAILOR_UNCERTAIN_UPPER;
        return p == q ? pow(sd[part], -2) : 0;
    }
    double left = p == 0 ? sd[TAILOR_UNCERTAIN_PIVOT] : 1 / steps;
    double right = q == 0 ? sd[TAILOR_UNCERTAIN_PIVOT] : 1 / steps;
    double precision = left * right / pow(sd[TAILOR_UNCERTAIN_LEVEL], 2);
    if (p == 0 && q == 0)
        return precision + pow(sd[TAILOR_UNCERTAIN_SLOPE], -2);
    if (p == 0 || q == 0)
        return precision;
    /* The steps of a rating scale are as good as known. */
    double step_sd = fmax(sd[TAILOR_UNCERTAIN_STEPS], sd[TAILOR_UNCERTAIN_LEVEL] / 10);
    return precision + ((p == q) - 1 / steps) * (1 - 1 / steps) / (step_sd * step_sd);
}

tailor_status tailor_normal_priors_start(tailor_marginal_likelihood *self, tailor_error *err)
{
    for (size_t i = 0; i < self->fit->count; i++) {
        const tailor_calibrated_item *entry = &self->fit->items[i];
        tailor_block *block = &self->blocks[i];
        size_t n = block->size;
        /* Nominal categories come in no order, so one item's say nothing of another's. */
        if (n == 0 || tailor_model_of(&entry->item)->unordered ||
            !(entry->refined || self->spec->learn_priors))
            continue;
        double *memory;
        if (!TAILOR_TAKE(&self->arena, memory, n * (n + 3)))
            return tailor_out_of_memory(err);
        block->prior = (tailor_normal_prior){memory, memory + n, memory + 2 * n, memory + 3 * n};
        self->normal_priors = true;
        const tailor_free_parameter *parameters = self->parameters + block->first;
        for (size_t p = 0; entry->refined && p < n; p++) {
            block->prior.mean[p] = *parameters[p].value;
            for (size_t q = 0; q < n; q++)
                block->prior.precision[p * n + q] =
                    known_precision(&entry->item, parameters[p].index, parameters[q].index);
        }
    }
    return TAILOR_OK;
}

double tailor_normal_prior_at(const tailor_marginal_likelihood *self, const tailor_block *block,
                              double *gradient)
{
    const tailor_normal_prior *prior = &block->prior;
    size_t n = prior->mean ? block->size : 0;
    double away[MOST], total = 0;
    for (size_t p = 0; p < n; p++)
        away[p] = *self->parameters[block->first + p].value - prior->mean[p];
    for (size_t p = 0; p < n; p++) {
        double pull = tailor_dot(prior->precision + p * n, away, n);
        double tilt = prior->skew[p] + prior->balance[p];
        total += (tilt - pull / 2) * away[p];
        if (gradient)
            gradient[p] += tilt - pull;
    }
    return total;
}

/* Adds weight times the change in the item's gradient over a step. */
static void add_difference(const tailor_bock_aitkin *grid, size_t index, const double *step,
                           const double *centre, double weight, double *sum)
{
    const tailor_marginal_likelihood *marginal = grid->marginal;
    const tailor_block *block = &marginal->blocks[index];
    tailor_item kept = marginal->fit->items[index].item;
    for (size_t p = 0; p < block->size; p++)
        *marginal->parameters[block->first + p].value += step[p];
    tailor_bock_aitkin_differentiate(grid, index);
    marginal->fit->items[index].item = kept;
    for (size_t p = 0; p < block->size; p++)
        sum[p] += weight * (marginal->gradient[block->first + p] - centre[p]);
}

/* How far a tilt moves a normal distribution of this precision. */
static double shift_in_sds(const double *precision, const double *tilt, size_t n)
{
    double factor[MOST * MOST], shift[MOST];
    memcpy(factor, precision, n * n * sizeof *factor);
    memcpy(shift, tilt, n * sizeof *shift);
    if (!tailor_matrix_factor(factor, n))
        return INFINITY;
    tailor_matrix_solve(factor, n, shift);
    return sqrt(tailor_dot(shift, tilt, n));
}

static void aim_at_mean(const tailor_bock_aitkin *grid, size_t index)
{
    const double shortest = 0.05, most_sds = 0.5, most_prior_sds = 1;
    const tailor_marginal_likelihood *marginal = grid->marginal;
    const tailor_block *block = &marginal->blocks[index];
    size_t n = block->size;
    double factor[MOST * MOST], axes[MOST * MOST], centre[MOST], skew[MOST] = {0};
    memcpy(centre, marginal->gradient + block->first, n * sizeof *centre);
    memcpy(factor, block->information, n * n * sizeof *factor);
    if (!tailor_matrix_factor(factor, n))
        return;
    tailor_matrix_invert(factor, n, axes);
    if (!tailor_matrix_factor(axes, n))
        return;
    for (size_t axis = 0; axis < n; axis++) {
        double up[MOST], down[MOST];
        for (size_t p = 0; p < n; p++)
            down[p] = -(up[p] = p < axis ? 0 : axes[p * n + axis]);
        double length = 0.99 * fmin(tailor_marginal_reach(marginal, index, up),
                                    tailor_marginal_reach(marginal, index, down));
        if (length < shortest)
            continue;
        for (size_t p = 0; p < n; p++)
            down[p] = -(up[p] *= length);
        add_difference(grid, index, up, centre, 0.5 / (length * length), skew);
        add_difference(grid, index, down, centre, 0.5 / (length * length), skew);
    }
    /* The expansion holds only near the mode, and where the likelihood levels off only the prior
     * holds the item. */
    double excess = fmax(shift_in_sds(block->information, skew, n) / most_sds,
                         shift_in_sds(block->prior.precision, skew, n) / most_prior_sds);
    for (size_t p = 0; p < n && isfinite(excess); p++)
        block->prior.skew[p] = skew[p] / fmax(1, excess);
}

void tailor_normal_priors_aim_at_means(tailor_marginal_likelihood *self,
                                       tailor_integrator *integrator)
{
    for (size_t i = 0; i < self->fit->count; i++)
        if (self->blocks[i].prior.mean && !self->fit->items[i].outlier &&
            !tailor_is_on_rating_scale(&self->fit->items[i]))
            aim_at_mean((const tailor_bock_aitkin *)integrator, i);
}

double tailor_marginal_reliability(const tailor_marginal_likelihood *self)
{
    const tailor_calibration *fit = self->fit;
    /* Over the people, a posterior's precision is about that of an answer near the mean, less a
     * share for those who are far from it. */
    const double share = 0.8;
    double information = 0;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_calibrated_item_usable(&fit->items[i]))
            information += (double)fit->items[i].answers *
                           tailor_item_information(&fit->items[i].item, fit->mean[0]);
    double ratio = share * information / (double)fit->people * fit->covariance[0];
    return fmax(ratio / (1 + ratio), 0.3);
}

void tailor_item_keep_uncertainty(const tailor_marginal_likelihood *self, size_t index,
                                  const double *covariance)
{
    const double furthest_pivot = 10;
    const tailor_block *block = &self->blocks[index];
    const tailor_free_parameter *parameters = self->parameters + block->first;
    tailor_item *item = &self->fit->items[index].item;
    size_t n = block->size;
    double steps = item->categories - 1, slope = 0, cross = 0, level = 0, each = 0;
    double *sd = item->uncertainty;
    for (size_t p = 0; p < n; p++) {
        double variance = covariance[p * n + p];
        if (parameters[p].index == 0)
            slope = variance;
        else if (parameters[p].value == &item->lower)
            sd[TAILOR_UNCERTAIN_LOWER] = sqrt(variance);
        else if (parameters[p].value == &item->upper)
            sd[TAILOR_UNCERTAIN_UPPER] = sqrt(variance);
        if (parameters[p].index == 0 || parameters[p].index >= item->categories)
            continue;
        each += variance / steps;
        for (size_t q = 0; q < n; q++)
            if (parameters[q].index == 0)
                cross += covariance[p * n + q] / steps;
            else if (parameters[q].index < item->categories)
                level += covariance[p * n + q] / (steps * steps);
    }
    double pivot = slope > 0 ? -cross / slope : self->fit->mean[0];
    pivot = fmax(-furthest_pivot, fmin(pivot, furthest_pivot));
    sd[TAILOR_UNCERTAIN_SLOPE] = fmin(sqrt(slope), TAILOR_MAX_SLOPE);
    sd[TAILOR_UNCERTAIN_PIVOT] = pivot;
    sd[TAILOR_UNCERTAIN_LEVEL] =
        fmin(sqrt(fmax(level + pivot * (2 * cross + pivot * slope), 0)), TAILOR_MAX_SLOPE);
    sd[TAILOR_UNCERTAIN_STEPS] =
        steps > 1 ? fmin(sqrt(fmax(each - level, 0)), TAILOR_MAX_SLOPE) : 0;
}

/* The mean of N abilities with reliability r is uncertain by sd / sqrt(N r), and the logarithm of
 * their SD by 1 / (r sqrt(2 N)). */
void tailor_items_keep_scale_error(const tailor_marginal_likelihood *self, double reliability)
{
    tailor_calibration *fit = self->fit;
    double people = self->moments.count, anchors = 0, origin = 0, unit = 0;
    for (size_t i = 0; self->anchored && i < fit->count; i++) {
        const tailor_item *anchor = self->spec->anchors[i];
        if (!anchor)
            continue;
        anchors++;
        origin += (anchor->uncertainty[TAILOR_UNCERTAIN_ORIGIN] - origin) / anchors;
        unit += (anchor->uncertainty[TAILOR_UNCERTAIN_UNIT] - unit) / anchors;
    }
    if (!self->anchored) {
        origin = sqrt(fit->covariance[0] / (people * reliability));
        if (tailor_calibration_slopes(fit) != TAILOR_SLOPES_UNIT)
            unit = 1 / (reliability * sqrt(2 * people));
    }
    for (size_t i = 0; i < fit->count; i++) {
        tailor_item *item = &fit->items[i].item;
        if (fit->items[i].status != TAILOR_ITEM_ESTIMATED || !tailor_item_is_uncertain(item))
            continue;
        item->uncertainty[TAILOR_UNCERTAIN_ORIGIN] = origin;
        item->uncertainty[TAILOR_UNCERTAIN_UNIT] = unit;
    }
}
