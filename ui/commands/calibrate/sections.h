/* How an analysis is shown. */
#ifndef UI_COMMANDS_CALIBRATE_SECTIONS_H
#define UI_COMMANDS_CALIBRATE_SECTIONS_H

#include "ui/commands/calibrate/methods.h"

void ui_report_posterior(const ui_analysis *analysis, ui_report *report);
void ui_write_draws(const ui_analysis *analysis, FILE *stream);
void ui_report_checks(const ui_analysis *analysis, ui_report *report);

#endif
