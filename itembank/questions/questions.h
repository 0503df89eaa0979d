/* What the readers and the exam file need of questions, beyond the public calls. */
#ifndef TAILOR_QUESTIONS_QUESTIONS_H
#define TAILOR_QUESTIONS_QUESTIONS_H

#include "tailor/questions.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_questions, tailor_questions_free)

/* The question's own consistency. The message gives the cause; the caller adds the place. */
tailor_status tailor_question_validate(const tailor_question *question, int dimensions,
                                       tailor_error *err);
/* The option, from 1, that has this number or letter; 0 if none has. */
int tailor_question_option_at(const tailor_question *question, const char *text);
/* The option, from 1, that the text spells out: exactly, or else in any letter case or as the same
 * number. 0 if it spells none, and -1 if several. */
int tailor_question_option_spelt(const tailor_question *question, const char *text);
/* Sets key or accepted (which then borrows text) from a key as users write it: an option's number,
 * letter or text, or, without options, the accepted answers. */
tailor_status tailor_question_set_key(tailor_question *question, const char *text,
                                      tailor_error *err);
/* Whether every accepted answer is a number. */
bool tailor_question_is_numeric(const tailor_question *question);
/* Reads a typed number as scoring does: "-1.5", "1,5", "3/4". False if it is not one. */
bool tailor_typed_number(const char *typed, double *out);

#endif
