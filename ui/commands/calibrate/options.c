#include "ui/commands/calibrate/options.h"

#include "ui/cli/choice.h"

#include <glib.h>

tailor_status ui_option_needs(const ui_arguments *arguments, const char *name, bool applies,
                              const char *what, tailor_error *err)
{
    if (!applies && ui_given(arguments, name))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--%s needs %s", name, what);
    return TAILOR_OK;
}

char **ui_get_ids(const ui_arguments *arguments, const char *name)
{
    const char *list = ui_get_text(arguments, name);
    char **ids = list ? g_strsplit(list, ",", -1) : NULL;
    for (char **id = ids; id && *id; id++)
        g_strstrip(*id);
    return ids;
}

tailor_status ui_gibbs_options_read(const ui_arguments *arguments, bool is_gibbs,
                                    tailor_gibbs_options *out, tailor_error *err)
{
    static const ui_option OPTIONS[] = {UI_GIBBS_OPTIONS};
    *out = (tailor_gibbs_options){
        .sampler = UI_GET_MEMBER(arguments, "sampler", [TAILOR_SAMPLER_GRID] = "grid",
                                 [TAILOR_SAMPLER_AUGMENTATION] = "augmentation"),
        .chains = (int)ui_get_integer(arguments, "chains"),
        .sweeps = (int)ui_get_integer(arguments, "sweeps"),
        .kept = (int)ui_get_integer(arguments, "keep"),
        .ess = ui_get_number(arguments, "ess"),
        .r_hat = ui_get_number(arguments, "r-hat"),
    };
    tailor_status status = ui_option_needs(arguments, "max-iterations", out->sweeps == 0,
                                           "a run of open length: leave out --sweeps", err);
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(OPTIONS); i++)
        status = ui_option_needs(arguments, OPTIONS[i].name, is_gibbs, "--method gibbs", err);
    if (status == TAILOR_OK && is_gibbs && ui_given(arguments, "max-iterations") &&
        ui_get_integer(arguments, "max-iterations") < TAILOR_MIN_SWEEPS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--max-iterations is too small: Gibbs sampling needs at least %d sweeps",
                           TAILOR_MIN_SWEEPS);
    return status;
}
