#include "itembank/exam/records.h"
#include "ui/commands/exam/storing.h"
#include "ui/report/report.h"

static const ui_option OPTIONS[] = {
    {"all", UI_SWITCH, .help = "close every open session"},
    {"abandon", UI_SWITCH, .help = "give no score and use no attempt; the answers are kept"},
    {"undo", UI_SWITCH, .help = "put back the examinee's session that was closed or abandoned"},
    {0},
};

static tailor_status close_sessions(const ui_arguments *arguments, tailor_exam *exam,
                                    tailor_error *err)
{
    bool abandon = ui_given(arguments, "abandon");
    size_t ended;
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(tailor_difference));
    tailor_status status =
        tailor_exam_end_sessions(exam, ui_operand(arguments, 1), abandon, &ended, problems, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report = ui_report_new(ui_operand(arguments, 0));
    ui_report_field(report, "sessions",
                    abandon ? "Sessions abandoned" : "Sessions closed and scored", ui_count(ended));
    if (abandon && ui_operand(arguments, 1))
        ui_report_note(report, "`tailor exam close --undo` puts it back.");
    return ui_print_with_problems(
        report, arguments, problems,
        "could not be scored; `tailor exam close --abandon` allows a new start", err);
}

static tailor_status undo(const ui_arguments *arguments, tailor_exam *exam, tailor_error *err)
{
    tailor_session session;
    tailor_status status = tailor_exam_reinstate(exam, ui_operand(arguments, 1), &session, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report = ui_report_new("Session reinstated");
    ui_report_field(report, "examinee", "Examinee", ui_text(session.examinee));
    ui_report_field(report, "attempt", "Attempt", ui_integer(session.attempt));
    ui_report_field(report, "status", "Status",
                    ui_text(tailor_session_status_name(session.status)));
    ui_report_print(report, arguments);
    return TAILOR_OK;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    if (ui_given(arguments, "all") == (ui_operand(arguments, 1) != NULL))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "name either one examinee or --all");
    if (!ui_given(arguments, "undo"))
        return ui_with_exam(arguments, TAILOR_EXAM_WRITE, close_sessions, err);
    if (ui_given(arguments, "all"))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "--undo needs the name of one examinee");
    return ui_with_exam(arguments, TAILOR_EXAM_WRITE, undo, err);
}

const ui_command command_exam_close = {
    .name = "exam close",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM [EXAMINEE]",
    .summary = "end sessions that were left open, or void one",
    .description =
        "Scores an open session on the answers given so far, as if its time had run out. With "
        "--abandon it gets no score, and the examinee can start afresh; that also voids a named "
        "examinee's last session after it has finished. --undo takes either back.",
    .examples =
        (const ui_example[]){{"tailor exam close exam.db --all", "at the end of the day"},
                             {"tailor exam close exam.db ada --abandon", "let ada start again"},
                             {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT,
    .run = run,
};
