/* Muraki's (1992) generalised partial credit model: P(k) / P(k - 1) = exp(eta + intercept_k).
 * The steps may come in any order. */
#include "model/model.h"

#include <math.h>

static void partial_credit_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    int categories = item->categories, mode = 0;
    double *p = out->probability;
    p[0] = 0;
    for (int k = 1; k < categories; k++) {
        p[k] = p[k - 1] + eta + item->intercepts[k - 1];
        mode = p[k] > p[mode] ? k : mode;
    }
    double highest = p[mode], total = 0;
    for (int k = 0; k < categories; k++) {
        p[k] = k == mode ? 1 : exp(p[k] - highest);
        total += p[k];
    }
    /* Moments are taken about the mode, where they do not cancel. */
    double mean = 0, square = 0;
    for (int k = 0; k < categories; k++) {
        p[k] = p[k] / total + TAILOR_TINY;
        mean += p[k] * (k - mode);
        square += p[k] * (k - mode) * (k - mode);
    }
    double variance = square - mean * mean;
    for (int k = 0; k < categories; k++) {
        double residual = k - mode - mean;
        out->first[k] = p[k] * residual;
        out->second[k] = p[k] * (residual * residual - variance);
    }
}

static void partial_credit_jacobian(const tailor_item *item, double eta,
                                    const tailor_curves *curves, double *out)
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

static int partial_credit_draw(const tailor_item *item, double eta, double uniform)
{
    tailor_curves curves = {0};
    partial_credit_curves(item, eta, &curves);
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
    .jacobian = partial_credit_jacobian,
    .draw = partial_credit_draw,
};
