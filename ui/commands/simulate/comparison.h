/* Several designs on the same examinees, side by side. */
#ifndef UI_COMMANDS_SIMULATE_COMPARISON_H
#define UI_COMMANDS_SIMULATE_COMPARISON_H

#include "sims/simulation/pairing.h"
#include "ui/cli/setup.h"

typedef struct {
    sim_result *result;
    sim_difference difference; /* from the first design */
} ui_outcome;

/* One outcome per design of the setup. */
void ui_report_comparison(ui_report *report, const ui_setup *setup, const ui_outcome *outcomes);

#endif
