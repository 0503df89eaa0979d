#include "ui/commands/exam/storing.h"

static tailor_status back_up(const ui_arguments *arguments, tailor_exam *exam, tailor_error *err)
{
    return tailor_exam_back_up(exam, ui_operand(arguments, 1), err);
}

static tailor_status run(const ui_arguments *arguments, tailor_error *err)
{
    return ui_with_exam(arguments, TAILOR_EXAM_READ, back_up, err);
}

const ui_command command_exam_backup = {
    .name = "exam backup",
    .topic = UI_TOPIC_DELIVERY,
    .operands = "EXAM COPY",
    .summary = "copy an exam file safely, even while it is in use",
    .description =
        "Writes one complete, private file, and never replaces one. `tailor exam restore` puts it "
        "back.",
    .examples = (const ui_example[]){{"tailor exam backup exam.db monday.db", "keep a copy"}, {0}},
    .run = run,
};
