/* The options --prior-a to --prior-d. */
#include "ui/commands/calibrate/priors.h"

#include "sims/synthetic/generate.h"
#include "ui/commands/calibrate/job.h"

tailor_status ui_prior_parse(const char *option, const char *text, tailor_parameter_prior *prior,
                             tailor_error *err)
{
    static const tailor_prior_kind KINDS[] = {[TAILOR_DISTRIBUTION_NORMAL] = TAILOR_PRIOR_NORMAL,
                                              [TAILOR_DISTRIBUTION_LOGNORMAL] =
                                                  TAILOR_PRIOR_LOGNORMAL,
                                              [TAILOR_DISTRIBUTION_BETA] = TAILOR_PRIOR_BETA};
    *prior = (tailor_parameter_prior){0};
    if (g_ascii_strcasecmp(text, "none") == 0)
        return TAILOR_OK;
    tailor_distribution draw;
    if (tailor_distribution_parse(text, &draw, NULL) != TAILOR_OK ||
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
    static const char *const NAMES[] = {
        [TAILOR_PRIOR_NONE] = "none",
        [TAILOR_PRIOR_NORMAL] = "normal",
        [TAILOR_PRIOR_LOGNORMAL] = "lognormal",
        [TAILOR_PRIOR_BETA] = "beta",
    };
    return g_strdup_printf("%s:%g,%g", NAMES[prior.kind], prior.first, prior.second);
}

tailor_status ui_calibration_read_priors(ui_calibration_job *job, tailor_error *err)
{
    const struct {
        const char *option;
        tailor_parameter_prior *prior;
        const tailor_parameter_prior **setting;
    } parameters[] = {
        {"prior-a", &job->slope_prior, &job->settings.slope_prior},
        {"prior-b", &job->difficulty_prior, &job->settings.difficulty_prior},
        {"prior-c", &job->lower_prior, &job->settings.lower_prior},
        {"prior-d", &job->upper_prior, &job->settings.upper_prior},
    };
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(parameters); i++) {
        const char *text = ui_get_text(job->arguments, parameters[i].option);
        if (!text)
            continue;
        status = ui_prior_parse(parameters[i].option, text, parameters[i].prior, err);
        *parameters[i].setting = parameters[i].prior;
    }
    return status;
}
