#include "ui/commands/calibrate/priors.h"
#include "ui/commands/calibrate/results.h"
#include "ui/commands/calibrate/table.h"
#include "ui/report/rows.h"

enum { TEXT_ROWS = 300, DRAW_DECIMALS = 6, TRACE_POINTS = 250 };

static const char *owner_of(const ui_calibration_result *result, const tailor_marginal *marginal)
{
    return marginal->item == TAILOR_NO_ITEM ? "population"
                                            : result->found->item_ids[marginal->item];
}

static double unit_of(const ui_calibration_result *result, const tailor_marginal *marginal)
{
    return marginal->quantity == TAILOR_QUANTITY_A ? result->found->scale : 1;
}

static double draw_of(const ui_calibration_result *result, size_t marginal, size_t chain,
                      size_t draw)
{
    const tailor_posterior *posterior = result->found->posterior;
    return posterior->values[(marginal * posterior->chains + chain) * posterior->draws + draw] /
           unit_of(result, &posterior->marginals[marginal]);
}

void ui_calibration_write_draws(const ui_calibration_result *result, FILE *stream)
{
    const tailor_posterior *posterior = result->found->posterior;
    g_autofree ui_column *columns = g_new0(ui_column, posterior->count + 1);
    g_autofree ui_value *values = g_new(ui_value, posterior->count + 1);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    columns[0].key = "chain";
    for (size_t i = 0; i < posterior->count; i++) {
        const tailor_marginal *marginal = &posterior->marginals[i];
        g_ptr_array_add(names, g_strdup_printf("%s_%s", owner_of(result, marginal),
                                               tailor_quantity_name(marginal->quantity)));
        columns[i + 1].key = names->pdata[i];
    }
    ui_rows rows = {stream, UI_FORMAT_CSV, columns, .column_count = posterior->count + 1};
    ui_rows_begin(&rows);
    for (size_t row = 0; row < posterior->chains * posterior->draws; row++) {
        size_t chain = row / posterior->draws;
        values[0] = ui_count(chain + 1);
        for (size_t i = 0; i < posterior->count; i++)
            values[i + 1] =
                ui_number(draw_of(result, i, chain, row % posterior->draws), DRAW_DECIMALS);
        if (!ui_rows_add(&rows, values))
            break;
    }
    ui_rows_end(&rows);
}

static void add_marginals(const ui_calibration_result *result, ui_report *report)
{
    static const ui_column_name HEADINGS[] = {
        {"id", "Item"},           {"parameter", "Parameter"},
        {"mean", "Mean"},         {"sd", "SD"},
        {"lower", "2.5%"},        {"upper", "97.5%"},
        {"r_hat", "R-hat"},       {"ess", "ESS"},
        {"tail_ess", "Tail ESS"}, {NULL, NULL},
    };
    ui_table *table = ui_report_table_of(report, "posterior", NULL, HEADINGS);
    ui_table_limit(table, TEXT_ROWS);
    for (size_t i = 0; i < result->found->posterior->count; i++) {
        const tailor_marginal *of = &result->found->posterior->marginals[i];
        double unit = unit_of(result, of);
        ui_value row[] = {
            ui_text(owner_of(result, of)),  ui_text(tailor_quantity_name(of->quantity)),
            ui_number(of->mean / unit, 3),  ui_number(of->sd / unit, 3),
            ui_number(of->lower / unit, 3), ui_number(of->upper / unit, 3),
            ui_number(of->r_hat, 3),        ui_number(of->ess, 0),
            ui_number(of->tail_ess, 0),
        };
        ui_table_add_row(table, row, G_N_ELEMENTS(row));
    }
}

static void add_slowest_trace(const ui_calibration_result *result, ui_report *report)
{
    const tailor_posterior *posterior = result->found->posterior;
    size_t slowest = 0;
    for (size_t i = 0; i < posterior->count; i++)
        if (posterior->marginals[i].ess < posterior->marginals[slowest].ess)
            slowest = i;
    const tailor_marginal *marginal = &posterior->marginals[slowest];
    const char *name = tailor_quantity_name(marginal->quantity);
    g_autofree char *title =
        g_strdup_printf("The slowest to mix: %s of %s", name, owner_of(result, marginal));
    ui_report_show(report, UI_IN_HTML);
    ui_chart *chart = ui_report_chart(report, title, "Draw", name);
    ui_report_show(report, UI_IN_ALL);
    size_t count = MIN(posterior->draws, TRACE_POINTS);
    for (size_t chain = 0; chain < posterior->chains; chain++) {
        double x[TRACE_POINTS];
        double y[TRACE_POINTS];
        for (size_t i = 0; i < count; i++) {
            size_t draw = i * posterior->draws / count;
            x[i] = (double)draw + 1;
            y[i] = draw_of(result, slowest, chain, draw);
        }
        ui_chart_add(chart, &(ui_series){.mark = UI_LINE, .count = count, .x = x, .y = y});
    }
}

static void add_prior(ui_report *report, const char *parameter, const char *suffix,
                      tailor_parameter_prior prior)
{
    g_autofree char *key = g_strconcat("prior_", parameter, NULL);
    g_autofree char *label = g_strconcat("Prior on ", parameter, suffix, NULL);
    g_autofree char *text = ui_prior_text(prior);
    ui_report_field(report, key, label, ui_text(text));
}

void ui_calibration_posterior(const ui_calibration_result *result, ui_report *report)
{
    const tailor_posterior *posterior = result->found->posterior;
    if (!posterior)
        return;
    tailor_item_priors priors = result->found->priors;
    ui_report_section(report, "Posterior");
    ui_report_field(report, "sampler", "Sampler",
                    ui_text(ui_get_text(result->job->arguments, "sampler")));
    add_prior(report, "a", result->found->scale == 1 ? "" : " times D", priors.slope);
    add_prior(report, "b", "", priors.difficulty);
    if (priors.lower.kind != TAILOR_PRIOR_NONE)
        add_prior(report, "c", "", priors.lower);
    if (priors.upper.kind != TAILOR_PRIOR_NONE)
        add_prior(report, "d", "", priors.upper);
    ui_report_field(report, "chains", "Chains", ui_count(posterior->chains));
    ui_report_field(report, "draws", "Draws per chain", ui_count(posterior->draws));
    ui_report_field(report, "thinning", "Sweeps per draw", ui_count(posterior->thinning));
    ui_report_field(report, "max_r_hat", "Largest R-hat", ui_number(posterior->worst_r_hat, 3));
    ui_report_field(report, "min_ess", "Smallest ESS", ui_number(posterior->least_ess, 0));
    add_slowest_trace(result, report);
    add_marginals(result, report);
}
