/* Right-to-left text. A terminal shows characters from left to right as they come, so each line
 * is put in visual order first, by Unicode's bidirectional algorithm (UAX #9). */
#ifndef UI_SCREENS_BIDI_H
#define UI_SCREENS_BIDI_H

#include <glib.h>
#include <stdbool.h>

/* The direction of the first letter, or otherwise if there is none. The text is valid UTF-8. */
bool ui_is_right_to_left(const char *text, bool otherwise);

/* A line of a paragraph with this direction in visual order, with brackets mirrored and Arabic
 * letters joined. NULL if it needs no change. *styles, a byte for each of the line's, is replaced
 * to match; either pointer may be NULL. Free with g_free. */
char *ui_visual_order(const char *line, bool right_to_left, guint8 **styles);

#endif
