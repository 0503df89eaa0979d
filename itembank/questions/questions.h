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
 * letter or text, a list of them, or, without options, the accepted answers. */
tailor_status tailor_question_set_key(tailor_question *question, const char *text,
                                      tailor_error *err);
/* The index of the accepted alternative that decides a typed answer, or -1. */
int tailor_question_alternative(const tailor_question *question, const char *typed, bool *is_right);
/* The right options' words, or the first right alternative. Free with g_free. */
char *tailor_question_model_answer(const tailor_question *question);
/* Whether every accepted answer is a number. */
bool tailor_question_is_numeric(const tailor_question *question);
/* Reads a typed number as scoring does: "-1.5", "1,5", "3/4". False if it is not one. */
bool tailor_typed_number(const char *typed, double *out);

/* Achievement with a key, a rating with options and no key or if reversed, and otherwise unstated.
 */
tailor_question_kind tailor_question_kind_by_wording(const tailor_question *question);
/* By its wording or, failing that, its model: only a graded item is then a rating. */
tailor_question_kind tailor_question_usual_kind(const tailor_question *question);
/* Marks the options that shuffling must leave in place: one such as "None of the above", and all
 * those of a rating, of a question that says so, and of one with an option such as "A and B". */
void tailor_question_fixed_options(const tailor_question *question, bool fixed[TAILOR_MAX_OPTIONS]);

/* As bank files and exam files spell them: the parts in the order of their flags. */
enum { TAILOR_PARTS = 5, TAILOR_MATCHES = TAILOR_MATCH_CASE + 1 };
extern const char *const tailor_part_names[TAILOR_PARTS];
extern const char *const tailor_match_names[TAILOR_MATCHES];
/* The TAILOR_PART_ flags of the parts that it has. */
unsigned tailor_question_parts(const tailor_question *question);
/* Copies whether these parts are Markdown. */
void tailor_question_copy_format(const tailor_question *from, unsigned parts,
                                 tailor_question *into);
/* Whether two options, counted from 1, would look the same. */
bool tailor_question_equal_options(const tailor_question *question, int *first, int *second);
/* What is asked of a valid question from a file, but not of one that is already stored: that it
 * can be shown. */
tailor_status tailor_question_check_wording(const tailor_question *question, tailor_error *err);

/* Whether each option is a category of its own, even if one is the key. */
bool tailor_question_is_nominal(const tailor_question *question);

#endif
