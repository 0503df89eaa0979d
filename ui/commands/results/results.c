#include "ui/commands/results/results.h"

#include "ui/commands/exam/storing.h"
#include "ui/screens/wording.h"

#include <math.h>

static const ui_option OPTIONS[] = {
    {"examinee", UI_TEXT, "ID", .help = "show this examinee's session step by step"},
    {"attempt", UI_INTEGER, "N", "with --examinee, this attempt rather than the last", .lowest = 1,
     .highest = 1e9},
    {"answers", UI_SWITCH,
     .help = "write the answer matrix for calibration, as CSV with a column per item"},
    {"long", UI_SWITCH, .help = "with --answers, a row per answer: much smaller for a large bank"},
    {0},
};

/* Which columns have anything to say. */
typedef struct {
    int dimensions;
    bool retakes, decisions;
} variety;

ui_value ui_record_flags(const tailor_record *record, const char *flags[UI_MOST_FLAGS])
{
    size_t count = 0;
    if (*record->outcome.flag)
        flags[count++] = record->outcome.flag;
    if (record->overdue)
        flags[count++] = "overdue";
    if (record->misfits)
        flags[count++] = "misfit";
    if (record->rushed)
        flags[count++] = "rapid_guessing";
    if (record->rescorings > 0)
        flags[count++] = "rescored";
    return ui_texts(flags, count);
}

static variety variety_of(const GArray *records)
{
    variety found = {.dimensions = 1};
    for (guint i = 0; i < records->len; i++) {
        const tailor_record *record = &g_array_index(records, tailor_record, i);
        found.dimensions = MAX(found.dimensions, record->outcome.dimensions);
        found.retakes |= record->session.attempt > 1;
        found.decisions |= record->outcome.decision != TAILOR_NO_DECISION;
    }
    return found;
}

static void add_columns(ui_table *table, variety found)
{
    bool single = found.dimensions == 1;
    const char *const columns[][2] = {{"examinee", "Examinee"},
                                      {"attempt", found.retakes ? "Attempt" : NULL},
                                      {"status", "Status"},
                                      {"theta", single ? "Theta" : NULL},
                                      {"se", single ? "SE" : NULL},
                                      {"length", "Items"},
                                      {"score", single ? "Score" : NULL},
                                      {"score_low", NULL},
                                      {"score_high", NULL},
                                      {"decision", found.decisions ? "Decision" : NULL},
                                      {"stop_reason", "Stopped"},
                                      {"started", NULL},
                                      {"minutes", "Minutes"},
                                      {"fit", NULL},
                                      {"rapid_answers", NULL},
                                      {"original_theta", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        ui_table_column(table, columns[i][0], columns[i][1]);
    for (int trait = 1; !single && trait <= found.dimensions; trait++) {
        const char *const names[][2] = {{"theta", "Theta"}, {"se", "SE"}, {"score", NULL}};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *key = g_strdup_printf("%s%d", names[i][0], trait);
            g_autofree char *label =
                names[i][1] ? g_strdup_printf("%s %d", names[i][1], trait) : NULL;
            ui_table_column(table, key, label);
        }
    }
    ui_table_column(table, "flags", "Flags");
}

static void add_traits(ui_table *table, const tailor_record *record, int dimensions)
{
    const tailor_outcome *outcome = &record->outcome;
    for (int i = 0; dimensions > 1 && i < dimensions; i++) {
        double theta = i < outcome->dimensions ? outcome->traits[i] : NAN;
        ui_table_add(table, ui_number(theta, 2));
        ui_table_add(table, ui_number(isnan(theta) ? NAN : outcome->trait_errors[i], 2));
        ui_table_add(table,
                     ui_number(tailor_scaled_score(record->session.settings, theta, 0).score, 1));
    }
}

static void add_row(ui_table *table, const tailor_record *record, int dimensions)
{
    const tailor_session *session = &record->session;
    const tailor_outcome *outcome = &record->outcome;
    tailor_scaled scaled =
        tailor_scaled_score(session->settings, outcome->theta, outcome->trait_errors[0]);
    int decimals = tailor_scale_decimals(session->settings);
    g_autofree char *decision = tailor_decision_text(session->settings, outcome->decision);
    g_autofree char *started = ui_moment_text(session->started_at);
    double minutes =
        session->ended_at ? (double)(session->ended_at - session->started_at) / 60000 : NAN;
    const ui_value values[] = {ui_text(session->examinee),
                               ui_integer(session->attempt),
                               ui_text(tailor_session_status_name(session->status)),
                               ui_number(outcome->theta, 3),
                               ui_number(outcome->se, 3),
                               ui_integer(outcome->length),
                               ui_number(scaled.score, decimals),
                               ui_number(scaled.low, decimals),
                               ui_number(scaled.high, decimals),
                               ui_text(decision),
                               ui_text(session->stop_reason),
                               ui_text(started),
                               ui_number(minutes, 1),
                               ui_number(outcome->fit, 2),
                               ui_count(record->rapid),
                               ui_number(record->original_theta, 3)};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        ui_table_add(table, values[i]);
    add_traits(table, record, dimensions);
    const char *flags[UI_MOST_FLAGS];
    ui_table_add(table, ui_record_flags(record, flags));
}

static tailor_status list_scores(const ui_arguments *arguments, tailor_exam *exam,
                                 tailor_error *err)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(tailor_record));
    tailor_status status = tailor_exam_records(exam, NULL, records, err);
    if (status != TAILOR_OK)
        return status;
    variety found = variety_of(records);
    ui_report *report = ui_report_new("Results");
    if (records->len == 0) {
        ui_report_note(report, "Nobody has begun this test yet.");
        ui_report_show(report, UI_IN_DATA);
    } else {
        const tailor_settings *latest =
            g_array_index(records, tailor_record, records->len - 1).session.settings;
        g_autofree char *sessions = ui_counted(records->len, "session");
        ui_report_note(report,
                       "%s. The latest design has D = %s and the estimator %s, and reports %s = %s "
                       "+ %s theta.",
                       sessions, tailor_settings_text(latest, "scale"),
                       tailor_settings_text(latest, "estimator"), tailor_scale_name(latest),
                       tailor_settings_text(latest, "score-mean"),
                       tailor_settings_text(latest, "score-sd"));
    }
    ui_table *table = ui_report_table(report, "sessions", NULL);
    ui_table_set_whole(table);
    add_columns(table, found);
    for (guint i = 0; i < records->len; i++)
        add_row(table, &g_array_index(records, tailor_record, i), found.dimensions);
    ui_report_print(report, arguments);
    return TAILOR_OK;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    bool session = ui_given(arguments, "examinee"), answers = ui_given(arguments, "answers");
    if (session && answers)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "give either --examinee or --answers");
    if (ui_given(arguments, "attempt") && !session)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--attempt needs --examinee");
    if (ui_given(arguments, "long") && !answers)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--long needs --answers");
    return ui_with_exam(arguments, TAILOR_EXAM_READ,
                        session   ? ui_results_session
                        : answers ? ui_results_answers
                                  : list_scores,
                        err);
}

const ui_command command_results = {
    .name = "results",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM",
    .summary = "list scores, one session's steps, or all the answers",
    .description =
        "Lists every session with the score that stands. The flag misfit marks a pattern of "
        "answers "
        "that the model finds very unlikely, and rapid_guessing one with many answers too quick "
        "to have been considered. Both invite a look at the session; neither is proof.",
    .examples =
        (const ui_example[]){{"tailor results exam.db --format csv", "scores for a spreadsheet"},
                             {"tailor results exam.db --examinee ada", "one session, step by step"},
                             {"tailor results exam.db --answers", "the matrix for another program"},
                             {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT,
    .run = run,
};
