/* The number of factors. Each number in the range is fitted, and the converged fit with the least
 * BIC = parameters ln(people) - 2 log-likelihood (Schwarz 1978) is chosen. */
#include "calibration/job/job.h"

#include <math.h>

/* A pattern and anchors each bring their own number of factors. */
static tailor_status require_dimensions(tailor_calibration_job *job, int dimensions,
                                        const char *source, tailor_error *err)
{
    if (job->most_dimensions != 0 &&
        (job->fewest_dimensions != dimensions || job->most_dimensions != dimensions))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "%s %d %s, so `dimensions` must be %d", source,
                           dimensions, dimensions > 1 ? "factors" : "factor", dimensions);
    job->fewest_dimensions = job->most_dimensions = dimensions;
    return TAILOR_OK;
}

static tailor_status check_several_dimensions(const tailor_calibration_job *job, tailor_error *err)
{
    const struct {
        const char *option;
        bool wanted;
    } checks[] = {
        {"fit", job->settings->check_fit},
        {"drift", job->data->earlier != NULL},
        {"dif", job->settings->focal_group != NULL},
    };
    if (!job->method->quadrature)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "several dimensions need `method = em`");
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        if (checks[i].wanted)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`%s` needs a calibration in one dimension",
                               checks[i].option);
    return TAILOR_OK;
}

tailor_status tailor_job_settle_dimensions(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_data *data = job->data;
    const tailor_calibration_settings *settings = job->settings;
    int fewest = settings->fewest_dimensions, most = settings->most_dimensions;
    job->fewest_dimensions = fewest > 0 ? fewest : most;
    job->most_dimensions = most > 0 ? most : fewest;
    tailor_status status = TAILOR_OK;
    if (data->pattern)
        status = require_dimensions(job, data->factors, "the pattern has", err);
    if (status == TAILOR_OK && data->anchors)
        status = require_dimensions(job, tailor_bank_dimensions(data->anchors),
                                    "the anchors, which `anchors = none` releases, have", err);
    if (job->most_dimensions == 0)
        job->fewest_dimensions = job->most_dimensions = 1;
    job->spec.skip_errors =
        settings->errors == TAILOR_ERRORS_NONE ||
        (settings->errors == TAILOR_ERRORS_FOR_BANK && job->fewest_dimensions > 1);
    if (status == TAILOR_OK && job->most_dimensions > 1)
        status = check_several_dimensions(job, err);
    if (status == TAILOR_OK && settings->uncorrelated && !data->pattern)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`uncorrelated` needs `pattern`");
    return status;
}

static bool is_better(const tailor_calibration *fit, const tailor_calibration *best)
{
    if (!best || fit->converged != best->converged)
        return !best || fit->converged;
    return tailor_calibration_bic(fit) < tailor_calibration_bic(best);
}

static void test_against(const tailor_calibration *smaller, tailor_factor_fit *larger)
{
    const double least_notable = 0.5, notable_share = 0.1;
    larger->test = tailor_calibration_compare(smaller, larger->fit);
    larger->test_error = 2 * (larger->fit->log_likelihood_error + smaller->log_likelihood_error);
    larger->too_uncertain =
        larger->test_error > fmax(least_notable, notable_share * larger->test.chi_squared);
    if (larger->too_uncertain)
        larger->test.chi_squared = larger->test.p = NAN;
}

tailor_status tailor_job_fit_factors(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_settings *settings = job->settings;
    tailor_calibration_result *result = job->result;
    tailor_method_options options = {settings->method, job->data->abilities, settings->keep_bias,
                                     settings->gibbs};
    for (int dimensions = job->fewest_dimensions; dimensions <= job->most_dimensions;
         dimensions++) {
        tailor_factor_fit *next = &result->fits[result->fit_count++];
        next->test = (tailor_likelihood_ratio){NAN, NAN, NAN};
        job->spec.dimensions = dimensions;
        tailor_status status =
            job->spec.refine_anchors
                ? tailor_job_refine(job, &next->fit, err)
                : tailor_calibrate_by(&job->data->responses, &job->spec, &options, &next->fit,
                                      &result->posterior, err);
        if (status == TAILOR_ERR_DATA)
            return tailor_job_locate(status, job->data->names.responses, err);
        if (status != TAILOR_OK)
            return status;
        if (next > result->fits)
            test_against(next[-1].fit, next);
        if (is_better(next->fit, job->chosen))
            result->fit = job->chosen = next->fit;
    }
    return TAILOR_OK;
}
