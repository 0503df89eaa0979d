/* The options --prior and --prior-a to --prior-d. */
#include "ui/commands/calibrate/priors.h"

#include "sims/synthetic/generate.h"
#include "ui/commands/calibrate/job.h"

tailor_status ui_prior_parse(const char *option, const char *text, tailor_parameter_prior *prior,
                             tailor_error *err)
{
    static const tailor_prior_kind KINDS[] = {[TAILOR_DRAW_NORMAL] = TAILOR_PRIOR_NORMAL,
                                              [TAILOR_DRAW_LOGNORMAL] = TAILOR_PRIOR_LOGNORMAL,
                                              [TAILOR_DRAW_BETA] = TAILOR_PRIOR_BETA};
    *prior = (tailor_parameter_prior){0};
    if (g_ascii_strcasecmp(text, "none") == 0)
        return TAILOR_OK;
    tailor_draw draw;
    if (tailor_draw_parse(text, &draw, NULL) != TAILOR_OK ||
        KINDS[draw.family] == TAILOR_PRIOR_NONE || draw.second <= 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--%s is '%s', but must be none, normal:MEAN,SD, lognormal:MEAN,SD or "
                           "beta:ALPHA,BETA, with SD above 0, and ALPHA and BETA from 0.1 to 1000",
                           option, text);
    *prior = (tailor_parameter_prior){KINDS[draw.family], draw.first, draw.second};
    return TAILOR_OK;
}

char *ui_prior_text(tailor_parameter_prior prior)
{
    static const char *const NAMES[] = {"none", "normal", "lognormal", "beta"};
    return g_strdup_printf("%s:%g,%g", NAMES[prior.kind], prior.first, prior.second);
}

tailor_status ui_calibration_read_priors(ui_calibration_job *job, tailor_error *err)
{
    tailor_item_priors *priors = &job->spec.priors;
    tailor_family family = job->spec.family;
    const struct {
        const char *option;
        tailor_parameter_prior *prior;
        bool estimated;
    } parameters[] = {
        {"prior-a", &priors->slope, family != TAILOR_FAMILY_RASCH && family != TAILOR_FAMILY_1PL},
        {"prior-b", &priors->difficulty, true},
        {"prior-c", &priors->lower, family == TAILOR_FAMILY_3PL || family == TAILOR_FAMILY_4PL},
        {"prior-d", &priors->upper, family == TAILOR_FAMILY_4PL},
    };
    /* The sampler supplies its own defaults, and cannot do without. */
    bool gibbs = ui_calibration_method_is(job->arguments, "gibbs");
    bool none = g_ascii_strcasecmp(ui_get_text(job->arguments, "prior"), "none") == 0;
    if (gibbs && none)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--method gibbs needs priors; widen them with --prior-a and --prior-b");
    if (!gibbs && !none)
        *priors = tailor_item_priors_default();
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        const char *text = ui_get_text(job->arguments, parameters[i].option);
        if (!text)
            continue;
        if (!parameters[i].estimated)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--%s is for a parameter that the model %s does not give each item",
                               parameters[i].option, tailor_family_name(family));
        tailor_status status = ui_prior_parse(parameters[i].option, text, parameters[i].prior, err);
        if (status != TAILOR_OK)
            return status;
    }
    *priors = tailor_item_priors_scaled(*priors, job->scale);
    return TAILOR_OK;
}
