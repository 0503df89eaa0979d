/* Parameter expansion (Liu, Rubin and Wu 1998). EM is slowest to shift or stretch all items
 * together: the abilities that it fills in follow the items, and only the population resists.
 * Estimating the population's mean and log SD as well, and moving them into the items, adds
 *
 *     u u' variance / N  +  v v' / 2N
 *
 * to the inverse of the information. Here u and v are the parameters' changes under a shift and a
 * stretch of the scale, and N is the number of people. Learned priors add their own
 * curvature along u and v to that of the people. */
#include "calibration/marginal/scale_steps.h"

#include "model/model.h"

typedef struct {
    double shift, stretch;
} scale_change;

static scale_change change_of(const tailor_item *item, int index)
{
    if (index == 0)
        return (scale_change){.stretch = item->slopes[0]};
    if (index < item->categories)
        return (scale_change){.shift = item->slopes[0] * tailor_step_weight(item, index - 1)};
    if (tailor_model_of(item)->unordered)
        return (scale_change){.stretch = item->scoring[index - item->categories]};
    return (scale_change){0};
}

static bool population_sets_scale(const tailor_marginal_likelihood *marginal)
{
    const tailor_item_priors *priors = &marginal->spec->priors;
    return marginal->dimensions == 1 && !marginal->anchored && !marginal->refining &&
           marginal->fit->population_count == 0 && priors->slope.kind == TAILOR_PRIOR_NONE &&
           priors->difficulty.kind == TAILOR_PRIOR_NONE;
}

static void add_prior_stiffness(const tailor_marginal_likelihood *marginal, size_t index,
                                scale_change *stiffness)
{
    const tailor_block *block = &marginal->blocks[index];
    const tailor_item *item = &marginal->fit->items[index].item;
    for (size_t p = 0; block->prior.mean && p < block->size; p++)
        for (size_t q = 0; q < block->size; q++) {
            scale_change left = change_of(item, marginal->parameters[block->first + p].index);
            scale_change right = change_of(item, marginal->parameters[block->first + q].index);
            double precision = block->prior.precision[p * block->size + q];
            stiffness->shift += precision * left.shift * right.shift;
            stiffness->stretch += precision * left.stretch * right.stretch;
        }
}

void tailor_scale_steps_add(const tailor_marginal_likelihood *marginal, const double *movable,
                            const double *gradient, double *step)
{
    const tailor_calibration *fit = marginal->fit;
    if (!population_sets_scale(marginal))
        return;
    double people = marginal->moments.count;
    scale_change pull = {0}, stiffness = {people / fit->covariance[0], 2 * people};
    for (size_t i = 0; i < fit->count; i++) {
        add_prior_stiffness(marginal, i, &stiffness);
        for (size_t p = marginal->blocks[i].first; p < marginal->blocks[i + 1].first; p++) {
            scale_change change = change_of(&fit->items[i].item, marginal->parameters[p].index);
            pull.shift += change.shift * gradient[p] * movable[p];
            pull.stretch += change.stretch * gradient[p] * movable[p];
        }
    }
    double shift = pull.shift / stiffness.shift;
    /* Fixed slopes leave no stretch to make, as the variance is estimated. */
    double stretch = marginal->population->size == 0 ? pull.stretch / stiffness.stretch : 0;
    for (size_t i = 0; i < fit->count; i++)
        for (size_t p = marginal->blocks[i].first; p < marginal->blocks[i + 1].first; p++) {
            scale_change change = change_of(&fit->items[i].item, marginal->parameters[p].index);
            step[p] += (change.shift * shift + change.stretch * stretch) * movable[p];
        }
}
