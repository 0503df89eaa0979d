/* Output files that are whole or absent. Each is written under a temporary name, and takes its own
 * only when the whole command has succeeded: after an error or a signal none is left, and a file
 * of the same name is untouched. Devices and pipes, such as /dev/stdout, are written directly. */
#ifndef UI_CLI_OUTPUT_H
#define UI_CLI_OUTPUT_H

#include "ui/cli/command.h"

#include <glib.h>
#include <stdio.h>

/* Open outputs before long work, so that a bad path fails at once. The frame owns the stream: it
 * closes it and reports any failed write, so callers do neither. A path of NULL or "-" is standard
 * output. Refuses to overwrite an input of the command, another of its outputs or an exam file. */
tailor_status ui_output_open(const ui_arguments *arguments, const char *path, FILE **out,
                             tailor_error *err);
/* The same, for a file that only its owner may read, even if it replaces one that others could. */
tailor_status ui_output_open_private(const ui_arguments *arguments, const char *path, FILE **out,
                                     tailor_error *err);
/* As ui_output_open, for a file in a folder. The folder is made if need be, and removed again on
 * failure. */
tailor_status ui_output_open_in(const ui_arguments *arguments, const char *folder, const char *name,
                                FILE **out, tailor_error *err);

/* A stream that holds what is written to it, and hands it to standard output only on success. */
tailor_status ui_output_open_held(FILE **out, tailor_error *err);

/* Writes the text, remembering why if it cannot. Returns false once the stream has failed. If the
 * stream is a terminal, each line is made safe; ui_write_styled lets escape sequences through. */
bool ui_write(FILE *stream, const GString *text);
bool ui_write_styled(FILE *stream, const GString *text);
/* Flushes, and fails if any write to the stream has failed. name stands for it in the message. */
tailor_status ui_flush(FILE *stream, const char *name, tailor_error *err);

/* Fails if the shell has pointed standard output at one of the command's inputs. */
tailor_status ui_output_check_standard(const ui_arguments *arguments, tailor_error *err);
/* Closes every open output and gives it its name. The frame calls this after a successful command;
 * call it earlier to keep files whatever follows, or before saying that they were written. */
tailor_status ui_outputs_commit(tailor_error *err);
/* Closes and removes every open output. */
void ui_outputs_discard(void);

#endif
