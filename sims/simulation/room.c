/* Walks a batch in rooms. A room's people begin one after another, then answer one question each in
 * turn, and the next room begins when all have ended. Every choice depends on the one before it, so
 * one thread does the work. */
#include "tailor/room.h"
#include "sims/simulation/walker.h"

#include <glib.h>
#include <string.h>

typedef struct {
    sim_worker worker;
    const sim_member *member;
    tailor_item_id item; /* on show; TAILOR_NO_ITEM once the test has ended */
} seat;

typedef struct {
    sim_walker *walker;
    tailor_exposure *exposure;
    tailor_room room;
    size_t items, cells;
    int32_t *counts; /* groups by items, each group with one more for its people */
    seat *seats;
} hall;

static int64_t count(void *context, size_t group, tailor_item_id item, int change)
{
    hall *job = context;
    return job->counts[group * (job->items + 1) + MIN(item, job->items)] += change;
}

static void passed_over(void *context, size_t band, tailor_item_id item)
{
    hall *job = context;
    if (job->exposure)
        tailor_exposure_count_passed_over(job->exposure, band, item);
}

static void show_next(const hall *job, seat *at)
{
    const sim_walker *walker = job->walker;
    const sim_visitor *visitor = walker->visitor;
    sim_worker *worker = &at->worker;
    tailor_status status = worker->status == TAILOR_OK
                               ? tailor_room_next(&job->room, worker->test, &at->item, &worker->err)
                               : worker->status;
    if (status != TAILOR_OK && status != TAILOR_DONE) {
        walker->workers[0].status = status;
        walker->workers[0].err = worker->err;
        at->item = TAILOR_NO_ITEM;
        return;
    }
    if (visitor->stepped && walker->batch.first + at->member->place == visitor->followed)
        visitor->stepped(visitor->context, 0, worker->test);
    if (status == TAILOR_OK)
        return;
    sim_finished(walker, worker, at->member, 1);
    if (job->exposure)
        tailor_exposure_record(job->exposure, worker->test);
}

static void sit(hall *job, const sim_member *members, size_t people)
{
    const sim_walker *walker = job->walker;
    tailor_exposure *exposure = job->exposure;
    uint64_t update = exposure ? tailor_exposure_next_update(exposure->tests) : 0;
    memset(job->counts, 0, job->cells * sizeof *job->counts);
    for (seat *at = job->seats; at < job->seats + people; at++) {
        at->member = members++;
        sim_start(walker, &at->worker, at->member, exposure ? exposure->gates : NULL);
        tailor_room_enter(&job->room, at->worker.test);
        show_next(job, at);
    }
    for (bool working = true; working;) {
        working = false;
        for (seat *at = job->seats; at < job->seats + people; at++) {
            if (at->item == TAILOR_NO_ITEM)
                continue;
            sim_respond(&at->worker, at->item,
                        sim_answer(walker, &at->worker, at->member, at->item));
            show_next(job, at);
            working = true;
        }
    }
    if (exposure && exposure->tests >= update)
        tailor_exposure_update(exposure, walker->design);
}

void sim_walk_rooms(sim_walker *walker, tailor_exposure *exposure)
{
    sim_worker *host = &walker->workers[0];
    size_t size = sim_room_size(walker->design, walker->population), people = walker->batch.count;
    size_t items = tailor_bank_size(walker->bank);
    size_t cells = tailor_room_groups(walker->design) * (items + 1);
    g_autofree int32_t *counts = g_new(int32_t, cells);
    g_autofree seat *seats = g_new0(seat, size);
    hall job = {walker, exposure, {&job, count, passed_over}, items, cells, counts, seats};
    for (size_t i = 0; host->status == TAILOR_OK && i < size; i++)
        host->status = tailor_test_new_beside(host->test, &seats[i].worker.test, &host->err);
    for (size_t first = 0; host->status == TAILOR_OK && first < people; first += size) {
        if (!sim_report_progress(walker, host, MIN(size, people - first)))
            break;
        sit(&job, walker->members + first, MIN(size, people - first));
    }
    for (size_t i = 0; i < size; i++) {
        tailor_test_free(seats[i].worker.test);
        g_free(seats[i].worker.replayed);
    }
}
