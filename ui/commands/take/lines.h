/* A session in lines of text, which the plain and JSON interfaces share. */
#ifndef UI_COMMANDS_TAKE_LINES_H
#define UI_COMMANDS_TAKE_LINES_H

#include "itembank/session/sitting.h"

typedef struct {
    /* Whether a person is typing at a terminal. If so, lines that came before a question was shown
     * are dropped; otherwise they wait their turn. */
    bool attended;
    /* Called before each section's clock starts. May be NULL. */
    void (*greet)(const tailor_view *view);
    void (*ask)(const tailor_sitting *sitting, bool show_estimate);
    /* Asks for the reply, once one would be taken. May be NULL. */
    void (*request)(const tailor_prompt *prompt);
    /* Says that the question's time has run out, and that a line will bring the next. */
    void (*lapse)(const tailor_view *view);
    /* Acts on one line: replies, or says what is wrong with it. TAILOR_DONE leaves the session. */
    tailor_status (*hear)(tailor_sitting *sitting, char *line, tailor_error *err);
    /* Called at the end of each section. */
    tailor_status (*conclude)(const tailor_sitting *sitting, tailor_error *err);
    /* Says that a line came during a pause, and was not taken. With NULL it waits instead. */
    void (*hold)(void);
} ui_dialogue;

tailor_status ui_dialogue_run(const ui_dialogue *dialogue, tailor_sitting *sitting,
                              bool show_estimate, tailor_error *err);

#endif
