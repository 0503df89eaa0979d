/* What the stopping rules have in common. Their descriptor and table are in
 * design/stopping_rule.h. */
#ifndef TAILOR_STOPPING_STOPPING_H
#define TAILOR_STOPPING_STOPPING_H

#include "estimation/evidence.h"

/* What a rule sees of a test. */
typedef struct tailor_test_state {
    tailor_evidence *evidence;
    size_t length; /* unscored items included */
    tailor_estimate estimate;
    double theta_change, se_change; /* by the last answer; infinite if they do not apply */
    tailor_item_id next_item;       /* for a rule that needs it */
} tailor_test_state;

/* The reason of the first of these rules that is met.
 * Unless may_stop, only a limit on length counts. */
static inline tailor_stop tailor_stopping_check(const tailor_rules_in_force *rules,
                                                const tailor_test_state *state, bool may_stop)
{
    for (size_t i = 0; i < rules->count; i++) {
        const tailor_stopping_descriptor *rule = rules->rules[i];
        if ((may_stop || rule->limits_length) && rule->is_met(state, rules->thresholds[i]))
            return rule->reason;
    }
    return TAILOR_STOP_NONE;
}

/* The quantities of the rules min-information and min-gain. */
double tailor_next_information(const tailor_test_state *state);
double tailor_next_gain(const tailor_test_state *state);

/* Midway between two cuts, it is the lower. */
double tailor_nearest_cut(const tailor_stopping_rules *rules, double theta);
/* That of none for a value that is no classifier. */
const tailor_classifier_descriptor *tailor_classifier_find(tailor_classifier id);

#endif
