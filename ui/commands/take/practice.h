/* A live test that is recorded nowhere. */
#ifndef UI_COMMANDS_TAKE_PRACTICE_H
#define UI_COMMANDS_TAKE_PRACTICE_H

#include "itembank/questions/questions.h"
#include "tailor/settings.h"
#include "ui/commands/take/interfaces.h"

/* Runs the full-screen session. With show_estimate it draws the estimate after each answer. */
tailor_status ui_practice_test(const tailor_questions *questions, const tailor_settings *settings,
                               bool show_estimate, tailor_error *err);
/* The same in any interface. */
tailor_status ui_practice_in(ui_interface *interface, const tailor_questions *questions,
                             const tailor_settings *settings, bool show_estimate,
                             tailor_error *err);

#endif
