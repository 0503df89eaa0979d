/* The layout of a response file, and what each of its columns holds. */
#ifndef TAILOR_RESPONSES_RESPONSE_COLUMNS_H
#define TAILOR_RESPONSES_RESPONSE_COLUMNS_H

#include "itembank/responses/response_fixed.h"
#include "itembank/responses/response_items.h"

#define TAILOR_PERSON_HEADINGS                                                                     \
    "id|personid|examineeid|studentid|subjectid|respondentid|participantid|candidateid|userid|"    \
    "responseid|recordid|person|examinee|student|subject|respondent|participant|candidate|name"

typedef struct {
    bool is_long;
    bool has_own_ids; /* and not just names of rows */
    bool has_marks;   /* as in Moodle's table of grades */
    int id, group, weight;
    int item, answer;      /* of the long layout */
    tailor_item_id *items; /* of the others, per column; TAILOR_NO_ITEM if it must stay empty */
    int width;             /* up to the last item's column */
    size_t item_count;
} tailor_response_columns;

/* The caller frees out->items, also on failure. */
tailor_status tailor_response_columns_find(tailor_table *table, tailor_response_items *items,
                                           const tailor_fixed_text *fixed,
                                           tailor_response_columns *out, tailor_error *err);
/* Marks the columns that are not items, and asks about those that may not be. */
tailor_status tailor_response_select(const tailor_table *table, tailor_response_items *items,
                                     tailor_response_columns *out, tailor_error *err);
/* Of a heading's key. */
bool tailor_response_is_count_heading(const char *key);
bool tailor_holds_row_names(const tailor_table *table, int column);

/* The item's name in a heading, and the full mark after it or 0. full_mark may be NULL. */
char *tailor_response_column_name(const tailor_table *table, tailor_response_items *items,
                                  int column, double *full_mark);
/* Whether the current row is an export's further header or its averages, and no person. */
bool tailor_response_is_extra_row(tailor_table *table, const tailor_response_columns *columns,
                                  size_t people_before);

/* The column of people's ids, or TAILOR_NO_COLUMN. */
int tailor_person_column(const tailor_table *table);
/* Appends the current row's id to ids. Under a blank heading, a blank id means the number. */
tailor_status tailor_person_keep_id(tailor_table *table, int column, size_t number,
                                    GStringChunk *texts, GPtrArray *ids, tailor_error *err);
/* SurveyMonkey heads a grid's first column with the question, and names each of its statements in
 * a second row. Makes each such heading "QUESTION - STATEMENT". */
void tailor_response_join_headers(tailor_table *table, int id);
/* Whether the file has the form in which an exam's answers are exported, always counting from 0. */
bool tailor_response_may_be_exam_matrix(const tailor_table *table,
                                        const tailor_response_items *items,
                                        const tailor_response_columns *columns);

#endif
