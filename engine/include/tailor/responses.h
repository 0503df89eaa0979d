/* Scored answers, of one person or of many. */
#ifndef TAILOR_RESPONSES_H
#define TAILOR_RESPONSES_H

#include "tailor/bank.h"

TAILOR_BEGIN_DECLS

/* The category of an item that was shown but does not count towards the estimate. */
enum { TAILOR_UNSCORED = -1 };

typedef struct {
    tailor_item_id item;
    int32_t category; /* from 0 */
} tailor_answer;

/* A borrowed sparse matrix: person p gave answers[starts[p]] to answers[starts[p + 1] - 1], at
 * most one per item and none of them TAILOR_UNSCORED. */
typedef struct {
    size_t people, items;
    const size_t *starts;
    const tailor_answer *answers;
} tailor_responses;

TAILOR_END_DECLS

#endif
