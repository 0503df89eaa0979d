/* What the readers of each kind of bank file share: they hand over parts of questions, which are
 * joined by id. */
#ifndef TAILOR_BANKS_BANK_READER_H
#define TAILOR_BANKS_BANK_READER_H

#include "itembank/questions/questions_draft.h"
#include "itembank/text/table_rows.h"

typedef struct {
    const tailor_read_options *options; /* never NULL */
    tailor_questions *questions;
    GArray *origins;  /* per question: where it was last mentioned */
    GPtrArray *names; /* of the files so far */
    int dimensions;   /* 0 until there are parameters */
    bool found_area_column;
    bool file_has_parameters, file_states_scale; /* of the current file */
    const char *file_without_scale;              /* one that has parameters, or NULL */
} tailor_bank_reader;

/* Joins a part from this row of the current file. An item without categories means that the part
 * has no parameters; accepted may still be an option's number or letter. */
tailor_status tailor_bank_reader_add(tailor_bank_reader *reader, const tailor_question *part,
                                     int dimensions, size_t row, tailor_error *err);

/* What the current file says of the bank's metric. The caller adds the place to a message. */
tailor_status tailor_bank_reader_state_scale(tailor_bank_reader *reader, double scale,
                                             tailor_error *err);
tailor_status tailor_bank_reader_state_population(tailor_bank_reader *reader, double mean,
                                                  double sd, tailor_error *err);
/* The user must name the constant, which the current file's program leaves out. */
void tailor_bank_reader_require_scale(tailor_bank_reader *reader);
/* After the last file: one file's constant must not reach another's parameters. */
tailor_status tailor_bank_reader_check_scale(const tailor_bank_reader *reader, tailor_error *err);
/* Whether a bank may state this population. */
bool tailor_is_population(double mean, double sd);

/* The same item, with intercepts that the product of its slope and a difficulty gives exactly,
 * so that writing it as difficulties loses nothing. */
void tailor_item_align(tailor_item *item, int dimensions);

/* Reads a file of any format in formats.c. Takes over the source. */
tailor_status tailor_read_bank_source(tailor_bank_reader *reader, tailor_source *owned,
                                      tailor_error *err);

tailor_status tailor_read_bank_table(tailor_bank_reader *reader, tailor_table *table,
                                     tailor_error *err);

/* The text of the bank that is built into the program. */
tailor_status tailor_demo_source(tailor_source **out, tailor_error *err);

bool tailor_is_flexmirt_report(const tailor_source *source);
tailor_status tailor_refuse_flexmirt_report(tailor_bank_reader *reader, tailor_source *source,
                                            tailor_error *err);
bool tailor_is_flexmirt(const tailor_table *table);
tailor_status tailor_read_flexmirt(tailor_bank_reader *reader, tailor_table *table,
                                   tailor_error *err);

bool tailor_is_parscale(const tailor_source *source);
tailor_status tailor_read_parscale(tailor_bank_reader *reader, tailor_source *source,
                                   tailor_error *err);

bool tailor_is_bilog(const tailor_source *source);
tailor_status tailor_read_bilog(tailor_bank_reader *reader, tailor_source *source,
                                tailor_error *err);

bool tailor_is_winsteps_table(const tailor_table *table);
tailor_status tailor_read_winsteps_table(tailor_bank_reader *reader, tailor_table *table,
                                         tailor_error *err);
bool tailor_is_winsteps(const tailor_source *source);
tailor_status tailor_read_winsteps(tailor_bank_reader *reader, tailor_source *source,
                                   tailor_error *err);

bool tailor_is_question_file(const tailor_source *source);
tailor_status tailor_read_question_file(tailor_bank_reader *reader, tailor_source *source,
                                        tailor_error *err);

#endif
