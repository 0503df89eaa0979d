/* Snijders' (2001) lz*, in Sinharay's (2016) form for any number of categories.
 *
 * The log-likelihood l = sum log P(x) is correlated with the score s = d l / d theta, which
 * estimating theta pins down. lz* standardises what is left of l after regressing it on s:
 *
 *   lz* = (l - E l - c . s) / sqrt(Var l - c . Cov(s, l)),   c = Var(s)^-1 Cov(s, l)
 *
 * Snijders' term r0 is -s at the estimate, so this one form serves every estimator. */
#include "tailor/person.h"

#include <math.h>

enum { FEWEST_ANSWERS = 3, MOST_TERMS = TAILOR_MAX_DIMENSIONS + 1 };

static const double NEGLIGIBLE_VARIANCE = 1e-9;
static const double FIRST_PERCENTILE = -2.326;

/* Of the terms (s_1, ..., s_m, l - E l). */
typedef struct {
    double observed[MOST_TERMS];
    double covariance[MOST_TERMS][MOST_TERMS];
} moments;

static void add_answer(moments *sums, const tailor_item *item, int dimensions, const double *theta,
                       int category)
{
    tailor_curves curves;
    tailor_item_curves(item, tailor_item_predictor(item, dimensions, theta), &curves);
    double expected = 0;
    for (int k = 0; k < item->categories; k++)
        expected += curves.probability[k] * log(curves.probability[k]);

    for (int k = 0; k < item->categories; k++) {
        double terms[MOST_TERMS];
        for (int i = 0; i < dimensions; i++)
            terms[i] = item->slopes[i] * curves.first[k] / curves.probability[k];
        terms[dimensions] = log(curves.probability[k]) - expected;
        for (int i = 0; i <= dimensions; i++) {
            sums->observed[i] += k == category ? terms[i] : 0;
            for (int j = 0; j <= dimensions; j++)
                sums->covariance[i][j] += curves.probability[k] * terms[i] * terms[j];
        }
    }
}

/* Gaussian elimination, passing over any trait that no answer measures. */
static void regress_out_scores(moments *sums, int dimensions)
{
    for (int pivot = 0; pivot < dimensions; pivot++) {
        if (sums->covariance[pivot][pivot] < NEGLIGIBLE_VARIANCE)
            continue;
        for (int i = pivot + 1; i <= dimensions; i++) {
            double slope = sums->covariance[i][pivot] / sums->covariance[pivot][pivot];
            sums->observed[i] -= slope * sums->observed[pivot];
            for (int j = pivot; j <= dimensions; j++)
                sums->covariance[i][j] -= slope * sums->covariance[pivot][j];
        }
    }
}

double tailor_person_fit(const tailor_bank *bank, const tailor_answer *answers, size_t count,
                         const double *theta)
{
    int dimensions = tailor_bank_dimensions(bank);
    moments sums = {0};
    size_t scored = 0;
    for (size_t i = 0; i < count; i++) {
        if (answers[i].category == TAILOR_UNSCORED)
            continue;
        const tailor_item *item = tailor_bank_item(bank, answers[i].item);
        if (!item || answers[i].category < 0 || answers[i].category >= item->categories)
            return NAN;
        add_answer(&sums, item, dimensions, theta, answers[i].category);
        scored++;
    }
    regress_out_scores(&sums, dimensions);
    double variance = sums.covariance[dimensions][dimensions];
    if (scored < FEWEST_ANSWERS || variance < NEGLIGIBLE_VARIANCE)
        return NAN;
    return sums.observed[dimensions] / sqrt(variance);
}

bool tailor_person_misfits(double fit)
{
    return fit < FIRST_PERCENTILE;
}
