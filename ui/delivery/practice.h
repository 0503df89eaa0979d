/* A live test that is recorded nowhere. */
#ifndef UI_DELIVERY_PRACTICE_H
#define UI_DELIVERY_PRACTICE_H

#include "itembank/files/questions.h"
#include "tailor/settings.h"

/* Runs the full-screen session. With show_estimate it draws the estimate after each answer. */
tailor_status ui_practice_test(const tailor_questions *questions, const tailor_settings *settings,
                               bool show_estimate, tailor_error *err);

#endif
