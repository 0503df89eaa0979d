/* Sampling weights: each person's log-likelihood is multiplied by their weight. The weights are
 * scaled to sum to Kish's effective sample size, (sum w)^2 / sum w^2, so that standard errors and
 * priors reflect what unequal weights cost. Clusters and strata are not allowed for. */
#include "calibration/job/job.h"

#include <math.h>

/* These count people, and their tests assume a simple random sample. */
static const char *unweighted_check(const tailor_calibration_job *job)
{
    if (job->settings->check_fit)
        return "`fit`";
    if (job->settings->focal_group)
        return "`dif`";
    if (job->data->earlier)
        return "`drift`";
    return job->fewest_dimensions < job->most_dimensions ? "a range of `dimensions`" : NULL;
}

tailor_status tailor_job_settle_weights(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_responses *all = &job->data->responses;
    const double *given = job->data->weights;
    if (!given)
        return TAILOR_OK;
    if (unweighted_check(job))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s cannot take sampling weights; run that check without them",
                           unweighted_check(job));
    double largest = 0, sum = 0, squares = 0, *weights;
    for (size_t person = 0; person < all->people; person++) {
        if (!(given[person] > 0 && isfinite(given[person])))
            return tailor_fail(err, TAILOR_ERR_DATA, "person %zu: a weight must be above 0",
                               person + 1);
        if (all->starts[person + 1] > all->starts[person])
            largest = fmax(largest, given[person]);
    }
    if (!TAILOR_TAKE(job->arena, weights, all->people))
        return tailor_out_of_memory(err);
    for (size_t person = 0; person < all->people; person++) {
        bool answered = all->starts[person + 1] > all->starts[person];
        weights[person] = answered ? given[person] / largest : 0;
        sum += weights[person];
        squares += weights[person] * weights[person];
    }
    for (size_t person = 0; squares > 0 && person < all->people; person++)
        weights[person] *= sum / squares;
    job->spec.weights = weights;
    return TAILOR_OK;
}
