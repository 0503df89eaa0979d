/* Parts that the session's screens and `watch` are made of. */
#ifndef UI_SCREENS_PANE_H
#define UI_SCREENS_PANE_H

#include "ui/screens/screen.h"

#include <glib.h>

/* The text for a UTF-8 terminal, or the one for any other. */
const char *ui_glyph(const char *unicode, const char *ascii);
void ui_put_repeated(int row, int column, int count, ui_role role, const char *glyph);
/* Draws text so that it ends just before this column, and returns its width. */
int ui_put_right(int row, int end, ui_role role, const char *text);
/* A line across the screen, with a text at each end. */
void ui_put_bar(int row, const char *left, const char *right);
/* A horizontal bar, filled to a fraction from 0 to 1. */
void ui_put_meter(int row, int column, int width, ui_role role, double fraction);

/* Wrapped lines, of which a scrolling window is shown. They are laid out afresh for every frame. */
typedef struct {
    GArray *lines;
    int width;
    int top;            /* the first line shown */
    int height;         /* as last drawn */
    bool right_to_left; /* labels hang to the right, and text without letters runs that way */
} ui_pane;

/* Empties the pane, but keeps its place. A pane starts as all zeros. */
void ui_pane_reset(ui_pane *pane, int width);
void ui_pane_clear(ui_pane *pane);
/* Adds a paragraph, with a label, which may be NULL, that hangs to its left. */
void ui_pane_add(ui_pane *pane, ui_role label_role, const char *label, ui_role role,
                 const char *text);
/* The same for a question's wording, with the emphasis that Markdown gives it. */
void ui_pane_wording(ui_pane *pane, ui_role label_role, const char *label, ui_role role,
                     const char *wording, bool is_markdown);
void ui_pane_text(ui_pane *pane, ui_role role, const char *text);
int ui_pane_length(const ui_pane *pane);
/* Draws a scroll bar to the right of a pane that does not fit. */
void ui_pane_draw(ui_pane *pane, int row, int column, int height);
bool ui_pane_overflows(const ui_pane *pane);
/* Returns whether it moved. */
bool ui_pane_scroll(ui_pane *pane, int lines);
/* How many lines a key scrolls the pane by; 0 for other keys. */
int ui_pane_step(const ui_pane *pane, ui_key key);

#endif
