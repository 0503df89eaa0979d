/* First guesses for questions that have no parameters: see tailor/learning.h. */
#ifndef TAILOR_BANKS_GUESSES_H
#define TAILOR_BANKS_GUESSES_H

#include "itembank/questions/questions.h"
#include "tailor/learning.h"

/* Its categories are 0 unless it has parameters, a key or the options of a rating scale. */
tailor_item_outline tailor_question_outline(const tailor_question *question);
/* Whether a file gave it no parameters, without calling it a pilot. */
bool tailor_question_lacks_parameters(const tailor_question *question);

/* Replaces *questions by a set in which those that lack parameters in read, which may be the same
 * set, and have none here either, are scored on guesses under this scale constant. Counts them. */
tailor_status tailor_questions_guess(tailor_questions **questions, const tailor_questions *read,
                                     double scale, size_t *guessed, tailor_error *err);

/* Replaces *questions by a set in which each is scored on its entry of items, which is on the
 * metric D = 1, unless that has no categories. */
tailor_status tailor_questions_set_items(tailor_questions **questions, const tailor_item *items,
                                         double scale, tailor_error *err);

#endif
