/* Samejima's (1969) graded response model: P(X >= k) = F(eta + intercept_k), so that a category's
 * probability is the difference of two neighbouring boundaries. */
#include "model/model.h"

#include <string.h>

static void graded_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    tailor_link_point reached = {.below = 1};
    for (int k = 0; k < item->categories; k++) {
        tailor_link_point passed = {.above = 1};
        if (k + 1 < item->categories)
            passed = tailor_link_at(item->link, eta + item->intercepts[k]);
        /* Subtract in the tail where both terms are small. */
        double between =
            passed.below < 0.5 ? reached.below - passed.below : passed.above - reached.above;
        out->probability[k] = between > TAILOR_TINY ? between : TAILOR_TINY;
        out->first[k] = reached.density - passed.density;
        out->second[k] = reached.density_slope - passed.density_slope;
        reached = passed;
    }
}

static void graded_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                            double *out)
{
    (void)curves;
    size_t categories = (size_t)item->categories;
    memset(out, 0, (categories - 1) * categories * sizeof *out);
    for (size_t j = 0; j + 1 < categories; j++) {
        double density = tailor_link_at(item->link, eta + item->intercepts[j]).density;
        out[j * categories + j] = -density;
        out[j * categories + j + 1] = density;
    }
}

static int graded_draw(const tailor_item *item, double eta, double uniform)
{
    int passed = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        passed += uniform < tailor_link_at(item->link, eta + item->intercepts[k]).below;
    return passed;
}

static const char *graded_label(const tailor_item *item)
{
    (void)item;
    return "GRM";
}

const tailor_model_descriptor tailor_model_graded = {
    .properties = {.name = "graded",
                   .most_categories = TAILOR_MAX_CATEGORIES,
                   .ordered_intercepts = true,
                   .probit = true},
    .label = graded_label,
    .curves = graded_curves,
    .jacobian = graded_jacobian,
    .draw = graded_draw,
};
