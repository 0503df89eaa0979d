/* Tells a test which item was given, in place of selecting one. */
#include "loop/test.h"

tailor_status tailor_test_give(tailor_test *test, tailor_item_id item, tailor_error *err)
{
    const tailor_bank *bank = test->design->bank;
    if (item >= bank->count)
        return tailor_fail(err, TAILOR_ERR_DATA, "the item is not in the test's bank");
    for (size_t i = 0; i < test->length; i++)
        if (test->answers[i].item == item)
            return tailor_fail(err, TAILOR_ERR_DATA, "item '%s' has been given already",
                               bank->labels[item].id);
    if (test->length >= tailor_design_longest(test->design))
        return tailor_fail(err, TAILOR_ERR_DATA, "the test is at its greatest length of %zu items",
                           test->length);
    /* Later steps start from this one's shadow test, which also says where a passage ends. */
    if (test->shadow) {
        tailor_test_choose_in_shadow(test);
        tailor_shadow_give(test->shadow, test->length, item);
    }
    tailor_test_step *step = &test->steps[test->length];
    step->choice = (tailor_choice){.item = item};
    step->chosen = true;
    test->stop = TAILOR_STOP_NONE;
    return TAILOR_OK;
}
