/* Scores answers whose items Tailor did not select. For this folder only. */
#ifndef TAILOR_SESSION_ELSEWHERE_H
#define TAILOR_SESSION_ELSEWHERE_H

#include "itembank/session/loop.h"

/* As exam_loop_for, but the loop has only the design's rules for scoring: it takes any of the
 * bank's items, in any number. Drive its test with exam_elsewhere_begin and tailor_test_give. */
tailor_status exam_elsewhere_loop(exam_loop *loop, tailor_exam *exam, const tailor_session *session,
                                  tailor_error *err);
void exam_elsewhere_begin(exam_loop *loop, const tailor_session *session);
tailor_status exam_elsewhere_answer(exam_loop *loop, tailor_answer answer, tailor_error *err);
tailor_outcome exam_elsewhere_outcome(exam_loop *loop, const tailor_session *session);

/* Checks a stored session's marks and estimates, and gives the score that its answers earn. */
tailor_status exam_elsewhere_replay(exam_loop *loop, tailor_exam *exam,
                                    const tailor_session *session, tailor_outcome *out,
                                    tailor_error *err);

#endif
