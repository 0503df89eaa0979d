/* A test's layout, shared by the files of the loop. */
#ifndef TAILOR_LOOP_TEST_H
#define TAILOR_LOOP_TEST_H

#include "selection/shadow/shadow.h"
#include "selection/workspace.h"
#include "tailor/inspect.h"

/* The state after some number of answers. One is kept for each, so that undoing is a step back. */
typedef struct {
    tailor_estimate estimate;
    double theta_change, se_change;
    bool chosen; /* whether choice has been made */
    tailor_choice choice;
} tailor_test_step;

struct tailor_test {
    const tailor_design *design;
    tailor_workspace *workspaces; /* owned, unless borrows_tables */
    tailor_evidence evidence;     /* its design has this examinee's bounds */
    tailor_selector selector;
    tailor_shadow *shadow; /* NULL without a blueprint */
    tailor_stream stream;
    uint64_t noise_key;
    size_t length;
    tailor_test_step *steps;
    double *aims;             /* per step, a value per trait */
    tailor_profile *profiles; /* per step; NULL with one trait */
    tailor_answer *answers;
    tailor_stop stop;
    bool borrows_tables;
    size_t form; /* whose turn it is; once settled, the one that is given */
    bool form_is_settled;
};

static inline const tailor_test_step *tailor_test_now(const tailor_test *test)
{
    return &test->steps[test->length];
}

/* The reason of the first of these stopping rules that ends the test now, or TAILOR_STOP_NONE. */
tailor_stop tailor_test_check(tailor_test *test, const tailor_rules_in_force *rules);

/* The next item under a blueprint. */
tailor_choice tailor_test_choose_in_shadow(tailor_test *test);

/* Examinees take the forms in turn, from one that the seed picks. */
size_t tailor_forms_turn(const tailor_form_rules *forms, const tailor_examinee *examinee);
/* The next item of the test's form; TAILOR_NO_ITEM at its end. */
tailor_choice tailor_test_follow_form(tailor_test *test);

/* What the criterion sees. aim_storage holds the aim when it is not the step's own. */
tailor_situation tailor_test_situation(tailor_test *test, double *aim_storage);

#endif
