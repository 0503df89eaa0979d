#include "ui/commands/simulate/examinees.h"

#include "sims/simulation/sums.h"

#include <math.h>
#include <string.h>

static tailor_status check_sources(const ui_arguments *arguments, tailor_error *err)
{
    static const char *const CLASHES[][2] = {
        {"distribution", "grid"},   {"distribution", "abilities"}, {"distribution", "responses"},
        {"grid", "abilities"},      {"grid", "responses"},         {"examinees", "responses"},
        {"true-bank", "responses"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CLASHES); i++)
        if (ui_given(arguments, CLASHES[i][0]) && ui_given(arguments, CLASHES[i][1]))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--%s and --%s contradict each other; give one of them",
                               CLASHES[i][0], CLASHES[i][1]);
    return TAILOR_OK;
}

static tailor_status read_grid(const char *text, int dimensions, ui_examinees *out,
                               tailor_error *err)
{
    if (dimensions > 1)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "--grid needs a bank of one dimension; list the abilities with --abilities");
    static const ui_option PART = {
        .name = "grid", .kind = UI_NUMBER, .lowest = -SIM_FARTHEST, .highest = SIM_FARTHEST};
    g_auto(GStrv) parts = g_strsplit_set(text, ":,", -1);
    double numbers[3] = {0};
    bool whole = g_strv_length(parts) == 3;
    for (size_t i = 0; whole && i < 3; i++)
        if (ui_option_read_number(&PART, parts[i], &numbers[i], err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
    double points = floor((numbers[1] - numbers[0]) / numbers[2] + 1e-9) + 1;
    if (!whole || numbers[2] <= 0 || points < 1 || points > SIM_MAX_BANDS)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "--grid must be FROM:TO:STEP, as -3:3:0.5, rising through at most %d points",
            SIM_MAX_BANDS);
    sim_population *population = &out->population;
    population->source = SIM_GRID;
    population->grid_from = numbers[0];
    population->grid_step = numbers[2];
    population->grid_points = (size_t)points;
    out->description =
        g_strdup_printf("a grid from %g to %g by %g", numbers[0], numbers[1], numbers[2]);
    return TAILOR_OK;
}

static tailor_status read_abilities(const ui_arguments *arguments, int dimensions,
                                    ui_examinees *out, tailor_error *err)
{
    const char *path = ui_get_text(arguments, "abilities");
    tailor_status status = tailor_abilities_read(path, &out->read_options, &out->abilities, err);
    if (status != TAILOR_OK)
        return status;
    const tailor_abilities *list = out->abilities;
    if (list->dimensions != dimensions)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s: each row has %d abilities, but the bank measures %d", path,
                           list->dimensions, dimensions);
    for (size_t i = 0; i < list->count * (size_t)dimensions; i++)
        if (!(fabs(list->theta[i]) <= SIM_FARTHEST))
            return tailor_fail(
                err, TAILOR_ERR_DATA,
                "%s: person %zu has the ability %g; give it on the theta scale, within %d of 0",
                path, i / (size_t)dimensions + 1, list->theta[i], SIM_FARTHEST);
    sim_population *population = &out->population;
    population->source = SIM_LISTED;
    population->listed = list->count;
    population->abilities = list->theta;
    population->prior_means = list->prior_mean;
    population->prior_sds = list->prior_sd;
    if (!ui_given(arguments, "examinees"))
        population->count = list->count;
    out->ids = population->count <= list->count ? list->ids : NULL;
    out->description = g_strdup_printf("the abilities in %s", path);
    return TAILOR_OK;
}

/* Abilities that come with real answers must be those of the same people, in the same order. */
static tailor_status check_same_people(const ui_examinees *out, const char *path, tailor_error *err)
{
    const tailor_abilities *list = out->abilities;
    if (list->count != out->people.responses.people)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has %zu people, but --abilities has %zu", path,
                           out->people.responses.people, list->count);
    for (size_t i = 0; list->ids && out->people.ids && i < list->count; i++)
        if (strcmp(list->ids[i], out->people.ids[i]) != 0)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s: person %zu is %s, but in --abilities %s; put both in one order",
                               path, i + 1, out->people.ids[i], list->ids[i]);
    return TAILOR_OK;
}

static const char *estimator_of(const ui_setup *setup, size_t design)
{
    return tailor_settings_text(setup->designs[design].settings, "estimator");
}

static tailor_status read_responses(const char *path, const ui_setup *setup, ui_examinees *out,
                                    tailor_error *err)
{
    tailor_status status = tailor_response_file_open(path, setup->questions, &out->read_options,
                                                     &out->response_file, err);
    if (status == TAILOR_OK)
        status = tailor_response_file_all(out->response_file, &out->people, err);
    if (status != TAILOR_OK)
        return status;
    sim_population *population = &out->population;
    population->responses = &out->people.responses;
    population->count = population->responses->people;
    out->ids = out->people.ids ? out->people.ids : out->ids;
    g_free(out->description);
    out->description =
        out->abilities
            ? g_strdup_printf("the answers in %s", path)
            : g_strdup_printf(
                  "the answers in %s; the truth is each person's %s score on all of them", path,
                  estimator_of(setup, 0));
    if (out->abilities)
        return check_same_people(out, path, err);
    for (size_t i = 1; i < setup->design_count; i++)
        if (strcmp(estimator_of(setup, i), estimator_of(setup, 0)) != 0)
            return tailor_fail(
                err, TAILOR_ERR_DESIGN,
                "a replay's truth is a score on all the answers, which would favour its own "
                "estimator; give the designs one --estimator, or the truth as --abilities");
    status =
        sim_full_scores(setup->designs[0].design, population->responses, &out->full_scores, err);
    population->source = SIM_LISTED;
    population->listed = population->count;
    population->abilities = out->full_scores;
    return status;
}

static tailor_status read_truth(const ui_arguments *arguments, const ui_setup *setup,
                                ui_examinees *out, tailor_error *err)
{
    const char *path = ui_get_text(arguments, "true-bank");
    tailor_status status = ui_setup_load(arguments, path, &out->truth, err);
    if (status != TAILOR_OK)
        return status;
    const tailor_bank *believed = setup->designs[0].bank;
    ui_design *own = &out->truth.designs[0];
    if (!out->truth.from_exam)
        status =
            tailor_settings_set_number(own->settings, "scale", tailor_bank_scale(believed), err);
    if (status == TAILOR_OK)
        status = tailor_questions_to_bank(out->truth.questions,
                                          tailor_settings_number(own->settings, "scale"),
                                          &out->true_bank, err);
    if (status != TAILOR_OK)
        return status;
    const tailor_bank *truth = out->true_bank;
    if (tailor_bank_dimensions(truth) != tailor_bank_dimensions(believed))
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has %d dimensions, but %s has %d", path,
                           tailor_bank_dimensions(truth), setup->path,
                           tailor_bank_dimensions(believed));
    out->population.true_items = out->true_items =
        g_new(const tailor_item *, tailor_bank_size(believed));
    for (tailor_item_id item = 0; item < tailor_bank_size(believed); item++) {
        const char *id = tailor_bank_labels(believed, item)->id;
        tailor_item_id found = tailor_bank_find(truth, id);
        if (found == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s has no item %s, which %s has", path, id,
                               setup->path);
        out->true_items[item] = tailor_bank_item(truth, found);
        int categories = tailor_bank_item(believed, item)->categories;
        if (out->true_items[item]->categories != categories)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s: item %s has %d categories, but %d in %s",
                               path, id, out->true_items[item]->categories, categories,
                               setup->path);
    }
    char *whose = out->description;
    out->description = g_strdup_printf("%s, answering by %s", whose, path);
    g_free(whose);
    return TAILOR_OK;
}

static tailor_status read_distribution(const char *text, ui_examinees *out, tailor_error *err)
{
    tailor_draw *distribution = &out->population.distribution;
    if (text && tailor_draw_parse(text, distribution, err) != TAILOR_OK) {
        tailor_error_locate(err, "--distribution");
        return TAILOR_ERR_DESIGN;
    }
    if (text && !(fabs(tailor_draw_quantile(distribution, 1e-3)) <= SIM_FARTHEST &&
                  fabs(tailor_draw_quantile(distribution, 1 - 1e-3)) <= SIM_FARTHEST))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--distribution must be on the theta scale, within %d of 0",
                           SIM_FARTHEST);
    out->description =
        text ? g_strdup(text)
             : g_strdup_printf("normal:%g,%g", distribution->first, distribution->second);
    return TAILOR_OK;
}

tailor_status ui_examinees_open(const ui_arguments *arguments, const ui_setup *setup,
                                ui_examinees *out, tailor_error *err)
{
    *out = (ui_examinees){
        .population = sim_population_of(setup->designs[0].design,
                                        (size_t)ui_get_integer(arguments, "examinees"),
                                        (uint64_t)ui_get_integer(arguments, "seed")),
        .read_options = ui_read_options(arguments),
    };
    int dimensions = tailor_bank_dimensions(setup->designs[0].bank);
    tailor_status status = check_sources(arguments, err);
    if (status != TAILOR_OK)
        return status;
    if (ui_given(arguments, "grid"))
        status = read_grid(ui_get_text(arguments, "grid"), dimensions, out, err);
    else if (ui_given(arguments, "abilities"))
        status = read_abilities(arguments, dimensions, out, err);
    else
        status = read_distribution(ui_get_text(arguments, "distribution"), out, err);
    if (status == TAILOR_OK && ui_given(arguments, "responses"))
        status = read_responses(ui_get_text(arguments, "responses"), setup, out, err);
    if (status == TAILOR_OK && ui_given(arguments, "true-bank"))
        status = read_truth(arguments, setup, out, err);
    return status;
}

void ui_examinees_close(ui_examinees *examinees)
{
    g_free(examinees->description);
    tailor_abilities_free(examinees->abilities);
    tailor_response_file_close(examinees->response_file);
    g_free(examinees->full_scores);
    ui_setup_close(&examinees->truth);
    tailor_bank_free(examinees->true_bank);
    g_free((void *)examinees->true_items);
}

const char *ui_examinee_id(const ui_examinees *examinees, size_t index, char buffer[24])
{
    if (examinees->ids)
        return examinees->ids[index];
    char *digit = buffer + 23;
    *digit = '\0';
    for (size_t number = index + 1; number > 0; number /= 10)
        *--digit = (char)('0' + number % 10);
    return digit;
}
