/* A private folder of many files, which take their names only once all are written. Writing it
 * again removes the files of the time before, and no others. A process has one at a time. */
#ifndef UI_CLI_FOLDER_H
#define UI_CLI_FOLDER_H

#include "tailor/error.h"

#include <stdio.h>

typedef struct ui_folder ui_folder;

/* The folder must be new, empty, or one that was written in this way. It will get at most this
 * many files. Close it whether or not this succeeds. */
tailor_status ui_folder_open(const char *path, size_t most_files, ui_folder **out,
                             tailor_error *err);
/* Removes whatever has not been committed. Accepts NULL. */
void ui_folder_close(ui_folder *folder);

/* Starts a file, in a subfolder unless that is NULL, and ends the one before. The folder owns the
 * stream. Neither name may come from users except through ui_file_name_for. */
tailor_status ui_folder_add(ui_folder *folder, const char *subfolder, const char *name, FILE **out,
                            tailor_error *err);
tailor_status ui_folder_commit(ui_folder *folder, tailor_error *err);

/* A harmless name for a file, which differs for each id. Free with g_free. */
char *ui_file_name_for(const char *id, const char *ending);

#endif
