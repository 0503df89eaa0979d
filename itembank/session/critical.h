/* Critical answers: those that someone must hear of at once, such as thoughts of self-harm. An
 * item's attribute "critical" lists such options between bars, by their text or else their place,
 * and a + after one takes in all that follow it: "Often|Always", or "4+". */
#ifndef TAILOR_SESSION_CRITICAL_H
#define TAILOR_SESSION_CRITICAL_H

#include "itembank/exam/records.h"

/* Fails if a question calls an option critical that it does not have. */
tailor_status tailor_questions_check_critical(const tailor_questions *questions, tailor_error *err);
size_t tailor_questions_critical_count(const tailor_questions *questions);
/* The option counts from 1, in the bank's order. */
bool tailor_question_is_critical(const tailor_question *question, int choice);

typedef struct {
    tailor_session session;
    const tailor_question *question;
    int choice;
    int64_t answered_at;
    bool withdrawn; /* the examinee has since corrected it */
} tailor_alert;

/* Replaces the array's contents by a tailor_alert for each critical answer, the latest first. */
tailor_status tailor_exam_alerts(tailor_exam *exam, GArray *alerts, tailor_error *err);

#endif
