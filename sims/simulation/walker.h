/* What the two ways of walking share. */
#ifndef TAILOR_SIMS_SIMULATION_WALKER_H
#define TAILOR_SIMS_SIMULATION_WALKER_H

#include "sims/simulation/walk.h"

typedef struct {
    int thread;
    tailor_test *test;
    tailor_exposure *counts; /* made when first needed */
    int8_t *replayed;        /* per item: the answer of the person being replayed, or -1 */
    tailor_status status;
    tailor_error err;
} sim_worker;

struct sim_walker {
    const tailor_design *design;
    const tailor_bank *bank;
    size_t traits;
    size_t period; /* members are in order of their place modulo this; 0 if they go one by one */
    int threads;
    sim_worker *workers;

    /* The walk in progress. */
    const sim_population *population;
    const sim_visitor *visitor;
    tailor_stream answers;
    sim_batch batch;
    sim_member *members;
    size_t finished; /* examinees, for the progress bar */
    bool cancelled;
};

/* The next item, or TAILOR_NO_ITEM when the test has ended or failed. */
static inline tailor_item_id sim_next(const sim_walker *walker, sim_worker *worker)
{
    tailor_item_id item = TAILOR_NO_ITEM;
    tailor_status status = tailor_test_next(worker->test, &item, &worker->err);
    if (status != TAILOR_OK && status != TAILOR_DONE)
        worker->status = status;
    else if (walker->visitor->stepped)
        walker->visitor->stepped(walker->visitor->context, worker->thread, worker->test);
    return item;
}

static inline void sim_finished(const sim_walker *walker, const sim_worker *worker,
                                const sim_member *members, size_t count)
{
    const sim_visitor *visitor = walker->visitor;
    if (visitor->finished)
        visitor->finished(visitor->context, worker->thread, worker->test, &walker->batch, members,
                          count);
}

static inline void sim_respond(sim_worker *worker, tailor_item_id item, int category)
{
    tailor_status status = tailor_test_respond(worker->test, item, category, &worker->err);
    if (status != TAILOR_OK)
        worker->status = status;
}

static inline const tailor_item *sim_true_item(const sim_walker *walker, tailor_item_id item)
{
    const tailor_item *const *truth = walker->population->true_items;
    return truth ? truth[item] : tailor_bank_item(walker->bank, item);
}

static inline double sim_predictor(const sim_walker *walker, const tailor_item *item,
                                   const sim_member *member)
{
    if (walker->traits == 1)
        return item->slopes[0] * member->theta;
    return tailor_item_predictor(item, (int)walker->traits,
                                 walker->batch.abilities + member->place * walker->traits);
}

/* Where the members start whose place leaves this remainder by the period. */
static inline size_t sim_cohort_start(const sim_walker *walker, size_t remainder)
{
    size_t longer = walker->batch.count % walker->period;
    return remainder * (walker->batch.count / walker->period) +
           (remainder < longer ? remainder : longer);
}

/* Takes one examinee from wherever the worker's test stands to its end, starting with item. */
void sim_finish_alone(const sim_walker *walker, sim_worker *worker, const sim_member *member,
                      tailor_item_id item);
/* Puts a test at this member's start. */
void sim_start(const sim_walker *walker, sim_worker *worker, const sim_member *member,
               const float *gates);
int sim_answer(const sim_walker *walker, const sim_worker *worker, const sim_member *member,
               tailor_item_id item);
/* Takes the whole batch through, a room at a time. exposure is NULL unless the gates move. */
void sim_walk_rooms(sim_walker *walker, tailor_exposure *exposure);
/* Takes the whole batch through in groups. */
void sim_walk_groups(sim_walker *walker);
/* Counts finished examinees, and returns whether to go on. */
bool sim_report_progress(sim_walker *walker, const sim_worker *worker, size_t finished);

#endif
