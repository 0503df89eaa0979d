#include "ui/commands/take/practice.h"

#include "ui/screens/language.h"

tailor_status ui_practice_test(const tailor_questions *questions, const tailor_settings *settings,
                               bool show_estimate, tailor_error *err)
{
    return ui_practice_in(ui_sit_screen, questions, settings, show_estimate, err);
}

tailor_status ui_practice_in(ui_interface *interface, const tailor_questions *questions,
                             const tailor_settings *settings, bool show_estimate, tailor_error *err)
{
    ui_language_choose(settings);
    tailor_sitting_request request = {.examinee = "practice",
                                      .settings = settings,
                                      .needs_wording = true,
                                      .wants_trail = show_estimate};
    tailor_exam *exam = NULL;
    tailor_sitting *sitting = NULL;
    tailor_exam_changes changes;
    tailor_status status = tailor_exam_open("the practice test", TAILOR_EXAM_MEMORY, &exam, err);
    if (status == TAILOR_OK)
        status = tailor_exam_store(exam, questions, settings, &changes, err);
    if (status == TAILOR_OK)
        status = tailor_sitting_open(exam, &request, &sitting, err);
    if (status == TAILOR_OK)
        status = interface(sitting, show_estimate, err);
    tailor_sitting_close(sitting);
    tailor_exam_close(exam);
    return status;
}
