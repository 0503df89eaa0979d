/* What the partial credit and nominal models share: P(k) / P(k - 1) = exp(w_k eta + intercept_k).
 * The derivative of log P(k) is the category's score, the sum of the w up to k, less its mean. */
#ifndef TAILOR_MODEL_ADJACENT_H
#define TAILOR_MODEL_ADJACENT_H

#include "model/model.h"

#include <stddef.h>

/* Every w is 1 if scoring is NULL. */
static inline void tailor_adjacent_curves(const tailor_item *item, const double *scoring,
                                          double eta, tailor_curves *out)
{
    int categories = item->categories, mode = 0;
    double *p = out->probability, *score = out->first;
    p[0] = score[0] = 0;
    for (int k = 1; k < categories; k++) {
        double weight = scoring ? scoring[k - 1] : 1;
        score[k] = score[k - 1] + weight;
        p[k] = p[k - 1] + weight * eta + item->intercepts[k - 1];
        mode = p[k] > p[mode] ? k : mode;
    }
    double highest = p[mode], centre = score[mode], total = 0;
    for (int k = 0; k < categories; k++) {
        p[k] = k == mode ? 1 : exp(p[k] - highest);
        total += p[k];
    }
    /* Moments are taken about the mode, where they do not cancel. */
    double mean = 0, square = 0;
    for (int k = 0; k < categories; k++) {
        p[k] = p[k] / total + TAILOR_TINY;
        score[k] -= centre;
        mean += p[k] * score[k];
        square += p[k] * score[k] * score[k];
    }
    double variance = square - mean * mean;
    for (int k = 0; k < categories; k++) {
        double residual = score[k] - mean;
        out->first[k] = p[k] * residual;
        out->second[k] = p[k] * (residual * residual - variance);
    }
}

/* The rows of the intercepts. */
void tailor_adjacent_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                              double *out);
int tailor_adjacent_draw(const tailor_item *item, double eta, double uniform);

#endif
