/* Writes design files. */
#ifndef TAILOR_BANKS_DESIGN_FILE_H
#define TAILOR_BANKS_DESIGN_FILE_H

#include "itembank/text/read_options.h"
#include "tailor/design_file.h"

#include <glib.h>

/* Appends the options that are set, in the table's order: equal settings give equal text. */
void tailor_design_file_write(const tailor_settings *settings, GString *out);

#endif
