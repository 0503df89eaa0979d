/* With C an item's information and g its gradient, u = C 1 and c = 1' u, the steps move by the t
 * that solves sum (C - u u' / c) t = sum (g - u 1' g / c) with t_1 = 0, and the item's location by
 * (1' g - u' t) / c. */
#include "calibration/common/rating_scale.h"

#include "algebra/matrix.h"
#include "model/model.h"

#include <string.h>

/* Keeps a step finite where the answers say next to nothing. */
static const double LEAST_INFORMATION = 1e-9;

void tailor_rating_scale_widen(tailor_calibration *fit)
{
    int most = 0;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_family_of(fit->items[i].family)->shared_steps &&
            fit->items[i].item.categories > most)
            most = fit->items[i].item.categories;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_is_on_rating_scale(&fit->items[i]))
            fit->items[i].item.categories = most;
}

static double location_of(const tailor_item *item)
{
    double sum = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        sum += item->intercepts[k];
    return sum / (item->categories - 1);
}

static bool have_same_steps(const tailor_item *one, const tailor_item *other)
{
    const double rounding = 0.02; /* of a bank that was printed to two places */
    double apart = location_of(one) - location_of(other);
    for (int k = 0; k + 1 < one->categories; k++)
        if (fabs(one->intercepts[k] - other->intercepts[k] - apart) > rounding)
            return false;
    return true;
}

/* A partial credit anchor with so many steps, if all such anchors have the same. */
static const tailor_item *anchor_of_steps(const tailor_calibration *fit, size_t steps)
{
    const tailor_item *first = NULL;
    for (size_t i = 0; i < fit->count; i++) {
        const tailor_item *item = &fit->items[i].item;
        if (fit->items[i].status != TAILOR_ITEM_ANCHORED || !tailor_model_of(item)->adjacent ||
            tailor_model_of(item)->unordered || (size_t)item->categories != steps + 1)
            continue;
        if (first && !have_same_steps(first, item))
            return NULL;
        first = first ? first : item;
    }
    return first;
}

tailor_rating_scale tailor_rating_scale_of(const tailor_calibration *fit)
{
    tailor_rating_scale scale = {0};
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_is_on_rating_scale(&fit->items[i])) {
            scale.items++;
            scale.steps = (size_t)fit->items[i].item.categories - 1;
        }
    scale.anchored = scale.items > 0 && anchor_of_steps(fit, scale.steps);
    return scale;
}

void tailor_rating_scale_start(tailor_calibration *fit)
{
    tailor_rating_scale scale = tailor_rating_scale_of(fit);
    const tailor_item *anchor = scale.anchored ? anchor_of_steps(fit, scale.steps) : NULL;
    double steps[TAILOR_MAX_STEPS] = {0};
    uint32_t unused = anchor ? 0 : UINT32_MAX;
    for (size_t i = 0; i < fit->count; i++) {
        if (!tailor_is_on_rating_scale(&fit->items[i]))
            continue;
        const tailor_item *item = anchor ? anchor : &fit->items[i].item;
        for (size_t k = 0; k < scale.steps; k++)
            steps[k] += (item->intercepts[k] - location_of(item)) / (double)scale.items;
        unused &= fit->items[i].unused;
    }
    for (size_t i = 0; i < fit->count; i++) {
        if (!tailor_is_on_rating_scale(&fit->items[i]))
            continue;
        double location = location_of(&fit->items[i].item);
        for (size_t k = 0; k < scale.steps; k++)
            fit->items[i].item.intercepts[k] = location + steps[k];
        fit->items[i].unused = unused;
    }
}

size_t tailor_rating_scale_constraints(const tailor_rating_scale *scale)
{
    return scale->items > 0 ? (scale->items - !scale->anchored) * (scale->steps - 1) : 0;
}

typedef struct {
    double with_step[TAILOR_MAX_STEPS], information, gradient;
} location_terms;

static location_terms terms_of(size_t n, const double *information, const double *gradient)
{
    location_terms terms = {.information = LEAST_INFORMATION};
    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < n; k++)
            terms.with_step[j] += information[j * n + k];
        terms.information += terms.with_step[j];
        terms.gradient += gradient[j];
    }
    return terms;
}

static void add_gradient(tailor_rating_scale *scale, const location_terms *terms,
                         const double *gradient)
{
    for (size_t j = 0; j < scale->steps; j++)
        scale->move[j] += gradient[j] - terms->with_step[j] * terms->gradient / terms->information;
}

void tailor_rating_scale_add(tailor_rating_scale *scale, const double *information,
                             const double *gradient)
{
    size_t n = scale->steps;
    location_terms terms = terms_of(n, information, gradient);
    add_gradient(scale, &terms, gradient);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            scale->information[j * n + k] += information[j * n + k] - terms.with_step[j] *
                                                                          terms.with_step[k] /
                                                                          terms.information;
}

void tailor_rating_scale_solve(tailor_rating_scale *scale)
{
    size_t n = scale->steps;
    double factor[TAILOR_MAX_STEPS * TAILOR_MAX_STEPS];
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k <= j; k++)
            factor[j * n + k] =
                k == 0 ? j == 0 : scale->information[j * n + k] + (j == k) * LEAST_INFORMATION;
    scale->move[0] = 0;
    if (n > 0 && !scale->anchored && tailor_matrix_factor(factor, n))
        tailor_matrix_solve(factor, n, scale->move);
    else
        memset(scale->move, 0, sizeof scale->move);
}

void tailor_rating_scale_step(const tailor_rating_scale *scale, const double *information,
                              double *gradient)
{
    location_terms terms = terms_of(scale->steps, information, gradient);
    double location = (terms.gradient - tailor_dot(terms.with_step, scale->move, scale->steps)) /
                      terms.information;
    for (size_t k = 0; k < scale->steps; k++)
        gradient[k] = location + scale->move[k];
}

/* A Newton step is the covariance matrix times the gradient. */
double tailor_rating_scale_variance(const tailor_rating_scale *scale, const double *information,
                                    size_t step)
{
    tailor_rating_scale own = *scale;
    double unit[TAILOR_MAX_STEPS] = {0};
    unit[step] = 1;
    location_terms terms = terms_of(own.steps, information, unit);
    memset(own.move, 0, sizeof own.move);
    add_gradient(&own, &terms, unit);
    tailor_rating_scale_solve(&own);
    tailor_rating_scale_step(&own, information, unit);
    return unit[step];
}
