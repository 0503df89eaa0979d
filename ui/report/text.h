/* Text for a terminal. All text is UTF-8; widths are in columns. Free results with g_free. */
#ifndef UI_REPORT_TEXT_H
#define UI_REPORT_TEXT_H

#include <stdbool.h>

/* Users' text as one harmless line: tabs and line ends become spaces; other control characters,
 * direction overrides and invalid bytes become U+FFFD. NULL gives "". */
char *ui_text_safe(const char *text);
int ui_text_width(const char *text);
/* Safe, and cut with an ellipsis if it is wider than width. */
char *ui_text_fit(const char *text, int width);
/* Safe lines no wider than width, broken at line ends, spaces and between wide characters.
 * Free with g_strfreev. */
char **ui_text_wrap(const char *text, int width);

/* Whether the locale can show more than ASCII. */
bool ui_unicode(void);
/* False under NO_COLOR, and on a dumb terminal. */
bool ui_colour_wanted(void);
/* The width of standard output: COLUMNS, else the terminal's, else 100. */
int ui_columns(void);
int ui_columns_of(int descriptor);

/* A safe line on standard error. */
__attribute__((format(printf, 1, 2))) void ui_note(const char *format, ...);

#endif
