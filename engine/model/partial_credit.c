/* Muraki's (1992) generalised partial credit model: P(k) / P(k - 1) = exp(eta + intercept_k).
 * The steps may come in any order. */
#include "model/adjacent.h"

static void partial_credit_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    tailor_adjacent_curves(item, NULL, eta, out);
}

void tailor_adjacent_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                              double *out)
{
    (void)eta;
    int categories = item->categories;
    double beyond = 0;
    for (int j = categories - 2; j >= 0; j--) {
        beyond += curves->probability[j + 1];
        for (int k = 0; k < categories; k++)
            out[j * categories + k] = curves->probability[k] * ((k > j) - beyond);
    }
}

int tailor_adjacent_draw(const tailor_item *item, double eta, double uniform)
{
    tailor_curves curves = {0};
    tailor_item_curves(item, eta, &curves);
    int passed = 0;
    double at_least = 0;
    for (int k = item->categories - 1; k > 0; k--) {
        at_least += curves.probability[k];
        passed += uniform < at_least;
    }
    return passed;
}

static const char *partial_credit_label(const tailor_item *item)
{
    (void)item;
    return "GPCM";
}

const tailor_model_descriptor tailor_model_partial_credit = {
    .properties = {.name = "partial_credit",
                   .most_categories = TAILOR_MAX_CATEGORIES,
                   .adjacent = true},
    .label = partial_credit_label,
    .curves = partial_credit_curves,
    .jacobian = tailor_adjacent_jacobian,
    .draw = tailor_adjacent_draw,
};
