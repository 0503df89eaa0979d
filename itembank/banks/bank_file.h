/* Reads and writes item banks. docs/formats.md describes the layouts. */
#ifndef TAILOR_BANKS_BANK_FILE_H
#define TAILOR_BANKS_BANK_FILE_H

#include "itembank/questions/questions.h"
#include "itembank/text/read_options.h"

#include <glib.h>

/* Reads files of parameters, attributes and questions, and joins them by id. A path may be a pipe,
 * or "-" for standard input. options may be NULL. */
tailor_status tailor_questions_read(const char *const *paths, size_t count,
                                    const tailor_read_options *options, tailor_questions **out,
                                    tailor_error *err);
/* The same from memory; name stands for the file in messages. */
tailor_status tailor_questions_parse(const char *name, const char *text, size_t length,
                                     const tailor_read_options *options, tailor_questions **out,
                                     tailor_error *err);
/* The numeracy and reasoning bank that is built into the program. */
tailor_status tailor_questions_demo(tailor_questions **out, tailor_error *err);

typedef enum { TAILOR_FORM_TAILOR, TAILOR_FORM_CATR, TAILOR_FORM_MIRT } tailor_bank_form;
#define TAILOR_BANK_FORMS "tailor|catr|mirt"

/* Appends the bank as CSV. Tailor's own form reads back the same. The others hold only the
 * parameters of the questions that are not pilots, and fail on what that program cannot hold.
 * scale (0 means 1) is multiplied into the parameters, so that the file is right under D = 1. */
tailor_status tailor_questions_write(const tailor_questions *questions, tailor_bank_form form,
                                     double scale, GString *out, tailor_error *err);

#endif
