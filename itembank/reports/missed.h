/* The questions that a class got wrong most often. */
#ifndef TAILOR_REPORTS_MISSED_H
#define TAILOR_REPORTS_MISSED_H

#include "itembank/reports/cohort.h"

enum { TAILOR_MOST_MISSED = 10, TAILOR_MOST_WRONG_ANSWERS = 5 };

typedef struct {
    char *text; /* as plain lines */
    size_t people;
} tailor_wrong_answer;

typedef struct {
    const tailor_question *question; /* as it is now */
    size_t answers, missed, skipped; /* the skipped are among the missed */
    size_t wrong_count;
    tailor_wrong_answer wrong[TAILOR_MOST_WRONG_ANSWERS]; /* the commonest first */
} tailor_missed_question;

/* Fills an array of tailor_missed_question, the worst first. The caller owns it, even after a
 * failure. */
tailor_status tailor_section_missed(const tailor_cohort *cohort,
                                    const tailor_cohort_section *section, GArray **out,
                                    tailor_error *err);

#endif
