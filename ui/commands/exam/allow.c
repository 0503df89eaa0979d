#include "itembank/exam/records.h"
#include "ui/commands/exam/storing.h"
#include "ui/report/report.h"

static const ui_option OPTIONS[] = {
    {"extra-time", UI_NUMBER, "PERCENT", "lengthen both time limits: 50 is time and a half",
     .highest = 1000},
    {"add-minutes", UI_NUMBER, "N",
     "add time to a session that is open or ran out of time, as after a power cut",
     .highest = 100000},
    {"extra-attempts", UI_INTEGER, "N", "attempts beyond the design's limit", .highest = 100000},
    {"prior-mean", UI_NUMBER, "X",
     "the mean of their own prior, at which their first item is aimed", .lowest = -20,
     .highest = 20},
    {"prior-sd", UI_NUMBER, "X", "the SD of their own prior; 0 returns to the design's",
     .highest = 1000},
    {0},
};

static tailor_status allow(const ui_arguments *arguments, tailor_exam *exam, tailor_error *err)
{
    tailor_allowances allowances = {.extra_time = ui_get_number(arguments, "extra-time"),
                                    .extra_attempts = ui_get_number(arguments, "extra-attempts"),
                                    .prior_mean = ui_get_number(arguments, "prior-mean"),
                                    .prior_sd = ui_get_number(arguments, "prior-sd")};
    double minutes = ui_get_number(arguments, "add-minutes");
    tailor_allowed allowed;
    tailor_status status =
        tailor_exam_allow(exam, ui_operand(arguments, 1), &allowances, minutes, &allowed, err);
    if (status != TAILOR_OK)
        return status;
    bool own_prior = allowances.prior_sd > 0;
    ui_report *report = ui_report_new("Allowances");
    ui_report_field(report, "examinee", "Examinee", ui_text(ui_operand(arguments, 1)));
    ui_report_field(report, "extra_time", "Extra time (%)", ui_number(allowances.extra_time, 0));
    ui_report_field(report, "extra_attempts", "Extra attempts",
                    ui_integer((int64_t)allowances.extra_attempts));
    if (own_prior) {
        ui_report_field(report, "prior_mean", "Prior mean", ui_number(allowances.prior_mean, 2));
        ui_report_field(report, "prior_sd", "Prior SD", ui_number(allowances.prior_sd, 2));
    }
    if (minutes > 0)
        ui_report_field(report, "added_minutes", "Minutes added", ui_number(minutes, 1));
    ui_report_field(report, "new", NULL, ui_boolean(allowed.is_new));
    if (allowed.nearest)
        ui_report_warning(report, "'%s' is a new id in this exam. The nearest known one is '%s'.",
                          ui_operand(arguments, 1), allowed.nearest);
    else if (allowed.is_new)
        ui_report_note(report, "'%s' is a new id in this exam.", ui_operand(arguments, 1));
    if (allowed.reopened)
        ui_report_note(report, "The session is open again, and its score is withdrawn.");
    if (allowed.too_late)
        ui_report_warning(report, "Their last session has already run out of time, and its score "
                                  "stands. To reopen it, give --add-minutes too.");
    ui_report_print(report, arguments);
    return TAILOR_OK;
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    return ui_with_exam(arguments, TAILOR_EXAM_WRITE, allow, err);
}

const ui_command command_exam_allow = {
    .name = "exam allow",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM EXAMINEE",
    .summary = "give one examinee extra time, attempts or a prior",
    .description =
        "Sets the allowances that are given, and shows them all. The examinee need not have begun. "
        "Time reaches an open session; a prior applies from the next one.",
    .examples =
        (const ui_example[]){
            {"tailor exam allow exam.db ada --extra-time 25", "a quarter more time"},
            {"tailor exam allow exam.db ada --extra-attempts 1", "one retake"},
            {"tailor exam allow exam.db ada --prior-mean 1.2 --prior-sd 0.6",
             "start from last year's score"},
            {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT,
    .run = run,
};
