/* What a design knows of a stopping rule and of a classifier. They themselves are in stopping: a
 * new one is a file there and a row here. */
#ifndef TAILOR_DESIGN_STOPPING_RULE_H
#define TAILOR_DESIGN_STOPPING_RULE_H

#include "tailor/inspect.h"

/* Each row gives a descriptor, tailor_stopping_NAME. The first that is met is the reason. */
#define TAILOR_STOPPING_RULES(ROW)                                                                 \
    ROW(classified)                                                                                \
    ROW(se)                                                                                        \
    ROW(theta_change)                                                                              \
    ROW(se_change)                                                                                 \
    ROW(max_items)                                                                                 \
    ROW(min_information)                                                                           \
    ROW(min_gain)

/* Each row gives a descriptor, tailor_classifier_NAME, and its word for the option classify. */
#define TAILOR_CLASSIFIERS(ROW)                                                                    \
    ROW(none, "none")                                                                              \
    ROW(interval, "interval")                                                                      \
    ROW(sprt, "sprt")                                                                              \
    ROW(glr, "glr")

enum { TAILOR_MOST_RULE_OPTIONS = 2 };

struct tailor_test_state;

typedef struct {
    tailor_stop reason;
    const char *name, *description; /* of the reason, for programs and for people */

    bool limits_length;   /* it ends the test whatever min-items and the content rules say */
    bool needs_next_item; /* so it is tried after selection */
    const char *one_trait_options[TAILOR_MOST_RULE_OPTIONS]; /* refused with several traits */

    /* A rule is in force if this option, its threshold, is above 0... */
    const char *option;
    /* ...or, if it has this instead, reads its own options into design->stopping and says. */
    tailor_status (*read)(tailor_design *design, bool *in_force, tailor_error *err);
    bool (*is_met)(const struct tailor_test_state *state, double threshold);
} tailor_stopping_descriptor;

typedef struct {
    tailor_classifier id;
    /* It compares likelihoods either side of an indifference region, with error rates alpha and
     * beta. Otherwise its certainty is in SEs, and must reach that of the option confidence. */
    bool is_likelihood_ratio;
    /* NULL for none. */
    tailor_verdict (*verdict)(const struct tailor_test_state *state, double indifference);
} tailor_classifier_descriptor;

#define TAILOR_DECLARE(name) extern const tailor_stopping_descriptor tailor_stopping_##name;
TAILOR_STOPPING_RULES(TAILOR_DECLARE)
#undef TAILOR_DECLARE
#define TAILOR_DECLARE(name, word)                                                                 \
    extern const tailor_classifier_descriptor tailor_classifier_##name;
TAILOR_CLASSIFIERS(TAILOR_DECLARE)
#undef TAILOR_DECLARE

#define TAILOR_POSITION(name) TAILOR_STOPPING_ROW_##name,
enum { TAILOR_STOPPING_RULES(TAILOR_POSITION) TAILOR_STOPPING_RULE_COUNT };
#undef TAILOR_POSITION

extern const tailor_stopping_descriptor *const tailor_stopping_table[TAILOR_STOPPING_RULE_COUNT];

#endif
