/* Reads --model: one model, or two for binary and other items, and any of single items. */
#include "ui/commands/calibrate/job.h"
#include "ui/commands/calibrate/options.h"

static tailor_status find_family(const char *name, tailor_family *out, tailor_error *err)
{
    *out = tailor_family_find(name);
    if (*out != TAILOR_FAMILIES)
        return TAILOR_OK;
    g_autoptr(GString) names = g_string_new(tailor_family_name(0));
    for (tailor_family family = 1; family < TAILOR_FAMILIES; family++)
        g_string_append_printf(names, "%s%s", family + 1 < TAILOR_FAMILIES ? ", " : " or ",
                               tailor_family_name(family));
    return tailor_fail(err, TAILOR_ERR_DESIGN, "--model must be %s, not '%.60s'", names->str, name);
}

tailor_status ui_calibration_read_models(ui_calibration_job *job, tailor_error *err)
{
    tailor_calibration_settings *settings = &job->settings;
    job->models = ui_get_ids(job->arguments, "model");
    settings->item_families = job->item_families =
        g_new0(tailor_item_family, g_strv_length(job->models) + 1);
    size_t general = 0, named = 0;
    for (char **word = job->models; *word; word++) {
        char *sign = strrchr(*word, '=');
        tailor_family family;
        tailor_status status = find_family(sign ? g_strstrip(sign + 1) : *word, &family, err);
        if (status != TAILOR_OK)
            return status;
        if (sign) {
            *sign = '\0';
            job->item_families[named++] = (tailor_item_family){g_strchomp(*word), family};
        } else {
            *(general++ == 0 ? &settings->family : &settings->polytomous_family) = family;
        }
    }
    if (general == 1 || (general == 2 && tailor_family_is_polytomous(settings->polytomous_family)))
        return TAILOR_OK;
    return tailor_fail(
        err, TAILOR_ERR_DESIGN,
        "--model needs one model, or one for binary items and then one for the others, as in "
        "3pl,gpcm; single items follow, as in 3pl,gpcm,q7=grm");
}
