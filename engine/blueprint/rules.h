/* A blueprint's rules, between their text and the rows that are solved. */
#ifndef TAILOR_BLUEPRINT_RULES_H
#define TAILOR_BLUEPRINT_RULES_H

#include "assembly/blueprint.h"
#include "design/design.h"
#include "tailor/blueprint.h"

/* Of a bound, or a value that is summed. Beyond it the solvers' tolerances mean nothing. */
#define TAILOR_LARGEST_SUM 1e9

typedef enum {
    TAILOR_RULE_COUNT,
    TAILOR_RULE_SUM,
    TAILOR_RULE_AVERAGE,
    TAILOR_RULE_INCLUDE,
    TAILOR_RULE_EXCLUDE,
    TAILOR_RULE_ENEMY,
    TAILOR_RULE_ALL_OR_NONE,
    TAILOR_RULE_ORDER,
    /* Counts whose condition is a keyword. */
    TAILOR_RULE_TOTAL,
    TAILOR_RULE_PER_PASSAGE,
} tailor_rule_type;

typedef struct {
    const char *id, *condition;
    tailor_rule_type type;
    bool of_passages;
    double lower, upper; /* either may be infinite */
    /* Known once it is compiled. */
    bool each_value; /* it holds for each value of a column */
    size_t matches;  /* the items or passages that it counts */
    char *absent;    /* a value that it asks for and no item has; usually NULL */
} tailor_rule;

/* A row's origin is the position of its rule. */
typedef struct tailor_rules {
    tailor_rule *rules; /* those written, then any that the design and the passages imply */
    size_t count;
    char *text; /* holds the ids and conditions */
    /* What the rules bound, as people count it: a row for each quantity, with its rule's bounds. */
    tailor_program measures;
} tailor_rules;

/* Leaves room for the implied rules. */
tailor_status tailor_rules_read(const char *text, tailor_rules **out, tailor_error *err);
void tailor_rules_free(tailor_rules *rules);
/* As a blueprint spells it. */
const char *tailor_rule_type_name(tailor_rule_type type);

/* Turns the measures into the blueprint's program. */
void tailor_blueprint_add_rows(tailor_compiled_blueprint *blueprint,
                               const tailor_content_rules *content);

#endif
