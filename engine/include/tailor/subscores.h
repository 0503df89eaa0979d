/* Scores on the groups of items that share a value of some attribute, such as a content area. */
#ifndef TAILOR_SUBSCORES_H
#define TAILOR_SUBSCORES_H

#include "tailor/scale.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_SUBSCORES = 200 };

/* A group against the same person's other answers. Of people who are equally able in all groups,
 * at most about 5% are given any strength or weakness. */
typedef enum {
    TAILOR_STANDING_UNKNOWN, /* no answer in the group, or none outside it */
    TAILOR_STANDING_WEAKNESS,
    TAILOR_STANDING_SIMILAR, /* the answers show no difference, which is not proof of none */
    TAILOR_STANDING_STRENGTH,
} tailor_standing;

/* NULL, "weakness", "similar" or "strength". */
const char *tailor_standing_name(tailor_standing standing);

typedef struct {
    size_t length;        /* scored answers */
    tailor_scaled scaled; /* from those alone, without a prior; NAN if there are none */
    tailor_standing standing;
} tailor_subscore;

/* A workspace for one thread, and any number of people. It borrows the design. */
typedef struct tailor_subscorer tailor_subscorer;

/* attribute is a column's name, as in tailor_column_new. Needs a bank of one dimension. */
tailor_status tailor_subscorer_new(const tailor_design *design, const char *attribute,
                                   tailor_subscorer **out, tailor_error *err);
void tailor_subscorer_free(tailor_subscorer *subscorer);

/* The groups, in the order of their values. An item without a value is in none. */
size_t tailor_subscorer_count(const tailor_subscorer *subscorer);
const char *tailor_subscorer_name(const tailor_subscorer *subscorer, size_t group);

/* Fills an entry of out for each group. */
tailor_status tailor_subscores(tailor_subscorer *subscorer, const tailor_answer *answers,
                               size_t count, tailor_subscore *out, tailor_error *err);

TAILOR_END_DECLS

#endif
