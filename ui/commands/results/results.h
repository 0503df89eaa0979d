/* The three views of `results`. */
#ifndef UI_COMMANDS_RESULTS_RESULTS_H
#define UI_COMMANDS_RESULTS_RESULTS_H

#include "itembank/exam/records.h"
#include "ui/report/report.h"

tailor_status ui_results_session(const ui_arguments *arguments, tailor_exam *exam,
                                 tailor_error *err);
tailor_status ui_results_answers(const ui_arguments *arguments, tailor_exam *exam,
                                 tailor_error *err);

/* What deserves a look in this record, as a list of words. */
GPtrArray *ui_record_flags(const tailor_record *record);

#endif
