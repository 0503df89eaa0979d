#include "itembank/banks/bank_file.h"
#include "tailor/linking.h"
#include "ui/cli/output.h"
#include "ui/cli/setup.h"
#include "ui/commands/calibrate/gibbs_options.h"
#include "ui/commands/calibrate/table.h"

#include <math.h>

#define METHODS "stocking-lord|haebara|mean-sigma|mean-mean"
#define NOTABLE_GAP 0.1
#define SLOPE_ROUNDING 1e-3 /* lets a = 0.588 stand for 1 / 1.7 */
enum { TEXT_ROWS = 100, FEW_ITEMS = 5 };

typedef struct {
    const ui_arguments *arguments;
    ui_setup source, target;
    size_t count;
    tailor_item_pair *pairs;
    tailor_item *turned; /* by pair: the source's item, where only one bank reverses it */
    const char **ids;
    bool shift_only;
    tailor_linking linking;
} job;

static tailor_status open_bank(const ui_arguments *arguments, size_t operand, ui_setup *out,
                               tailor_error *err)
{
    tailor_status status = ui_setup_open(arguments, ui_operand(arguments, operand), out, err);
    if (status == TAILOR_OK && tailor_bank_dimensions(out->designs[0].bank) > 1)
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: linking needs a bank of one dimension",
                           out->path);
    return status;
}

static bool is_reversed(const ui_setup *setup, const char *id)
{
    return tailor_questions_at(setup->questions, tailor_questions_find(setup->questions, id))
        ->reversed;
}

static tailor_status add_pair(job *self, const char *id, tailor_item_pair pair, tailor_error *err)
{
    if (pair.source->categories != pair.target->categories)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "item %s has %d categories in %s but %d in %s: leave it out with --omit",
                           id, pair.source->categories, self->source.path, pair.target->categories,
                           self->target.path);
    if (is_reversed(&self->source, id) != is_reversed(&self->target, id)) {
        if (pair.source->slopes[0] * pair.target->slopes[0] > 0)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "item %s is marked reversed in only one of %s and %s, yet its "
                               "slopes have the same sign: mark it in both if both were scored in "
                               "reverse, or leave it out with --omit",
                               id, self->source.path, self->target.path);
        self->turned[self->count] = tailor_linking_reverse(pair.source);
        pair.source = &self->turned[self->count];
    }
    self->ids[self->count] = id;
    self->pairs[self->count++] = pair;
    return TAILOR_OK;
}

static bool all_slopes_are(const job *self, double slope)
{
    for (size_t i = 0; i < self->count; i++)
        if (fabs(fabs(self->pairs[i].source->slopes[0]) - slope) > SLOPE_ROUNDING ||
            fabs(fabs(self->pairs[i].target->slopes[0]) - slope) > SLOPE_ROUNDING)
            return false;
    return true;
}

static tailor_status pair_items(job *self, tailor_error *err)
{
    const tailor_bank *source = self->source.designs[0].bank;
    const tailor_bank *target = self->target.designs[0].bank;
    const char *omit = ui_get_text(self->arguments, "omit");
    g_auto(GStrv) omitted = g_strsplit(omit ? omit : "", ",", 0);
    for (char **id = omitted; *id; id++)
        if (tailor_bank_find(source, g_strstrip(*id)) == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "--omit: %s has no item \"%s\"",
                               self->source.path, *id);
    self->count = 0;
    self->pairs = g_new(tailor_item_pair, tailor_bank_size(source));
    self->ids = g_new(const char *, tailor_bank_size(source));
    self->turned = g_new(tailor_item, tailor_bank_size(source));
    for (tailor_item_id item = 0; item < tailor_bank_size(source); item++) {
        const char *id = tailor_bank_labels(source, item)->id;
        tailor_item_id other = tailor_bank_find(target, id);
        if (other == TAILOR_NO_ITEM || g_strv_contains((const char *const *)omitted, id))
            continue;
        tailor_item_pair pair = {tailor_bank_item(source, item), tailor_bank_item(target, other)};
        tailor_status status = add_pair(self, id, pair, err);
        if (status != TAILOR_OK)
            return status;
    }
    if (self->count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "%s and %s have no item in common: the same item needs the same id",
                           self->source.path, self->target.path);
    /* Calibration gives Rasch items a = 1 / D; published banks often have a = 1 under any D. */
    bool is_rasch = all_slopes_are(self, 1) || all_slopes_are(self, tailor_bank_scale(source));
    self->shift_only = is_rasch || ui_given(self->arguments, "shift-only");
    return TAILOR_OK;
}

static tailor_status gather_linked(const job *self, tailor_questions *out, tailor_error *err)
{
    const tailor_questions *source = self->source.questions;
    const tailor_questions *target = self->target.questions;
    double metric = tailor_bank_scale(self->source.designs[0].bank) /
                    tailor_bank_scale(self->target.designs[0].bank);
    size_t kept = ui_given(self->arguments, "merge") ? tailor_questions_count(target) : 0;
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < kept; i++)
        status = tailor_questions_add(out, tailor_questions_at(target, i), err);
    for (size_t i = 0; status == TAILOR_OK && i < tailor_questions_count(source); i++) {
        tailor_question question = *tailor_questions_at(source, i);
        if (tailor_questions_find(out, question.labels.id) != TAILOR_NO_ITEM)
            continue;
        if (tailor_question_has_parameters(&question)) {
            tailor_item linked = tailor_linking_apply(self->linking, &question.item);
            question.item = tailor_item_scaled(&linked, metric);
        }
        status = tailor_questions_add(out, &question, err);
        if (status != TAILOR_OK)
            tailor_error_locate(err, "item %s, once linked", question.labels.id);
    }
    return status;
}

static tailor_status write_linked(const job *self, tailor_error *err)
{
    tailor_questions *linked = tailor_questions_new(1);
    g_autoptr(GString) text = g_string_new(NULL);
    FILE *file = NULL;
    tailor_status status = gather_linked(self, linked, err);
    if (status == TAILOR_OK)
        status = tailor_questions_write(linked, TAILOR_FORM_TAILOR, 1, text, err);
    if (status == TAILOR_OK)
        status = ui_output_open(self->arguments, ui_get_text(self->arguments, "out"), &file, err);
    if (status == TAILOR_OK)
        (void)fwrite(text->str, 1, text->len, file);
    tailor_questions_free(linked);
    return status;
}

static void add_methods(const job *self, ui_report *report)
{
    static const ui_heading HEADINGS[] = {
        {"method", "Method"}, {"slope", "Slope"}, {"intercept", "Intercept"}, {NULL, NULL}};
    g_auto(GStrv) names = g_strsplit(METHODS, "|", 0);
    ui_table *table = ui_report_table_of(report, "methods", "By each method", HEADINGS);
    for (tailor_linking_method method = 0; method < TAILOR_LINKING_METHODS; method++) {
        tailor_linking found;
        if (tailor_linking_find(self->pairs, self->count, method, self->shift_only, &found, NULL) !=
            TAILOR_OK)
            continue;
        ui_value row[] = {ui_text(names[method]), ui_number(found.slope, 4),
                          ui_number(found.intercept, 4)};
        ui_table_add_row(table, row, G_N_ELEMENTS(row));
    }
}

static void add_items(const job *self, ui_report *report)
{
    static const ui_heading HEADINGS[] = {
        {"id", "Item"},
        {"target_a", "Target a"},
        {"linked_a", "Linked a"},
        {"target_b", "Target b"},
        {"linked_b", "Linked b"},
        {"gap", "Gap"},
        {NULL, NULL},
    };
    double scale = tailor_bank_scale(self->target.designs[0].bank);
    g_autofree double *x = g_new(double, self->count);
    g_autofree double *y = g_new(double, self->count);
    g_autoptr(GString) apart = g_string_new(NULL);
    ui_table *table = ui_report_table_of(report, "items", "Common items", HEADINGS);
    ui_table_limit(table, TEXT_ROWS);
    for (size_t i = 0; i < self->count; i++) {
        tailor_item linked = tailor_linking_apply(self->linking, self->pairs[i].source);
        double gap = tailor_linking_gap(self->linking, self->pairs[i]);
        x[i] = tailor_item_threshold(self->pairs[i].target, 0);
        y[i] = tailor_item_threshold(&linked, 0);
        ui_value row[] = {ui_text(self->ids[i]),
                          ui_number(self->pairs[i].target->slopes[0] / scale, 3),
                          ui_number(linked.slopes[0] / scale, 3),
                          ui_number(x[i], 3),
                          ui_number(y[i], 3),
                          ui_number(gap, 3)};
        ui_table_add_row(table, row, G_N_ELEMENTS(row));
        if (gap >= NOTABLE_GAP)
            g_string_append_printf(apart, "%s%s", apart->len ? "," : "", self->ids[i]);
    }
    if (apart->len > 0)
        ui_report_warning(report,
                          "Some items' curves are still far apart, so they may have changed. To "
                          "link without them: --omit %s",
                          apart->str);
    ui_chart *chart = ui_report_chart(report, "Difficulty of the common items", "Target", "Linked");
    ui_chart_add(chart, &(ui_series){UI_DASHED_LINE, NULL, self->count, x, .y = x});
    ui_chart_add(chart, &(ui_series){UI_POINTS, NULL, self->count, x, .y = y});
}

static ui_report *describe(const job *self)
{
    ui_report *report = ui_report_new("Scale linking");
    ui_report_note(report,
                   "Ability on the scale of %s = slope * ability on that of %s + intercept.",
                   self->target.path, self->source.path);
    ui_report_field(report, "method", "Method", ui_text(ui_get_text(self->arguments, "method")));
    ui_report_headline(report, "slope", self->shift_only ? "Slope (fixed)" : "Slope",
                       ui_number(self->linking.slope, 4));
    ui_report_headline(report, "intercept", "Intercept", ui_number(self->linking.intercept, 4));
    ui_report_field(report, "common_items", "Common items", ui_count(self->count));
    ui_report_field(report, "scale", "Scale D",
                    ui_number(tailor_bank_scale(self->target.designs[0].bank), 3));
    if (self->count < FEW_ITEMS)
        ui_report_warning(report,
                          "With so few common items, the link is as uncertain as they are.");
    add_methods(self, report);
    add_items(self, report);
    return report;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    job self = {.arguments = arguments};
    const char *out = ui_get_text(arguments, "out");
    tailor_status status = ui_option_needs(arguments, "merge", out, "--out", err);
    if (status == TAILOR_OK)
        status = open_bank(arguments, 0, &self.source, err);
    if (status == TAILOR_OK)
        status = open_bank(arguments, 1, &self.target, err);
    if (status == TAILOR_OK)
        status = pair_items(&self, err);
    if (status == TAILOR_OK)
        status = tailor_linking_find(self.pairs, self.count,
                                     (tailor_linking_method)ui_get_choice(arguments, "method"),
                                     self.shift_only, &self.linking, err);
    if (status == TAILOR_OK && out)
        status = write_linked(&self, err);
    if (status == TAILOR_OK && g_strcmp0(out, "-") != 0)
        ui_report_print(describe(&self), arguments);
    ui_setup_close(&self.source);
    ui_setup_close(&self.target);
    g_free(self.pairs);
    g_free(self.turned);
    g_free((void *)self.ids);
    return status;
}

static const ui_option OPTIONS[] = {
    {"method", UI_CHOICE, METHODS, "how to find the link", .fallback = "stocking-lord"},
    {"shift-only", UI_SWITCH, NULL, "keep the slope at 1, as is done anyway for Rasch items",
     .fallback = NULL},
    {"omit", UI_TEXT, "ID,...", "common items to leave out of the link", .fallback = NULL},
    {"out", UI_OUTPUT, "FILE", "write SOURCE on the scale of TARGET", .fallback = NULL},
    {"merge", UI_SWITCH, NULL, "write TARGET as it is, followed by the items that it lacks",
     .fallback = NULL},
    {0},
};

static const ui_example EXAMPLES[] = {
    {"tailor bank link new.csv old.csv --out linked.csv", "put a new calibration on the old scale"},
    {"tailor bank link new.csv old.csv --method haebara --merge --out all.csv",
     "add the new items to the old bank"},
    {0},
};

const ui_command command_bank_link = {
    .name = "bank link",
    .topic = UI_TOPIC_BANKS,
    .operands = "SOURCE TARGET",
    .summary = "put one bank on the scale of another",
    .description = "Finds the change of scale that best carries the items of SOURCE onto the items "
                   "with the same ids in TARGET. The report gives every method's answer, and the "
                   "gap left between each item's two curves.",
    .examples = EXAMPLES,
    .options = OPTIONS,
    .shared = UI_FORMAT | UI_READS_BANK | UI_SCALE,
    .run = run,
};
