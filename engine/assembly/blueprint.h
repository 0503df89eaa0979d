/* A blueprint compiled against a bank, in the form that shadow tests and assembly solve.
 *
 * Every variable is 0 or 1. Variable i says whether item i is in the test, and variable
 * item_count + p whether passage p is. Rows tie the two: a chosen passage has at least one item,
 * and no item is in without its passage. Include and Exclude are rows too, so that a diagnosis can
 * drop any rule by its origin. */
#ifndef TAILOR_ASSEMBLY_BLUEPRINT_H
#define TAILOR_ASSEMBLY_BLUEPRINT_H

#include "assembly/program.h"

typedef struct tailor_compiled_blueprint {
    tailor_program program;
    size_t item_count;
    size_t passage_count;     /* numbered as in the design's content.passages */
    size_t shortest, longest; /* the test's length, which is also a row */
    /* Delivery is in rising order of these, and equal ones leave the choice to the criterion. One
     * per item, and one per passage; NULL without an Order rule of that kind. */
    double *item_order, *passage_order;
    bool sizes_passages;        /* some rule bounds the items from each chosen passage */
    struct tailor_rules *rules; /* what the origins count: see blueprint/rules.h */
} tailor_compiled_blueprint;

void tailor_compiled_blueprint_free(tailor_compiled_blueprint *blueprint);

#endif
