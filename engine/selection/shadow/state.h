/* The layout of shadow tests, shared by the files of this folder. */
#ifndef TAILOR_SELECTION_SHADOW_STATE_H
#define TAILOR_SELECTION_SHADOW_STATE_H

#include "assembly/branching.h"
#include "selection/shadow/shadow.h"

typedef struct {
    tailor_plan plan;
    size_t length;       /* its items, given or not */
    tailor_item_id item; /* given at this step */
    bool planned;        /* the item is in the plan */
    bool ends_passage;   /* and is its passage's last there */
} tailor_shadow_step;

/* A passage's part in a shadow test. */
typedef struct {
    double total, lowest_order;
    uint32_t count;
    tailor_item_id first;
} tailor_passage_tally;

/* What the tests of one thread share. */
typedef struct {
    const tailor_design *design;
    const tailor_compiled_blueprint *blueprint;
    tailor_sparse sparse;
    uint32_t length_row;
    size_t shortest, longest;
    tailor_brancher brancher;
    /* The shadow test of an examinee of whom nothing is known, from which all others start. */
    tailor_domain opening_domain;
    tailor_shadow_step opening;
    double *highest_orders; /* per passage; NULL without an order of items */

    /* Scratch. */
    double *values; /* per item */
    double *costs;  /* per open variable */
    tailor_logistic_block *blocks;
    tailor_passage_tally *tallies;
} tailor_shadow_solver;

typedef struct {
    tailor_domain domain; /* made when first needed */
    size_t step;          /* whose it is */
} tailor_shadow_slot;

struct tailor_shadow {
    tailor_shadow_solver *solver;
    bool borrows_solver;
    tailor_shadow_step *steps;
    tailor_shadow_slot *slots; /* steps take them in turn */
    size_t step_count, slot_count;
};

static inline uint32_t tailor_shadow_passage_of(const tailor_shadow_solver *solver,
                                                tailor_item_id item)
{
    const uint32_t *passage_of = solver->design->content.passage_of;
    return passage_of ? passage_of[item] : TAILOR_NO_PASSAGE;
}

/* objective.c: sets the values of the items that are open or still owed, and the costs. */
void tailor_shadow_price(tailor_shadow_solver *solver, const tailor_domain *domain,
                         tailor_selector *selector, const tailor_situation *now, double progress);
/* The same costs for every design: the information at theta. */
void tailor_shadow_price_opening(tailor_shadow_solver *solver, const tailor_domain *domain,
                                 double theta);

/* shadow.c: finds the solver's opening. */
tailor_status tailor_shadow_open(const tailor_shadow *shadow, tailor_error *err);

/* delivery.c: the item to give from the step's plan, by those values. */
tailor_choice tailor_shadow_pick(const tailor_shadow *shadow, tailor_selector *selector,
                                 const tailor_situation *now, double progress);
/* Fixes the item given at this step, and rules out what can no longer follow it. */
void tailor_shadow_commit(const tailor_shadow *shadow, const tailor_pool *pool, size_t step,
                          tailor_domain *domain);

/* repair.c: for an examinee for whom no test meets the blueprint. The first widens the domain's
 * bounds so that the items given so far meet them, after which the caller rebuilds it. The second
 * then plans the test that falls least short, and widens the bounds only as far as that needs. */
tailor_status tailor_shadow_excuse(const tailor_shadow *shadow, size_t given, tailor_domain *domain,
                                   tailor_error *err);
tailor_status tailor_shadow_repair(const tailor_shadow *shadow, size_t given, tailor_domain *domain,
                                   tailor_shadow_step *out, tailor_error *err);

#endif
