/* What the tests of the public calls share. */
#ifndef TESTS_LIBRARY_EMBEDDING_H
#define TESTS_LIBRARY_EMBEDDING_H

#include "tailor/tailor.h"
#include "tests/itembank/checks.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_bank, tailor_bank_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_design, tailor_design_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_scores, tailor_scores_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_settings, tailor_settings_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_test, tailor_test_free)

static inline tailor_bank *three_items(double scale)
{
    g_autoptr(tailor_questions) questions = parsed("id,a,b\nx,1.5,-0.5\ny,0.75,0.25\nz,1,1\n");
    tailor_bank *bank;
    tailor_error err;
    assert_ok(tailor_questions_to_bank(questions, scale, &bank, &err), &err);
    return bank;
}

static inline tailor_design *design_of(const tailor_bank *bank, const char *text)
{
    g_autoptr(tailor_settings) settings = tailor_settings_new();
    tailor_design *design;
    tailor_error err;
    assert_ok(tailor_design_file_parse("design", text, settings, &err), &err);
    assert_ok(tailor_design_new(bank, settings, &design, &err), &err);
    return design;
}

/* Enough people for several batches, each with one answer to one of three items. */
enum { CROWD = 40000 };

typedef struct {
    tailor_responses responses;
    size_t starts[CROWD + 1];
    tailor_answer answers[CROWD];
} crowd;

static inline crowd *crowd_new(void)
{
    crowd *all = g_new0(crowd, 1);
    all->responses = (tailor_responses){CROWD, 3, all->starts, all->answers};
    for (uint32_t person = 0; person < CROWD; person++) {
        all->answers[person] = (tailor_answer){person % 3, (int32_t)(person % 2)};
        all->starts[person + 1] = person + 1;
    }
    return all;
}

#endif
