#include "ui/commands/simulate/trace.h"

#include "tailor/simulate.h"
#include "ui/cli/progress.h"
#include "ui/commands/simulate/summary.h"

#include <string.h>

static tailor_status find_examinee(const ui_examinees *examinees, const char *id, size_t *out,
                                   tailor_error *err)
{
    size_t count = examinees->population.count;
    guint64 number = 1;
    for (*out = 0; id && examinees->ids && *out < count; ++*out)
        if (strcmp(examinees->ids[*out], id) == 0)
            return TAILOR_OK;
    if (id && (examinees->ids || !g_ascii_string_to_unsigned(id, 10, 1, count, &number, NULL)))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--examinee: none of the %zu examinees is '%s'",
                           count, id);
    *out = (size_t)number - 1;
    return TAILOR_OK;
}

static char *explain(const tailor_bank *bank, const tailor_trace_step *step, double *value)
{
    GString *why = g_string_new(step->choice);
    for (tailor_relaxation rule = 0; rule < TAILOR_RELAX_COUNT; rule++)
        if (step->relaxed >> rule & 1U)
            g_string_append_printf(why, ", relaxing %s", tailor_relaxation_name(rule));
    const char *lead = "; others: ";
    for (const tailor_candidate *rival = step->candidates;
         rival < step->candidates + step->candidate_count; rival++) {
        if (rival->item == step->answer.item) {
            *value = rival->value;
            continue;
        }
        g_string_append_printf(why, "%s%s %.4f", lead, tailor_bank_labels(bank, rival->item)->id,
                               rival->value);
        if (rival->obstacle)
            g_string_append_printf(why, " (%s)", rival->obstacle);
        lead = ", ";
    }
    return g_string_free(why, false);
}

static ui_value per_trait(const double *values, int traits, int decimals)
{
    return traits > 1 ? ui_numbers(values, (size_t)traits, decimals) : ui_number(*values, decimals);
}

static void add_steps(ui_report *report, const tailor_bank *bank, const tailor_trace *trace)
{
    int traits = tailor_bank_dimensions(bank);
    ui_table *table = ui_report_table(report, "steps", NULL);
    ui_table_set_main(table);
    ui_table_column(table, "step", "#");
    ui_table_column(table, "aim", traits > 1 ? NULL : "Aim");
    ui_table_column(table, "item", "Item");
    ui_table_column(table, "value", "Value");
    ui_table_column(table, "answer", "Score");
    ui_table_column(table, "theta", "Theta");
    ui_table_column(table, "se", "SE");
    ui_table_column(table, "why", "Why it won");
    for (size_t i = 0; i < trace->length; i++) {
        const tailor_trace_step *step = &trace->steps[i];
        double value = NAN, se[TAILOR_MAX_DIMENSIONS] = {0};
        g_autofree char *why = explain(bank, step, &value);
        for (int m = 0; m < traits; m++)
            se[m] = tailor_profile_se(&step->after, m);
        ui_table_add(table, ui_count(i + 1));
        ui_table_add(table, ui_number(step->aim, 3));
        ui_table_add(table, ui_text(tailor_bank_labels(bank, step->answer.item)->id));
        ui_table_add(table, ui_number(value, 4));
        ui_table_add(table, ui_integer(step->answer.category));
        ui_table_add(table, per_trait(step->after.theta, traits, 3));
        ui_table_add(table, per_trait(se, traits, 3));
        ui_table_add(table, ui_text(why));
    }
}

static void add_chart(ui_report *report, const tailor_trace *trace)
{
    size_t count = trace->length;
    g_autofree double *theta = g_new(double, 3 * count);
    double *low = theta + count, *high = low + count;
    double last = trace->steps[count - 1].after.theta[0];
    double bottom = last - 3, top = last + 3;
    for (size_t i = 0; i < count; i++) {
        const tailor_trace_step *step = &trace->steps[i];
        theta[i] = step->after.theta[0];
        /* An open end runs to the edge of the chart. */
        low[i] = fmax(step->interval.low, bottom);
        high[i] = fmin(step->interval.high, top);
    }
    ui_chart *chart =
        ui_report_chart(report, "The estimate and its 95% interval", "Items", "Theta");
    ui_chart_add(
        chart, &(ui_series){.mark = UI_LINE, .count = count, .y = theta, .low = low, .high = high});
    ui_chart_reference(chart, UI_Y, trace->truth[0], "truth");
    ui_chart_range(chart, UI_Y, bottom, top);
}

tailor_status ui_print_trace(const ui_arguments *arguments, const ui_setup *setup,
                             const ui_examinees *examinees, tailor_error *err)
{
    const ui_design *design = &setup->designs[0];
    size_t index;
    tailor_trace *trace = NULL;
    tailor_status status =
        find_examinee(examinees, ui_get_text(arguments, "examinee"), &index, err);
    if (status == TAILOR_OK)
        status = tailor_trace_examinee(design->design, &examinees->population, index, ui_progress(),
                                       &trace, err);
    if (status == TAILOR_OK) {
        char id[24];
        g_autofree char *flags = ui_design_flags(design->settings);
        ui_report *report = ui_report_new("One test, step by step");
        ui_setup_describe(setup, report);
        ui_report_field(report, "design", "Design", ui_text(flags));
        ui_report_field(report, "id", "Examinee", ui_text(ui_examinee_id(examinees, index, id)));
        ui_report_field(report, "true_theta", "True ability",
                        per_trait(trace->truth, tailor_bank_dimensions(design->bank), 3));
        ui_report_field(report, "length", "Length", ui_count(trace->length));
        ui_report_field(report, "stop_reason", NULL, ui_text(tailor_stop_name(trace->stop)));
        ui_report_field(report, NULL, "Stopped because",
                        ui_text(tailor_stop_description(trace->stop)));
        if (trace->decision >= 0)
            ui_report_field(report, "decision", "Cuts passed", ui_integer(trace->decision));
        add_steps(report, design->bank, trace);
        if (trace->length > 0)
            add_chart(report, trace);
        ui_report_print(report, arguments);
    }
    tailor_trace_free(trace);
    return status;
}
