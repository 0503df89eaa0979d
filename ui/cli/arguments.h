/* A command's words, parsed and checked. command.h declares the getters. */
#ifndef UI_CLI_ARGUMENTS_H
#define UI_CLI_ARGUMENTS_H

#include "ui/cli/catalogue.h"

typedef struct {
    const ui_entry *entry;
    const char *value;
} ui_flag;

struct ui_arguments {
    const ui_command *command;
    GArray *entries;       /* of ui_entry: what the command takes */
    GArray *flags;         /* of ui_flag, in the order given */
    GPtrArray *operands;   /* of borrowed text */
    GPtrArray *attributes; /* the values of --attributes, and then NULL */
};

/* Borrows the words. Call ui_arguments_clear afterwards, whatever the status. */
tailor_status ui_arguments_parse(const ui_command *command, const char *const *words,
                                 ui_arguments *out, tailor_error *err);
void ui_arguments_clear(ui_arguments *arguments);

/* NULL if the command has no such option. Letter case is ignored, and '_' matches '-'. */
const ui_entry *ui_arguments_find(const ui_arguments *arguments, const char *name);
/* Every operand and UI_INPUT value. Free with g_ptr_array_unref. */
GPtrArray *ui_arguments_inputs(const ui_arguments *arguments);

#endif
