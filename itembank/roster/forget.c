/* Forgets a person.
 *
 * Deleting rows is not enough. SQLite's secure_delete overwrites a row where it lies, but not the
 * copies that rebalancing has left in the unused part of a page, nor pages that were freed without
 * it. So every table about people is also emptied and filled again, and every free page is
 * overwritten, all in the one transaction. VACUUM would do as much, but it moves the stamp by which
 * a journal is recognised after a crash (see exam/journal.c).
 *
 * Nobody else's record depends on these rows: a session stores the exposure gates that it ran under
 * and the items that it passed over. The shared counts are sums, and stay. */
#include "itembank/roster/forget.h"

#include "itembank/roster/people.h"

#include <errno.h>
#include <unistd.h>

#define ALIAS "anonymous-"

enum { SHORTEST_NAME = 3, SCRUB_PAGES = 256 };

typedef struct {
    const char *id;
    bool anonymise;
    /* By these a copy's row is known even under an earlier id. */
    const char *pin_hash, *sessions;
} subject;

/* Runs the statements that a query lists in its one column. */
static void run_listed(tailor_exam *exam, sqlite3_stmt *row)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    while (db_row(exam, row))
        g_string_append_printf(sql, "%s;", db_column_text(row, 0));
    db_script(exam, sql->str);
}

/* The schema says which tables are about people, so that a new one is never overlooked. */
#define REFERENCES                                                                                 \
    " FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table'"

static void delete_rows(tailor_exam *exam, db_value examinee)
{
    db_run(exam,
           "UPDATE items SET shown = max(0, shown - times) FROM (SELECT item, count(*) AS times"
           " FROM sessions JOIN answers ON session = sessions.id"
           " JOIN versions ON versions.id = version WHERE examinee = ? GROUP BY item)"
           " WHERE item = items.id",
           examinee);
    run_listed(exam, db_query(exam,
                              "SELECT printf('DELETE FROM \"%w\" WHERE \"%w\" IN (SELECT id FROM %s"
                              " = %d)', t.name, k.\"from\", iif(k.\"table\" = 'sessions',"
                              " 'sessions WHERE examinee', 'examinees WHERE id'), ?)" REFERENCES
                              " AND k.\"table\" IN ('sessions', 'examinees')"
                              " ORDER BY k.\"table\" = 'examinees'",
                              examinee));
    db_run(exam, "DELETE FROM examinees WHERE id = ?", examinee);
}

static void overwrite_remnants(tailor_exam *exam)
{
    run_listed(exam,
               db_query(exam, "SELECT replace('CREATE TEMP TABLE held AS SELECT * FROM @;"
                              " DELETE FROM @; INSERT INTO @ SELECT * FROM held; DROP TABLE held',"
                              " '@', printf('\"%w\"', name)) FROM (SELECT 'examinees' AS name"
                              " UNION SELECT t.name" REFERENCES
                              " AND k.\"table\" IN ('sessions', 'examinees'))"));
    db_script(exam, "CREATE TABLE blank (bytes)");
    int64_t page = db_integer(exam, "PRAGMA page_size");
    for (int64_t left; (left = db_integer(exam, "PRAGMA freelist_count")) > 0;)
        db_run(exam, "INSERT INTO blank VALUES (zeroblob(?))",
               db_int(MIN(left, SCRUB_PAGES) * page));
    db_script(exam, "DROP TABLE blank");
}

/* Matches the id, the name or a word of it, in any letter case. */
static GRegex *mention_of(tailor_exam *exam, db_value examinee)
{
    sqlite3_stmt *row = db_query(exam,
                                 "SELECT name, ifnull(full_name, '') FROM examinees"
                                 " LEFT JOIN roster ON examinee = id WHERE id = ?",
                                 examinee);
    g_autoptr(GString) pattern = g_string_new("(?<!\\w)(?:(?!)");
    for (int column = 0; column < 2 && (column > 0 || db_row(exam, row)); column++) {
        g_autofree char *text = g_utf8_make_valid(db_column_text(row, column), -1);
        g_auto(GStrv) words = g_strsplit_set(text, " ,", -1);
        for (char **word = words; *word; word++) {
            g_autofree char *literal = g_regex_escape_string(*word, -1);
            if (strlen(*word) >= SHORTEST_NAME)
                g_string_append_printf(pattern, "|%s", literal);
        }
    }
    sqlite3_reset(row);
    return g_regex_new(g_string_append(pattern, ")(?!\\w)")->str, G_REGEX_CASELESS, 0, NULL);
}

/* The SQL function unnamed(text). Its user data points to the pattern in use. */
static void without_mention(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    GRegex *const *mention = sqlite3_user_data(call);
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    sqlite3_result_text(call, g_regex_replace_literal(*mention, valid, -1, 0, "[name]", 0, NULL),
                        -1, g_free);
}

/* An answer that earned nothing earns the same without the name. Extra time tells of a disability,
 * and no score depends on it once the session has ended. */
static void anonymise_rows(tailor_exam *exam, db_value examinee)
{
    db_run(exam,
           "UPDATE answers SET typed = unnamed(typed) WHERE typed NOT NULL AND category = 0"
           " AND session IN (SELECT id FROM sessions WHERE examinee = ?)",
           examinee);
    db_run(exam,
           "UPDATE appeals SET reason = 'withheld'"
           " WHERE session IN (SELECT id FROM sessions WHERE examinee = ?)",
           examinee);
    db_run(exam, "UPDATE sessions SET extra_time = 0, result_due = 0 WHERE examinee = ?", examinee);
    db_run(exam, "DELETE FROM roster WHERE examinee = ?", examinee);
    db_run(exam, "DELETE FROM wrong_pins WHERE examinee = ?", examinee);
    uint64_t random;
    sqlite3_randomness(sizeof random, &random);
    g_autofree char *alias = g_strdup_printf(ALIAS "%010" G_GINT64_MODIFIER "x", random >> 24);
    db_run(exam, "REPLACE INTO examinees (id, name, folded) VALUES (?1, ?2, ?2)", examinee,
           db_text(alias));
}

static int64_t row_of(tailor_exam *exam, const subject *who)
{
    int64_t row = exam_examinee_find(exam, who->id);
    if (!row)
        row = db_integer(exam, "SELECT examinee FROM roster WHERE pin_hash = ?",
                         db_text(who->pin_hash));
    return row ? row
               : db_integer(
                     exam,
                     "SELECT examinee FROM sessions JOIN examinees ON examinees.id = examinee"
                     " WHERE NOT (? AND name GLOB '" ALIAS "*')"
                     " AND seed || '/' || stream || '/' || started_at IN"
                     " (SELECT value FROM json_each(?))",
                     db_int(who->anonymise), db_text(who->sessions));
}

/* Returns whether the file had this row. */
static bool forget_row(tailor_exam *exam, const subject *who, int64_t row, GRegex **mention)
{
    db_value examinee = db_int(row);
    g_clear_pointer(mention, g_regex_unref);
    *mention = row ? mention_of(exam, examinee) : NULL;
    if (!*mention)
        return false;
    db_run(exam, "UPDATE appeals SET reason = unnamed(reason)");
    if (who->anonymise && db_integer(exam, "SELECT 1 FROM sessions WHERE examinee = ?", examinee))
        anonymise_rows(exam, examinee);
    else
        delete_rows(exam, examinee);
    return true;
}

static tailor_status forget_in(tailor_exam *exam, const subject *who, bool *found,
                               tailor_error *err)
{
    g_autoptr(GRegex) mention = NULL;
    db_check(exam, sqlite3_create_function(exam->db, "unnamed", 1, SQLITE_UTF8, (void *)&mention,
                                           without_mention, NULL, NULL));
    db_script(exam, "PRAGMA secure_delete = ON; PRAGMA foreign_keys = OFF");
    db_write(exam);
    /* People who have since been merged are several in a copy. */
    *found = false;
    while (forget_row(exam, who, row_of(exam, who), &mention))
        *found = true;
    overwrite_remnants(exam);
    tailor_status status = db_end(exam, TAILOR_OK, err);
    db_script(exam, "PRAGMA foreign_keys = ON");
    return status;
}

/* The files that Tailor has set aside beside this one, with or without their journals and logs. */
static GPtrArray *files_beside(const tailor_exam *exam, bool with_logs)
{
    g_autofree char *folder = g_path_get_dirname(exam->real_path);
    g_autofree char *base = g_path_get_basename(exam->real_path);
    g_autofree char *literal = g_regex_escape_string(base, -1);
    g_autofree char *pattern =
        g_strdup_printf("^%s(-wal\\.stale|\\.before-restore-\\d+%s)$", literal,
                        with_logs ? "(-journal|-wal|-shm|-wal\\.stale)?" : "");
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

/* Appends to unreadable each file that may still hold the person. */
static void clean_copies(const tailor_exam *exam, const subject *who, GPtrArray *cleaned,
                         GPtrArray *unreadable)
{
    g_autoptr(GPtrArray) copies = files_beside(exam, false);
    g_autoptr(GHashTable) clean = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < copies->len; i++) {
        tailor_exam *copy;
        tailor_error unused;
        bool found = false;
        if (tailor_exam_open(copies->pdata[i], TAILOR_EXAM_WRITE, &copy, &unused) != TAILOR_OK)
            continue;
        db_read(copy);
        if (!db_is_sound(copy))
            db_damaged(copy, "it fails SQLite's integrity check");
        if (db_end(copy, TAILOR_OK, &unused) == TAILOR_OK &&
            forget_in(copy, who, &found, &unused) == TAILOR_OK) {
            g_hash_table_add(clean, copies->pdata[i]);
            if (found)
                g_ptr_array_add(cleaned, g_strdup(copies->pdata[i]));
        }
        tailor_exam_close(copy);
    }
    g_autoptr(GPtrArray) left = files_beside(exam, true);
    for (guint i = 0; i < left->len; i++)
        if (!g_hash_table_contains(clean, left->pdata[i]))
            g_ptr_array_add(unreadable, g_strdup(left->pdata[i]));
}

static tailor_status delete_copies(const GPtrArray *paths, bool allowed, tailor_error *err)
{
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!allowed)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s was set aside earlier and may hold this person, but cannot be "
                               "cleaned; --delete-unreadable deletes such files, with anybody "
                               "else's answers in them",
                               path);
        if (unlink(path) != 0)
            return tailor_fail(err, TAILOR_ERR_IO, "%s: %s", path, g_strerror(errno));
    }
    return TAILOR_OK;
}

/* *known is a failure, in err, if the file has no such person. A copy may still have them. */
static tailor_status identify(tailor_exam *exam, subject *who, int64_t *sessions,
                              tailor_status *known, tailor_error *err)
{
    int64_t examinee;
    db_read(exam);
    *known = exam_examinee_require(exam, who->id, &examinee, err);
    sqlite3_stmt *row =
        db_query(exam,
                 "SELECT count(*), max(status = 'open'), (SELECT pin_hash FROM roster WHERE"
                 " examinee = ?1), json_group_array(seed || '/' || stream || '/' || started_at)"
                 " FROM sessions WHERE examinee = ?1",
                 db_int(examinee));
    db_row(exam, row);
    *sessions = sqlite3_column_int64(row, 0);
    who->pin_hash = db_column_kept(exam, row, 2);
    who->sessions = db_column_kept(exam, row, 3);
    tailor_status status =
        who->anonymise && sqlite3_column_int(row, 1)
            ? tailor_fail(err, TAILOR_ERR_DATA,
                          "%s: '%s' has an open session; first end it with `tailor exam close`",
                          exam->path, who->id)
            : TAILOR_OK;
    return db_end(exam, status, err);
}

/* The copies come first: until they are clean, the file is needed to recognise the person in them.
 */
tailor_status tailor_exam_forget(tailor_exam *exam, const char *id, tailor_forgetting how,
                                 tailor_forgotten *out, tailor_error *err)
{
    subject who = {.id = id, .anonymise = how.anonymise};
    tailor_status known = TAILOR_OK, status = exam_examinee_hold(exam, id, err);
    if (status == TAILOR_OK)
        status = identify(exam, &who, &out->sessions, &known, err);
    if (status != TAILOR_OK)
        return status;
    clean_copies(exam, &who, out->cleaned, out->deleted);
    if (known != TAILOR_OK && out->cleaned->len == 0)
        return known;
    status = delete_copies(out->deleted, how.delete_unreadable, err);
    bool found;
    return status == TAILOR_OK ? forget_in(exam, &who, &found, err) : status;
}
