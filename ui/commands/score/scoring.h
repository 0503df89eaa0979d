/* The parts of "tailor score". */
#ifndef UI_COMMANDS_SCORE_SCORING_H
#define UI_COMMANDS_SCORE_SCORING_H

#include "tailor/response_file.h"
#include "tailor/score.h"
#include "ui/report/rows.h"

enum { SCORE_DECIMALS = 7 };

/* One row of a response file. */
typedef struct {
    ui_value id;
    const tailor_answer *answers;
    size_t count;
} score_person;

/* Wide enough for any row's number. */
typedef struct {
    char text[24];
} score_id;

/* Where the file has no ids, the row's number is written into room. */
score_person score_person_at(const tailor_people *people, size_t index, score_id *room);

typedef struct {
    size_t people, estimated;
    size_t flagged[TAILOR_FLAG_NOT_CONVERGED + 1];
    double theta_sum, se_sum;
} score_totals;

/* What --format chose; failing that, for a file, what its name suggests. */
ui_format score_format(const ui_arguments *arguments);

/* These write a row, or the iterations, for everybody in the file. */
tailor_status score_write_rows(const ui_arguments *arguments, const tailor_design *design,
                               tailor_response_file *file, FILE *stream, score_totals *totals,
                               tailor_error *err);
tailor_status score_write_iterations(const ui_arguments *arguments, const tailor_design *design,
                                     tailor_response_file *file, FILE *stream, tailor_error *err);
/* Writes how far the levels given to everybody in the file can be trusted. */
tailor_status score_write_decisions(const ui_arguments *arguments, const tailor_design *design,
                                    tailor_response_file *file, FILE *stream, tailor_error *err);

#endif
