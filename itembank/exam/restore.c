/* Puts a backup in the place of an exam file. The old file may be damaged, so it is never
 * written, and never deleted: it is renamed together with its journal or log. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "itembank/exam/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* An exam is known by the millisecond in which its first bank was stored. */
#define BIRTH "SELECT created_at FROM banks ORDER BY id LIMIT 1"

/* 0 if the file cannot tell. Read as immutable, it is neither locked nor given its journal. */
static int64_t birth_of(const char *path)
{
    sqlite3 *db = NULL;
    sqlite3_stmt *row = NULL;
    bool known = tailor_is_exam_file(path) &&
                 db_open_path(path, "?immutable=1", SQLITE_OPEN_READONLY, &db) == SQLITE_OK &&
                 sqlite3_prepare_v2(db, BIRTH, -1, &row, NULL) == SQLITE_OK &&
                 sqlite3_step(row) == SQLITE_ROW;
    int64_t birth = known ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_finalize(row);
    sqlite3_close(db);
    return birth;
}

static tailor_status check_backup(tailor_exam *backup, const char *path, bool any_exam,
                                  tailor_error *err)
{
    if (db_is_named(backup, path))
        return tailor_fail(err, TAILOR_ERR_DATA, "%s: is the exam file itself; name a backup of it",
                           backup->path);
    int64_t birth = any_exam ? 0 : birth_of(path);
    db_read(backup);
    if (!db_is_sound(backup))
        db_damaged(backup, "it fails SQLite's integrity check");
    if (birth && birth != db_integer(backup, BIRTH))
        db_fail(backup,
                "is a backup of another exam than %s; to put it there all the same, add "
                "--other-exam",
                path);
    return db_end(backup, TAILOR_OK, err);
}

/* A lock on every byte meets those of examinees and of SQLite alike. *out is -1 without a file. */
static tailor_status lock_out_others(const char *path, int *out, tailor_error *err)
{
    *out = open(path, O_RDWR | O_CLOEXEC);
    if (*out < 0 && errno == ENOENT)
        return TAILOR_OK;
    struct stat status;
    if (*out >= 0 && fstat(*out, &status) == 0 && !S_ISREG(status.st_mode))
        return tailor_fail(err, TAILOR_ERR_IO, "%s: not an exam file", path);
    if (*out >= 0 && exam_lock_range(*out, 0, 0))
        return TAILOR_OK;
    if (errno == EAGAIN)
        return tailor_fail(err, TAILOR_ERR_IO,
                           "%s: in use; restore it once nobody is taking the test, which `tailor "
                           "watch` shows",
                           path);
    return tailor_fail(err, TAILOR_ERR_IO, "%s: %s", path, g_strerror(errno));
}

static bool any_exists(const char *path)
{
    bool exists = false;
    for (const char *const *ending = EXAM_FILE_ENDINGS; *ending; ending++) {
        g_autofree char *name = g_strconcat(path, *ending, NULL);
        exists |= access(name, F_OK) == 0;
    }
    return exists;
}

static tailor_status set_aside(const char *path, char **kept, tailor_error *err)
{
    for (int number = 1; !*kept || any_exists(*kept); number++) {
        g_free(*kept);
        *kept = g_strdup_printf("%s.before-restore-%d", path, number);
    }
    for (const char *const *ending = EXAM_FILE_ENDINGS; *ending; ending++) {
        g_autofree char *from = g_strconcat(path, *ending, NULL);
        g_autofree char *to = g_strconcat(*kept, *ending, NULL);
        if (rename(from, to) != 0 && errno != ENOENT)
            return tailor_fail(err, TAILOR_ERR_IO, "%s: %s", from, g_strerror(errno));
    }
    return TAILOR_OK;
}

/* So that root can restore the file of the account that gives the test. */
static tailor_status inherit_access(int old, const exam_copy *copy, tailor_error *err)
{
    struct stat status;
    if (old < 0 ||
        (fstat(old, &status) == 0 && fchown(copy->descriptor, status.st_uid, status.st_gid) == 0 &&
         fchmod(copy->descriptor, status.st_mode & ACCESSPERMS) == 0))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_IO,
                       "%s: cannot keep its owner (%s); restore it as the owner", copy->path,
                       g_strerror(errno));
}

static tailor_status swap_in(const exam_copy *copy, char **kept, tailor_error *err)
{
    int old;
    tailor_status status = lock_out_others(copy->path, &old, err);
    if (status == TAILOR_OK)
        status = inherit_access(old, copy, err);
    if (status == TAILOR_OK && any_exists(copy->path))
        status = set_aside(copy->path, kept, err);
    if (status == TAILOR_OK)
        status = exam_copy_publish(copy, err);
    if (old >= 0)
        close(old);
    return status;
}

static tailor_status replace(const char *path, tailor_exam *backup, char **kept, tailor_error *err)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    exam_copy copy;
    tailor_status status = exam_copy_write(backup, path, &copy, err);
    if (status == TAILOR_OK)
        status = swap_in(&copy, kept, err);
    exam_copy_end(&copy);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

tailor_status tailor_exam_restore(const char *path, const char *backup_path, bool any_exam,
                                  char **kept, tailor_error *err)
{
    *kept = NULL;
    g_autofree char *target =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    tailor_exam *backup;
    tailor_status status = tailor_exam_open(backup_path, TAILOR_EXAM_READ, &backup, err);
    if (status == TAILOR_OK)
        status = check_backup(backup, path, any_exam, err);
    if (status == TAILOR_OK)
        status = replace(target ? target : path, backup, kept, err);
    tailor_exam_close(backup);
    return status;
}
