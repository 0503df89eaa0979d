/* With P = c + (d - c) F(a theta + intercept) and Q = 1 - P, r right and w wrong answers add
 * r log P + w log Q to the log-likelihood, (r/P - w/Q) P' to its gradient, and (r + w) P' P'^T / PQ
 * to the information. */
#include "calibration/common/binomial.h"

#include "kernels/vector.h"

/* Keeps every probability above 1e-18, so that products of a few stay finite. */
#define LARGEST_LOGIT 40.0

typedef struct {
    vector below, above; /* F and 1 - F */
    vector right, wrong; /* P and Q */
    vector rise;         /* the derivative of P with respect to the logit */
} curve;

static inline curve curve_at(vector logit, vector lower, vector upper)
{
    logit = vector_max(vector_min(logit, vector_of(LARGEST_LOGIT)), vector_of(-LARGEST_LOGIT));
    vector odds_against = vector_exp(-logit);
    vector below = 1 / (1 + odds_against);
    vector above = odds_against * below;
    vector span = upper - lower;
    return (curve){below, above, lower + span * below, 1 - upper + span * above,
                   span * below * above};
}

static inline curve item_curve(const tailor_logistic *item, vector theta)
{
    return curve_at(item->at[TAILOR_SLOPE] * theta + item->at[TAILOR_INTERCEPT],
                    vector_of(item->at[TAILOR_LOWER]), vector_of(item->at[TAILOR_UPPER]));
}

typedef struct {
    vector value, residual, weight;
} terms;

static inline terms terms_of(const curve *at, vector right, vector wrong)
{
    vector precision = 1 / (at->right * at->wrong);
    return (terms){
        .value = right * vector_log(at->right) + wrong * vector_log(at->wrong),
        .residual = (right * at->wrong - wrong * at->right) * precision,
        .weight = (right + wrong) * precision,
    };
}

/* Inlined for each value of free, so that the sums are unrolled. */
__attribute__((always_inline)) static inline void item_sums(const tailor_logistic *item, int free,
                                                            const tailor_item_counts *counts,
                                                            tailor_quadratic *out)
{
    vector value = {0};
    vector gradient[TAILOR_PARAMETERS] = {{0}};
    vector information[TAILOR_PARAMETERS][TAILOR_PARAMETERS] = {{{0}}};
    for (size_t i = 0; i < counts->count; i += LANES) {
        vector theta = vector_load(counts->theta + i);
        curve at = item_curve(item, theta);
        terms term = terms_of(&at, vector_load(counts->right + i), vector_load(counts->wrong + i));
        vector derivative[TAILOR_PARAMETERS] = {at.rise, at.rise * theta, at.above, at.below};
        value += term.value;
        for (int row = 0; row < free; row++) {
            gradient[row] += term.residual * derivative[row];
            for (int column = 0; column <= row; column++)
                information[row][column] += term.weight * derivative[row] * derivative[column];
        }
    }
    out->value = vector_sum(value);
    for (int row = 0; row < free; row++) {
        out->gradient[row] = vector_sum(gradient[row]);
        for (int column = 0; column <= row; column++)
            out->information[row][column] = vector_sum(information[row][column]);
    }
}

static void item_quadratic(const tailor_logistic *item, int free, const tailor_item_counts *counts,
                           tailor_quadratic *out)
{
    if (free <= 2)
        item_sums(item, 2, counts, out);
    else if (free == 3)
        item_sums(item, 3, counts, out);
    else
        item_sums(item, 4, counts, out);
}

static void ability_quadratic(double theta, const tailor_ability_counts *counts,
                              tailor_quadratic *out)
{
    vector value = {0};
    vector gradient = {0};
    vector information = {0};
    for (size_t i = 0; i < counts->count; i += LANES) {
        vector slope = vector_load(counts->parameter[TAILOR_SLOPE] + i);
        curve at = curve_at(slope * theta + vector_load(counts->parameter[TAILOR_INTERCEPT] + i),
                            vector_load(counts->parameter[TAILOR_LOWER] + i),
                            vector_load(counts->parameter[TAILOR_UPPER] + i));
        terms term = terms_of(&at, vector_load(counts->right + i), vector_load(counts->wrong + i));
        vector derivative = at.rise * slope;
        value += term.value;
        gradient += term.residual * derivative;
        information += term.weight * derivative * derivative;
    }
    out->value = vector_sum(value);
    out->gradient[0] = vector_sum(gradient);
    out->information[0][0] = vector_sum(information);
}

static void probabilities(const tailor_logistic *item, size_t count, const double *theta,
                          double *wrong, double *right)
{
    for (size_t i = 0; i < count; i += LANES) {
        curve at = item_curve(item, vector_load(theta + i));
        vector_store(wrong + i, at.wrong);
        vector_store(right + i, at.right);
    }
}

const tailor_binomial_kernels TAILOR_KERNEL(tailor_binomial) = {item_quadratic, ability_quadratic,
                                                                probabilities};
