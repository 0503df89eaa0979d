/* Help, written to standard output from the commands' descriptors. */
#ifndef UI_CLI_HELP_H
#define UI_CLI_HELP_H

#include "ui/cli/catalogue.h"

extern const char UI_TAGLINE[];

/* Every command or, given a first word such as "bank", those that start with it. */
void ui_help_list(const char *family);
void ui_help_command(const ui_command *command);

/* Whether the command's name is this word and one more. */
bool ui_command_in_family(const ui_command *command, const char *family);
/* The description, or failing that the summary. Free with g_strfreev. */
char **ui_command_paragraphs(const ui_command *command);
/* "tailor take EXAM --examinee ID [OPTION...]". Free each of these with g_free. */
char *ui_command_usage(const ui_command *command);
/* "--seed N". A long list of choices is left to the explanation. */
char *ui_option_synopsis(const ui_option *option);
/* The help with any long list of choices, and the default. */
char *ui_option_explanation(const ui_option *option);

#endif
