/* Assembly as a library job. */
#include "tailor/assemble.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { ITEMS = 60, LENGTH = 6 };

/* Slopes rise with the item's number, and every difficulty is 0. */
static tailor_status assemble(const tailor_assembly_request *request,
                              const tailor_progress *progress, tailor_bank **bank,
                              tailor_assembly **out)
{
    tailor_item items[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        items[i] = tailor_item_binary(0.5 + i * i / 3000.0, 0, 0, 1);
    assert_int_equal(
        tailor_bank_new(&(tailor_bank_spec){.count = ITEMS, .items = items}, bank, NULL),
        TAILOR_OK);
    tailor_settings *settings = tailor_settings_new();
    assert_int_equal(tailor_settings_set_number(settings, "max-items", LENGTH, NULL), TAILOR_OK);
    tailor_status status = tailor_assemble(*bank, settings, request, progress, out, NULL);
    tailor_settings_free(settings);
    return status;
}

static void the_design_holds_the_fixed_form(void **state)
{
    (void)state;
    tailor_bank *bank;
    tailor_assembly *assembly;
    assert_int_equal(assemble(NULL, NULL, &bank, &assembly), TAILOR_OK);
    const tailor_item_id *items;
    assert_int_equal(tailor_design_fixed_form(assembly->design, 0, &items), LENGTH);
    for (unsigned i = 0; i < LENGTH; i++)
        assert_int_equal(items[i], ITEMS - LENGTH + i);
    assert_int_equal(tailor_design_fixed_form(assembly->design, 1, &items), 0);
    tailor_assembly_free(assembly);
    tailor_bank_free(bank);
}

static bool count_down(void *context, const char *stage, double fraction)
{
    assert_non_null(stage);
    assert_true(fraction >= 0 && fraction <= 1);
    return --*(int *)context > 0;
}

static void every_stage_can_be_cancelled(void **state)
{
    (void)state;
    tailor_status status = TAILOR_ERR_CANCELLED;
    for (int allowed = 1; status != TAILOR_OK; allowed *= 2) {
        int left = allowed;
        tailor_bank *bank;
        tailor_assembly *assembly;
        status = assemble(&(tailor_assembly_request){.forms = 3, .effort = 0.1},
                          &(tailor_progress){count_down, &left}, &bank, &assembly);
        assert_int_equal(status, left > 0 ? TAILOR_OK : TAILOR_ERR_CANCELLED);
        assert_true(left >= 0 && (assembly != NULL) == (left > 0));
        assert_true(status != TAILOR_OK || allowed > 32);
        tailor_assembly_free(assembly);
        tailor_bank_free(bank);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_design_holds_the_fixed_form),
        cmocka_unit_test(every_stage_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
