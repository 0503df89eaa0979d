/* A full-screen ncurses session. The terminal is restored however the process ends. */
#ifndef UI_SCREENS_SCREEN_H
#define UI_SCREENS_SCREEN_H

#include "tailor/error.h"
#include "ui/report/chart.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

/* Sets cbreak, noecho, keypad, a hidden cursor and a short Escape delay on stdscr. Fails unless
 * standard input and output are a terminal that can move its cursor. A resize is KEY_RESIZE. */
tailor_status ui_screen_open(tailor_error *err);
/* May be called twice. */
void ui_screen_close(void);
bool ui_screen_is_open(void);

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
/* Draws a chart, without its title, in a box of stdscr. */
void ui_screen_chart(const ui_chart *chart, int row, int column, int width, int height);

#endif
