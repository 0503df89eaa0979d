/* The priors of a calibration: learned ones, or else the method's defaults, replaced by any that
 * the caller states. */
#include "calibration/job/job.h"

#include <math.h>

static bool is_proper(tailor_parameter_prior prior)
{
    bool spread = isfinite(prior.first + prior.second) && prior.second > 0;
    switch (prior.kind) {
    case TAILOR_PRIOR_NONE:
        return true;
    case TAILOR_PRIOR_NORMAL:
    case TAILOR_PRIOR_LOGNORMAL:
        return spread;
    case TAILOR_PRIOR_BETA:
        return spread && prior.first > 0;
    default:
        return false;
    }
}

typedef struct {
    const char *option;
    const tailor_parameter_prior *stated;
    tailor_parameter_prior *prior;
    bool estimated;
} item_parameter;

static tailor_status take_stated(const tailor_calibration_job *job, item_parameter parameter,
                                 tailor_error *err)
{
    if (!parameter.estimated)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`%s` is for a parameter that the model %s does not give each item",
                           parameter.option, job->family.name);
    if (!is_proper(*parameter.stated))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`%s` must be normal, lognormal or beta, with its SD or shapes above 0",
                           parameter.option);
    /* The sampler would put its default in the place of a missing prior. */
    if (job->method->samples && parameter.stated->kind == TAILOR_PRIOR_NONE)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`%s` is none, but `method = %s` needs priors: give a wide one",
                           parameter.option, job->method->name);
    *parameter.prior = *parameter.stated;
    return TAILOR_OK;
}

static tailor_status choose_priors(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_settings *settings = job->settings;
    tailor_prior_choice choice = settings->priors;
    if ((unsigned)choice > TAILOR_PRIORS_NONE)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`prior` must be learned, weak or none");
    bool possible = job->method->quadrature && job->most_dimensions == 1;
    bool stated = settings->slope_prior || settings->difficulty_prior || settings->lower_prior ||
                  settings->upper_prior;
    if (choice == TAILOR_PRIORS_LEARNED && !possible)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`prior = learned` needs `method = em` and one dimension");
    if (choice == TAILOR_PRIORS_LEARNED && stated)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`prior = learned` takes the place of `prior-a` to `prior-d`; give one "
                           "or the other");
    job->spec.keep_uncertainty =
        possible && (choice == TAILOR_PRIORS_DEFAULT || choice == TAILOR_PRIORS_LEARNED);
    if (choice == TAILOR_PRIORS_DEFAULT)
        choice = possible && !stated && job->data->responses.items >= TAILOR_LEAST_ITEMS_TO_LEARN
                     ? TAILOR_PRIORS_LEARNED
                     : TAILOR_PRIORS_WEAK;
    if (choice == TAILOR_PRIORS_LEARNED && !job->spec.families &&
        job->spec.family == TAILOR_FAMILY_NOMINAL)
        choice = TAILOR_PRIORS_WEAK;
    job->spec.learn_priors = choice == TAILOR_PRIORS_LEARNED;
    job->spec.refine_anchors = settings->refine && job->spec.anchors && job->spec.keep_uncertainty;
    job->result->prior_choice = choice;
    return TAILOR_OK;
}

tailor_status tailor_job_settle_priors(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_settings *settings = job->settings;
    const tailor_family_properties *family = &job->family;
    if (job->method->samples && settings->priors == TAILOR_PRIORS_NONE)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`method = %s` needs priors; widen them with `prior-a` and `prior-b`",
                           job->method->name);
    tailor_status status = choose_priors(job, err);
    if (status != TAILOR_OK)
        return status;
    tailor_item_priors priors = {0};
    if (job->result->prior_choice == TAILOR_PRIORS_WEAK)
        priors = tailor_method_default_priors(settings->method);
    else if (job->result->prior_choice == TAILOR_PRIORS_LEARNED)
        priors.category_slope_sd = tailor_item_priors_default().category_slope_sd;
    const item_parameter parameters[] = {
        {"prior-a", settings->slope_prior, &priors.slope, family->slopes == TAILOR_SLOPES_OWN},
        {"prior-b", settings->difficulty_prior, &priors.difficulty, true},
        {"prior-c", settings->lower_prior, &priors.lower, family->lower},
        {"prior-d", settings->upper_prior, &priors.upper, family->upper},
    };
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++) {
        status = parameters[i].stated ? take_stated(job, parameters[i], err) : TAILOR_OK;
        if (status != TAILOR_OK)
            return status;
    }
    job->spec.priors = tailor_item_priors_scaled(priors, job->result->scale);
    job->result->priors = job->method->samples ? tailor_gibbs_priors(job->spec.priors) : priors;
    if (!family->lower)
        job->result->priors.lower = (tailor_parameter_prior){0};
    if (!family->upper)
        job->result->priors.upper = (tailor_parameter_prior){0};
    return TAILOR_OK;
}
