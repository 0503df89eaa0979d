/* Parameter recovery: simulate answers from known items, calibrate, and compare. */
#ifndef TAILOR_SIMS_STUDIES_RECOVERY_H
#define TAILOR_SIMS_STUDIES_RECOVERY_H

#include "sims/synthetic/generate.h"
#include "tailor/calibration_methods.h"

/* Parameters and priors are as published: the scale constant is applied to them. Replication r has
 * the same true items under every condition with the same recipe, and a longer test extends a
 * shorter one. */
typedef struct {
    tailor_calibration_method method;
    tailor_family family;
    tailor_recipe truth; /* whose seed is the study's */
    double scale;
    uint32_t people, items;
    uint32_t sample; /* conditions that differ in this get different people */
    tailor_item_priors priors;
    tailor_gibbs_options gibbs;
    int max_iterations;
} tailor_recovery_condition;

/* How the true items of a family are drawn, unless the study says otherwise. */
tailor_recipe tailor_recovery_default_truth(tailor_family family);

/* A name for the condition, equal only when every setting is. Free with g_free. */
char *tailor_recovery_fingerprint(const tailor_recovery_condition *condition);

enum { TAILOR_RECOVERED = TAILOR_QUANTITY_D + 1 };

/* Sums over the estimates of one kind of parameter in one fit. */
enum {
    TAILOR_SUM_ESTIMATES,
    TAILOR_SUM_ERRORS,
    TAILOR_SUM_SQUARES,
    TAILOR_SUM_INTERVALS,
    TAILOR_SUM_COVERED,
    TAILOR_SUM_VARIANCES,
    TAILOR_SUMS,
};

typedef struct {
    const tailor_recovery_condition *condition;
    uint32_t replication;
    bool done, converged;
    double sums[TAILOR_RECOVERED][TAILOR_SUMS];
} tailor_recovery_fit;

typedef struct {
    int threads;
    size_t shard, shards; /* only fits whose position is shard modulo shards are run */
    /* Called after each fit, from one thread at a time. May be NULL. */
    tailor_status (*record)(void *context, const tailor_recovery_fit *fit, tailor_error *err);
    void *context;
    const tailor_progress *progress;
} tailor_recovery_plan;

/* Runs the fits that are not yet done. Each depends only on its condition and replication. */
tailor_status tailor_recovery_run(tailor_recovery_fit *fits, size_t count,
                                  const tailor_recovery_plan *plan, tailor_error *err);

/* Pooled over items and replications, whether or not a fit converged. The Monte Carlo errors come
 * from the spread between replications. */
typedef struct {
    size_t estimates;
    double rmse, rmse_error, bias, bias_error;
    double coverage, coverage_error; /* of 95% intervals */
    double claimed;                  /* the root mean square of the SEs or posterior SDs */
} tailor_recovery_summary;

tailor_recovery_summary tailor_recovery_summarise(const tailor_recovery_fit *fits, size_t count,
                                                  tailor_quantity quantity);

#endif
