/* The stopping rules. The first that holds, in the order of these calls, is the reason. */
#ifndef TAILOR_STOPPING_STOPPING_H
#define TAILOR_STOPPING_STOPPING_H

#include "loop/test.h"

/* The rules that need only the answers so far, and then max-items. */
tailor_stop tailor_stop_on_answers(tailor_test *test);
/* The rules that look at the item just chosen. */
tailor_stop tailor_stop_on_next_item(tailor_test *test);

static inline tailor_verdict tailor_classify(const tailor_test *test)
{
    const tailor_stopping_rules *rules = &test->design->stopping;
    return tailor_test_verdict(test, rules->classifier, rules->indifference);
}

double tailor_nearest_cut(const tailor_stopping_rules *rules, double theta);

#endif
