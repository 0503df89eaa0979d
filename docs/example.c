/* Gives an adaptive test to a stand-in who knows the answer to every item easier than 0.6. */
#include <tailor/tailor.h>

#include <stdio.h>

enum { ITEMS = 61 };

static tailor_status give_test(const tailor_bank *bank, tailor_test *test, tailor_error *err)
{
    tailor_item_id item;
    tailor_status status;
    while ((status = tailor_test_next(test, &item, err)) == TAILOR_OK) {
        int right = tailor_item_threshold(tailor_bank_item(bank, item), 0) < 0.6;
        status = tailor_test_respond(test, item, right, err);
        if (status != TAILOR_OK)
            return status;
    }
    if (status != TAILOR_DONE)
        return status;
    tailor_estimate estimate = tailor_test_estimate(test);
    printf("theta %.2f, SE %.2f after %zu items: %s\n", estimate.theta, estimate.se,
           tailor_test_length(test), tailor_stop_description(tailor_test_stop_reason(test)));
    return TAILOR_OK;
}

int main(void)
{
    tailor_item items[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        items[i] = tailor_item_binary(1.7, -3 + 0.1 * i, 0, 1);

    tailor_error err = {"out of memory"};
    tailor_bank *bank = NULL;
    tailor_design *design = NULL;
    tailor_test *test = NULL;
    tailor_settings *settings = tailor_settings_new();
    bool done = settings &&
                tailor_bank_new(&(tailor_bank_spec){.count = ITEMS, .items = items}, &bank, &err) ==
                    TAILOR_OK &&
                tailor_settings_set(settings, "estimator", "eap", &err) == TAILOR_OK &&
                tailor_settings_set(settings, "se", "0.35", &err) == TAILOR_OK &&
                tailor_design_new(bank, settings, &design, &err) == TAILOR_OK &&
                tailor_test_new(design, &test, &err) == TAILOR_OK &&
                give_test(bank, test, &err) == TAILOR_OK;
    if (!done)
        fprintf(stderr, "%s\n", err.message);
    tailor_test_free(test);
    tailor_design_free(design);
    tailor_bank_free(bank);
    tailor_settings_free(settings);
    return !done;
}
