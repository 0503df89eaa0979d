/* What the readers do with their options. */
#ifndef TAILOR_TEXT_READ_OPTIONS_H
#define TAILOR_TEXT_READ_OPTIONS_H

#include "tailor/read_options.h"

/* Whether an option's value, which may be NULL, is this word in any letter case. */
bool tailor_read_option_is(const char *value, const char *word);
__attribute__((format(printf, 2, 3))) void tailor_read_note(const tailor_read_options *options,
                                                            const char *format, ...);

#endif
