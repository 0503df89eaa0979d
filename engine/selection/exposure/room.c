/* Holds the cap among people who sit at once.
 *
 * Gates learn only from tests that have ended, so they know nothing of the others in the room. The
 * room therefore counts each item as it is shown, and applies Revuelta and Ponsoda's (1998)
 * restriction: of n people, at most ceil(cap n) get an item. One who is about to get a full item
 * passes it over, and it stays closed for the rest of that test. A passage counts as one item.
 *
 * With exposure bands the same holds within each band, and a test takes its counts along when its
 * aim moves to another. */
#include "tailor/room.h"

#include "loop/test.h"

#include <math.h>

enum { EVERYONE = 0 };

size_t tailor_room_groups(const tailor_design *design)
{
    return design->exposure.bands > 1 ? 1 + design->exposure.bands : 1;
}

static size_t band_at(const tailor_test *test, size_t step)
{
    size_t traits = (size_t)test->design->bank->dimensions;
    return tailor_exposure_band(&test->design->exposure, test->aims[step * traits]);
}

static size_t group_at(const tailor_test *test, size_t step)
{
    return test->design->exposure.bands > 1 ? 1 + band_at(test, step) : EVERYONE;
}

/* What the item at this step is counted as; TAILOR_NO_ITEM if it only continues a passage. */
static tailor_item_id counted_as(const tailor_test *test, size_t step, tailor_item_id item)
{
    const uint32_t *key = test->design->exposure.gate_key;
    return step > 0 && key[test->answers[step - 1].item] == key[item] ? TAILOR_NO_ITEM : key[item];
}

static void count_test(const tailor_room *room, const tailor_test *test, size_t group, int change)
{
    room->count(room->context, group, TAILOR_NO_ITEM, change);
    for (size_t step = 0; step < test->length; step++) {
        tailor_item_id key = counted_as(test, step, test->answers[step].item);
        if (key != TAILOR_NO_ITEM)
            room->count(room->context, group, key, change);
    }
}

static size_t previous_group(const tailor_test *test)
{
    return group_at(test, test->length > 0 ? test->length - 1 : 0);
}

void tailor_room_enter(const tailor_room *room, const tailor_test *test)
{
    count_test(room, test, EVERYONE, 1);
    if (previous_group(test) != EVERYONE)
        count_test(room, test, previous_group(test), 1);
}

static int64_t quota(const tailor_room *room, const tailor_design *design, size_t group)
{
    double people = (double)room->count(room->context, group, TAILOR_NO_ITEM, 0);
    return (int64_t)tailor_max(ceil(design->exposure.cap * people - 1e-9), 1);
}

tailor_status tailor_room_next(const tailor_room *room, tailor_test *test, tailor_item_id *out,
                               tailor_error *err)
{
    size_t group = group_at(test, test->length);
    if (group != previous_group(test)) {
        count_test(room, test, previous_group(test), -1);
        count_test(room, test, group, 1);
    }
    int64_t overall = quota(room, test->design, EVERYONE);
    int64_t in_band = group == EVERYONE ? overall : quota(room, test->design, group);
    tailor_status status;
    while ((status = tailor_test_next(test, out, err)) == TAILOR_OK) {
        tailor_item_id key = counted_as(test, test->length, *out);
        if (key == TAILOR_NO_ITEM)
            break;
        bool full = room->count(room->context, EVERYONE, key, 0) >= overall ||
                    (group != EVERYONE && room->count(room->context, group, key, 0) >= in_band);
        /* An item that comes up again is the last resort: the cap gives way. */
        if (!full || tailor_pool_was_passed_over(&test->selector.pool, key)) {
            room->count(room->context, EVERYONE, key, 1);
            if (group != EVERYONE)
                room->count(room->context, group, key, 1);
            break;
        }
        tailor_test_pass_over(test, key);
        test->selector.choosing_again = true;
        room->passed_over(room->context, band_at(test, test->length), key);
    }
    return status;
}

void tailor_test_pass_over(tailor_test *test, tailor_item_id item)
{
    tailor_pool_pass_over(&test->selector.pool, item);
    test->steps[test->length].chosen = false;
}
