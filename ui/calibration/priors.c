/* The options --prior and --prior-a to --prior-d. */
#include "ui/calibration/priors.h"

#include "ui/calibration/job.h"

#include <math.h>

static bool read_number(const char *text, double *out)
{
    char *end;
    *out = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out);
}

tailor_status ui_prior_parse(const char *option, const char *text, tailor_parameter_prior *prior,
                             tailor_error *err)
{
    static const char *const KINDS[] = {"none", "normal", "lognormal", "beta"};

    g_auto(GStrv) parts = g_strsplit_set(text, ":,", -1);
    size_t count = g_strv_length(parts), kind = 0;
    while (count > 0 && kind < G_N_ELEMENTS(KINDS) &&
           g_ascii_strcasecmp(parts[0], KINDS[kind]) != 0)
        kind++;
    *prior = (tailor_parameter_prior){0};
    if (count == 1 && kind == TAILOR_PRIOR_NONE)
        return TAILOR_OK;
    prior->kind = (tailor_prior_kind)kind;
    if (count == 3 && kind > 0 && kind < G_N_ELEMENTS(KINDS) &&
        read_number(parts[1], &prior->first) && read_number(parts[2], &prior->second) &&
        prior->second > 0 && (kind != TAILOR_PRIOR_BETA || prior->first > 0))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "--%s is '%s', but must be none, normal:MEAN,SD, lognormal:MEAN,SD or "
                       "beta:ALPHA,BETA, with SD, ALPHA and BETA above 0",
                       option, text);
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
