/* The job of scoring, and the scale constant, through the public calls. */
#include "tests/library/embedding.h"

#include <omp.h>

static tailor_scores *scores_of(const tailor_design *design, const tailor_responses *responses)
{
    tailor_scores *scores;
    tailor_error err;
    assert_ok(tailor_score_all(design, responses, NULL, &scores, &err), &err);
    return scores;
}

TEST(the_scale_may_be_given_to_the_bank_the_settings_or_both)
{
    g_autofree crowd *all = crowd_new();
    all->responses.people = 6;
    g_autoptr(tailor_bank) plain = three_items(0);
    g_autoptr(tailor_bank) scaled = three_items(1.7);
    tailor_design *designs[] = {
        design_of(scaled, "estimator = eap"), design_of(plain, "estimator = eap\nscale = 1.7"),
        design_of(scaled, "estimator = eap\nscale = 1.7"), design_of(plain, "estimator = eap")};
    g_autoptr(tailor_scores) expected = scores_of(designs[0], &all->responses);
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        g_autoptr(tailor_scores) scores = scores_of(designs[i], &all->responses);
        assert_int_equal(scores->theta[0] == expected->theta[0], i < 3);
        assert_true(tailor_bank_scale(tailor_design_bank(designs[i])) == (i < 3 ? 1.7 : 1));
        tailor_design_free(designs[i]);
    }

    g_autoptr(tailor_settings) settings = tailor_settings_new();
    tailor_error err;
    assert_ok(tailor_settings_set(settings, "scale", "2", &err), &err);
    assert_refused(tailor_design_new(scaled, settings, designs, &err), &err, "1.7");
}

TEST(threads_change_no_score)
{
    g_autofree crowd *all = crowd_new();
    g_autoptr(tailor_bank) bank = three_items(1);
    g_autoptr(tailor_design) design = design_of(bank, "estimator = map");
    omp_set_num_threads(1);
    g_autoptr(tailor_scores) alone = scores_of(design, &all->responses);
    omp_set_num_threads(3);
    g_autoptr(tailor_scores) together = scores_of(design, &all->responses);
    assert_memory_equal(alone->theta, together->theta, CROWD * sizeof(double));
    assert_true(alone->theta[CROWD - 1] > 0 && alone->theta[CROWD - 2] < 0);
}

TEST(the_first_bad_person_is_named)
{
    g_autofree crowd *all = crowd_new();
    all->answers[20000].category = 2;
    all->answers[30000].item = 9;
    g_autoptr(tailor_bank) bank = three_items(1);
    g_autoptr(tailor_design) design = design_of(bank, "");
    tailor_scores *scores;
    tailor_error err;
    assert_refused(tailor_score_all(design, &all->responses, NULL, &scores, &err), &err,
                   "person 20001: item z");
    assert_null(scores);
}

static bool stop_past_half(void *reached, G_GNUC_UNUSED const char *stage, double fraction)
{
    *(double *)reached = fraction;
    return fraction < 0.5;
}

TEST(scoring_can_be_cancelled)
{
    g_autofree crowd *all = crowd_new();
    g_autoptr(tailor_bank) bank = three_items(1);
    g_autoptr(tailor_design) design = design_of(bank, "");
    double reached = 0;
    tailor_progress progress = {stop_past_half, &reached};
    tailor_scores *scores;
    assert_int_equal(tailor_score_all(design, &all->responses, &progress, &scores, NULL),
                     TAILOR_ERR_CANCELLED);
    assert_true(reached >= 0.5 && reached < 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_may_be_given_to_the_bank_the_settings_or_both),
        cmocka_unit_test(threads_change_no_score),
        cmocka_unit_test(the_first_bad_person_is_named),
        cmocka_unit_test(scoring_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
