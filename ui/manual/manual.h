/* Documents made from the tables of commands and options, each written to standard output. */
#ifndef UI_MANUAL_MANUAL_H
#define UI_MANUAL_MANUAL_H

#include "ui/cli/help.h"

void manual_write_markdown(void);
void manual_write_man(void);
void manual_write_bash(void);
void manual_write_zsh(void);

/* How one markup shows each part of the reference. Text is plain, and the markup escapes it. */
typedef struct {
    void (*section)(const char *title);
    void (*subsection)(const char *title);
    void (*paragraph)(const char *text);
    void (*usage)(const char *line);
    /* first is set on the entry that opens a list, whose columns are named by heading. */
    void (*entry)(const char *heading, bool first, const char *term, const char *meaning);
} manual_markup;

void manual_write_reference(const manual_markup *markup);

/* The text with each "from" replaced by its "to", in order; NULL ends the pairs. Free with g_free.
 */
char *manual_replace(const char *text, const char *const *pairs);

#endif
