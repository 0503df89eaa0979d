/* Reads item banks. docs/formats.md describes the layouts. */
#ifndef TAILOR_BANK_FILE_H
#define TAILOR_BANK_FILE_H

#include "tailor/questions.h"
#include "tailor/read_options.h"

TAILOR_BEGIN_DECLS

/* The path that stands for the bank of tailor_questions_demo. */
#define TAILOR_DEMO_BANK "@demo"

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

TAILOR_END_DECLS

#endif
