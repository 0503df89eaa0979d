/* Reads blueprints, and the tables of attributes that they ask about. docs/blueprints.md has the
 * layouts. */
#ifndef TAILOR_BLUEPRINT_FILE_H
#define TAILOR_BLUEPRINT_FILE_H

#include "tailor/questions.h"
#include "tailor/read_options.h"
#include "tailor/settings.h"

TAILOR_BEGIN_DECLS

/* Sets the option "blueprint" to the table's rules. options may be NULL. */
tailor_status tailor_blueprint_file_read(const char *path, const tailor_read_options *options,
                                         tailor_settings *settings, tailor_error *err);
/* The settings' blueprint as a table that reads back the same, or NULL if they have none. The
 * caller frees it with free. */
char *tailor_blueprint_file_text(const tailor_settings *settings);

/* Joins the tables that options->attributes names. tailor_questions_read does this itself. */
tailor_status tailor_questions_join_attributes(tailor_questions *questions,
                                               const tailor_read_options *options,
                                               tailor_error *err);

TAILOR_END_DECLS

#endif
