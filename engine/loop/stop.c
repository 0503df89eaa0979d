/* Puts a test before the stopping rules. */
#include "loop/test.h"
#include "stopping/stopping.h"

static tailor_test_state state_of(const tailor_test *test)
{
    const tailor_test_step *step = tailor_test_now(test);
    /* The rules write only to the evidence's scratch. */
    return (tailor_test_state){(tailor_evidence *)&test->evidence,
                               test->length,
                               step->estimate,
                               step->theta_change,
                               step->se_change,
                               step->choice.item};
}

static bool content_allows_stopping(tailor_test *test)
{
    if (test->evidence.count == 0 || test->length < test->design->selection.start_item_count)
        return false;
    if (test->shadow)
        return tailor_shadow_is_met(test->shadow, test->length);
    return !tailor_pool_holds_open(&test->selector.pool, test->answers[test->length - 1].item);
}

tailor_stop tailor_test_check(tailor_test *test, const tailor_rules_in_force *rules)
{
    tailor_test_state state = state_of(test);
    bool may_stop =
        test->evidence.count >= test->design->stopping.min_items && content_allows_stopping(test);
    return tailor_stopping_check(rules, &state, may_stop);
}

tailor_gauges tailor_test_gauges(tailor_test *test, bool look_ahead)
{
    tailor_test_state state = state_of(test);
    bool has_next =
        look_ahead && tailor_test_now(test)->chosen && test->design->bank->dimensions == 1;
    return (tailor_gauges){
        .may_stop = content_allows_stopping(test),
        .theta_change = state.theta_change,
        .se_change = state.se_change,
        .information = has_next ? tailor_next_information(&state) : INFINITY,
        .gain = has_next ? tailor_next_gain(&state) : INFINITY,
    };
}

tailor_verdict tailor_test_verdict(const tailor_test *test, tailor_classifier classifier,
                                   double indifference)
{
    const tailor_classifier_descriptor *method = tailor_classifier_find(classifier);
    if (test->design->stopping.cut_count == 0 || !method->verdict)
        return (tailor_verdict){NAN, -1};
    tailor_test_state state = state_of(test);
    return method->verdict(&state, indifference);
}

int tailor_test_decision(const tailor_test *test)
{
    const tailor_stopping_rules *rules = &test->design->stopping;
    if (test->stop == TAILOR_STOP_CLASSIFIED)
        return tailor_test_verdict(test, rules->classifier->id, rules->indifference)
            .likeliest_class;
    /* Without one scored answer, nobody passes on the strength of the prior. */
    if (test->evidence.count == 0 && rules->cut_count > 0)
        return 0;
    return tailor_design_classify(test->design, tailor_test_now(test)->estimate.theta);
}
