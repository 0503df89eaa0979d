/* Item versions and designs, which never change once stored. For this folder only; every call is
 * made within a transaction. */
#ifndef TAILOR_EXAM_VERSIONS_H
#define TAILOR_EXAM_VERSIONS_H

#include "itembank/exam/database.h"

typedef struct {
    int64_t id, item;
    int number; /* of this item's versions, from 1 */
    tailor_question question;
    const char *options[TAILOR_MAX_OPTIONS], *feedback[TAILOR_MAX_OPTIONS];
} exam_version;

/* Kept until the file is closed. Never NULL: after a failure, a blank question. */
const exam_version *exam_version_get(tailor_exam *exam, int64_t id);
/* Stores the question as the next version of the item with its id, and returns that version. */
int64_t exam_version_add(tailor_exam *exam, const tailor_question *question, int dimensions);

/* A bank's versions in order, as const exam_version *. */
GPtrArray *exam_bank_versions(tailor_exam *exam, int64_t bank);
int exam_bank_dimensions(tailor_exam *exam, int64_t bank);

bool exam_same_parameters(const tailor_item *one, const tailor_item *other);

/* The columns that exam_version_parameters reads, for a query on versions joined with items. */
#define EXAM_PARAMETERS                                                                            \
    "name, area, passage, enemies, model, link, lower, upper, slopes, intercepts, uncertainty, "   \
    "attributes"
/* Reads them from the start of the row. The texts last until the file is closed. */
void exam_version_parameters(tailor_exam *exam, sqlite3_stmt *row, tailor_labels *labels,
                             tailor_item *item);

bool exam_question_is_keyed(const tailor_question *question);
/* How many categories its answers fall into, whether or not it has parameters. */
int exam_question_categories(const tailor_question *question);
/* Fills choices with the later number, from 1, of each old option: the one with its text, or else
 * the next that is left over, or else 0. Returns whether the two have the same texts. */
bool exam_match_options(const tailor_question *old, const tailor_question *later,
                        int choices[TAILOR_MAX_OPTIONS]);

/* What the design's sessions run under: the options that it names, and the defaults of its day.
 * Kept until the file is closed. Never NULL: after a failure, today's defaults. */
const tailor_settings *exam_design_settings(tailor_exam *exam, int64_t design);
/* Sets only the options that the design names. */
void exam_design_named(tailor_exam *exam, int64_t design, tailor_settings *settings);
/* The text under which settings are stored. Free with g_free. */
char *exam_settings_text(const tailor_settings *settings);
/* Adds a design on the current bank; stored makes it the current design. */
int64_t exam_design_add(tailor_exam *exam, const char *text, bool stored);
/* The row for a new session under these settings and today's defaults, added if need be. */
int64_t exam_design_row(tailor_exam *exam, const tailor_settings *settings);

/* tailor_exam_store, which is a transaction of its own. learned marks the new versions as the work
 * of tailor_exam_learn. */
tailor_status exam_store(tailor_exam *exam, const tailor_questions *questions,
                         const tailor_settings *settings, bool learned,
                         tailor_exam_changes *changes, tailor_error *err);

/* Milliseconds since 1970. */
int64_t exam_now(void);

#endif
