/* "tailor score --explain": the textbook's iterations beside each estimate. */
#include "ui/commands/score/scoring.h"
#include "ui/report/report.h"

#include <math.h>
#include <string.h>

/* Iterations that end farther than this from the estimate have not found it. */
#define SAME_PEAK 1e-3

static const ui_column COLUMNS[] = {
    {"id", -1},      {"iteration", 1},   {"theta", 1},       {"log_likelihood", 1},
    {"score", 1},    {"information", 1}, {"halvings", 1},    {"next", 1},
    {"estimate", 1}, {"se", 1},          {"other_peak", -1},
};
/* For people: the columns from the second on that change with the iteration. */
static const char *const LABELS[] = {"Step",        "Theta",    "Log-likelihood", "Score",
                                     "Information", "Halvings", "Next theta"};

typedef struct {
    score_person person;
    tailor_estimate estimate;
    size_t count;
    tailor_iteration iterations[TAILOR_MAX_ITERATIONS];
} explanation;

/* Baker and Kim start at the log odds of the raw score; half a point keeps that finite. */
static double textbook_start(const tailor_bank *bank, const score_person *person)
{
    double points = 0, most = 0;
    for (size_t i = 0; i < person->count; i++) {
        points += person->answers[i].category;
        most += tailor_bank_item(bank, person->answers[i].item)->categories - 1;
    }
    return log(fmax(points, 0.5) / fmax(most - points, 0.5));
}

static bool ends_elsewhere(const explanation *of)
{
    return of->count > 0 && of->estimate.flag != TAILOR_FLAG_EXTREME &&
           fabs(of->iterations[of->count - 1].next - of->estimate.theta) > SAME_PEAK;
}

static void fill_row(const explanation *of, size_t index, ui_value values[G_N_ELEMENTS(COLUMNS)])
{
    const tailor_iteration *at = &of->iterations[index];
    const ui_value row[G_N_ELEMENTS(COLUMNS)] = {
        of->person.id,
        ui_count(index + 1),
        ui_number(at->theta, 6),
        ui_number(at->log_likelihood, 6),
        ui_number(at->score, 6),
        ui_number(at->information, 6),
        ui_integer(at->halvings),
        ui_number(at->next, 6),
        ui_number(of->estimate.theta, SCORE_DECIMALS),
        ui_number(of->estimate.se, SCORE_DECIMALS),
        ui_boolean(ends_elsewhere(of) && of->count < TAILOR_MAX_ITERATIONS),
    };
    memcpy(values, row, sizeof row);
}

static void add_iterations(ui_report *report, const explanation *of)
{
    ui_table *table = ui_report_table(report, NULL, NULL);
    for (size_t column = 0; column < G_N_ELEMENTS(LABELS); column++)
        ui_table_column(table, NULL, LABELS[column]);
    for (size_t i = 0; i < of->count; i++) {
        ui_value values[G_N_ELEMENTS(COLUMNS)];
        fill_row(of, i, values);
        for (size_t column = 0; column < G_N_ELEMENTS(LABELS); column++)
            ui_table_add(table, values[column + 1]);
    }
    if (!ends_elsewhere(of))
        return;
    if (of->count == TAILOR_MAX_ITERATIONS)
        ui_report_note(report,
                       "These iterations have not settled. The estimate is the highest peak.");
    else
        ui_report_note(report,
                       "These iterations climb a lesser peak, at %.4f. The highest peak is "
                       "another, at %.4f, and that is the estimate.",
                       of->iterations[of->count - 1].next, of->estimate.theta);
}

static void write_text(const explanation *of, FILE *stream)
{
    ui_report *report = ui_report_new(NULL);
    g_autofree char *title = g_strconcat("Person ", of->person.id.text, NULL);
    ui_report_section(report, title);
    if (of->count > 0) {
        add_iterations(report, of);
        ui_report_field(report, NULL, "Estimate", ui_number(of->estimate.theta, SCORE_DECIMALS));
        ui_report_field(report, NULL, "SE", ui_number(of->estimate.se, SCORE_DECIMALS - 1));
    }
    if (of->estimate.flag != TAILOR_FLAG_NONE)
        ui_report_field(report, NULL, "Flag", ui_text(tailor_flag_name(of->estimate.flag)));
    (void)fputc('\n', stream);
    ui_report_write(report, UI_FORMAT_TEXT, stream);
    ui_report_free(report);
}

static void write_explanation(const explanation *of, ui_rows *rows)
{
    if (rows->format == UI_FORMAT_TEXT) {
        write_text(of, rows->stream);
        return;
    }
    for (size_t i = 0; i < of->count; i++) {
        ui_value values[G_N_ELEMENTS(COLUMNS)];
        fill_row(of, i, values);
        ui_rows_add(rows, values);
    }
}

static tailor_status explain_file(const tailor_design *design, tailor_response_file *file,
                                  double start, ui_rows *rows, tailor_error *err)
{
    tailor_scorer *scorer;
    tailor_people people;
    tailor_status status = tailor_scorer_new(design, &scorer, err);
    while (status == TAILOR_OK && !ferror(rows->stream)) {
        status = tailor_response_file_next(file, &people, err);
        for (size_t i = 0; status == TAILOR_OK && i < people.responses.people; i++) {
            score_id room;
            explanation of = {.person = score_person_at(&people, i, &room)};
            status = tailor_score(scorer, of.person.answers, of.person.count, &of.estimate, err);
            if (status != TAILOR_OK)
                break;
            double from =
                isnan(start) ? textbook_start(tailor_design_bank(design), &of.person) : start;
            of.count = tailor_scorer_iterations(scorer, from, of.iterations);
            write_explanation(&of, rows);
        }
    }
    tailor_scorer_free(scorer);
    return status;
}

tailor_status score_write_iterations(const ui_arguments *arguments, const tailor_design *design,
                                     tailor_response_file *file, FILE *stream, tailor_error *err)
{
    const tailor_settings *settings = tailor_design_settings(design);
    g_autofree char *estimator = g_ascii_strup(tailor_settings_text(settings, "estimator"), -1);
    if (strcmp(estimator, "EAP") == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "EAP is an integral and has no iterations to explain; use --estimator "
                           "ml, map or wle");
    if (tailor_bank_dimensions(tailor_design_bank(design)) > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--explain needs a bank of one dimension");

    ui_rows rows = {.stream = stream,
                    .format = score_format(arguments),
                    .columns = COLUMNS,
                    .column_count = G_N_ELEMENTS(COLUMNS)};
    if (rows.format == UI_FORMAT_TEXT)
        (void)fprintf(stream, "%s by Newton-Raphson, with scale D = %s\n", estimator,
                      tailor_settings_text(settings, "scale"));
    else
        ui_rows_begin(&rows);
    tailor_status status =
        explain_file(design, file, ui_get_number(arguments, "start"), &rows, err);
    if (rows.format != UI_FORMAT_TEXT)
        ui_rows_end(&rows);
    return status;
}
