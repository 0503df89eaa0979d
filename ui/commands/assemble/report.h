/* The description of assembled forms. */
#ifndef UI_COMMANDS_ASSEMBLE_REPORT_H
#define UI_COMMANDS_ASSEMBLE_REPORT_H

#include "tailor/assemble.h"
#include "ui/cli/setup.h"

ui_report *ui_report_assembly(const ui_setup *setup, const tailor_assembly *assembly);

#endif
