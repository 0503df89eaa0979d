/* Every command, and every option that each takes. */
#ifndef UI_CLI_CATALOGUE_H
#define UI_CLI_CATALOGUE_H

#include "itembank/text/read_options.h"
#include "ui/cli/command.h"

#include <glib.h>

/* NULL ends the list. */
extern const ui_command *const ui_commands[];

/* The commands by topic. Free with g_ptr_array_unref. */
GPtrArray *ui_commands_in_order(void);
const char *ui_topic_title(ui_topic topic);

typedef struct {
    ui_option option;
    const char *heading;               /* under which help lists it */
    const tailor_option *design;       /* NULL unless it is a design option */
    const tailor_read_option *reading; /* NULL unless it says how to read a file */
} ui_entry;

ui_entry ui_entry_of_design(const tailor_option *option);
ui_entry ui_entry_of_reading(const tailor_read_option *option);
/* An array of ui_entry: the command's own options, the shared ones, then the design's. */
GArray *ui_command_options(const ui_command *command);

/* A library's message with its options as flags: `coding = 1` becomes --coding 1. To be freed. */
char *ui_with_flags(const char *message);

#endif
