/* simulate --trace. */
#ifndef UI_COMMANDS_SIMULATE_TRACE_H
#define UI_COMMANDS_SIMULATE_TRACE_H

#include "ui/commands/simulate/examinees.h"

/* Prints the test of the examinee that --examinee names, or of the first. */
tailor_status ui_print_trace(const ui_arguments *arguments, const ui_setup *setup,
                             const ui_examinees *examinees, tailor_error *err);

#endif
