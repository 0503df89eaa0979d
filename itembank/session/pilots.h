/* Which pilot items a session gets, and where. For this folder only. */
#ifndef TAILOR_SESSION_PILOTS_H
#define TAILOR_SESSION_PILOTS_H

#include "itembank/exam/form.h"
#include "itembank/exam/records.h"
#include "tailor/test.h"

/* A plan is an array of these: the pilots still to come. */
typedef struct {
    exam_entry entry;
    guint index;  /* among the pilots that the session could get */
    size_t after; /* how many scored questions go before it */
    bool seen;    /* these three order the candidates; a passage shares the first two */
    uint64_t rank, rank_in_passage;
} exam_pilot;

/* How many pilots the session gets. */
guint exam_pilots_count(const exam_form *form, const tailor_session *session);
/* avoided holds the items of earlier attempts. */
void exam_pilots_plan(GArray *plan, const exam_form *form, const tailor_session *session,
                      GHashTable *avoided);
/* After tailor_test_next: takes from the plan the version that is due now, or returns 0. passage is
 * that of the question just answered, if any. */
int64_t exam_pilots_take_due(GArray *plan, const tailor_test *test, const char *passage);
/* Takes from the plan a pilot that the record shows was given. */
void exam_pilots_take_given(GArray *plan, int64_t version);

#endif
