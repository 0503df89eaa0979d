/* Design files: INI text whose keys are the design options. */
#ifndef TAILOR_DESIGN_FILE_H
#define TAILOR_DESIGN_FILE_H

#include "tailor/questions.h"
#include "tailor/read_options.h"
#include "tailor/settings.h"

TAILOR_BEGIN_DECLS

/* Sets the options that the file names, and leaves the others. An empty value restores the
 * default. options, of which only the encoding matters, may be NULL. */
tailor_status tailor_design_file_read(const char *path, const tailor_read_options *options,
                                      tailor_settings *settings, tailor_error *err);
/* The same from memory; name stands for the file in messages. */
tailor_status tailor_design_file_parse(const char *name, const char *text,
                                       tailor_settings *settings, tailor_error *err);
/* A design file of the options that are set. The caller frees it with free. */
char *tailor_design_file_text(const tailor_settings *settings);

/* Sets what the bank's file says of the design, unless the settings say it already: its scale
 * constant, its population as the prior, and its traits' correlations. The command does this before
 * it reads a design file. */
tailor_status tailor_settings_from_questions(tailor_settings *settings,
                                             const tailor_questions *questions, tailor_error *err);

/* The option scale for tailor_questions_to_bank: 0 unless it was set. */
double tailor_settings_named_scale(const tailor_settings *settings);

TAILOR_END_DECLS

#endif
