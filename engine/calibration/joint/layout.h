/* The answers by group of people and by item. A group is people who share one ability: a single
 * person or, where the score is sufficient, all who have the same items and score. */
#ifndef TAILOR_CALIBRATION_JOINT_LAYOUT_H
#define TAILOR_CALIBRATION_JOINT_LAYOUT_H

#include "tailor/responses.h"

typedef struct {
    /* An answer's category is how many of the group were right. */
    tailor_responses groups;
    uint32_t *sizes;
    /* The transpose: its "people" are the items, and its "items" the groups. */
    size_t *item_starts;
    tailor_answer *item_answers;
    size_t longest; /* the most answers of any group or item */

    size_t *own_starts;
    tailor_answer *own_answers;
} tailor_layout;

/* Without merge, group p is person p and the responses are borrowed. False when out of memory;
 * release it either way. */
bool tailor_layout_build(const tailor_responses *responses, bool merge, tailor_layout *out);
void tailor_layout_release(tailor_layout *layout);

#endif
