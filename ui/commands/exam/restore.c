#include "ui/commands/exam/storing.h"
#include "ui/report/report.h"

static const ui_option OPTIONS[] = {
    {"other-exam", UI_SWITCH, .help = "accept a COPY that was made from another exam"},
    {0},
};

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    g_autofree char *kept = NULL;
    tailor_status status = tailor_exam_restore(ui_operand(arguments, 0), ui_operand(arguments, 1),
                                               ui_given(arguments, "other-exam"), &kept, err);
    if (status != TAILOR_OK)
        return status;
    ui_report *report = ui_report_new(ui_operand(arguments, 0));
    ui_report_field(report, "restored_from", "Restored from", ui_text(ui_operand(arguments, 1)));
    ui_report_field(report, "kept_as", kept ? "The file before is kept as" : NULL, ui_text(kept));
    ui_report_print(report, arguments);
    return TAILOR_OK;
}

const ui_command command_exam_restore = {
    .name = "exam restore",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM COPY",
    .summary = "put a backup in the place of an exam file",
    .description =
        "Checks COPY and makes EXAM the same as it, even if EXAM is damaged or missing. The file "
        "that was there is kept as EXAM.before-restore-N, with any answers given since the backup. "
        "Refuses while somebody is taking the test, or if COPY is of another exam.",
    .examples =
        (const ui_example[]){{"tailor exam restore exam.db monday.db", "go back to Monday"}, {0}},
    .options = OPTIONS,
    .shared = UI_FORMAT,
    .run = run,
};
