/* The three ways to sit a test. Each takes an open sitting to its end, or until the examinee
 * leaves. */
#ifndef UI_COMMANDS_TAKE_INTERFACES_H
#define UI_COMMANDS_TAKE_INTERFACES_H

#include "itembank/session/sitting.h"

tailor_status ui_sit_screen(tailor_sitting *sitting, bool show_estimate, tailor_error *err);
tailor_status ui_sit_plain(tailor_sitting *sitting, bool show_estimate, tailor_error *err);
tailor_status ui_sit_json(tailor_sitting *sitting, bool show_estimate, tailor_error *err);

/* Prints every question in plain lines, and skips it. */
tailor_status ui_print_questions(tailor_sitting *sitting, bool show_estimate, tailor_error *err);

typedef tailor_status ui_interface(tailor_sitting *sitting, bool show_estimate, tailor_error *err);

#endif
