#include "model/model.h"
#include "model/uncertainty.h"

#include <limits.h>
#include <math.h>
#include <stddef.h>

extern const tailor_model_descriptor tailor_model_binary, tailor_model_graded,
    tailor_model_partial_credit, tailor_model_nominal;

const tailor_model_descriptor *const tailor_models[TAILOR_MODELS] = {
    [TAILOR_BINARY] = &tailor_model_binary,
    [TAILOR_GRADED] = &tailor_model_graded,
    [TAILOR_PARTIAL_CREDIT] = &tailor_model_partial_credit,
    [TAILOR_NOMINAL] = &tailor_model_nominal,
};

const tailor_model_properties *tailor_model_properties_of(tailor_model model)
{
    return (unsigned)model < TAILOR_MODELS ? &tailor_models[model]->properties : NULL;
}

tailor_item tailor_item_binary(double a, double b, double c, double d)
{
    tailor_item item = tailor_item_polytomous(TAILOR_BINARY, a, &b, 1);
    item.lower = c;
    item.upper = d;
    return item;
}

tailor_item tailor_item_polytomous(tailor_model model, double a, const double *b, int count)
{
    tailor_item item = {.model = model, .upper = 1, .slopes = {a}};
    item.categories = count < INT_MAX ? count + 1 : count;
    for (int k = 0; k < count && k < TAILOR_MAX_CATEGORIES - 1; k++)
        item.intercepts[k] = b ? -a * b[k] : NAN;
    return item;
}

tailor_item tailor_item_scaled(const tailor_item *item, double scale)
{
    tailor_item scaled = *item;
    for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
        scaled.slopes[m] *= scale;
    for (int k = 0; k < TAILOR_MAX_CATEGORIES - 1; k++)
        scaled.intercepts[k] *= scale;
    scaled.uncertainty[TAILOR_UNCERTAIN_SLOPE] *= fabs(scale);
    scaled.uncertainty[TAILOR_UNCERTAIN_LEVEL] *= fabs(scale);
    scaled.uncertainty[TAILOR_UNCERTAIN_STEPS] *= fabs(scale);
    /* An item without parameters has no uncertainty either. */
    for (int part = 0; scale == 0 && part < TAILOR_UNCERTAINTIES; part++)
        scaled.uncertainty[part] = 0;
    return scaled;
}

tailor_item tailor_item_simplest(const tailor_item *item)
{
    tailor_item simplest = tailor_item_normalised(item);
    if (item->categories == 2)
        simplest.model = TAILOR_BINARY;
    return simplest;
}

void tailor_item_raise(tailor_item *item, double amount)
{
    for (int k = 0; k + 1 < item->categories; k++)
        item->intercepts[k] += amount * tailor_step_weight(item, k);
}

static tailor_status validate_scoring(const tailor_item *item, tailor_error *err)
{
    if (item->categories == 2)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "a nominal item has at least 3 categories; with 2 it is a 2PL item");
    for (int k = 0; k + 1 < item->categories; k++)
        if (!isfinite(item->scoring[k]))
            return tailor_fail(err, TAILOR_ERR_DATA, "a category's slope or score is not finite");
    double span = tailor_item_top_score(item);
    if (span == 0 || span > TAILOR_MAX_SLOPE)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the categories' scores span %g, but must differ, by at most %d", span,
                           TAILOR_MAX_SLOPE);
    return TAILOR_OK;
}

static tailor_status validate_slopes(const tailor_item *item, int dimensions, tailor_error *err)
{
    bool measures = false;
    for (int m = 0; m < dimensions; m++) {
        if (!(fabs(item->slopes[m]) <= TAILOR_MAX_SLOPE))
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "the slope is %g, but must be a number from -%d to %d",
                               item->slopes[m], TAILOR_MAX_SLOPE, TAILOR_MAX_SLOPE);
        measures |= item->slopes[m] != 0;
    }
    if (!measures)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the slope is 0, so the item measures nothing; remove it");
    return TAILOR_OK;
}

static tailor_status validate_intercepts(const tailor_item *item, int dimensions, tailor_error *err)
{
    for (int k = 0; k + 1 < item->categories; k++) {
        if (!isfinite(item->intercepts[k]))
            return tailor_fail(err, TAILOR_ERR_DATA, "a difficulty or intercept is not finite");
        if (!tailor_model_of(item)->ordered_intercepts || k == 0 ||
            item->intercepts[k] < item->intercepts[k - 1])
            continue;
        if (dimensions > 1)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "graded intercepts must fall, but d%d = %g follows d%d = %g", k + 1,
                               item->intercepts[k], k, item->intercepts[k - 1]);
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "graded thresholds must %s, but b%d = %g follows b%d = %g; correct "
                           "them, or name the model GPCM if they are partial credit steps",
                           item->slopes[0] > 0 ? "rise" : "fall when the slope is negative", k + 1,
                           tailor_item_threshold(item, k), k, tailor_item_threshold(item, k - 1));
    }
    return TAILOR_OK;
}

tailor_status tailor_item_validate(const tailor_item *item, int dimensions, tailor_error *err)
{
    if (dimensions < 1 || dimensions > TAILOR_MAX_DIMENSIONS)
        return tailor_fail(err, TAILOR_ERR_DATA, "%d dimensions, but an item has 1 to %d",
                           dimensions, TAILOR_MAX_DIMENSIONS);
    const tailor_model_properties *model = tailor_model_properties_of(item->model);
    if (!model || (item->link != TAILOR_LOGIT && item->link != TAILOR_PROBIT))
        return tailor_fail(err, TAILOR_ERR_DATA, "the model or the link is unknown");
    int most = model->most_categories;
    if (item->categories < 2 || item->categories > most)
        return tailor_fail(err, TAILOR_ERR_DATA, "%d categories, but the model takes 2 to %d",
                           item->categories, most);
    if (item->link == TAILOR_PROBIT && !model->probit)
        return tailor_fail(err, TAILOR_ERR_DATA, "a %s item has no probit form",
                           model->unordered ? "nominal" : "partial credit");
    if (!(item->lower >= 0 && item->lower < item->upper && item->upper <= 1))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the asymptotes must satisfy 0 <= c < d <= 1, but c = %g and d = %g",
                           item->lower, item->upper);
    if (!model->asymptotes && (item->lower != 0 || item->upper != 1))
        return tailor_fail(err, TAILOR_ERR_DATA, "only binary items have the asymptotes c and d");
    tailor_status status = validate_slopes(item, dimensions, err);
    if (status == TAILOR_OK && model->unordered)
        status = validate_scoring(item, err);
    if (status == TAILOR_OK)
        status = validate_intercepts(item, dimensions, err);
    return status != TAILOR_OK ? status : tailor_uncertainty_validate(item, dimensions, err);
}

const char *tailor_item_model_name(const tailor_item *item)
{
    return tailor_models[item->model]->label(item);
}

double tailor_item_threshold(const tailor_item *item, int index)
{
    if (index < 0 || index >= TAILOR_MAX_CATEGORIES - 1)
        return NAN;
    const tailor_model_properties *model = tailor_model_properties_of(item->model);
    if (model && model->unordered && item->categories <= model->most_categories)
        return tailor_nominal_centre(item) / item->slopes[0];
    /* Adding zero turns -0 into 0. */
    return -item->intercepts[index] / item->slopes[0] + 0.0;
}

double tailor_item_category_score(const tailor_item *item, int category)
{
    double scores[TAILOR_MAX_NOMINAL_CATEGORIES] = {0};
    if (!tailor_model_of(item)->unordered)
        return category;
    tailor_nominal_scores(item, scores);
    return scores[category];
}

int tailor_item_worst_category(const tailor_item *item)
{
    int worst = 0;
    for (int k = 1; tailor_model_of(item)->unordered && k < item->categories; k++)
        if (item->slopes[0] *
                (tailor_item_category_score(item, k) - tailor_item_category_score(item, worst)) <
            0)
            worst = k;
    return worst;
}

double tailor_item_predictor(const tailor_item *item, int dimensions, const double *theta)
{
    double eta = 0;
    for (int m = 0; m < dimensions; m++)
        eta += item->slopes[m] * theta[m];
    return eta;
}

double tailor_item_sharpness(const tailor_item *item)
{
    if (tailor_model_of(item)->adjacent)
        return tailor_item_top_score(item);
    return item->link == TAILOR_PROBIT ? 2.5 : 1;
}

void tailor_item_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    tailor_models[item->model]->curves(item, eta, out);
}

double tailor_curves_information(const tailor_curves *curves, int categories)
{
    double information = 0;
    for (int k = 0; k < categories; k++)
        information += curves->first[k] * (curves->first[k] / curves->probability[k]);
    return information;
}

double tailor_item_information(const tailor_item *item, double theta)
{
    double slope = item->slopes[0];
    tailor_curves curves;
    tailor_item_curves(item, slope * theta, &curves);
    return slope * slope * tailor_curves_information(&curves, item->categories);
}

void tailor_item_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                          double *out)
{
    tailor_models[item->model]->jacobian(item, eta, curves, out);
}

int tailor_item_draw(const tailor_item *item, double eta, double uniform)
{
    return tailor_models[item->model]->draw(item, eta, uniform);
}
