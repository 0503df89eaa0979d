/* Takes a test through a fixed form or a multistage panel. Its place follows from the items given
 * so far, so that undoing an answer and going through a record need nothing more. */
#include "loop/test.h"

enum {
    UNAVAILABLE = TAILOR_INELIGIBLE_WITHHELD | TAILOR_INELIGIBLE_GIVEN,
    UNWANTED = TAILOR_INELIGIBLE_WITHHELD | TAILOR_INELIGIBLE_SEEN,
};

size_t tailor_forms_turn(const tailor_form_rules *forms, const tailor_examinee *examinee)
{
    if (forms->count <= 1)
        return 0;
    tailor_stream by_seed = tailor_stream_for(examinee->seed, 0, TAILOR_RANDOM_FORM);
    return (size_t)(((tailor_random_bits(by_seed, 0) >> 1) + examinee->index) % forms->count);
}

/* From this examinee's turn on, the first form with the fewest items seen before or withheld. */
static size_t freshest_form(const tailor_test *test)
{
    const tailor_form_rules *forms = &test->design->forms;
    size_t each = tailor_forms_modules(forms), best = test->form, fewest = SIZE_MAX;
    for (size_t i = 0; forms->count > 1 && i < forms->count && fewest > 0; i++) {
        size_t form = (test->form + i) % forms->count, unwanted = 0;
        const uint32_t *starts = &forms->modules.starts[form * each];
        for (uint32_t at = starts[0]; at < starts[each]; at++)
            unwanted +=
                (test->selector.pool.ineligible[forms->modules.members[at]] & UNWANTED) != 0;
        if (unwanted < fewest) {
            fewest = unwanted;
            best = form;
        }
    }
    return best;
}

/* The form's module that holds the latest of its items to be given; SIZE_MAX for none. */
static size_t current_module(const tailor_test *test, size_t first)
{
    const tailor_form_rules *forms = &test->design->forms;
    const tailor_sets *holders = &forms->modules_of;
    for (size_t i = test->length; i-- > 0;) {
        tailor_item_id item = test->answers[i].item;
        for (uint32_t at = holders->starts[item]; at < holders->starts[item + 1]; at++)
            if (holders->members[at] - first < tailor_forms_modules(forms))
                return holders->members[at];
    }
    return SIZE_MAX;
}

static tailor_item_id next_in(const tailor_test *test, size_t module)
{
    const tailor_sets *modules = &test->design->forms.modules;
    for (uint32_t at = modules->starts[module]; at < modules->starts[module + 1]; at++)
        if (!(test->selector.pool.ineligible[modules->members[at]] & UNAVAILABLE))
            return modules->members[at];
    return TAILOR_NO_ITEM;
}

/* An estimate that ties with a cut takes the harder module. */
static size_t route(const tailor_test *test, size_t first, size_t stage)
{
    const tailor_form_rules *forms = &test->design->forms;
    double theta = test->evidence.count ? tailor_test_now(test)->estimate.theta : test->aims[0];
    size_t module = first + forms->stage_starts[stage + 1] - 1;
    while (theta < forms->floors[module] - TAILOR_THETA_TIE)
        module--;
    return module;
}

tailor_choice tailor_test_follow_form(tailor_test *test)
{
    const tailor_form_rules *forms = &test->design->forms;
    if (!test->form_is_settled)
        test->form = freshest_form(test);
    test->form_is_settled = true;
    size_t first = test->form * tailor_forms_modules(forms);
    size_t module = current_module(test, first);
    tailor_item_id item = module == SIZE_MAX ? TAILOR_NO_ITEM : next_in(test, module);
    if (item == TAILOR_NO_ITEM) {
        size_t stage = module == SIZE_MAX ? 0 : tailor_forms_stage_of(forms, module - first) + 1;
        for (; item == TAILOR_NO_ITEM && stage < forms->stage_count; stage++)
            item = next_in(test, route(test, first, stage));
    }
    if (test->length == test->design->stopping.max_items)
        item = TAILOR_NO_ITEM;
    bool seen =
        item != TAILOR_NO_ITEM && test->selector.pool.ineligible[item] & TAILOR_INELIGIBLE_SEEN;
    return (tailor_choice){.item = item,
                           .how = TAILOR_CHOSEN_ON_FORM,
                           .relaxed = (uint8_t)(seen << TAILOR_RELAX_SEEN)};
}
