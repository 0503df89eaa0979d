/* Several designs on the same examinees, side by side. */
#ifndef UI_COMMANDS_SIMULATE_COMPARISON_H
#define UI_COMMANDS_SIMULATE_COMPARISON_H

#include "tailor/simulate.h"
#include "ui/cli/setup.h"

/* One result per design of the setup. */
void ui_report_comparison(ui_report *report, const ui_setup *setup,
                          tailor_simulation *const *results);

/* A table of sections, and one section's rows and warnings: a row for each design. */
ui_table *ui_sections_table(ui_report *report, bool several_designs);
void ui_sections_add(ui_report *report, ui_table *table, const ui_setup *section,
                     tailor_simulation *const *results);

#endif
