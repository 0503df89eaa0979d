#include "ui/commands/calibrate/methods.h"

#include "itembank/responses/ability_file.h"
#include "tailor/joint.h"
#include "ui/cli/output.h"
#include "ui/cli/setup.h"
#include "ui/commands/calibrate/sections.h"

#include <glib.h>

/* The sampler would put its default in the place of a missing prior. */
static tailor_status require_priors(const ui_arguments *arguments, tailor_error *err)
{
    static const char *const OPTIONS[] = {"prior-a", "prior-b", "prior-c", "prior-d"};
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        const char *text = ui_get_text(arguments, OPTIONS[i]);
        if (text && g_ascii_strcasecmp(text, "none") == 0)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--%s is none, but --method gibbs needs priors: give a wide one",
                               OPTIONS[i]);
    }
    return TAILOR_OK;
}

static bool corrects_bias(const ui_arguments *arguments)
{
    return ui_get_choice(arguments, "bias-correction") == 0;
}

tailor_status ui_analysis_check(const ui_arguments *arguments, ui_method method, tailor_error *err)
{
    const struct {
        const char *name;
        bool applies;
        const char *needs;
    } RULES[] = {
        {"abilities", method == UI_METHOD_CONDITIONAL, "--method conditional"},
        {"bias-correction", method == UI_METHOD_JML, "--method jml"},
        {"draws", method == UI_METHOD_GIBBS, "--method gibbs"},
        {"dif", ui_given(arguments, "group"), "--group, the column that holds people's groups"},
        {"reference", ui_given(arguments, "dif"), "--dif"},
    };
    if (method == UI_METHOD_CONDITIONAL && !ui_given(arguments, "abilities"))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--method conditional needs --abilities, a file with a column theta");
    tailor_gibbs_options options;
    tailor_status status =
        ui_gibbs_options_read(arguments, method == UI_METHOD_GIBBS, &options, err);
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(RULES); i++)
        status = ui_option_needs(arguments, RULES[i].name, RULES[i].applies, RULES[i].needs, err);
    return status == TAILOR_OK && method == UI_METHOD_GIBBS ? require_priors(arguments, err)
                                                            : status;
}

static tailor_status match_by_id(const tailor_people *people, const tailor_abilities *abilities,
                                 double *theta, tailor_error *err)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < abilities->count; i++)
        if (!g_hash_table_insert(by_id, (void *)abilities->ids[i], &abilities->theta[i]))
            return tailor_fail(err, TAILOR_ERR_DATA, "the id %s is there twice: keep one row",
                               abilities->ids[i]);
    const size_t *starts = people->responses.starts;
    for (size_t person = 0; person < people->responses.people; person++) {
        const double *found = g_hash_table_lookup(by_id, people->ids[person]);
        if (!found && starts[person + 1] > starts[person])
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "no ability for %s: add a row, or take out that person's answers",
                               people->ids[person]);
        theta[person] = found ? *found : 0;
    }
    return TAILOR_OK;
}

static tailor_status match_abilities(const tailor_people *people, const tailor_abilities *abilities,
                                     double *theta, tailor_error *err)
{
    if (abilities->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DATA, "%d traits, but this method takes one: theta",
                           abilities->dimensions);
    if (people->ids && abilities->ids)
        return match_by_id(people, abilities, theta, err);
    if (abilities->count != people->responses.people)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%zu abilities for %zu people: give one row each, in the same order, or "
                           "give both files a column id",
                           abilities->count, people->responses.people);
    for (size_t person = 0; person < abilities->count; person++)
        theta[person] = abilities->theta[person];
    return TAILOR_OK;
}

static tailor_status read_abilities(const ui_analysis *self, double *theta, tailor_error *err)
{
    const char *path = ui_get_text(self->arguments, "abilities");
    tailor_read_options options = ui_read_options(self->arguments);
    /* The codes for missing answers, such as -1, are ordinary abilities. */
    options.missing = NULL;
    tailor_abilities *abilities = NULL;
    tailor_status status = tailor_abilities_read(path, &options, &abilities, err);
    if (status != TAILOR_OK)
        return status;
    status = match_abilities(self->people, abilities, theta, err);
    tailor_abilities_free(abilities);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", path);
    return status;
}

static tailor_status run_gibbs(ui_analysis *self, tailor_error *err)
{
    FILE *draws = NULL;
    tailor_gibbs_options options;
    tailor_status status = ui_gibbs_options_read(self->arguments, true, &options, err);
    if (status == TAILOR_OK && ui_given(self->arguments, "draws"))
        status =
            ui_output_open(self->arguments, ui_get_text(self->arguments, "draws"), &draws, err);
    if (status == TAILOR_OK)
        status = tailor_calibrate_gibbs(&self->people->responses, self->spec, &options,
                                        &self->calibration, &self->posterior, err);
    if (status == TAILOR_OK && draws)
        ui_write_draws(self, draws);
    return status;
}

static tailor_status calibrate(ui_analysis *self, const double *theta, tailor_error *err)
{
    const tailor_responses *responses = &self->people->responses;
    switch (self->method) {
    case UI_METHOD_JML:
        return tailor_calibrate_jml(responses, self->spec, corrects_bias(self->arguments),
                                    &self->calibration, err);
    case UI_METHOD_CONDITIONAL:
        return tailor_calibrate_conditional(responses, theta, self->spec, &self->calibration, err);
    case UI_METHOD_GIBBS:
        return run_gibbs(self, err);
    default:
        return tailor_calibrate_em(responses, self->spec, &self->calibration, err);
    }
}

static tailor_status match_items(const ui_analysis *self, const tailor_bank *bank,
                                 const tailor_item **items, tailor_error *err)
{
    if (tailor_bank_dimensions(bank) > 1)
        return tailor_fail(err, TAILOR_ERR_DATA, "--drift needs a bank of one dimension");
    size_t common = 0;
    for (size_t item = 0; item < self->people->responses.items; item++) {
        tailor_item_id found = tailor_bank_find(bank, self->spec->ids[item]);
        if (found == TAILOR_NO_ITEM)
            continue;
        items[item] = tailor_bank_item(bank, found);
        if (self->people->categories[item] > items[item]->categories)
            return tailor_fail(
                err, TAILOR_ERR_DATA, "item %s has %d categories, but its answers have %d",
                self->spec->ids[item], items[item]->categories, self->people->categories[item]);
        common++;
    }
    if (common < 3)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "only %zu of its ids match the answers' items, and --drift needs 3",
                           common);
    return TAILOR_OK;
}

static tailor_status test_drift(ui_analysis *self, tailor_error *err)
{
    const tailor_responses *responses = &self->people->responses;
    const char *path = ui_get_text(self->arguments, "drift");
    g_autofree const tailor_item **items = g_new0(const tailor_item *, responses->items);
    self->drift = g_new(tailor_item_shift, responses->items);
    tailor_status status = match_items(self, self->drift_bank, items, err);
    if (status == TAILOR_OK)
        status = tailor_fit_drift(responses, items, &self->drift_population, self->drift, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", path);
    return status;
}

static tailor_status assign_groups(const ui_analysis *self, tailor_group *groups, tailor_error *err)
{
    const char *focal = ui_get_text(self->arguments, "dif");
    const char *reference = ui_get_text(self->arguments, "reference");
    if (!self->people->groups)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--dif needs a response file with a column of groups");
    size_t sizes[TAILOR_GROUP_NEITHER + 1] = {0};
    for (size_t person = 0; person < self->people->responses.people; person++) {
        const char *group = self->people->groups[person];
        if (g_str_equal(group, focal))
            groups[person] = TAILOR_GROUP_FOCAL;
        else if (reference ? g_str_equal(group, reference) : *group != '\0')
            groups[person] = TAILOR_GROUP_REFERENCE;
        else
            groups[person] = TAILOR_GROUP_NEITHER;
        sizes[groups[person]]++;
    }
    const char *column = ui_get_text(self->arguments, "group");
    if (sizes[TAILOR_GROUP_FOCAL] == 0 || (reference && sizes[TAILOR_GROUP_REFERENCE] == 0))
        return tailor_fail(
            err, TAILOR_ERR_DATA, "no one has \"%s\" in the column %s, which starts with \"%s\"",
            sizes[TAILOR_GROUP_FOCAL] == 0 ? focal : reference, column, self->people->groups[0]);
    if (sizes[TAILOR_GROUP_REFERENCE] == 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the column %s has no group but \"%s\", and --dif needs two", column,
                           focal);
    return TAILOR_OK;
}

static tailor_status analyse(ui_analysis *self, const double *theta, tailor_error *err)
{
    const tailor_responses *responses = &self->people->responses;
    bool asks_dif = ui_given(self->arguments, "dif");
    g_autofree tailor_group *groups = asks_dif ? g_new(tailor_group, responses->people) : NULL;
    tailor_status status = asks_dif ? assign_groups(self, groups, err) : TAILOR_OK;
    if (status == TAILOR_OK)
        status = calibrate(self, theta, err);
    if (status == TAILOR_OK && self->spec->dimensions <= 1 &&
        (self->wants_fit || ui_given(self->arguments, "fit"))) {
        self->fits = g_new(tailor_item_fit, responses->items);
        status =
            tailor_fit_items(responses, self->calibration, self->spec->family, self->fits, err);
    }
    if (status == TAILOR_OK && asks_dif) {
        self->dif = g_new(tailor_item_shift, responses->items);
        status = tailor_fit_dif(responses, self->calibration, groups, self->dif_populations,
                                self->dif, err);
    }
    if (status == TAILOR_ERR_DATA)
        tailor_error_locate(err, "%s", self->path);
    return status;
}

/* Other files are read before the calibration, which may be long. */
tailor_status ui_analysis_run(ui_analysis *self, tailor_error *err)
{
    static const char *const CHECKS[] = {"fit", "drift", "dif"};
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < G_N_ELEMENTS(CHECKS); i++)
        status = ui_option_needs(self->arguments, CHECKS[i], self->spec->dimensions <= 1,
                                 "a calibration in one dimension", err);
    if (status == TAILOR_OK && corrects_bias(self->arguments))
        status = ui_option_needs(self->arguments, "bias-correction",
                                 self->spec->family <= TAILOR_FAMILY_1PL && !self->spec->anchors,
                                 "the model rasch or 1pl, without anchors", err);
    if (status == TAILOR_OK && ui_given(self->arguments, "drift"))
        status = test_drift(self, err);
    g_autofree double *theta = NULL;
    if (status == TAILOR_OK && self->method == UI_METHOD_CONDITIONAL) {
        theta = g_new(double, self->people->responses.people);
        status = read_abilities(self, theta, err);
    }
    return status == TAILOR_OK ? analyse(self, theta, err) : status;
}

void ui_analysis_report(const ui_analysis *self, ui_report *report)
{
    if (self->posterior)
        ui_report_posterior(self, report);
    ui_report_checks(self, report);
}

void ui_analysis_release(ui_analysis *self)
{
    tailor_calibration_free(self->calibration);
    tailor_posterior_free(self->posterior);
    g_free(self->fits);
    g_free(self->drift);
    g_free(self->dif);
}
