/* The figures of the fit as a whole, and the comparison of several numbers of factors. */
#include "tailor/factors.h"
#include "ui/cli/catalogue.h"
#include "ui/commands/calibrate/priors.h"
#include "ui/commands/calibrate/results.h"

#include <math.h>

static void describe_data(const ui_calibration_result *result, ui_report *report)
{
    const ui_calibration_job *job = result->job;
    const tailor_calibration *fit = result->fit;
    size_t estimated = 0, anchored = 0;
    for (size_t i = 0; i < fit->count; i++) {
        estimated += fit->items[i].status == TAILOR_ITEM_ESTIMATED;
        anchored += fit->items[i].status == TAILOR_ITEM_ANCHORED;
    }
    ui_report_headline(report, "model", "Model", ui_text(result->found->model));
    ui_report_headline(report, "people", "People", ui_count(fit->people));
    ui_report_headline(report, "estimated_items", "Items estimated", ui_count(estimated));
    ui_report_headline(report, "converged", "Converged", ui_boolean(fit->converged));
    ui_report_headline(report, "log_likelihood", "Log-likelihood",
                       ui_number(fit->log_likelihood, 3));
    ui_report_field(report, "responses", "Responses", ui_text(job->path));
    ui_report_field(report, "method", "Method", ui_text(ui_get_text(job->arguments, "method")));
    ui_report_field(report, "link", "Link", ui_text(ui_get_text(job->arguments, "link")));
    ui_report_field(report, "scale", "Scale constant D", ui_number(result->found->scale, 3));
    ui_report_field(report, "dimensions", fit->dimensions > 1 ? "Factors" : NULL,
                    ui_integer(fit->dimensions));
    ui_report_field(report, "empty_people", NULL, ui_count(fit->empty_people));
    ui_report_field(report, "answers", "Answers", ui_count(fit->answers));
    ui_report_field(report, "anchored_items", anchored > 0 ? "Anchors" : NULL, ui_count(anchored));
}

static void describe_likelihood(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration *fit = result->fit;
    ui_report_field(report, "iterations", "Iterations", ui_integer(fit->iterations));
    if (tailor_method_of(result->found->method)->quadrature) {
        ui_report_field(report, "log_likelihood_error", "Integration error",
                        ui_number(fit->log_likelihood_error, 3));
        ui_report_field(report, "points", "Quadrature points", ui_integer(fit->points));
    }
    ui_report_field(report, "parameters", "Free parameters", ui_count(fit->parameters));
    ui_report_field(report, "aic", "AIC", ui_number(tailor_calibration_aic(fit), 1));
    ui_report_field(report, "bic", "BIC", ui_number(tailor_calibration_bic(fit), 1));
    if (isfinite(fit->g_squared)) {
        ui_report_field(report, "g_squared", "G-squared", ui_number(fit->g_squared, 2));
        ui_report_field(report, "g_squared_df", "G-squared df", ui_number(fit->g_squared_df, 0));
    }
}

static void describe_population(const tailor_calibration *fit, ui_report *report)
{
    ui_report_field(report, "latent_mean", fit->mean[0] != 0 ? "Latent mean" : NULL,
                    ui_with_error(ui_number(fit->mean[0], 3), fit->mean_errors[0]));
    ui_report_field(report, "latent_variance", fit->covariance[0] != 1 ? "Latent variance" : NULL,
                    ui_with_error(ui_number(fit->covariance[0], 3), fit->covariance_errors[0]));
}

/* The sampler reports its own. */
static void describe_priors(tailor_item_priors priors, ui_report *report)
{
    const struct {
        const char *key, *label;
        tailor_parameter_prior prior;
    } all[] = {
        {"prior_a", "Prior on a", priors.slope},
        {"prior_b", "Prior on b", priors.difficulty},
        {"prior_c", "Prior on c", priors.lower},
        {"prior_d", "Prior on d", priors.upper},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].prior.kind != TAILOR_PRIOR_NONE) {
            g_autofree char *text = ui_prior_text(all[i].prior);
            ui_report_field(report, all[i].key, all[i].label, ui_text(text));
        }
}

static void describe_learned_priors(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration *fit = result->fit;
    tailor_item_priors priors =
        tailor_item_priors_scaled(fit->learned_priors, 1 / result->found->scale);
    const struct {
        const char *mean_key, *sd_key, *mean_label, *sd_label;
        tailor_parameter_prior prior;
    } all[] = {
        {"learned_a_mean", "learned_a_sd", "Learned mean of a", "Learned SD of a", priors.slope},
        {"learned_b_mean", "learned_b_sd", "Learned mean of b", "Learned SD of b",
         priors.difficulty},
        {"learned_c_mean", "learned_c_sd", "Learned mean of c", "Learned SD of c", priors.lower},
        {"learned_d_mean", "learned_d_sd", "Learned mean of d", "Learned SD of d", priors.upper},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].prior.kind != TAILOR_PRIOR_NONE) {
            ui_report_field(report, all[i].mean_key, all[i].mean_label,
                            ui_number(all[i].prior.first, 2));
            ui_report_field(report, all[i].sd_key, all[i].sd_label,
                            ui_number(all[i].prior.second, 2));
        }
    size_t outliers = 0, refined = 0;
    for (size_t i = 0; i < fit->count; i++) {
        outliers += fit->items[i].outlier;
        refined += fit->items[i].refined;
    }
    ui_report_field(report, "outlying_items", outliers > 0 ? "Items unlike the rest" : NULL,
                    ui_count(outliers));
    ui_report_field(report, "refined_items", refined > 0 ? "Items refined" : NULL,
                    ui_count(refined));
}

void ui_calibration_summary(const ui_calibration_result *result, ui_report *report)
{
    const tailor_calibration *fit = result->fit;
    describe_data(result, report);
    if (!result->found->posterior) {
        static const char *const CHOICES[] = {[TAILOR_PRIORS_LEARNED] = "learned",
                                              [TAILOR_PRIORS_WEAK] = "weak",
                                              [TAILOR_PRIORS_NONE] = "none"};
        ui_report_field(report, "prior", "Priors", ui_text(CHOICES[result->found->prior_choice]));
        describe_priors(result->found->priors, report);
        describe_learned_priors(result, report);
    }
    describe_likelihood(result, report);
    if (fit->dimensions == 1)
        describe_population(fit, report);
    if (!fit->converged)
        ui_report_warning(report, "The fit has not converged: do not use these estimates.");
    for (size_t i = 0; i < fit->note_count; i++) {
        g_autofree char *note = ui_with_flags(fit->notes[i]);
        ui_report_warning(report, "%s", note);
    }
}

void ui_calibration_comparison(const ui_calibration_result *result, ui_report *report)
{
    const tailor_factor_fit *fits = result->found->fits;
    size_t count = result->found->fit_count;
    if (count < 2)
        return;
    static const char *const COLUMNS[][2] = {
        {"dimensions", "Factors"},
        {"log_likelihood", "Log-likelihood"},
        {"log_likelihood_error", "Error"},
        {"parameters", "Parameters"},
        {"aic", "AIC"},
        {"bic", "BIC"},
        {"chi_squared", "LR test"},
        {"df", "df"},
        {"p", "p"},
        {"converged", "Converged"},
    };
    ui_report_section(report, "Number of factors");
    ui_table *table = ui_report_table(report, "comparison", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        ui_table_column(table, COLUMNS[i][0], COLUMNS[i][1]);
    ui_table_set_main(table);
    for (size_t i = 0; i < count; i++) {
        const tailor_calibration *fit = fits[i].fit;
        tailor_likelihood_ratio test = fits[i].test;
        if (fits[i].too_uncertain)
            ui_report_warning(report,
                              "No test of %d factors against %d: the integration leaves their "
                              "likelihood ratio, AIC and BIC uncertain by %.1f, as slopes are "
                              "extreme. There are probably too many factors.",
                              fit->dimensions, fits[i - 1].fit->dimensions, fits[i].test_error);
        const ui_value row[] = {
            ui_integer(fit->dimensions),
            ui_number(fit->log_likelihood, 2),
            ui_number(fit->log_likelihood_error, 2),
            ui_count(fit->parameters),
            ui_number(tailor_calibration_aic(fit), 1),
            ui_number(tailor_calibration_bic(fit), 1),
            ui_number(test.chi_squared, 1),
            ui_number(test.df, 0),
            ui_number(test.p, 3),
            ui_boolean(fit->converged),
        };
        for (size_t j = 0; j < G_N_ELEMENTS(row); j++)
            ui_table_add(table, row[j]);
    }
    ui_report_note(report,
                   "BIC prefers %d, which the rest of this report describes. Each likelihood ratio "
                   "tests its row against the one above, and tends to favour too many factors.",
                   result->fit->dimensions);
}
