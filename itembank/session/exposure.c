/* Sessions are counted from their records when a later one begins, so it does not matter how they
 * ended, and no answer waits for the counts. Those of another bank or design are carried over then
 * too, item by item. */
#include "itembank/session/exposure.h"

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "arrays are stored as they lie in memory");

/* Ended sessions wait for the gates' next move, but no more than this many, so that counting them
 * never holds the file for long. */
enum { MOST_UNCOUNTED = 64 };

static void read_array(tailor_exam *exam, sqlite3_stmt *row, int column, void *out, size_t size)
{
    const void *bytes = sqlite3_column_blob(row, column);
    if (bytes && (size_t)sqlite3_column_bytes(row, column) == size)
        memcpy(out, bytes, size);
    else
        db_damaged(exam, "the exposure counts do not fit their design");
}

static int64_t latest_gates(tailor_exam *exam, int64_t design)
{
    return db_integer(exam, "SELECT id FROM gates WHERE design = ? ORDER BY tests DESC",
                      db_int(design));
}

void exam_gates_get(tailor_exam *exam, int64_t gates, tailor_exposure *exposure)
{
    sqlite3_stmt *row = db_query(exam, "SELECT gates FROM gates WHERE id = ?", db_int(gates));
    db_row(exam, row);
    read_array(exam, row, 0, exposure->gates, exposure->bands * exposure->items * sizeof(float));
}

static void load(tailor_exam *exam, int64_t design, tailor_exposure *exposure)
{
    size_t per_band = exposure->bands * sizeof(double), per_cell = per_band * exposure->items;
    sqlite3_stmt *row = db_query(
        exam, "SELECT tests, visits, pending, given, opened FROM exposure WHERE design = ?",
        db_int(design));
    if (!db_row(exam, row))
        return;
    exposure->tests = (uint64_t)sqlite3_column_int64(row, 0);
    read_array(exam, row, 1, exposure->visits, per_band);
    read_array(exam, row, 2, exposure->pending, per_band);
    read_array(exam, row, 3, exposure->given, per_cell);
    read_array(exam, row, 4, exposure->opened, per_cell);
    sqlite3_reset(row);
    int64_t gates = latest_gates(exam, design);
    if (gates)
        exam_gates_get(exam, gates, exposure);
}

static void save(tailor_exam *exam, int64_t design, const tailor_exposure *exposure)
{
    size_t per_band = exposure->bands * sizeof(double), per_cell = per_band * exposure->items;
    db_run(exam,
           "REPLACE INTO exposure (design, tests, visits, pending, given, opened)"
           " VALUES (?, ?, ?, ?, ?, ?)",
           db_int(design), db_int((int64_t)exposure->tests), db_blob(exposure->visits, per_band),
           db_blob(exposure->pending, per_band), db_blob(exposure->given, per_cell),
           db_blob(exposure->opened, per_cell));
}

/* From an item's row to its position in the form. */
static GHashTable *index_items(const exam_form *form)
{
    GHashTable *index = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < form->scored->len; i++)
        g_hash_table_insert(index,
                            GSIZE_TO_POINTER(g_array_index(form->scored, exam_entry, i).item),
                            GUINT_TO_POINTER(i + 1));
    return index;
}

static tailor_item_id position_in(GHashTable *index, int64_t item)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(index, GSIZE_TO_POINTER(item)));
    return number ? number - 1 : TAILOR_NO_ITEM;
}

static bool agree_on(const tailor_design *one, const tailor_design *other, const char *option)
{
    return strcmp(tailor_settings_text(tailor_design_settings(one), option),
                  tailor_settings_text(tailor_design_settings(other), option)) == 0;
}

static tailor_status carry_from(tailor_exam *exam, int64_t old_design, const exam_form *form,
                                tailor_exposure *exposure, tailor_error *err)
{
    exam_form old;
    tailor_exposure *counts = NULL;
    tailor_status status = exam_form_load(exam, exam_design_bank(exam, old_design),
                                          exam_design_settings(exam, old_design), &old, err);
    if (status == TAILOR_OK)
        status = tailor_exposure_new(old.design, &counts, err);
    if (status == TAILOR_OK) {
        load(exam, old_design, counts);
        g_autoptr(GHashTable) index = index_items(&old);
        g_autofree tailor_item_id *position_of = g_new(tailor_item_id, form->scored->len);
        for (guint i = 0; i < form->scored->len; i++)
            position_of[i] = position_in(index, g_array_index(form->scored, exam_entry, i).item);
        tailor_exposure_source source = {counts, position_of,
                                         agree_on(old.design, form->design, "exposure-bands"),
                                         agree_on(old.design, form->design, "gates")};
        tailor_exposure_carry(exposure, form->design, &source);
        db_run(exam, "DELETE FROM exposure WHERE design = ?", db_int(old_design));
    }
    tailor_exposure_free(counts);
    exam_form_clear(&old);
    return status;
}

static void count_session(tailor_exam *exam, int64_t session, const tailor_design *design,
                          GHashTable *index, tailor_exposure *exposure)
{
    sqlite3_stmt *row = db_query(exam,
                                 "SELECT theta FROM answers WHERE session = ? AND theta NOT NULL"
                                 " ORDER BY position DESC",
                                 db_int(session));
    double theta = db_row(exam, row)
                       ? sqlite3_column_double(row, 0)
                       : tailor_settings_number(tailor_design_settings(design), "prior-mean");
    size_t band = tailor_exposure_count_test(exposure, design, theta);
    row = db_query(exam,
                   "SELECT item FROM answers JOIN versions ON versions.id = version"
                   " WHERE session = ?",
                   db_int(session));
    while (db_row(exam, row)) {
        tailor_item_id item = position_in(index, sqlite3_column_int64(row, 0));
        if (item != TAILOR_NO_ITEM)
            exposure->given[band * exposure->items + item]++;
    }
    row = db_query(exam, "SELECT item, band FROM passed_over WHERE session = ?", db_int(session));
    while (db_row(exam, row)) {
        tailor_item_id item = position_in(index, sqlite3_column_int64(row, 0));
        band = (size_t)sqlite3_column_int64(row, 1);
        if (item != TAILOR_NO_ITEM && band < exposure->bands)
            tailor_exposure_count_passed_over(exposure, band, item);
    }
}

/* Each section has counts of its own. */
#define ENDED                                                                                      \
    "FROM uncounted_sessions CROSS JOIN sessions ON id = session WHERE status <> 'open' AND "      \
    "ifnull(section, '') = ? COLLATE NOCASE"

static const char *section_of(tailor_exam *exam, int64_t design)
{
    return tailor_settings_text(exam_design_settings(exam, design), "section");
}

static void count_ended(tailor_exam *exam, int64_t design, const exam_form *form,
                        tailor_exposure *exposure)
{
    g_autoptr(GHashTable) index = index_items(form);
    sqlite3_stmt *row = db_query(exam, "SELECT session " ENDED, db_text(section_of(exam, design)));
    while (db_row(exam, row))
        count_session(exam, sqlite3_column_int64(row, 0), form->design, index, exposure);
    db_run(exam, "DELETE FROM uncounted_sessions WHERE session IN (SELECT session " ENDED ")",
           db_text(section_of(exam, design)));
}

static int64_t other_counts(tailor_exam *exam, int64_t design, int64_t after)
{
    do
        after =
            db_integer(exam, "SELECT min(design) FROM exposure WHERE design <> ? AND design > ?",
                       db_int(design), db_int(after));
    while (after && g_ascii_strcasecmp(section_of(exam, after), section_of(exam, design)) != 0);
    return after;
}

static tailor_status bring_up_to_date(tailor_exam *exam, int64_t design, const exam_form *form,
                                      tailor_exposure *exposure, tailor_error *err)
{
    load(exam, design, exposure);
    int64_t other = other_counts(exam, design, 0);
    bool carried = other != 0;
    for (; other; other = other_counts(exam, design, other)) {
        tailor_status status = carry_from(exam, other, form, exposure, err);
        if (status != TAILOR_OK)
            return status;
    }
    if (carried)
        tailor_exposure_update(exposure, form->design);
    uint64_t update = tailor_exposure_next_update(exposure->tests);
    count_ended(exam, design, form, exposure);
    if (carried || exposure->tests >= update) {
        tailor_exposure_update(exposure, form->design);
        db_run(exam, "INSERT OR IGNORE INTO gates (design, tests, gates) VALUES (?, ?, ?)",
               db_int(design), db_int((int64_t)exposure->tests),
               db_blob(exposure->gates, exposure->bands * exposure->items * sizeof(float)));
    }
    save(exam, design, exposure);
    return TAILOR_OK;
}

static bool is_behind(tailor_exam *exam, int64_t design)
{
    uint64_t tests =
        (uint64_t)db_integer(exam, "SELECT tests FROM exposure WHERE design = ?", db_int(design));
    uint64_t ended =
        (uint64_t)db_integer(exam, "SELECT count(*) " ENDED, db_text(section_of(exam, design)));
    return other_counts(exam, design, 0) ||
           ended >= MIN(tailor_exposure_next_update(tests) - tests, MOST_UNCOUNTED);
}

tailor_status exam_exposure_admit(tailor_exam *exam, int64_t session, const exam_form *form,
                                  tailor_error *err)
{
    if (!tailor_design_shares_exposure(form->design))
        return TAILOR_OK;
    int64_t design = db_integer(exam, "SELECT design FROM sessions WHERE id = ?", db_int(session));
    tailor_status status = TAILOR_OK;
    if (is_behind(exam, design)) {
        tailor_exposure *exposure;
        status = tailor_exposure_new(form->design, &exposure, err);
        if (status == TAILOR_OK)
            status = bring_up_to_date(exam, design, form, exposure, err);
        tailor_exposure_free(exposure);
    }
    db_run(exam, "UPDATE sessions SET gates = ? WHERE id = ?",
           db_int_unless(latest_gates(exam, design), 0), db_int(session));
    db_run(exam, "INSERT INTO uncounted_sessions (session) VALUES (?)", db_int(session));
    return status;
}
