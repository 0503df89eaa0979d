/* A line of text being typed. */
#ifndef UI_SCREENS_FIELD_H
#define UI_SCREENS_FIELD_H

#include "ui/screens/pane.h"

typedef struct {
    GString *text;
    size_t cursor; /* in bytes */
} ui_field;

/* Returns whether the key is one that edits. The text stays within longest characters. */
bool ui_field_edit(ui_field *field, ui_key key, long longest);
/* Draws the part around the cursor, and returns the cursor's column. */
int ui_field_draw(const ui_field *field, int row, int column, int width);

#endif
