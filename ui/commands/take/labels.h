/* What options are called on a terminal, and which one a typed text names. Typing an option's own
 * text never chooses another. */
#ifndef UI_COMMANDS_TAKE_LABELS_H
#define UI_COMMANDS_TAKE_LABELS_H

#include "itembank/session/sitting.h"

/* The first option's label: '1' for numbers, or a capital from which letters run on. No label is
 * what another option says, if that can be avoided. */
char ui_first_label(const tailor_prompt *prompt, bool prefers_numbers);
/* Options count from 1, and 0 is none. */
int ui_option_labelled(const tailor_prompt *prompt, char first_label, const char *typed);
int ui_option_saying(const tailor_prompt *prompt, const char *typed);
/* Whether some option's text begins so. */
bool ui_option_begins(const tailor_prompt *prompt, const char *typed);

#endif
