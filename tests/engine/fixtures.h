/* Seeded banks, and slow, plain restatements of the mathematics to check the engine against. */
#ifndef TESTS_ENGINE_FIXTURES_H
#define TESTS_ENGINE_FIXTURES_H

#include "tailor/tailor.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *name,
                              const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.10g, not %.10g\n", name, actual, expected);
    _fail(file, line);
}

typedef enum {
    TWO_PL,
    THREE_PL,
    FOUR_PL,
    GRADED,
    PARTIAL_CREDIT,
    PROBIT,
    PROBIT_GRADED,
    MIXED
} kind;

/* Gives a partial credit item scores in no order, which its own parameters decide. */
static inline void make_nominal(tailor_item *item)
{
    double slopes[TAILOR_MAX_NOMINAL_CATEGORIES] = {0},
           intercepts[TAILOR_MAX_NOMINAL_CATEGORIES] = {0};
    for (int k = 1; k < item->categories; k++) {
        slopes[k] = item->slopes[0] * (k * 3 % 5 - 1.5 + sin(100 * item->intercepts[k - 1]) / 4);
        intercepts[k] = item->intercepts[k - 1];
    }
    *item = tailor_item_nominal(slopes, intercepts, item->categories);
}

/* One item in eight is worded in reverse. In a mixed bank, some are nominal. */
static inline tailor_item random_item(GRand *random, kind model, double steepest)
{
    bool mixed = model == MIXED;
    model = mixed ? (kind)g_rand_int_range(random, 0, MIXED) : model;
    double a = g_rand_double_range(random, 0.4, steepest),
           b[4] = {g_rand_double_range(random, -3, 2)};
    double sign = g_rand_int_range(random, 0, 8) ? 1 : -1;
    for (int k = 1; k < 4; k++)
        b[k] =
            b[k - 1] + sign * g_rand_double_range(random, model == PARTIAL_CREDIT ? -0.5 : 0.1, 1);
    bool guesses = model == THREE_PL || model == FOUR_PL || model == PROBIT;
    tailor_item item =
        tailor_item_binary(sign * a, b[0], guesses ? g_rand_double_range(random, 0.05, 0.35) : 0,
                           model == FOUR_PL ? g_rand_double_range(random, 0.8, 1) : 1);
    if (model == GRADED || model == PARTIAL_CREDIT || model == PROBIT_GRADED)
        item =
            tailor_item_polytomous(model == PARTIAL_CREDIT ? TAILOR_PARTIAL_CREDIT : TAILOR_GRADED,
                                   sign * a, b, g_rand_int_range(random, 1, 5));
    if (mixed && model == PARTIAL_CREDIT && item.categories > 2 && b[1] > b[0])
        make_nominal(&item);
    item.link = model >= PROBIT ? TAILOR_PROBIT : TAILOR_LOGIT;
    return item;
}

typedef struct {
    tailor_bank *bank;
    tailor_design *design;
    tailor_scorer *scorer;
    tailor_test *test;
    tailor_error err;
} rig;

/* options is "name=value name=value". */
static inline tailor_status rig_try(rig *out, const tailor_bank_spec *spec, const char *options)
{
    *out = (rig){0};
    tailor_settings *settings = tailor_settings_new();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    tailor_status status = tailor_bank_new(spec, &out->bank, &out->err);
    for (char **word = words; status == TAILOR_OK && *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        if (pair[0])
            status = tailor_settings_set(settings, pair[0], pair[1], &out->err);
    }
    if (status == TAILOR_OK)
        status = tailor_design_new(out->bank, settings, &out->design, &out->err);
    if (status == TAILOR_OK)
        status = tailor_scorer_new(out->design, &out->scorer, &out->err);
    if (status == TAILOR_OK)
        status = tailor_test_new(out->design, &out->test, &out->err);
    tailor_settings_free(settings);
    return status;
}

static inline rig rig_for(const tailor_bank_spec *spec, const char *options)
{
    rig made;
    if (rig_try(&made, spec, options) != TAILOR_OK)
        fail_msg("%s", made.err.message);
    return made;
}

static inline rig rig_of(const tailor_item *items, size_t count, const char *options)
{
    return rig_for(&(tailor_bank_spec){.count = count, .items = items}, options);
}

static inline rig random_rig(GRand *random, kind model, size_t count, double steepest,
                             const char *options)
{
    g_autofree tailor_item *items = g_new(tailor_item, count);
    for (size_t i = 0; i < count; i++)
        items[i] = random_item(random, model, steepest);
    return rig_of(items, count, options);
}

static inline void rig_free(rig *made)
{
    tailor_test_free(made->test);
    tailor_scorer_free(made->scorer);
    tailor_design_free(made->design);
    tailor_bank_free(made->bank);
}

static inline tailor_estimate score(const rig *made, const tailor_answer *answers, size_t count)
{
    tailor_estimate estimate = {0};
    assert_int_equal(tailor_score(made->scorer, answers, count, &estimate, NULL), TAILOR_OK);
    return estimate;
}

/* TAILOR_NO_ITEM at the end. */
static inline tailor_item_id next_item(const rig *made)
{
    tailor_item_id item = TAILOR_NO_ITEM;
    assert_in_range(tailor_test_next(made->test, &item, NULL), TAILOR_OK, TAILOR_DONE);
    return item;
}

static inline void answer_as(const rig *made, tailor_item_id item, const double *theta,
                             GRand *random)
{
    const tailor_item *model = tailor_bank_item(made->bank, item);
    double eta = tailor_item_predictor(model, tailor_bank_dimensions(made->bank), theta);
    int category = tailor_item_draw(model, eta, g_rand_double(random));
    assert_int_equal(tailor_test_respond(made->test, item, category, NULL), TAILOR_OK);
}

/* Returns the length. */
static inline size_t take_test(const rig *made, double theta, GRand *random)
{
    for (tailor_item_id item; (item = next_item(made)) != TAILOR_NO_ITEM;)
        answer_as(made, item, &theta, random);
    return tailor_test_length(made->test);
}

static inline double chance(const tailor_item *item, int category, double eta)
{
    tailor_curves curves;
    tailor_item_curves(item, eta, &curves);
    return curves.probability[category];
}

static inline double log_likelihood(const tailor_bank *bank, const tailor_answer *answers,
                                    size_t count, const double *theta)
{
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const tailor_item *item = tailor_bank_item(bank, answers[i].item);
        total += log(chance(item, answers[i].category,
                            tailor_item_predictor(item, tailor_bank_dimensions(bank), theta)));
    }
    return total;
}

enum { DENSE = 1601 };

static inline double dense_theta(int point)
{
    return -4 + 8.0 * point / (DENSE - 1);
}

/* Simpson's weights times the posterior on -4 to 4, summing to 1. A precision of 0 is no prior. */
static inline void dense_posterior(const tailor_bank *bank, const tailor_answer *answers,
                                   size_t count, double precision, double *weights)
{
    double top = -INFINITY, total = 0;
    for (int q = 0; q < DENSE; q++) {
        double theta = dense_theta(q);
        weights[q] = log_likelihood(bank, answers, count, &theta) - precision * theta * theta / 2;
        top = fmax(top, weights[q]);
    }
    for (int q = 0; q < DENSE; q++)
        total += weights[q] = exp(weights[q] - top) * (q % (DENSE - 1) ? 2 + 2 * (q % 2) : 1);
    for (int q = 0; q < DENSE; q++)
        weights[q] /= total;
}

static inline tailor_estimate dense_moments(const double *weights)
{
    double mass = 0, first = 0, second = 0;
    for (int q = 0; q < DENSE; q++) {
        mass += weights[q];
        first += weights[q] * dense_theta(q);
        second += weights[q] * dense_theta(q) * dense_theta(q);
    }
    return (tailor_estimate){first / mass, sqrt(second / mass - first * first / mass / mass), 0};
}

#endif
