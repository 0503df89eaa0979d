/* SQL on an open exam file, for this folder only.
 *
 * Everything happens between db_read or db_write and db_end. The first failure is remembered:
 * later queries then return no rows, and db_end rolls back and reports it. */
#ifndef TAILOR_EXAM_DATABASE_H
#define TAILOR_EXAM_DATABASE_H

#include "itembank/exam/exam.h"

#include <glib.h>
#include <sqlite3.h>

struct tailor_exam {
    char *path;
    sqlite3 *db;
    GHashTable *statements; /* by the address of their SQL */
    tailor_status status;
    tailor_error failure;

    bool in_memory;
    bool created;         /* by this process, which removes it again if it stays empty */
    int64_t design, bank; /* current when the file was opened or last stored to; 0 if empty */
    int locks;            /* a descriptor for examinees' locks, or -1 */
    int64_t copied_at;    /* the data_version of an older file that is read through a copy, or 0 */

    GHashTable *questions; /* the versions read so far */
    GHashTable *designs;   /* the settings read so far */
    GStringChunk *texts;   /* lasts until the file is closed... */
    GPtrArray *blocks;     /* ...as do these */
};

typedef struct {
    int type; /* SQLITE_INTEGER and so on */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} db_value;

static inline db_value db_null(void)
{
    return (db_value){.type = SQLITE_NULL};
}

static inline db_value db_int(int64_t integer)
{
    return (db_value){.type = SQLITE_INTEGER, .integer = integer};
}

/* NULL when it equals absent. */
static inline db_value db_int_unless(int64_t integer, int64_t absent)
{
    return integer == absent ? db_null() : db_int(integer);
}

/* NAN is stored as NULL. */
static inline db_value db_real(double real)
{
    return (db_value){.type = SQLITE_FLOAT, .real = real};
}

static inline db_value db_text(const char *text)
{
    return (db_value){.type = SQLITE_TEXT, .bytes = text};
}

static inline db_value db_blob(const void *bytes, size_t size)
{
    return (db_value){.type = SQLITE_BLOB, .bytes = bytes, .size = size};
}

void db_read(tailor_exam *exam);
void db_write(tailor_exam *exam);
/* Commits if neither the database nor the caller, whose status this is, has failed. */
tailor_status db_end(tailor_exam *exam, tailor_status status, tailor_error *err);

/* sql is a string constant, and is followed by one db_value per parameter. */
sqlite3_stmt *db_query(tailor_exam *exam, const char *sql, ...);
bool db_row(tailor_exam *exam, sqlite3_stmt *query);
void db_run(tailor_exam *exam, const char *sql, ...);
/* Returns the new row's id. */
int64_t db_insert(tailor_exam *exam, const char *sql, ...);
/* The first column of the first row; 0 if there is none. */
int64_t db_integer(tailor_exam *exam, const char *sql, ...);
/* Several statements without parameters. */
void db_script(tailor_exam *exam, const char *sql);

/* Records a result code other than SQLITE_OK as the failure, in words that say what to do. */
bool db_check(tailor_exam *exam, int code);
/* Records that the rows contradict each other. */
void db_damaged(tailor_exam *exam, const char *what);

/* NULL reads as absent, as NAN or as NULL. The text is valid until the next row. */
int db_column_int_or(sqlite3_stmt *row, int column, int absent);
double db_column_real(sqlite3_stmt *row, int column);
/* Within a range in which sums and differences of times cannot overflow. */
int64_t db_column_time(sqlite3_stmt *row, int column);
const char *db_column_text(sqlite3_stmt *row, int column);
/* The position of the text among the words; any other text is damage. */
int db_column_word(tailor_exam *exam, sqlite3_stmt *row, int column, const char *const *words,
                   int count);
/* A copy that lasts until the file is closed; equal texts share one. */
const char *db_column_kept(tailor_exam *exam, sqlite3_stmt *row, int column);

/* Short lists of numbers are stored as JSON arrays. Reading returns how many there were. */
char *db_numbers_text(const double *numbers, int count);
int db_column_numbers(sqlite3_stmt *row, int column, double *out, int room);

/* Makes the tables of the current version. */
void db_create_schema(tailor_exam *exam);
/* The same without marking the file. Temporary tables hide the file's own of the same name. */
void db_create_tables(tailor_exam *exam, bool temporary);

/* Brings a file of an older version up to date, between transactions. Unless in_place, the file
 * stays as it is, and is read through an upgraded copy that only this connection sees. */
tailor_status db_upgrade(tailor_exam *exam, bool in_place, tailor_error *err);
/* Makes that copy again, if there is one and the file has changed. */
void db_follow_old_file(tailor_exam *exam);

enum { EXAM_APPLICATION_ID = 0x5441494c /* "TAIL" */, EXAM_SCHEMA_VERSION = 2 };

#endif
