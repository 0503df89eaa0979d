/* Writes and edits designs. */
#ifndef TAILOR_BANKS_DESIGN_FILE_H
#define TAILOR_BANKS_DESIGN_FILE_H

#include "itembank/text/read_options.h"
#include "tailor/design_file.h"

#include <glib.h>

/* Sets an option as a user gave it. The blueprint may be a table's path, which is relative to the
 * file beside, unless that is NULL; or "none". */
tailor_status tailor_design_set(tailor_settings *settings, const tailor_option *option,
                                const char *value, const char *beside,
                                const tailor_read_options *options, tailor_error *err);
/* The same as one section's own option, unless section is NULL. */
tailor_status tailor_design_set_in(tailor_settings *settings, const char *section,
                                   const tailor_option *option, const char *value,
                                   const char *beside, const tailor_read_options *options,
                                   tailor_error *err);

/* Appends the options that are set, in the table's order: equal settings give equal text. */
void tailor_design_file_write(const tailor_settings *settings, GString *out);

/* Takes these item ids out of the options that list items, and appends the name of each option that
 * changed. A set that is left with one item goes too. */
tailor_status tailor_design_forget_items(tailor_settings *settings, GHashTable *ids,
                                         GPtrArray *changed, tailor_error *err);

#endif
