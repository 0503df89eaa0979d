/* The part of "tailor bank check" that is about the blueprint. */
#ifndef UI_COMMANDS_BANK_CHECK_BLUEPRINT_H
#define UI_COMMANDS_BANK_CHECK_BLUEPRINT_H

#include "tailor/check.h"
#include "ui/report/report.h"

void ui_report_blueprint_review(ui_report *report, const tailor_bank_check *check);

#endif
