/* The tables of items. Programs get every column in one table; people get it in narrower parts. */
#include "tailor/factors.h"
#include "ui/commands/calibrate/results.h"

#include <math.h>

enum { ROWS_IN_TERMINAL = 200 };

typedef enum {
    SLOPE,
    DIFFICULTY,
    INTERCEPT,
    LOWER,
    UPPER,
    LOADING,
    COMMUNALITY,
    THRESHOLD,
    MDISC,
    CATEGORY_DIFFICULTY,
    COSINE,
} quantity;

typedef struct {
    quantity what;
    int index;
} column;

typedef struct {
    const ui_calibration_result *result;
    int dimensions, steps;
    bool lower, upper; /* whether any item has that asymptote */
    bool remarks;      /* whether any item is other than plainly estimated */
    bool errors;       /* whether parameters come with theirs */
    ui_table *table;
    bool for_people;
    GArray *columns;
} item_table;

/* An anchor is shown to the last digit as its bank has it. */
static tailor_item published(const ui_calibration_result *result, size_t item)
{
    if (result->fit->items[item].status == TAILOR_ITEM_ANCHORED)
        return ui_calibration_find(ui_calibration_anchor_bank(result->job),
                                   result->found->item_ids[item])
            ->item;
    return tailor_calibration_published(result->found, item);
}

static bool is_nominal(const tailor_item *item)
{
    return tailor_model_properties_of(item->model)->unordered;
}

/* A nominal item has one difficulty here, and its categories' parameters in a table of their own.
 */
static int steps_of(const tailor_item *item, int dimensions)
{
    return is_nominal(item) && dimensions == 1 ? 1 : item->categories - 1;
}

static item_table start_table(const ui_calibration_result *result, ui_report *report,
                              const char *key, const char *title)
{
    const tailor_calibration *fit = result->fit;
    item_table self = {
        .result = result,
        .dimensions = fit->dimensions,
        .errors = key || fit->dimensions == 1,
        .table = ui_report_table(report, key, title),
        .for_people = !key,
        .columns = g_array_new(FALSE, FALSE, sizeof(column)),
    };
    for (size_t i = 0; i < fit->count; i++) {
        self.steps = MAX(self.steps, steps_of(&fit->items[i].item, fit->dimensions));
        const tailor_family_properties *family = tailor_family_of(fit->items[i].family);
        self.lower |= family->lower || fit->items[i].item.lower > 0;
        self.upper |= family->upper || fit->items[i].item.upper < 1;
        self.remarks |= fit->items[i].status != TAILOR_ITEM_ESTIMATED ||
                        tailor_calibrated_item_doubt(&fit->items[i]);
    }
    ui_table_limit(self.table, ROWS_IN_TERMINAL);
    ui_table_column(self.table, "id", "Item");
    return self;
}

/* Columns stem1, stem2 and so on, or with a count of 0 the one column stem. */
static void add_columns(const item_table *self, quantity what, const char *stem, int count)
{
    for (int index = 0; index < MAX(count, 1); index++) {
        g_autofree char *name =
            count > 0 ? g_strdup_printf("%s%d", stem, index + 1) : g_strdup(stem);
        bool by_factor = what == LOADING && self->for_people;
        ui_table_column(self->table, name,
                        by_factor ? self->result->found->factor_names[index] : name);
        g_array_append_vals(self->columns, &(column){what, index}, 1);
    }
}

/* As a bank file names them. */
static void add_parameters(const item_table *self)
{
    if (self->dimensions == 1) {
        add_columns(self, SLOPE, "a", 0);
        add_columns(self, DIFFICULTY, "b", self->steps > 1 ? self->steps : 0);
    } else {
        add_columns(self, SLOPE, "a", self->dimensions);
        add_columns(self, INTERCEPT, "d", self->steps);
    }
    if (self->lower)
        add_columns(self, LOWER, "c", 0);
    if (self->upper)
        add_columns(self, UPPER, self->dimensions == 1 ? "d" : "u", 0);
}

static ui_value parameter(const item_table *self, double value, double error)
{
    ui_value number = ui_number(value, self->steps > 2 || self->dimensions > 2 ? 2 : 3);
    return self->errors ? ui_with_error(number, error) : number;
}

static ui_value cell(const item_table *self, column at, const tailor_item *item,
                     const tailor_item_errors *errors, const tailor_factor_item *derived)
{
    double scale = self->result->found->scale;
    int i = at.index;
    bool per_step = at.what == DIFFICULTY || at.what == INTERCEPT || at.what == THRESHOLD ||
                    at.what == CATEGORY_DIFFICULTY;
    bool asymptote = at.what == LOWER || at.what == UPPER;
    int steps = is_nominal(item) && at.what != DIFFICULTY ? 0 : steps_of(item, self->dimensions);
    if ((per_step && i >= steps) || (asymptote && item->categories > 2))
        return ui_missing();
    switch (at.what) {
    case SLOPE:
        return parameter(self, item->slopes[i], errors->slopes[i] / scale);
    case DIFFICULTY:
        return parameter(self, tailor_item_threshold(item, i), errors->thresholds[i]);
    case INTERCEPT:
        return parameter(self, item->intercepts[i], errors->intercepts[i] / scale);
    case LOWER:
        return parameter(self, item->lower, errors->lower);
    case UPPER:
        return parameter(self, item->upper, errors->upper);
    case LOADING:
        return ui_number(derived->loadings[i], 2);
    case COMMUNALITY:
        return ui_number(derived->communality, 2);
    case THRESHOLD:
        return ui_number(derived->thresholds[i], 2);
    case MDISC:
        return ui_number(derived->discrimination / scale, 2);
    case CATEGORY_DIFFICULTY:
        return ui_number(derived->difficulties[i], 2);
    default:
        return ui_number(derived->cosines[i], 2);
    }
}

static void add_status(const item_table *self, const tailor_calibrated_item *entry,
                       const tailor_item *item)
{
    const char *doubt = tailor_calibrated_item_doubt(entry);
    bool plain = entry->status == TAILOR_ITEM_ESTIMATED && !doubt;
    const char *status = doubt ? doubt : tailor_item_status_name(entry->status);
    ui_table_add(self->table, ui_count(entry->answers));
    ui_table_add(self->table, ui_text(plain && self->for_people ? "" : status));
    if (!self->for_people)
        ui_table_add(self->table, ui_text(tailor_item_model_name(item)));
}

static void finish_table(const item_table *self, bool with_status)
{
    const tailor_calibration *fit = self->result->fit;
    if (with_status) {
        ui_table_column(self->table, "answers", "Answers");
        ui_table_column(self->table, "status", self->remarks ? "Note" : NULL);
    }
    if (!self->for_people)
        ui_table_column(self->table, "model", NULL);
    g_autofree size_t *ranks = g_new(size_t, fit->count);
    size_t rows = 0;
    for (size_t i = 0; i < fit->count; i++) {
        const tailor_calibrated_item *entry = &fit->items[i];
        bool usable = tailor_calibrated_item_usable(entry);
        if (!usable && !with_status)
            continue;
        ranks[rows++] = ui_calibration_rank(self->result, i, false);
        tailor_item item = published(self->result, i);
        tailor_factor_item derived = tailor_item_factors(&entry->item, fit);
        ui_table_add(self->table, ui_text(self->result->job->people.item_ids[i]));
        for (guint c = 0; c < self->columns->len; c++)
            ui_table_add(self->table, usable ? cell(self, g_array_index(self->columns, column, c),
                                                    &item, &entry->errors, &derived)
                                             : ui_missing());
        if (with_status)
            add_status(self, entry, &item);
    }
    if (self->for_people && self->result->found->anchored)
        ui_table_rank(self->table, ranks);
    g_array_unref(self->columns);
}

static bool analyses_factors(const ui_calibration_result *result)
{
    return result->fit->dimensions > 1 || ui_given(result->job->arguments, "dimensions") ||
           result->found->link == TAILOR_PROBIT;
}

static void add_data_table(const ui_calibration_result *result, ui_report *report)
{
    item_table all = start_table(result, report, "items", NULL);
    add_parameters(&all);
    if (all.dimensions == 1)
        add_columns(&all, INTERCEPT, "intercept", all.steps > 1 ? all.steps : 0);
    if (analyses_factors(result)) {
        add_columns(&all, LOADING, "loading", all.dimensions);
        add_columns(&all, COMMUNALITY, "communality", 0);
        add_columns(&all, THRESHOLD, "threshold", all.steps);
        add_columns(&all, MDISC, "mdisc", 0);
        add_columns(&all, CATEGORY_DIFFICULTY, "mdiff", all.steps);
        add_columns(&all, COSINE, "cosine", all.dimensions);
    }
    if (result->found->fit_count == 1)
        ui_table_set_main(all.table);
    finish_table(&all, true);
}

static void add_categories(const ui_calibration_result *result, size_t index, ui_table *table)
{
    const tailor_calibrated_item *entry = &result->fit->items[index];
    tailor_item item = published(result, index);
    double slopes[TAILOR_MAX_NOMINAL_CATEGORIES], intercepts[TAILOR_MAX_NOMINAL_CATEGORIES],
        scale = result->found->scale;
    tailor_item_nominal_parameters(&item, slopes, intercepts);
    const int *keys = result->job->data.choices.keys;
    int first = keys && keys[index] >= 0 ? result->found->first_option : 0;
    for (int k = 0; k < item.categories; k++) {
        ui_option_name option = ui_calibration_name_option(result, index, first + k);
        ui_table_add(table, ui_text(result->found->item_ids[index]));
        ui_table_add(table, ui_integer(k));
        ui_table_add(table, ui_text(option.text));
        ui_table_add(table, ui_count(entry->counts[k]));
        ui_table_add(table, ui_with_error(ui_number(slopes[k], 2),
                                          entry->errors.category_slopes[k] / scale));
        ui_table_add(table, ui_with_error(ui_number(intercepts[k], 2),
                                          entry->errors.category_intercepts[k] / scale));
    }
}

static void add_category_table(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration *fit = result->fit;
    ui_table *table = NULL;
    for (size_t i = 0; i < fit->count && fit->dimensions == 1; i++) {
        if (!tailor_calibrated_item_usable(&fit->items[i]) || !is_nominal(&fit->items[i].item))
            continue;
        if (!table) {
            table = ui_report_table(report, "categories", "Nominal categories");
            ui_table_limit(table, ROWS_IN_TERMINAL);
            ui_table_column(table, "id", "Item");
            ui_table_column(table, "category", NULL);
            ui_table_column(table, "option", "Option");
            ui_table_column(table, "answers", "Answers");
            ui_table_column(table, "slope", "Slope");
            ui_table_column(table, "intercept", "Intercept");
        }
        add_categories(result, i, table);
    }
}

void ui_calibration_items(const ui_calibration_result *result, ui_report *report)
{
    ui_report_section(report, "Items");
    ui_report_show(report, UI_IN_DATA);
    add_data_table(result, report);
    ui_report_show(report, UI_IN_TEXT | UI_IN_HTML);
    item_table parameters = start_table(result, report, NULL, NULL);
    add_parameters(&parameters);
    finish_table(&parameters, true);
    ui_report_show(report, UI_IN_ALL);
    add_category_table(result, report);
}

static void add_population(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration *fit = result->fit;
    int n = fit->dimensions;
    bool standard =
        !result->found->anchored && tailor_calibration_slopes(fit) != TAILOR_SLOPES_UNIT;
    ui_table *table = ui_report_table(report, "factors", "Factor correlations");
    ui_table_column(table, "name", "Factor");
    for (int m = 0; m < n; m++) {
        g_autofree char *key = g_strdup_printf("correlation%d", m + 1);
        ui_table_column(table, key, result->found->factor_names[m]);
    }
    ui_table_column(table, "mean", standard ? NULL : "Mean");
    ui_table_column(table, "variance", standard ? NULL : "Variance");
    for (int row = 0; row < n; row++) {
        ui_table_add(table, ui_text(result->found->factor_names[row]));
        for (int m = 0; m < n; m++)
            ui_table_add(table,
                         ui_with_error(ui_number(tailor_calibration_correlation(fit, row, m), 2),
                                       standard ? fit->covariance_errors[row * n + m] : NAN));
        ui_table_add(table, ui_with_error(ui_number(fit->mean[row], 2), fit->mean_errors[row]));
        ui_table_add(table, ui_with_error(ui_number(fit->covariance[row * n + row], 2),
                                          fit->covariance_errors[row * n + row]));
    }
}

void ui_calibration_factors(const ui_calibration_result *result, ui_report *report)
{
    const ui_calibration_job *job = result->job;
    if (!analyses_factors(result))
        return;
    bool several = result->fit->dimensions > 1;
    ui_report_section(report, "Factors");
    if (several && !job->pattern && !job->anchors)
        ui_report_field(report, "rotation", "Rotation",
                        ui_text(ui_get_text(job->arguments, "rotation")));
    ui_report_show(report, UI_IN_TEXT | UI_IN_HTML);
    item_table loadings = start_table(result, report, NULL, "Loadings and thresholds");
    add_columns(&loadings, LOADING, "loading", loadings.dimensions);
    add_columns(&loadings, COMMUNALITY, "Communality", 0);
    add_columns(&loadings, THRESHOLD, "t", loadings.steps);
    finish_table(&loadings, false);
    if (several) {
        item_table vectors =
            start_table(result, report, NULL, "Discrimination, difficulties and direction cosines");
        add_columns(&vectors, MDISC, "MDISC", 0);
        add_columns(&vectors, CATEGORY_DIFFICULTY, "MDIFF", vectors.steps);
        add_columns(&vectors, COSINE, "cos", vectors.dimensions);
        finish_table(&vectors, false);
    }
    ui_report_show(report, UI_IN_ALL);
    if (several)
        add_population(result, report);
}
