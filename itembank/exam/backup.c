/* Copies an exam file that may be in use: a plain copy could catch half of a commit. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "itembank/exam/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 20 };

static tailor_status failed(const char *path, tailor_error *err)
{
    if (errno == EEXIST)
        return tailor_fail(err, TAILOR_ERR_IO, "%s: exists already; give the copy a new name",
                           path);
    return tailor_fail(err, TAILOR_ERR_IO, "%s: %s", path, g_strerror(errno));
}

/* A file without a name vanishes however the process ends. FAT and NFS have no such files. */
static bool create(exam_copy *copy)
{
    g_autofree char *folder = g_path_get_dirname(copy->path);
    copy->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (copy->descriptor >= 0)
        return true;
    copy->temporary = g_strconcat(copy->path, ".XXXXXX", NULL);
    copy->descriptor = g_mkstemp(copy->temporary);
    return copy->descriptor >= 0;
}

static bool write_all(int descriptor, const unsigned char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written < 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

/* From the snapshot, so that a slow disk does not hold up the room. */
static bool write_contents(tailor_exam *exam, int descriptor)
{
    if (exam->snapshot) {
        sqlite3_int64 size = 0;
        const unsigned char *image =
            sqlite3_serialize(exam->db, "main", &size, SQLITE_SERIALIZE_NOCOPY);
        return write_all(descriptor, image, (size_t)size);
    }
    g_autofree unsigned char *chunk = g_malloc(CHUNK);
    ssize_t size;
    for (off_t at = 0; (size = pread(exam->descriptor, chunk, CHUNK, at)) > 0; at += size)
        if (!write_all(descriptor, chunk, (size_t)size))
            return false;
    return size == 0;
}

tailor_status exam_copy_write(tailor_exam *exam, const char *path, exam_copy *copy,
                              tailor_error *err)
{
    *copy = (exam_copy){.path = path, .descriptor = -1};
    db_read_all(exam);
    bool written =
        exam->status != TAILOR_OK || (create(copy) && write_contents(exam, copy->descriptor));
    tailor_status status = db_end(exam, written ? TAILOR_OK : failed(path, err), err);
    return status == TAILOR_OK && fsync(copy->descriptor) != 0 ? failed(path, err) : status;
}

static bool give_name(const exam_copy *copy)
{
    if (!copy->temporary) {
        g_autofree char *self = g_strdup_printf("/proc/self/fd/%d", copy->descriptor);
        return linkat(AT_FDCWD, self, AT_FDCWD, copy->path, AT_SYMLINK_FOLLOW) == 0;
    }
    /* NFS has only links, and FAT only renaming. */
    return renameat2(AT_FDCWD, copy->temporary, AT_FDCWD, copy->path, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(copy->temporary, copy->path) == 0);
}

tailor_status exam_copy_publish(const exam_copy *copy, tailor_error *err)
{
    if (!give_name(copy))
        return failed(copy->path, err);
    g_autofree char *name = g_path_get_dirname(copy->path);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* A folder that cannot be listed is synced with the rest of its disk. */
    bool synced = (folder >= 0 ? fsync(folder) : syncfs(copy->descriptor)) == 0;
    tailor_status status = synced ? TAILOR_OK : failed(copy->path, err);
    if (folder >= 0)
        close(folder);
    return status;
}

void exam_copy_end(exam_copy *copy)
{
    if (copy->descriptor >= 0) {
        close(copy->descriptor);
        if (copy->temporary)
            unlink(copy->temporary);
    }
    g_free(copy->temporary);
}

/* Another program would apply such a file to the copy, and a file elsewhere may still need it. */
static tailor_status check_vacant(const char *path, tailor_error *err)
{
    for (const char *const *ending = EXAM_FILE_ENDINGS; *ending; ending++) {
        g_autofree char *name = g_strconcat(path, *ending, NULL);
        if (g_file_test(name, G_FILE_TEST_EXISTS))
            return tailor_fail(err, TAILOR_ERR_IO,
                               "%s: exists already; give the copy a new name, or put a backup back "
                               "with `tailor exam restore`",
                               name);
    }
    return TAILOR_OK;
}

tailor_status tailor_exam_back_up(tailor_exam *exam, const char *path, tailor_error *err)
{
    tailor_status status = check_vacant(path, err);
    if (status != TAILOR_OK)
        return status;
    /* Signals wait, in case the copy has a temporary name. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    exam_copy copy;
    status = exam_copy_write(exam, path, &copy, err);
    if (status == TAILOR_OK)
        status = exam_copy_publish(&copy, err);
    exam_copy_end(&copy);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}
