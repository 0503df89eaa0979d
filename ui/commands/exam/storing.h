/* The steps of every command that changes an exam file's bank or design. */
#ifndef UI_COMMANDS_EXAM_STORING_H
#define UI_COMMANDS_EXAM_STORING_H

#include "itembank/exam/exam.h"
#include "ui/cli/command.h"
#include "ui/report/report.h"

#include <glib.h>

typedef struct {
    const char *path;
    tailor_exam *exam;           /* NULL while the file is yet to be made */
    tailor_questions *questions; /* NULL if none are stored yet */
    tailor_settings *settings;
    size_t guessed;      /* questions to which the change gave first guesses */
    GPtrArray *warnings; /* from checking the design */
} ui_draft;

/* Runs change on a draft of the file's contents, whose first operand names it. Unless that returns
 * TAILOR_DONE or fails, checks the draft, derives its exposure parameters, stores it and reports.
 */
tailor_status ui_change_exam(const ui_arguments *arguments, tailor_exam_mode mode,
                             tailor_status (*change)(const ui_arguments *arguments, ui_draft *draft,
                                                     tailor_error *err),
                             tailor_error *err);

/* Runs a command on the open exam file that its first operand names. */
tailor_status ui_with_exam(const ui_arguments *arguments, tailor_exam_mode mode,
                           tailor_status (*run)(const ui_arguments *arguments, tailor_exam *exam,
                                                tailor_error *err),
                           tailor_error *err);

/* Prints the report with a warning for each tailor_difference. If there are any, it then fails with
 * a message that ends in the consequence. */
tailor_status ui_print_with_problems(ui_report *report, const ui_arguments *arguments,
                                     const GArray *problems, const char *consequence,
                                     tailor_error *err);

/* Adds a warning if any tailor_record has a score that awaits a rescoring. */
void ui_warn_of_old_keys(ui_report *report, const GArray *records);

#endif
