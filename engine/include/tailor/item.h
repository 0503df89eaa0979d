/* Item response models. Every model is a function of the linear predictor eta = slopes . theta,
 * with F the logistic or normal distribution function and z_k = eta + intercepts[k - 1]:
 *
 *   binary          P(1)      = lower + (upper - lower) F(z_1)
 *   graded          P(X >= k) = F(z_k)
 *   partial credit  P(k) / P(k - 1) = exp(z_k)
 *   nominal         P(k) / P(k - 1) = exp(scoring[k - 1] eta + intercepts[k - 1])
 *
 * In one dimension a difficulty, threshold or step b_k is -intercepts[k - 1] / slopes[0]. */
#ifndef TAILOR_ITEM_H
#define TAILOR_ITEM_H

#include "tailor/error.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_DIMENSIONS = 12, TAILOR_MAX_CATEGORIES = 24, TAILOR_MAX_SLOPE = 100 };
enum { TAILOR_MAX_NOMINAL_CATEGORIES = 12 };

typedef enum { TAILOR_BINARY, TAILOR_GRADED, TAILOR_PARTIAL_CREDIT, TAILOR_NOMINAL } tailor_model;
enum { TAILOR_MODELS = 4 };
typedef enum { TAILOR_LOGIT, TAILOR_PROBIT } tailor_link;

/* What calibration left unknown about an item of one dimension. Each is an SD, except the pivot.
 * The predictor at theta has the variance level^2 + slope^2 (theta - pivot)^2. */
typedef enum {
    TAILOR_UNCERTAIN_SLOPE,
    TAILOR_UNCERTAIN_LEVEL, /* of the predictor with the mean intercept, at the pivot */
    TAILOR_UNCERTAIN_PIVOT, /* the ability at which the item is best known */
    TAILOR_UNCERTAIN_STEPS, /* of each intercept about their mean */
    TAILOR_UNCERTAIN_LOWER,
    TAILOR_UNCERTAIN_UPPER,
    /* Shared by all items whose scale one sample of people set. */
    TAILOR_UNCERTAIN_ORIGIN, /* in abilities */
    TAILOR_UNCERTAIN_UNIT,   /* as a share of the unit */
    TAILOR_UNCERTAINTIES,
} tailor_uncertainty;

typedef struct {
    tailor_model model;
    tailor_link link;
    int categories;                       /* answers are 0 to categories - 1 */
    double lower, upper;                  /* asymptotes: 0 and 1 unless the model is binary */
    double slopes[TAILOR_MAX_DIMENSIONS]; /* zero beyond the bank's dimensions */
    double intercepts[TAILOR_MAX_CATEGORIES - 1];
    double uncertainty[TAILOR_UNCERTAINTIES]; /* all zero if the parameters count as exact */
    /* Of a nominal item, and otherwise zero: each category's score less that of the one before. */
    double scoring[TAILOR_MAX_NOMINAL_CATEGORIES - 1];
} tailor_item;

/* The heading in a bank file, such as "uncertainty_slope". */
const char *tailor_uncertainty_name(tailor_uncertainty part);
bool tailor_item_is_uncertain(const tailor_item *item);

/* An achievement item has a wrong answer, tailor_item_worst_category, which is what a skip earns. A
 * rating has none. Either may have any model. */
typedef enum { TAILOR_KIND_UNSTATED, TAILOR_KIND_ACHIEVEMENT, TAILOR_KIND_RATING } tailor_item_kind;

/* What other code may ask of a model, in place of asking which one it is. */
typedef struct {
    const char *name; /* "binary", "graded", "partial_credit" or "nominal" */
    int most_categories;
    bool asymptotes;         /* lower and upper are parameters */
    bool adjacent;           /* intercepts compare neighbouring categories, not cumulative ones */
    bool ordered_intercepts; /* each must be below the one before */
    bool unordered; /* the item's scoring orders its categories, and their numbers do not */
    bool probit;    /* it has a normal ogive form */
} tailor_model_properties;

/* NULL if there is no such model. */
const tailor_model_properties *tailor_model_properties_of(tailor_model model);

/* An item's categories at one value of eta. Derivatives are with respect to eta. */
typedef struct {
    double probability[TAILOR_MAX_CATEGORIES]; /* never exactly zero */
    double first[TAILOR_MAX_CATEGORIES];
    double second[TAILOR_MAX_CATEGORIES];
} tailor_curves;

/* The 1PL to 4PL: slope a, difficulty b, asymptotes c and d. */
tailor_item tailor_item_binary(double a, double b, double c, double d);
/* A graded or partial credit item with count thresholds or steps, below TAILOR_MAX_CATEGORIES.
 * With any other count, it is an item that tailor_item_validate and tailor_bank_new refuse. */
tailor_item tailor_item_polytomous(tailor_model model, double a, const double *b, int count);
/* Bock's item, P(k) in proportion to exp(slopes[k] theta + intercepts[k]), as
 * tailor_item_normalised gives it. With a number of categories out of range, tailor_item_validate
 * refuses it. */
tailor_item tailor_item_nominal(const double *slopes, const double *intercepts, int categories);
/* Those parameters of a one-dimensional nominal item, each kind summing to zero. */
void tailor_item_nominal_parameters(const tailor_item *item, double *slopes, double *intercepts);
/* The same curves. A nominal item's scores then span categories - 1, as any other item's do, and
 * its first slope is not negative; with two categories it becomes binary. */
tailor_item tailor_item_normalised(const tailor_item *item);
/* Adds amount to the item's predictor at every ability. */
void tailor_item_raise(tailor_item *item, double amount);
/* The item with its slopes, intercepts and their uncertainty multiplied by the scale constant D. */
tailor_item tailor_item_scaled(const tailor_item *item, double scale);
/* The same curves under the simplest model that has them: binary, if there are two categories. */
tailor_item tailor_item_simplest(const tailor_item *item);
/* The message gives the cause; the caller adds the place. */
tailor_status tailor_item_validate(const tailor_item *item, int dimensions, tailor_error *err);

/* "2PL", "3PL", "4PL", "GRM", "GPCM" or "NRM". */
const char *tailor_item_model_name(const tailor_item *item);
/* Difficulty, threshold or step number index (from 0) of a one-dimensional item. A nominal item has
 * one for every index: the ability at which half of people choose its best category. */
double tailor_item_threshold(const tailor_item *item, int index);
/* What a category counts for: its number, or on a nominal item its score above the lowest. */
double tailor_item_category_score(const tailor_item *item, int category);
/* Category 0, or on a nominal item the one that the least able choose. */
int tailor_item_worst_category(const tailor_item *item);
double tailor_item_predictor(const tailor_item *item, int dimensions, const double *theta);

void tailor_item_curves(const tailor_item *item, double eta, tailor_curves *out);
/* Expected information about eta. About theta it is this times slopes slopes'. */
double tailor_curves_information(const tailor_curves *curves, int categories);
/* Expected information about theta of a one-dimensional item. */
double tailor_item_information(const tailor_item *item, double theta);
/* out[j * categories + k] is the derivative of P(k) with respect to intercepts[j]. A binary item
 * has two more rows, for lower and then upper, and a nominal one a row for each of its scoring.
 * curves are the item's at this eta. */
void tailor_item_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                          double *out);
/* The answer that a uniform number in (0, 1) selects: the highest k with uniform < P(X >= k). */
int tailor_item_draw(const tailor_item *item, double eta, double uniform);

TAILOR_END_DECLS

#endif
