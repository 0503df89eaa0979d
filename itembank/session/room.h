/* The counts of the people who are sitting at once. For this folder only. */
#ifndef TAILOR_SESSION_ROOM_H
#define TAILOR_SESSION_ROOM_H

#include "itembank/exam/database.h"
#include "itembank/exam/form.h"
#include "tailor/test.h"

/* Like tailor_test_next, for a live session and inside a write: under a cap it counts the item, and
 * stores any that were passed over. Call it only once for each item. */
tailor_status exam_room_next(tailor_exam *exam, int64_t session, const exam_form *form,
                             tailor_test *test, tailor_item_id *out, tailor_error *err);

/* For a stored session: passes over what it did at the step that the test has reached. */
void exam_room_recall(tailor_exam *exam, int64_t session, const exam_form *form, tailor_test *test);

#endif
