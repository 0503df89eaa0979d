/* The likelihood of right and wrong answers under logistic items, with its gradient and expected
 * information. These are the vector forms of model/binary.c, against which the tests check them. */
#ifndef TAILOR_CALIBRATION_COMMON_BINOMIAL_H
#define TAILOR_CALIBRATION_COMMON_BINOMIAL_H

#include "algebra/matrix.h"
#include "kernels/isa.h"
#include "tailor/item.h"

#include <stddef.h>

/* A binary item's parameters. A model frees the first 1, 2, 3 or 4. */
enum { TAILOR_INTERCEPT, TAILOR_SLOPE, TAILOR_LOWER, TAILOR_UPPER, TAILOR_PARAMETERS };

typedef struct {
    double at[TAILOR_PARAMETERS];
} tailor_logistic;

/* Arrays given to these kernels are padded to a multiple of this, with zero counts. */
enum { TAILOR_PADDING = 8 };

static inline size_t tailor_padded(size_t count)
{
    return (count + TAILOR_PADDING - 1) / TAILOR_PADDING * TAILOR_PADDING;
}

/* The answers to one item, counted at each of several abilities. */
typedef struct {
    size_t count;
    const double *theta, *right, *wrong;
} tailor_item_counts;

/* The answers at one ability, counted for each of several items. */
typedef struct {
    size_t count;
    const double *parameter[TAILOR_PARAMETERS], *right, *wrong;
} tailor_ability_counts;

/* A function's quadratic model at a point. Only the lower triangle of information is filled. */
typedef struct {
    double value, gradient[TAILOR_PARAMETERS], information[TAILOR_PARAMETERS][TAILOR_PARAMETERS];
} tailor_quadratic;

/* The ability about which an item's answers say most. */
static inline double tailor_quadratic_centre(const tailor_quadratic *model)
{
    return model->information[TAILOR_SLOPE][TAILOR_INTERCEPT] /
           model->information[TAILOR_INTERCEPT][TAILOR_INTERCEPT];
}

/* The Cholesky factor of the information in the first `free` parameters, packed by rows, and the
 * step to the model's peak. False if it has none. */
static inline bool tailor_quadratic_newton(const tailor_quadratic *model, int free, double *factor,
                                           double *step)
{
    for (int row = 0; row < free; row++) {
        step[row] = model->gradient[row];
        for (int column = 0; column <= row; column++)
            factor[row * free + column] = model->information[row][column];
    }
    if (!tailor_matrix_factor(factor, (size_t)free))
        return false;
    tailor_matrix_solve(factor, (size_t)free, step);
    return true;
}

typedef struct {
    /* In the item's first `free` parameters, and never fewer than two. */
    void (*item)(const tailor_logistic *item, int free, const tailor_item_counts *counts,
                 tailor_quadratic *out);
    /* In theta alone. */
    void (*ability)(double theta, const tailor_ability_counts *counts, tailor_quadratic *out);
    void (*probabilities)(const tailor_logistic *item, size_t count, const double *theta,
                          double *wrong, double *right);
} tailor_binomial_kernels;

TAILOR_DECLARE_KERNELS(tailor_binomial_kernels, tailor_binomial);

static inline tailor_logistic tailor_logistic_of(const tailor_item *item)
{
    return (tailor_logistic){{item->intercepts[0], item->slopes[0], item->lower, item->upper}};
}

static inline tailor_item tailor_logistic_item(const tailor_logistic *item)
{
    tailor_item full = tailor_item_binary(item->at[TAILOR_SLOPE], 0, item->at[TAILOR_LOWER],
                                          item->at[TAILOR_UPPER]);
    full.intercepts[0] = item->at[TAILOR_INTERCEPT];
    return full;
}

static inline double tailor_logistic_difficulty(const tailor_logistic *item)
{
    return -item->at[TAILOR_INTERCEPT] / item->at[TAILOR_SLOPE];
}

/* The same curve when abilities are measured as (theta - mean) / sd. */
static inline tailor_logistic tailor_logistic_standardised(tailor_logistic item, double mean,
                                                           double sd)
{
    item.at[TAILOR_INTERCEPT] += item.at[TAILOR_SLOPE] * mean;
    item.at[TAILOR_SLOPE] *= sd;
    return item;
}

#endif
