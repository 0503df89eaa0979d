/* The options --prior and --prior-a to --prior-d. */
#include "ui/calibration/job.h"

#include <math.h>

static bool read_number(const char *text, double *out)
{
    char *end;
    *out = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out);
}

static tailor_status read_prior(const ui_arguments *arguments, const char *option,
                                tailor_parameter_prior *prior, tailor_error *err)
{
    static const char *const KINDS[] = {"none", "normal", "lognormal", "beta"};
    const char *text = ui_get_text(arguments, option);
    if (!text)
        return TAILOR_OK;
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

/* Users state the slope's prior under their constant D; the engine works under D = 1. */
static void apply_scale(tailor_parameter_prior *slope, double scale)
{
    if (slope->kind == TAILOR_PRIOR_LOGNORMAL)
        slope->first += log(scale);
    if (slope->kind == TAILOR_PRIOR_NORMAL) {
        slope->first *= scale;
        slope->second *= scale;
    }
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
        if (!parameters[i].estimated && ui_given(job->arguments, parameters[i].option))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--%s is for a parameter that the model %s does not give each item",
                               parameters[i].option, tailor_family_name(family));
        tailor_status status =
            read_prior(job->arguments, parameters[i].option, parameters[i].prior, err);
        if (status != TAILOR_OK)
            return status;
    }
    apply_scale(&priors->slope, job->scale);
    return TAILOR_OK;
}
