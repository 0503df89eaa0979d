/* Several designs on the same examinees, side by side. */
#ifndef UI_COMMANDS_SIMULATE_COMPARISON_H
#define UI_COMMANDS_SIMULATE_COMPARISON_H

#include "tailor/simulate.h"
#include "ui/cli/setup.h"

/* One result per design of the setup. */
void ui_report_comparison(ui_report *report, const ui_setup *setup,
                          tailor_simulation *const *results);

#endif
