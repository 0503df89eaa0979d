/* Release 0.1.0 kept its files in SQLite's write-ahead mode. A crash left the newest answers in
 * EXAM-wal, and nothing in that log says which state of the file it continues. So the log is first
 * read without being written back, and is taken in only if the result is sound.
 *
 * The one checkpoint, on leaving the mode, runs with the file locked against everybody else. That
 * keeps clear of SQLite's "WAL-reset" fault, which needs a checkpoint to race with a commit. */
#include "itembank/exam/journal.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* These tables lie on different pages, so a mixture of two states shows here. */
static bool counts_agree(tailor_exam *exam)
{
    return db_integer(exam, "SELECT (SELECT total(shown) FROM items) = count(*)"
                            " AND count(DISTINCT session) = (SELECT count(*) FROM sessions)"
                            " FROM answers") &&
           !db_integer(exam, "SELECT 1 FROM sessions WHERE status != 'abandoned'"
                             " AND (status = 'finished') != (id IN (SELECT session FROM scores))");
}

static bool log_continues_file(tailor_exam *exam)
{
    /* Version 1 never changed its schema, but its backups got a schema cookie of their own. */
    int64_t cookie = exam_header(exam, HEADER_SCHEMA_COOKIE);
    if (db_integer(exam, "PRAGMA user_version") == 1 &&
        ((cookie != 0 && cookie != db_integer(exam, "PRAGMA schema_version")) ||
         !counts_agree(exam)))
        return false;
    return db_is_sound(exam);
}

static void keep_log_on_close(tailor_exam *exam, bool keep)
{
    sqlite3_db_config(exam->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep, NULL);
}

static char *signature(const tailor_exam *exam)
{
    g_autofree char *name = g_strconcat(exam->real_path, "-wal", NULL);
    struct stat file = {0}, log = {0};
    if (fstat(exam->descriptor, &file) != 0 || stat(name, &log) != 0)
        log = (struct stat){0};
    return g_strdup_printf("%jd.%ld %jd.%ld %jd", (intmax_t)file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec, (intmax_t)log.st_mtim.tv_sec, log.st_mtim.tv_nsec,
                           (intmax_t)log.st_size);
}

bool exam_wal_is_unchanged(const tailor_exam *exam)
{
    g_autofree char *now = signature(exam);
    return exam_header_says_wal(exam) && g_strcmp0(now, exam->wal_signature) == 0;
}

static void leave_mode(tailor_exam *exam)
{
    int code = sqlite3_exec(exam->db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    if (code == SQLITE_BUSY)
        db_fail(exam, "an earlier Tailor or another program has the file open; close that program "
                      "and run the same command again");
    db_check(exam, code);
}

static void open_with_log(tailor_exam *exam, const char *log)
{
    exam->wal_signature = signature(exam);
    struct stat status;
    bool has_log = stat(log, &status) == 0;
    /* A reader who may not write must leave no side files, which would lock the owner out. */
    db_connect_with(exam, exam->read_only && !has_log ? "?immutable=1" : "");
    if (exam->status != TAILOR_OK)
        return;
    exam_journal_vet(exam);
    keep_log_on_close(exam, has_log);
    db_run(exam, "BEGIN");
    bool ours = exam_header(exam, HEADER_APPLICATION_ID) == EXAM_APPLICATION_ID ||
                db_integer(exam, "PRAGMA application_id") == EXAM_APPLICATION_ID;
    bool fits = !ours || !has_log || status.st_size == 0 || log_continues_file(exam);
    db_roll_back(exam);
    if (!fits && sqlite3_errcode(exam->db) != SQLITE_BUSY) {
        exam->status = TAILOR_OK;
        db_fail(exam,
                "the file is damaged, or %s was left by another state of it; `tailor exam restore` "
                "puts a backup in its place",
                log);
    }
    if (!ours || exam->status != TAILOR_OK)
        return;
    keep_log_on_close(exam, false);
    /* A reader who stayed connected would keep writers from leaving the mode. */
    if (exam->writes)
        leave_mode(exam);
    else
        db_take_snapshot(exam);
}

/* SQLite would apply a log even to a file that says it has none. It may hold the only copy of some
 * answers to the file that was here before, so it is kept. */
static void set_aside(tailor_exam *exam, const char *log)
{
    g_autofree char *kept = g_strconcat(log, ".stale", NULL);
    g_autofree char *index = g_strconcat(exam->real_path, "-shm", NULL);
    if (rename(log, kept) != 0)
        db_fail(exam, "%s was left by another state of the file, and cannot be moved away: %s", log,
                g_strerror(errno));
    unlink(index);
}

void exam_wal_connect(tailor_exam *exam)
{
    g_autofree char *log = g_strconcat(exam->real_path, "-wal", NULL);
    g_clear_pointer(&exam->wal_signature, g_free);
    /* A room may open the file all at once, and each would keep the others in the mode. */
    if (exam_header_says_wal(exam) || access(log, F_OK) == 0)
        flock(exam->descriptor, LOCK_EX);
    if (exam_header_says_wal(exam)) {
        open_with_log(exam, log);
    } else {
        if (access(log, F_OK) == 0 &&
            exam_header(exam, HEADER_APPLICATION_ID) == EXAM_APPLICATION_ID)
            set_aside(exam, log);
        db_connect_with(exam, "");
    }
    flock(exam->descriptor, LOCK_UN);
}
