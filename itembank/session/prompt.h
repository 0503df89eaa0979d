/* A question as it is shown. For this folder only. */
#ifndef TAILOR_SESSION_PROMPT_H
#define TAILOR_SESSION_PROMPT_H

#include "itembank/exam/records.h"
#include "itembank/session/sitting.h"

typedef struct {
    tailor_prompt shown;
    int choices[TAILOR_MAX_OPTIONS]; /* each shown option's number in the bank, from 1 */
} exam_prompt;

/* The order of the options is a pure function of the session and the question's number. */
void exam_prompt_make(const tailor_session *session, const tailor_question *question, int number,
                      exam_prompt *out);
/* As tailor_sitting_objection. */
const char *exam_prompt_objection(const tailor_prompt *prompt, const tailor_settings *settings,
                                  const tailor_reply *reply);

#endif
