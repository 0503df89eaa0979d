/* What a design knows of a content rule. The rules themselves are in selection/constraints: a new
 * one is a file there and a row here. */
#ifndef TAILOR_DESIGN_CONTENT_RULE_H
#define TAILOR_DESIGN_CONTENT_RULE_H

#include "assembly/program.h"
#include "tailor/test.h"

/* Each row gives a descriptor, tailor_content_NAME. They read their options in this order. */
#define TAILOR_CONTENT_RULES(ROW)                                                                  \
    ROW(balance)                                                                                   \
    ROW(area_limits)                                                                               \
    ROW(enemies)                                                                                   \
    ROW(passages)

struct tailor_pool;

/* Every function but read is optional, and is called only if the rule is in force. */
typedef struct {
    int row;                /* TAILOR_CONTENT_ROW_NAME */
    bool adds_over_items;   /* it bounds sums over a test's items, whatever their order */
    bool depends_on_length; /* those bounds grow with the test */

    /* Reads the rule's options and the bank's columns into design->content. */
    tailor_status (*read)(tailor_design *design, bool *in_force, tailor_error *err);

    /* How many counts it keeps, in pool->counts[TAILOR_CONTENT_ROW_NAME]. They start at 0. */
    size_t (*counters)(const tailor_design *design);
    /* Notes that an item was given (change 1) or taken back (-1), and marks the items that this
     * makes ineligible. */
    void (*count)(struct tailor_pool *pool, tailor_item_id item, int change);
    /* Adds to each area's priority for the next item; minus infinity closes the area. */
    void (*rank_areas)(const struct tailor_pool *pool, bool minimums_first, double *priorities);
    /* Whether the test must go on after this item. */
    bool (*holds_open)(const struct tailor_pool *pool, tailor_item_id last);

    /* Beside a blueprint: states the rule as rows over the items, in place of all the above. */
    void (*add_rows)(const tailor_design *design, tailor_program *program);

    /* For a rule that can give way: the items that the test lacks, and the name of that count. */
    size_t (*shortfall)(const struct tailor_pool *pool);
    tailor_relaxation relaxation;
} tailor_content_descriptor;

#define TAILOR_DECLARE(name) extern const tailor_content_descriptor tailor_content_##name;
TAILOR_CONTENT_RULES(TAILOR_DECLARE)
#undef TAILOR_DECLARE

#define TAILOR_POSITION(name) TAILOR_CONTENT_ROW_##name,
enum { TAILOR_CONTENT_RULES(TAILOR_POSITION) TAILOR_CONTENT_RULE_COUNT };
#undef TAILOR_POSITION

#endif
