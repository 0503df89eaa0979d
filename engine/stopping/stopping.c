#include "stopping/stopping.h"

#include "estimation/posterior.h"

#include <math.h>

static const struct {
    const char *name, *description;
} REASONS[] = {
    [TAILOR_STOP_NONE] = {"none", "the test is still going"},
    [TAILOR_STOP_SE] = {"se", "the score is precise enough"},
    [TAILOR_STOP_MAX_ITEMS] = {"max_items", "the test reached its greatest length"},
    [TAILOR_STOP_BANK_EXHAUSTED] = {"bank_exhausted", "no more questions could be given"},
    [TAILOR_STOP_THETA_CHANGE] = {"theta_change", "the score had settled"},
    [TAILOR_STOP_SE_CHANGE] = {"se_change", "the precision had stopped improving"},
    [TAILOR_STOP_INFORMATION] = {"min_information", "no informative question was left"},
    [TAILOR_STOP_GAIN] = {"min_gain", "another question would add too little"},
    [TAILOR_STOP_CLASSIFIED] = {"classified", "the decision is clear"},
    [TAILOR_STOP_TIME] = {"time_limit", "time ran out"},
};

const char *tailor_stop_name(tailor_stop reason)
{
    return (unsigned)reason < TAILOR_STOP_COUNT ? REASONS[reason].name : NULL;
}

const char *tailor_stop_description(tailor_stop reason)
{
    return (unsigned)reason < TAILOR_STOP_COUNT ? REASONS[reason].description : NULL;
}

static bool content_allows_stopping(tailor_test *test)
{
    const tailor_pool *pool = &test->selector.pool;
    if (test->evidence.count == 0 || test->length < test->design->selection.start_item_count ||
        tailor_pool_shortfall(pool) > 0)
        return false;
    return !test->design->content.passage_of ||
           !tailor_pool_passage_rest(pool, test->answers[test->length - 1].item,
                                     test->selector.items);
}

static bool may_stop(tailor_test *test)
{
    return test->evidence.count >= test->design->stopping.min_items &&
           content_allows_stopping(test);
}

static tailor_stop rule_met(const tailor_test *test)
{
    const tailor_stopping_rules *rules = &test->design->stopping;
    const tailor_test_step *step = tailor_test_now(test);
    if (rules->classifier != TAILOR_CLASSIFY_NONE &&
        tailor_classify(test).certainty >= tailor_tie_floor(rules->certainty))
        return TAILOR_STOP_CLASSIFIED;
    if (step->estimate.se <=
        tailor_tie_ceiling(tailor_design_target_se(test->design, step->estimate.theta)))
        return TAILOR_STOP_SE;
    if (step->theta_change < tailor_tie_floor(rules->theta_change))
        return TAILOR_STOP_THETA_CHANGE;
    return step->se_change < tailor_tie_floor(rules->se_change) ? TAILOR_STOP_SE_CHANGE
                                                                : TAILOR_STOP_NONE;
}

tailor_stop tailor_stop_on_answers(tailor_test *test)
{
    tailor_stop stop = may_stop(test) ? rule_met(test) : TAILOR_STOP_NONE;
    if (stop == TAILOR_STOP_NONE && test->length >= test->design->stopping.max_items)
        return TAILOR_STOP_MAX_ITEMS;
    return stop;
}

static double next_information(const tailor_test *test)
{
    const tailor_test_step *step = tailor_test_now(test);
    return tailor_item_information(&test->design->bank->items[step->choice.item],
                                   step->estimate.theta);
}

static double next_gain(tailor_test *test)
{
    return tailor_posterior_gain(&test->evidence, tailor_test_now(test)->choice.item);
}

tailor_stop tailor_stop_on_next_item(tailor_test *test)
{
    const tailor_stopping_rules *rules = &test->design->stopping;
    if ((rules->min_information == 0 && rules->min_gain == 0) || !may_stop(test))
        return TAILOR_STOP_NONE;
    if (rules->min_information > 0 &&
        next_information(test) < tailor_tie_floor(rules->min_information))
        return TAILOR_STOP_INFORMATION;
    if (rules->min_gain > 0 && next_gain(test) < tailor_tie_floor(rules->min_gain))
        return TAILOR_STOP_GAIN;
    return TAILOR_STOP_NONE;
}

tailor_gauges tailor_test_gauges(tailor_test *test, bool look_ahead)
{
    const tailor_test_step *step = tailor_test_now(test);
    bool has_next = look_ahead && step->chosen && test->design->bank->dimensions == 1;
    return (tailor_gauges){
        .may_stop = content_allows_stopping(test),
        .theta_change = step->theta_change,
        .se_change = step->se_change,
        .information = has_next ? next_information(test) : INFINITY,
        .gain = has_next ? next_gain(test) : INFINITY,
    };
}
