/* Checks a caller's matrix of answers, before anything indexes by it. */
#ifndef TAILOR_MODEL_RESPONSES_H
#define TAILOR_MODEL_RESPONSES_H

#include "tailor/responses.h"

/* The sizes and the starts, without reading an answer. responses may be NULL, and is refused. */
tailor_status tailor_responses_check_shape(const tailor_responses *responses, tailor_error *err);
/* Every answer, once the shape has passed. chosen is NULL, or has a zero per item, in which a bit
 * is set for each category that somebody gave. */
tailor_status tailor_responses_check_answers(const tailor_responses *responses, uint32_t *chosen,
                                             tailor_error *err);

#endif
