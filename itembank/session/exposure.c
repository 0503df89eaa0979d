#include "itembank/session/exposure.h"

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "arrays are stored as they lie in memory");

static void read_array(tailor_exam *exam, sqlite3_stmt *row, int column, void *out, size_t size)
{
    const void *bytes = sqlite3_column_blob(row, column);
    if (bytes && (size_t)sqlite3_column_bytes(row, column) == size)
        memcpy(out, bytes, size);
    else
        db_damaged(exam, "the exposure counts do not fit their design");
}

int64_t exam_gates_latest(tailor_exam *exam, int64_t design)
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
    int64_t gates = exam_gates_latest(exam, design);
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

tailor_status exam_exposure_record(tailor_exam *exam, int64_t design_row,
                                   const tailor_design *design, const tailor_test *test,
                                   tailor_error *err)
{
    if (!tailor_design_shares_exposure(design))
        return TAILOR_OK;
    tailor_exposure *exposure;
    tailor_status status = tailor_exposure_new(design, &exposure, err);
    if (status != TAILOR_OK)
        return status;
    load(exam, design_row, exposure);
    uint64_t update = tailor_exposure_next_update(exposure->tests);
    tailor_exposure_record(exposure, test);
    if (exposure->tests == update) {
        tailor_exposure_update(exposure, design);
        db_run(exam, "INSERT INTO gates (design, tests, gates) VALUES (?, ?, ?)",
               db_int(design_row), db_int((int64_t)update),
               db_blob(exposure->gates, exposure->bands * exposure->items * sizeof(float)));
    }
    save(exam, design_row, exposure);
    tailor_exposure_free(exposure);
    return TAILOR_OK;
}
