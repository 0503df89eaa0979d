/* Copies an exam file that may be in use: a plain copy would miss what is still in its log. */
#include "itembank/exam/database.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static tailor_status copy_into(tailor_exam *exam, const char *path, const char *name,
                               tailor_error *err)
{
    sqlite3 *copy = NULL;
    int code = sqlite3_open(path, &copy);
    sqlite3_backup *backup =
        code == SQLITE_OK ? sqlite3_backup_init(copy, "main", exam->db, "main") : NULL;
    code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);
    sqlite3_close(copy);
    if (code != SQLITE_DONE)
        return tailor_fail(err, TAILOR_ERR_IO, "%s: cannot copy %s here: %s", name, exam->path,
                           sqlite3_errstr(code));
    return TAILOR_OK;
}

tailor_status tailor_exam_back_up(tailor_exam *exam, const char *path, tailor_error *err)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return tailor_fail(err, TAILOR_ERR_IO, "%s: exists already; give the copy a new name",
                           path);
    g_autofree char *temporary =
        g_strconcat(g_path_is_absolute(path) ? "" : "./", path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp(temporary);
    if (descriptor < 0)
        return tailor_fail(err, TAILOR_ERR_IO, "%s: %s", path, g_strerror(errno));
    close(descriptor);
    tailor_status status = copy_into(exam, temporary, path, err);
    if (status == TAILOR_OK && rename(temporary, path) != 0)
        status = tailor_fail(err, TAILOR_ERR_IO, "%s: %s", path, g_strerror(errno));
    if (status != TAILOR_OK)
        unlink(temporary);
    return status;
}
