/* Bock's (1972) nominal model, P(k) in proportion to exp(a_k theta + c_k), in the form of Thissen,
 * Cai and Bock (2010): a_k is the item's slope times the category's score. */
#include "model/adjacent.h"

static void nominal_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    tailor_adjacent_curves(item, item->scoring, eta, out);
}

static void nominal_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                             double *out)
{
    int size = (item->categories - 1) * item->categories;
    tailor_adjacent_jacobian(item, eta, curves, out);
    for (int i = 0; i < size; i++)
        out[size + i] = eta * out[i];
}

static const char *nominal_label(const tailor_item *item)
{
    (void)item;
    return "NRM";
}

const tailor_model_descriptor tailor_model_nominal = {
    .properties = {.name = "nominal",
                   .most_categories = TAILOR_MAX_NOMINAL_CATEGORIES,
                   .adjacent = true,
                   .unordered = true},
    .label = nominal_label,
    .curves = nominal_curves,
    .jacobian = nominal_jacobian,
    .draw = tailor_adjacent_draw,
};

double tailor_nominal_scores(const tailor_item *item, double *scores)
{
    double lowest = scores[0] = 0, highest = 0;
    for (int k = 1; k < item->categories; k++) {
        scores[k] = scores[k - 1] + item->scoring[k - 1];
        lowest = fmin(lowest, scores[k]);
        highest = fmax(highest, scores[k]);
    }
    for (int k = 0; k < item->categories; k++)
        scores[k] -= lowest;
    return highest - lowest;
}

/* That probability rises with eta, so Newton's method is kept within a bracket. */
double tailor_nominal_centre(const tailor_item *item)
{
    enum { MOST_STEPS = 100 };
    double scores[TAILOR_MAX_NOMINAL_CATEGORIES], span = tailor_nominal_scores(item, scores);
    double eta = 0, below = -INFINITY, above = INFINITY;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        tailor_curves curves;
        nominal_curves(item, eta, &curves);
        double excess = -0.5, rise = TAILOR_TINY, longest = 1 + fabs(eta);
        for (int k = 0; k < item->categories; k++) {
            excess += scores[k] == span ? curves.probability[k] : 0;
            rise += scores[k] == span ? curves.first[k] : 0;
        }
        *(excess < 0 ? &below : &above) = eta;
        double step = -copysign(fmin(fabs(excess / rise), longest), excess);
        if (!(fabs(step) > 1e-12 * longest))
            break;
        eta = eta + step > below && eta + step < above ? eta + step : (below + above) / 2;
    }
    return eta;
}

tailor_item tailor_item_nominal(const double *slopes, const double *intercepts, int categories)
{
    tailor_item item = {
        .model = TAILOR_NOMINAL, .categories = categories, .upper = 1, .slopes = {1}};
    for (int k = 1; k < categories && k < TAILOR_MAX_NOMINAL_CATEGORIES; k++) {
        item.scoring[k - 1] = slopes[k] - slopes[k - 1];
        item.intercepts[k - 1] = intercepts[k] - intercepts[k - 1];
    }
    return tailor_item_normalised(&item);
}

void tailor_item_nominal_parameters(const tailor_item *item, double *slopes, double *intercepts)
{
    double slope_sum = slopes[0] = 0, intercept_sum = intercepts[0] = 0;
    for (int k = 1; k < item->categories; k++) {
        slope_sum += slopes[k] = slopes[k - 1] + item->slopes[0] * item->scoring[k - 1];
        intercept_sum += intercepts[k] = intercepts[k - 1] + item->intercepts[k - 1];
    }
    for (int k = 0; k < item->categories; k++) {
        slopes[k] -= slope_sum / item->categories;
        intercepts[k] -= intercept_sum / item->categories;
    }
}

tailor_item tailor_item_normalised(const tailor_item *item)
{
    tailor_item out = *item;
    if (item->model != TAILOR_NOMINAL || item->categories < 2 ||
        item->categories > TAILOR_MAX_NOMINAL_CATEGORIES)
        return out;
    double scores[TAILOR_MAX_NOMINAL_CATEGORIES];
    double unit =
        copysign(tailor_nominal_scores(item, scores) / (item->categories - 1), item->slopes[0]);
    if (item->categories == 2) {
        unit = item->scoring[0];
        out.model = TAILOR_BINARY;
        out.scoring[0] = 0;
    }
    /* An item that is normalised already keeps its last digits. */
    if (fabs(unit - 1) < 1e-9)
        return out;
    for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
        out.slopes[m] = item->slopes[m] * unit + 0.0;
    for (int k = 0; unit != 0 && k + 1 < item->categories; k++)
        out.scoring[k] /= unit;
    return out;
}
