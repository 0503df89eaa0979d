/* Choose-all-that-apply. Such a question has options and, as its accepted answer, the set of the
 * right ones. That set and an examinee's are stored as letters in the bank's order: "[A,C]". */
#ifndef TAILOR_QUESTIONS_OPTION_SET_H
#define TAILOR_QUESTIONS_OPTION_SET_H

#include "itembank/questions/questions.h"

/* A bit for each option, the first lowest. */
typedef uint32_t tailor_option_set;

/* Options count from 1. */
static inline tailor_option_set tailor_option_bit(int option)
{
    return option >= 1 && option <= TAILOR_MAX_OPTIONS ? UINT32_C(1) << (option - 1) : 0;
}

bool tailor_question_is_multiple(const tailor_question *question);
/* Those of either kind of choice question. */
tailor_option_set tailor_question_right_options(const tailor_question *question);

/* Reads options' letters, numbers or texts, as in "A, C", "1;3" or "red; blue". Empty if the text
 * is NULL, if any part names no option, or if it could name two. */
tailor_option_set tailor_option_set_read(const tailor_question *question, const char *text);
/* The stored form, which is never freed. */
const char *tailor_option_set_text(tailor_option_set set);
/* The set in which option i + 1 has become places[i]. Empty if a member has no place. */
tailor_option_set tailor_option_set_move(tailor_option_set set, const int *places);
/* The members' own words, parted by semicolons. Free with g_free. */
char *tailor_option_set_wording(const tailor_question *question, tailor_option_set set);

#endif
