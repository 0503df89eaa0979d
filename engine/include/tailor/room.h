/* The exposure cap among people who sit at once, for a design that has one. After a reset:
 *
 *     tailor_room_enter(&room, test);
 *     while (tailor_room_next(&room, test, &item, &err) == TAILOR_OK)
 *         tailor_test_respond(test, item, category, &err);
 *
 * Someone who is alone in a room gets the same test as from tailor_test_next. */
#ifndef TAILOR_ROOM_H
#define TAILOR_ROOM_H

#include "tailor/test.h"

TAILOR_BEGIN_DECLS

/* The caller keeps the counts, in memory or in a store that processes share. They are all zero in
 * an empty room, and only one call at a time may use them. */
typedef struct {
    void *context;
    /* Adds change, which may be 0, to a group's count of an item, and returns the sum.
     * TAILOR_NO_ITEM stands for the group's people. */
    int64_t (*count)(void *context, size_t group, tailor_item_id item, int change);
    /* Says that the test, while aimed at this exposure band, has passed over a full item. */
    void (*passed_over)(void *context, size_t band, tailor_item_id item);
} tailor_room;

/* How many groups there are: everyone, and then each exposure band if there are several. */
size_t tailor_room_groups(const tailor_design *design);

/* Counts a test, with any items that it has had elsewhere. tailor_room_next must follow. */
void tailor_room_enter(const tailor_room *room, const tailor_test *test);
/* Like tailor_test_next, but passes over the items that the room has seen enough of, and counts the
 * one that it gives. Call it only once for each item. */
tailor_status tailor_room_next(const tailor_room *room, tailor_test *test, tailor_item_id *out,
                               tailor_error *err);

/* Closes an item, with its passage, for the rest of the test. Doing so at the same steps as a room
 * did makes tailor_test_next give the same items again. */
void tailor_test_pass_over(tailor_test *test, tailor_item_id item);

/* A test that uses the tables of another, and so costs little. The two must stay on one thread, and
 * host must be freed last. */
tailor_status tailor_test_new_beside(const tailor_test *host, tailor_test **out, tailor_error *err);

TAILOR_END_DECLS

#endif
