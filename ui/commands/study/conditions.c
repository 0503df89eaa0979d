#include "ui/commands/study/conditions.h"

#include "ui/commands/calibrate/options.h"
#include "ui/commands/calibrate/priors.h"

enum { MOST_FITS = 1000000, MOST_ANSWERS = 200000000 };

static gint compare_counts(gconstpointer left, gconstpointer right)
{
    return (int)*(const uint32_t *)left - (int)*(const uint32_t *)right;
}

static tailor_status read_counts(const ui_option *option, const char *text, GArray *out,
                                 tailor_error *err)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    for (char **part = parts; *part; part++) {
        double value;
        tailor_status status = ui_option_read_number(option, g_strstrip(*part), &value, err);
        if (status != TAILOR_OK)
            return status;
        uint32_t count = (uint32_t)value;
        if (!g_array_binary_search(out, &count, compare_counts, NULL))
            g_array_sort(g_array_append_val(out, count), compare_counts);
    }
    if (out->len == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--%s needs at least one number", option->name);
    return TAILOR_OK;
}

/* Whether the model gives each item its own value of this parameter. */
static bool varies(tailor_family family, tailor_quantity parameter)
{
    switch (parameter) {
    case TAILOR_QUANTITY_A:
        return tailor_family_of(family)->slopes == TAILOR_SLOPES_OWN;
    case TAILOR_QUANTITY_C:
        return tailor_family_of(family)->lower;
    case TAILOR_QUANTITY_D:
        return tailor_family_of(family)->upper;
    default:
        return true;
    }
}

static tailor_status check_prior_applies(const char *text, tailor_family family,
                                         tailor_quantity parameter, tailor_error *err)
{
    if (varies(family, parameter))
        return TAILOR_OK;
    return tailor_fail(
        err, TAILOR_ERR_DESIGN,
        "--priors %s is for %s, a parameter that the model %s does not give each item", text,
        tailor_quantity_name(parameter), tailor_family_name(family));
}

/* Reads "a=normal:0,1". */
static tailor_status read_prior(const char *text, tailor_family family, tailor_item_priors *priors,
                                tailor_error *err)
{
    tailor_parameter_prior *all[] = {&priors->slope, &priors->difficulty, &priors->lower,
                                     &priors->upper};
    if (text[0] < 'a' || text[0] > 'd' || text[1] != '=')
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "--priors %s: write default, none, one of the paper's such as a-wide, or priors "
            "such as \"a=lognormal:0,0.5 c=beta:5,17\"",
            text);
    tailor_parameter_prior *prior = all[text[0] - 'a'];
    tailor_status status = ui_prior_parse("priors", text + 2, prior, err);
    if (status != TAILOR_OK)
        return status;
    bool suits = text[0] >= 'c' ? prior->kind == TAILOR_PRIOR_BETA
                                : prior->kind == TAILOR_PRIOR_NORMAL ||
                                      (prior->kind == TAILOR_PRIOR_LOGNORMAL && text[0] == 'a');
    if (!suits)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "--priors %s: a takes a normal or lognormal prior, b a normal one, and c "
            "and d beta priors",
            text);
    return check_prior_applies(text, family, (tailor_quantity)(text[0] - 'a'), err);
}

static tailor_status add_prior_set(ui_recovery_conditions *grid, const char *name,
                                   const tailor_recovery_condition *common, tailor_error *err)
{
    for (guint i = 0; i < grid->priors->len; i++)
        if (g_str_equal(name, g_array_index(grid->priors, ui_prior_set, i).name))
            return TAILOR_OK;
    ui_prior_set set = {.name = name, .paper = tailor_paper_find(name)};
    bool is_none = g_str_equal(name, "none");
    if (is_none && tailor_method_of(common->method)->samples)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--priors none: Gibbs sampling needs priors");
    if (set.paper && check_prior_applies(name, common->family, set.paper->about, err) != TAILOR_OK)
        return TAILOR_ERR_DESIGN;
    if (set.paper)
        set.priors = tailor_paper_item_priors(set.paper);
    else if (!is_none)
        set.priors = tailor_method_default_priors(common->method);
    bool is_named = set.paper || is_none || g_str_equal(name, "default");
    g_auto(GStrv) parts = g_strsplit_set(is_named ? "" : name, " ;", 0);
    for (char **part = parts; *part; part++)
        if (**part && read_prior(*part, common->family, &set.priors, err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
    g_array_append_val(grid->priors, set);
    return TAILOR_OK;
}

static tailor_status read_priors(const ui_arguments *arguments, ui_recovery_conditions *grid,
                                 const tailor_recovery_condition *common, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    if (ui_given(arguments, "priors")) {
        for (size_t i = 0; status == TAILOR_OK && ui_get_nth(arguments, "priors", i); i++)
            status = add_prior_set(grid, ui_get_nth(arguments, "priors", i), common, err);
    } else if (grid->is_paper) {
        for (size_t i = 0; status == TAILOR_OK && i < TAILOR_PAPER_PRIORS; i++)
            if (varies(common->family, tailor_paper_priors[i].about))
                status = add_prior_set(grid, tailor_paper_priors[i].name, common, err);
    } else {
        status = add_prior_set(grid, "default", common, err);
    }
    return status;
}

static tailor_status read_truth(const ui_arguments *arguments, bool is_paper,
                                tailor_recovery_condition *condition, tailor_error *err)
{
    tailor_family family = condition->family;
    tailor_recipe *truth = &condition->truth;
    *truth = tailor_recovery_default_truth(family);
    truth->seed = (uint64_t)ui_get_integer(arguments, "seed");
    if (is_paper)
        tailor_paper_truth(truth);
    const struct {
        const char *name;
        tailor_distribution *draw;
        tailor_quantity parameter;
    } OPTIONS[] = {
        {"true-a", &truth->slope, TAILOR_QUANTITY_A},
        {"true-b", &truth->difficulty, TAILOR_QUANTITY_B},
        {"true-c", &truth->lower, TAILOR_QUANTITY_C},
        {"true-d", &truth->upper, TAILOR_QUANTITY_D},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        const char *text = ui_get_text(arguments, OPTIONS[i].name);
        tailor_status status =
            ui_option_needs(arguments, OPTIONS[i].name, varies(family, OPTIONS[i].parameter),
                            "a --model in which it varies", err);
        if (status != TAILOR_OK)
            return status;
        if (text && tailor_distribution_parse(text, OPTIONS[i].draw, err) != TAILOR_OK) {
            tailor_error_locate(err, "--%s", OPTIONS[i].name);
            return TAILOR_ERR_DESIGN;
        }
    }
    return TAILOR_OK;
}

/* Whether the preset's value of this option holds. */
static bool is_preset(const ui_arguments *arguments, const char *name)
{
    return ui_given(arguments, "preset") && !ui_given(arguments, name);
}

static const char *text_of(const ui_arguments *arguments, const char *name, const char *preset)
{
    return is_preset(arguments, name) ? preset : ui_get_text(arguments, name);
}

/* What all conditions share. */
static tailor_status read_common(const ui_arguments *arguments, tailor_recovery_condition *out,
                                 tailor_error *err)
{
    *out = (tailor_recovery_condition){
        .method = tailor_method_find(ui_get_text(arguments, "method")),
        .family = tailor_family_find(ui_get_text(arguments, "model")),
        .scale = ui_get_number(arguments, "scale"),
        .max_iterations = (int)ui_get_integer(arguments, "max-iterations"),
    };
    if (is_preset(arguments, "method"))
        out->method = TAILOR_METHOD_GIBBS;
    if (is_preset(arguments, "model"))
        out->family = TAILOR_FAMILY_3PL;
    if (is_preset(arguments, "scale"))
        out->scale = TAILOR_PAPER_SCALE;
    tailor_status status =
        ui_gibbs_options_read(arguments, tailor_method_of(out->method)->samples, &out->gibbs, err);
    if (status == TAILOR_OK)
        status = read_truth(arguments, ui_given(arguments, "preset"), out, err);
    return status;
}

static tailor_status expand(ui_recovery_conditions *grid, tailor_recovery_condition condition,
                            tailor_error *err)
{
    const uint32_t *sizes = &g_array_index(grid->sizes, uint32_t, 0);
    const uint32_t *lengths = &g_array_index(grid->lengths, uint32_t, 0);
    grid->count = (size_t)grid->priors->len * grid->lengths->len * grid->sizes->len;
    if (grid->count * grid->replications > MOST_FITS ||
        (size_t)sizes[grid->sizes->len - 1] * lengths[grid->lengths->len - 1] > MOST_ANSWERS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a study has at most %d fits, of at most %d answers each", MOST_FITS,
                           MOST_ANSWERS);
    grid->conditions = g_new(tailor_recovery_condition, grid->count);
    grid->fits = g_new(tailor_recovery_fit, grid->count * grid->replications);
    for (size_t i = 0; i < grid->count; i++) {
        const ui_prior_set *set = ui_recovery_priors(grid, i);
        condition.people = sizes[i % grid->sizes->len];
        condition.items = lengths[i / grid->sizes->len % grid->lengths->len];
        condition.priors = set->priors;
        /* A narrow prior and its wide partner see the same people, to be compared in pairs. */
        condition.sample = set->paper ? set->paper->about : 0;
        grid->conditions[i] = condition;
        for (uint32_t r = 0; r < grid->replications; r++)
            grid->fits[i * grid->replications + r] =
                (tailor_recovery_fit){.condition = &grid->conditions[i], .replication = r};
    }
    return TAILOR_OK;
}

tailor_status ui_recovery_conditions_read(const ui_arguments *arguments,
                                          ui_recovery_conditions *out, tailor_error *err)
{
    static const ui_option SIZE = {"sizes", UI_INTEGER, .lowest = 10, .highest = 1e7};
    static const ui_option LENGTH = {"lengths", UI_INTEGER, .lowest = 3, .highest = 10000};
    *out = (ui_recovery_conditions){
        .method = text_of(arguments, "method", "gibbs"),
        .model = text_of(arguments, "model", "3pl"),
        .is_paper = ui_given(arguments, "preset"),
        .priors = g_array_new(FALSE, FALSE, sizeof(ui_prior_set)),
        .sizes = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .lengths = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .replications = (size_t)ui_get_integer(arguments, "replications"),
    };
    tailor_recovery_condition common;
    tailor_status status = read_common(arguments, &common, err);
    if (status == TAILOR_OK)
        status =
            read_counts(&SIZE, text_of(arguments, "sizes", TAILOR_PAPER_SIZES), out->sizes, err);
    if (status == TAILOR_OK)
        status = read_counts(&LENGTH, text_of(arguments, "lengths", TAILOR_PAPER_LENGTHS),
                             out->lengths, err);
    if (status == TAILOR_OK)
        status = read_priors(arguments, out, &common, err);
    return status == TAILOR_OK ? expand(out, common, err) : status;
}

void ui_recovery_conditions_release(ui_recovery_conditions *grid)
{
    g_array_unref(grid->priors);
    g_array_unref(grid->sizes);
    g_array_unref(grid->lengths);
    g_free(grid->conditions);
    g_free(grid->fits);
}
