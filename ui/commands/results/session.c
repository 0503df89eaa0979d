/* One session, step by step. */
#include "ui/commands/results/results.h"

#include "ui/screens/wording.h"

#include <math.h>

static void describe_score(ui_report *report, const tailor_record *record)
{
    const tailor_settings *settings = record->session.settings;
    const tailor_outcome *outcome = &record->outcome;
    bool single = outcome->dimensions == 1;
    tailor_scaled scaled = tailor_scaled_score(settings, outcome->theta, outcome->trait_errors[0]);
    g_autofree char *decision = tailor_decision_text(settings, outcome->decision);
    ui_report_field(report, "theta", single ? "Theta" : NULL, ui_number(outcome->theta, 4));
    ui_report_field(report, "se", single ? "SE" : NULL, ui_number(outcome->se, 4));
    ui_report_field(report, "score", single ? tailor_scale_name(settings) : NULL,
                    ui_number(scaled.score, tailor_scale_decimals(settings)));
    if (outcome->dimensions > 1) {
        ui_report_field(report, "traits", "Traits",
                        ui_numbers(outcome->traits, (size_t)outcome->dimensions, 3));
        ui_report_field(report, "trait_errors", "Their SEs",
                        ui_numbers(outcome->trait_errors, (size_t)outcome->dimensions, 3));
    }
    ui_report_field(report, "decision", decision ? "Decision" : NULL, ui_text(decision));
    ui_report_field(report, "length", "Items", ui_integer(outcome->length));
    ui_report_field(report, "fit", isnan(outcome->fit) ? NULL : "Person fit (lz*)",
                    ui_number(outcome->fit, 2));
    const char *words[UI_MOST_FLAGS];
    ui_value flags = ui_record_flags(record, words);
    ui_report_field(report, "flags", flags.count ? "Flags" : NULL, flags);
}

static void describe_session(ui_report *report, const tailor_session *session)
{
    g_autofree char *started = ui_moment_text(session->started_at);
    g_autofree char *ended = ui_moment_text(session->ended_at);
    g_autofree char *design =
        g_strdup_printf("number %" G_GINT64_FORMAT ", estimator %s, D = %s", session->design,
                        tailor_settings_text(session->settings, "estimator"),
                        tailor_settings_text(session->settings, "scale"));
    ui_report_field(report, "examinee", "Examinee", ui_text(session->examinee));
    ui_report_field(report, "attempt", "Attempt", ui_integer(session->attempt));
    ui_report_field(report, "status", "Status",
                    ui_text(tailor_session_status_name(session->status)));
    ui_report_field(report, "stop_reason", session->stop_reason ? "Stopped" : NULL,
                    ui_text(session->stop_reason));
    ui_report_field(report, "started", "Started", ui_text(started));
    ui_report_field(report, "ended", ended ? "Ended" : NULL, ui_text(ended));
    ui_report_field(report, "design", NULL, ui_integer(session->design));
    ui_report_field(report, NULL, "Design", ui_text(design));
    ui_report_field(report, "extra_time", session->extra_time > 0 ? "Extra time (%)" : NULL,
                    ui_number(session->extra_time, 0));
    ui_report_field(report, "added_minutes", session->added_minutes > 0 ? "Minutes added" : NULL,
                    ui_number(session->added_minutes, 1));
    if (session->prior_sd > 0) {
        ui_report_field(report, "prior_mean", "Own prior mean", ui_number(session->prior_mean, 2));
        ui_report_field(report, "prior_sd", "Own prior SD", ui_number(session->prior_sd, 2));
    }
}

static const char *answer_text(const tailor_step *step)
{
    int choice = step->reply.choice;
    return choice >= 1 && choice <= step->question->option_count
               ? step->question->options[choice - 1]
               : step->reply.typed;
}

static void add_step(ui_table *table, guint number, const tailor_step *step)
{
    const char *code = tailor_answer_code_name(step->reply.code), *notes[3];
    size_t note_count = 0;
    if (step->reply.code != TAILOR_ANSWERED)
        notes[note_count++] = code;
    if (step->question->pilot)
        notes[note_count++] = "pilot";
    if (step->rapid)
        notes[note_count++] = "rapid";
    g_autofree char *shown = ui_moment_text(step->shown_at);
    const ui_value values[] = {ui_integer(number),
                               ui_text(step->question->labels.id),
                               ui_integer(step->version),
                               ui_text(code),
                               step->reply.choice ? ui_integer(step->reply.choice) : ui_missing(),
                               ui_text(answer_text(step)),
                               step->category == TAILOR_UNSCORED ? ui_missing()
                                                                 : ui_integer(step->category),
                               ui_text(shown),
                               ui_number(step->seconds, 1),
                               ui_number(step->theta, 3),
                               ui_number(step->se, 3),
                               ui_boolean(step->question->pilot),
                               ui_boolean(step->rapid),
                               ui_texts(notes, note_count)};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        ui_table_add(table, values[i]);
}

static void list_steps(ui_report *report, const GArray *steps)
{
    static const char *const COLUMNS[][2] = {
        {"step", "Step"},       {"item", "Item"},     {"version", "Version"}, {"code", NULL},
        {"choice", NULL},       {"answer", "Answer"}, {"category", "Mark"},   {"shown", NULL},
        {"seconds", "Seconds"}, {"theta", "Theta"},   {"se", "SE"},           {"pilot", NULL},
        {"rapid", NULL},        {NULL, "Note"}};
    ui_table *table = ui_report_table(report, "steps", "As it was taken");
    ui_table_set_main(table);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        ui_table_column(table, COLUMNS[i][0], COLUMNS[i][1]);
    for (guint i = 0; i < steps->len; i++)
        add_step(table, i + 1, &g_array_index(steps, tailor_step, i));
}

static void list_scorings(ui_report *report, const GArray *scorings)
{
    ui_report_show(report, scorings->len > 1 ? UI_IN_ALL : UI_IN_DATA);
    ui_table *table = ui_report_table(report, "scores", "Scores");
    ui_table_column(table, "scored", "Scored");
    ui_table_column(table, "theta", "Theta");
    ui_table_column(table, "se", "SE");
    ui_table_column(table, "reason", "Why");
    for (guint i = 0; i < scorings->len; i++) {
        const tailor_scoring *scoring = &g_array_index(scorings, tailor_scoring, i);
        g_autofree char *moment = ui_moment_text(scoring->scored_at);
        ui_table_add(table, ui_text(moment));
        ui_table_add(table, ui_number(scoring->outcome.theta, 4));
        ui_table_add(table, ui_number(scoring->outcome.se, 4));
        ui_table_add(table, ui_text(scoring->reason ? scoring->reason : "original"));
    }
}

tailor_status ui_results_session(const ui_arguments *arguments, tailor_exam *exam,
                                 tailor_error *err)
{
    const char *examinee = ui_get_text(arguments, "examinee");
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(tailor_record));
    tailor_status status = tailor_exam_records(exam, examinee, records, err);
    if (status != TAILOR_OK)
        return status;
    guint attempt =
        ui_given(arguments, "attempt") ? (guint)ui_get_integer(arguments, "attempt") : records->len;
    if (attempt > records->len)
        return tailor_fail(err, TAILOR_ERR_DATA, "'%s' has no attempt %u; the last is %u", examinee,
                           attempt, records->len);
    const tailor_record *record = &g_array_index(records, tailor_record, attempt - 1);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(tailor_step));
    g_autoptr(GArray) scorings = g_array_new(FALSE, FALSE, sizeof(tailor_scoring));
    status = tailor_exam_steps(exam, &record->session, steps, scorings, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report = ui_report_new("Session");
    describe_session(report, &record->session);
    describe_score(report, record);
    list_steps(report, steps);
    list_scorings(report, scorings);
    ui_report_print(report, arguments);
    return TAILOR_OK;
}
