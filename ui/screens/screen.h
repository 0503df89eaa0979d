/* A full-screen ncurses session. The terminal is restored however the process ends. */
#ifndef UI_SCREENS_SCREEN_H
#define UI_SCREENS_SCREEN_H

#include "tailor/error.h"
#include "ui/report/chart.h"
#include "ui/screens/keyboard.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

/* Fails unless standard input and output are a terminal that can move its cursor. */
tailor_status ui_screen_open(tailor_error *err);
/* May be called twice. */
void ui_screen_close(void);
bool ui_screen_is_open(void);
/* Whether the terminal's character set has all of this text. */
bool ui_screen_can_show(const char *text);

/* Sends what was drawn on stdscr, as one frame. */
void ui_screen_show(void);
/* The same for a new page, which must not get the keys that were pressed before it was seen. See
 * ui_keyboard_drop_early. */
void ui_screen_show_new(int quiet_ms);
/* Shows the screen and waits. A resize is KEY_RESIZE. Fails when the terminal has gone. */
tailor_status ui_read_key(int wait_ms, ui_key *out, tailor_error *err);

typedef enum {
    UI_ROLE_PLAIN,
    UI_ROLE_BAR, /* title and status lines */
    UI_ROLE_HEADING,
    UI_ROLE_MUTED,
    UI_ROLE_ACCENT,
    UI_ROLE_SELECTED,
    UI_ROLE_GOOD,
    UI_ROLE_WARNING,
} ui_role;

/* Attributes that also work without colour; NO_COLOR is honoured. */
attr_t ui_screen_style(ui_role role);
/* Draws text on stdscr, made safe and cut to width. Returns the columns used. */
int ui_screen_put(int row, int column, int width, ui_role role, const char *text);
/* The same in other attributes, for text that is already in visual order. */
int ui_screen_put_styled(int row, int column, int width, attr_t style, const char *text);
/* Draws a chart, without its title, in a box of stdscr. */
void ui_screen_chart(const ui_chart *chart, int row, int column, int width, int height);

#endif
