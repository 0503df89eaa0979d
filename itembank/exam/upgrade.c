/* Upgrades a file of version 1, in one transaction.
 *
 * The old tables are set aside as v1_NAME, the current schema is made as for a new file, and every
 * column that both have is copied. FROM_VERSION_1 then supplies what copying cannot. Rows keep
 * their ids, so open sessions go on.
 *
 * A command that only reads must not shut the release that wrote the file out of it, and may be
 * unable to write. It does the same into temporary tables, which hide the file's own. */
#include "itembank/exam/database.h"

/* What release 0.1.0 took for an option that a design did not name. */
#define DEFAULTS_OF_0_1                                                                            \
    "scale = 1\nestimator = ml\ntheta-min = -4\ntheta-max = 4\nprior-mean = 0\n"                   \
    "prior-sd = 1\nextreme = bound\nselect = information\nstart = 0\nse = 0.3\n"                   \
    "min-items = 5\nmax-items = 50\ntheta-change = 0\nse-change = 0\nmin-information = 0\n"        \
    "min-gain = 0\nclassify = none\nconfidence = 0.95\nindifference = 0.2\nalpha = 0.05\n"         \
    "beta = 0.05\nexposure = none\nmax-exposure = 0.25\nrandomesque = 5\nstrata = 4\n"             \
    "time-limit = 0\nitem-time-limit = 0\nshuffle-options = no\nallow-skip = no\n"                 \
    "omitted = wrong\npilot-items = 0\nattempts = 1\nshow-result = yes\nscore-mean = 50\n"         \
    "score-sd = 10\n"

/* Runs after the copy, and can read the v1_ tables. */
static const char FROM_VERSION_1[] =
    "UPDATE designs SET defaults = '" DEFAULTS_OF_0_1 "';"
    /* Bounds now follow the prior, and the next examinee must get the same test as the last. */
    "UPDATE designs SET settings = settings"
    " || iif(settings GLOB '*\ntheta-min =*', '', 'theta-min = -4\n')"
    " || iif(settings GLOB '*\ntheta-max =*', '', 'theta-max = 4\n')"
    " WHERE settings GLOB '*\nprior-[ms]*';"
    /* A cap alone chose fixed gates. */
    "UPDATE designs SET settings = settings || 'exposure = sympson-hetter\n'"
    " WHERE '\n' || settings GLOB '*\nmax-exposure =*'"
    " AND '\n' || settings NOT GLOB '*\nexposure =*';"
    /* Version 1 counted a test's items only when it finished. */
    "INSERT INTO uncounted_sessions (session) SELECT id FROM sessions WHERE status = 'open';"
    /* Which traits each score rests on. */
    "INSERT INTO trait_scores (session, number, trait, measured)"
    " SELECT session, number, trait.key + 1, length > 0 AND (traits IS NULL OR EXISTS"
    " (SELECT 1 FROM answers JOIN versions ON versions.id = version"
    " WHERE answers.session = scores.session AND category IS NOT NULL AND NOT pilot"
    " AND json_extract(slopes, '$[' || trait.key || ']') <> 0))"
    " FROM scores, json_each(ifnull(traits, '[0]')) AS trait;"
    /* Kinds, as a bank file that states none gets them. */
    "UPDATE wordings SET kind = 'rating' WHERE key IS NULL AND accepted IS NULL AND (reversed"
    " OR version IN (SELECT version FROM options)"
    " OR version IN (SELECT id FROM versions WHERE model = 'graded') AND NOT EXISTS"
    " (SELECT 1 FROM versions WHERE model = 'binary' AND NOT pilot));";

static const char *const VERSION_1_TABLES[] = {
    "items", "versions",  "wordings", "options", "banks",   "bank_items", "designs",   "exposure",
    "gates", "examinees", "sessions", "avoided", "answers", "scores",     "rescorings"};

/* Each @ in the statement stands for the table. */
static void for_each_old_table(tailor_exam *exam, const char *statement)
{
    for (size_t i = 0; i < G_N_ELEMENTS(VERSION_1_TABLES); i++) {
        g_autoptr(GString) sql = g_string_new(statement);
        g_string_replace(sql, "@", VERSION_1_TABLES[i], 0);
        db_script(exam, sql->str);
    }
}

static void copy_table(tailor_exam *exam, const char *table, const char *schema)
{
    sqlite3_stmt *row = db_query(
        exam,
        "SELECT printf('INSERT INTO %s (%s) SELECT %s FROM v1_%s', ?1, names, names, ?1) FROM"
        " (SELECT group_concat(name) AS names FROM pragma_table_info(?1, ?2)"
        " WHERE name IN (SELECT name FROM pragma_table_info('v1_' || ?1))) WHERE names NOT NULL",
        db_text(table), db_text(schema));
    g_autofree char *sql = db_row(exam, row) ? g_strdup(db_column_text(row, 0)) : NULL;
    sqlite3_reset(row);
    if (sql)
        db_script(exam, sql);
}

static void carry_rows_over(tailor_exam *exam, const char *schema)
{
    for (size_t i = 0; i < G_N_ELEMENTS(VERSION_1_TABLES); i++)
        copy_table(exam, VERSION_1_TABLES[i], schema);
    db_script(exam, FROM_VERSION_1);
}

static bool is_old(tailor_exam *exam)
{
    return db_integer(exam, "PRAGMA main.user_version") == 1;
}

static void upgrade_file(tailor_exam *exam)
{
    db_write(exam);
    /* Another process may have done it during the wait. */
    if (!is_old(exam))
        return;
    db_script(exam, "DROP INDEX open_sessions; DROP INDEX sessions_by_status");
    for_each_old_table(exam, "ALTER TABLE @ RENAME TO v1_@");
    db_create_schema(exam);
    carry_rows_over(exam, "main");
    for_each_old_table(exam, "DROP TABLE v1_@");
}

static void drop_copy(tailor_exam *exam)
{
    sqlite3_stmt *row = db_query(exam, "SELECT group_concat('DROP TABLE temp.' || name, ';')"
                                       " FROM sqlite_temp_schema WHERE type = 'table'");
    g_autofree char *sql = db_row(exam, row) ? g_strdup(db_column_text(row, 0)) : NULL;
    sqlite3_reset(row);
    if (sql)
        db_script(exam, sql);
}

static void upgrade_copy(tailor_exam *exam)
{
    db_run(exam, "BEGIN");
    drop_copy(exam);
    exam->copied_at = is_old(exam) ? db_integer(exam, "PRAGMA main.data_version") : 0;
    if (!exam->copied_at)
        return;
    for_each_old_table(exam, "CREATE TEMP VIEW v1_@ AS SELECT * FROM main.@");
    db_create_tables(exam, true);
    carry_rows_over(exam, "temp");
    for_each_old_table(exam, "DROP VIEW v1_@");
}

static tailor_status upgrade(tailor_exam *exam, bool in_place, tailor_error *err)
{
    /* Otherwise renaming a table would redirect references to it, and a user's own views. */
    db_script(exam, "PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON");
    if (in_place)
        upgrade_file(exam);
    else
        upgrade_copy(exam);
    tailor_status status = db_end(exam, TAILOR_OK, err);
    db_script(exam, "PRAGMA foreign_keys = ON; PRAGMA legacy_alter_table = OFF");
    return status;
}

tailor_status db_upgrade(tailor_exam *exam, bool in_place, tailor_error *err)
{
    return is_old(exam) ? upgrade(exam, in_place, err) : TAILOR_OK;
}

void db_follow_old_file(tailor_exam *exam)
{
    if (!exam->copied_at || exam->copied_at == db_integer(exam, "PRAGMA main.data_version"))
        return;
    tailor_error failure;
    tailor_status status = upgrade(exam, false, &failure);
    if (status != TAILOR_OK) {
        exam->status = status;
        exam->failure = failure;
    }
}
