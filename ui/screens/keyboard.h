/* Input from the terminal, for the full screen and for plain lines.
 *
 * A key counts only if it was pressed after its question was shown. So a question is followed by a
 * query, which the terminal answers once it has had the question, and all input ahead of that
 * answer is dropped, however slow the link. */
#ifndef UI_SCREENS_KEYBOARD_H
#define UI_SCREENS_KEYBOARD_H

#include "ui/screens/sequences.h"

typedef enum { UI_NO_KEY, UI_KEY, UI_HUNG_UP } ui_arrival;

/* Whether standard input and output are a terminal of a known type that can move its cursor. */
bool ui_terminal_is_capable(void);
/* Whether it also takes ECMA-48's sequences, and so ignores those that it does not know. */
bool ui_terminal_is_ansi(void);

/* Waits for a key, with bytes beyond ASCII one at a time. A signal ends the wait. */
ui_arrival ui_keyboard_read(int wait_ms, ui_key *out);
/* Sends the query, if the terminal is of a type that may answer. */
void ui_keyboard_query(void);
/* Drops the input ahead of the answers to all queries. If there was any, more may be on its way,
 * so input is then dropped until it pauses. It must in any case pause for quiet_ms. */
void ui_keyboard_drop_early(int quiet_ms);
/* Both of the above, for a terminal that is gathering lines. */
void ui_keyboard_drop_early_lines(void);
/* After an Enter: whether it goes on repeating. Drops the repeats. */
bool ui_keyboard_is_held(void);
/* Takes sequences out of a line that the terminal gathered. */
void ui_keyboard_clean_line(char *line);

/* From now on Ctrl-Z is only noted, so that the caller can first let go of what it holds. */
void ui_keyboard_defer_suspension(void);
bool ui_keyboard_suspension_due(void);
/* Stops the process, and returns once it is in the foreground again. */
void ui_keyboard_suspend(void);

#endif
