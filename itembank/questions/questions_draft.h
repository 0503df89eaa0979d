/* Fills a set in stages, as joining files needs: questions are incomplete until they are sealed. */
#ifndef TAILOR_QUESTIONS_QUESTIONS_DRAFT_H
#define TAILOR_QUESTIONS_QUESTIONS_DRAFT_H

#include "itembank/questions/questions.h"

/* Appends an empty question with an id that the set lacks. *out is valid until the next. */
tailor_status tailor_questions_draft(tailor_questions *questions, const char *id,
                                     tailor_question **out, tailor_error *err);
tailor_question *tailor_questions_edit(tailor_questions *questions, size_t index);
/* Copies whichever labels, text, options and key the part has into a question of the set. */
void tailor_questions_copy_wording(tailor_questions *questions, const tailor_question *part,
                                   tailor_question *into);
/* Gives each question a new id; they must differ. A passage named after a question follows it. */
void tailor_questions_rename(tailor_questions *questions, const char *const *ids);
void tailor_questions_set_dimensions(tailor_questions *questions, int dimensions);
/* Gives every question of a passage the text that one of them has, or that updates, which may be
 * NULL, gives it. */
tailor_status tailor_questions_share_passages(tailor_questions *questions,
                                              const tailor_questions *updates, tailor_error *err);
/* Numbers the questions that were drafted. */
void tailor_questions_seal(tailor_questions *questions);

#endif
