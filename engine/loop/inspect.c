/* Explains a choice. */
#include "loop/test.h"
#include "selection/exposure/method.h"

double tailor_test_aim(const tailor_test *test)
{
    return test->aims[test->length * (size_t)test->design->bank->dimensions];
}

static const char *obstacle_to(const tailor_test *test, tailor_item_id item)
{
    const tailor_pool *pool = &test->selector.pool;
    tailor_choice choice = tailor_test_now(test)->choice;
    if (item == choice.item)
        return NULL;
    if (choice.how == TAILOR_CHOSEN_ON_FORM)
        return "not next on the form";
    if (choice.how == TAILOR_CHOSEN_AS_START_ITEM)
        return "not a start item";
    if (test->shadow && !tailor_shadow_holds(test->shadow, test->length, item))
        return pool->ineligible[item] & TAILOR_INELIGIBLE_GATE ? "closed by exposure control"
                                                               : "not in the shadow test";
    if (choice.how == TAILOR_CHOSEN_IN_SHADOW)
        return "later in the shadow test";
    if (choice.how == TAILOR_CHOSEN_IN_PASSAGE) {
        const uint32_t *passage_of = test->design->content.passage_of;
        return passage_of[item] == passage_of[choice.item] ? NULL : "not in the passage";
    }
    if (pool->ineligible[item] & TAILOR_INELIGIBLE_ENEMY)
        return "enemy of an item given";
    if (pool->ineligible[item] & TAILOR_INELIGIBLE_PASSAGE)
        return "its passage is over";
    if (pool->ineligible[item] & pool->enforced & TAILOR_INELIGIBLE_SEEN)
        return "seen before";
    if (pool->area_closed[test->design->content.area_of[item]])
        return "its area is not due";
    if (pool->ineligible[item] & TAILOR_INELIGIBLE_GATE)
        return "closed by exposure control";
    if (pool->weights && pool->weights[item] < pool->weights[choice.item])
        return "its price is higher";
    return pool->ineligible[item] & pool->enforced & TAILOR_INELIGIBLE_STRATUM
               ? "in another stratum"
               : NULL;
}

size_t tailor_test_candidates(tailor_test *test, size_t count, tailor_candidate *out)
{
    tailor_selector *selector = &test->selector;
    const unsigned absent =
        TAILOR_INELIGIBLE_EXCLUDED | TAILOR_INELIGIBLE_WITHHELD | TAILOR_INELIGIBLE_GIVEN;
    size_t listed = 0;
    for (tailor_item_id item = 0; item < test->design->bank->count; item++)
        if (!(selector->pool.ineligible[item] & absent))
            selector->items[listed++] = item;
    if (listed == 0 || count == 0 || !tailor_test_now(test)->chosen)
        return 0;
    double aim;
    tailor_situation now = tailor_test_situation(test, &aim);
    selector->matrix_is_current = false;
    tailor_selector_score(selector, &now, listed);
    count = count < listed ? count : listed;
    tailor_rank_items(selector->items, selector->values, listed, count - 1);
    size_t found = 0;
    for (size_t i = 0; i < listed; i++) {
        tailor_item_id item = selector->items[i];
        if (i < count || item == tailor_test_now(test)->choice.item)
            out[found++] = (tailor_candidate){item, selector->values[i], obstacle_to(test, item)};
    }
    return found;
}

bool tailor_test_ties(tailor_test *test, tailor_item_id item)
{
    const tailor_test_step *step = tailor_test_now(test);
    if (!step->chosen || item >= test->design->bank->count)
        return false;
    double aim;
    tailor_situation now = tailor_test_situation(test, &aim);
    return tailor_selector_ties(&test->selector, &now, item, step->choice.item);
}

bool tailor_test_continues_passage(const tailor_test *test)
{
    const tailor_test_step *step = tailor_test_now(test);
    const uint32_t *passage_of = test->design->content.passage_of;
    if (step->chosen && step->choice.how == TAILOR_CHOSEN_ON_FORM)
        return passage_of && test->length > 0 &&
               passage_of[step->choice.item] != TAILOR_NO_PASSAGE &&
               passage_of[step->choice.item] == passage_of[test->answers[test->length - 1].item];
    return step->chosen && step->choice.how == TAILOR_CHOSEN_IN_PASSAGE;
}

const char *tailor_test_choice(const tailor_test *test)
{
    static const char *const BY_RULE[] = {
        [TAILOR_CHOSEN_ON_FORM] = "the next on the form",
        [TAILOR_CHOSEN_AS_START_ITEM] = "a start item",
        [TAILOR_CHOSEN_IN_PASSAGE] = "the best left in the passage",
        [TAILOR_CHOSEN_NEAREST_OPEN] = "every item was closed; this was nearest to open",
        [TAILOR_CHOSEN_IN_SHADOW] = "next in the shadow test",
    };
    tailor_chosen how = tailor_test_now(test)->choice.how;
    if (how != TAILOR_CHOSEN_BY_CRITERION)
        return BY_RULE[how];
    const char *phrase = test->design->exposure.method->phrase;
    return phrase ? phrase : test->design->selection.criterion->phrase;
}

double tailor_design_scale_variance(const tailor_design *design, double theta)
{
    return tailor_scale_variance(design->bank->scale_error, theta);
}
