/* The library inside a program that forks, or whose locale has a decimal comma. */
#include "tests/library/embedding.h"

#include <locale.h>
#include <omp.h>
#include <sys/wait.h>

static double last_score(const tailor_design *design, const crowd *all)
{
    g_autoptr(tailor_scores) scores = NULL;
    return tailor_score_all(design, &all->responses, NULL, &scores, NULL) == TAILOR_OK
               ? scores->theta[CROWD - 1]
               : NAN;
}

TEST(threads_work_on_both_sides_of_a_fork)
{
    g_autofree crowd *all = crowd_new();
    g_autoptr(tailor_bank) bank = three_items(1);
    g_autoptr(tailor_design) design = design_of(bank, "estimator = map");
    omp_set_num_threads(3);
    double before = last_score(design, all);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(last_score(design, all) != before);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(last_score(design, all) == before);
}

/* Compiles a locale of its own, since the machine may have none but "C". */
static void use_decimal_commas(void)
{
    g_autoptr(scratch) characters = scratch_new("<code_set_name> ANSI_X3.4-1968\n<escape_char> /\n"
                                                "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    g_autoptr(scratch) numbers = scratch_new("LC_NUMERIC\ndecimal_point \",\"\n"
                                             "thousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *compile = g_strdup_printf("localedef -c --quiet -f '%s' -i '%s' '%s/comma'",
                                               characters, numbers, folder);
    g_autofree char *discard = g_strdup_printf("rm -r '%s'", folder);
    assert_true(g_spawn_command_line_sync(compile, NULL, NULL, NULL, NULL));
    g_setenv("LOCPATH", folder, TRUE);
    const char *chosen = setlocale(LC_NUMERIC, "comma");
    g_unsetenv("LOCPATH");
    assert_true(g_spawn_command_line_sync(discard, NULL, NULL, NULL, NULL));
    assert_non_null(chosen);
}

TEST(numbers_keep_their_point_in_any_locale)
{
    use_decimal_commas();
    g_autoptr(tailor_bank) bank = three_items(1);
    g_autoptr(tailor_design) design =
        design_of(bank, "se = 0.25\ncut = -0.5,1.5\nexposure = eligibility\nmax-exposure = 0.9\n"
                        "min-items = 1\nmax-items = 1");
    const double *cuts;
    assert_true(tailor_bank_item(bank, 1)->slopes[0] == 0.75);
    assert_true(tailor_design_target_se(design, 0) == 0.25);
    assert_true(tailor_design_cuts(design, &cuts) == 2 && cuts[1] == 1.5);
    g_autofree char *gates = tailor_design_write_gates(design, (float[]){1, 0.5F, 1});
    assert_true(g_str_has_suffix(gates, ",y=0.5"));

    g_autoptr(tailor_settings) settings = tailor_settings_new();
    tailor_error err;
    assert_ok(tailor_settings_set_number(settings, "se", 0.125, &err), &err);
    g_autofree char *text = tailor_design_file_text(settings);
    assert_string_equal(text, "[design]\nse = 0.125\n");
    tailor_item item = tailor_item_binary(1, 0, 1.5, 1);
    assert_refused(tailor_item_validate(&item, 1, &err), &err, "c = 1.5");

    g_autofree char *hosts_own = g_strdup_printf("%.1f", 0.5);
    assert_string_equal(hosts_own, "0,5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_work_on_both_sides_of_a_fork),
        cmocka_unit_test(numbers_keep_their_point_in_any_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
