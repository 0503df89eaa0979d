/* What a test is weighing up, for traces and for tuning. Call these after tailor_test_next. */
#ifndef TAILOR_INSPECT_H
#define TAILOR_INSPECT_H

#include "tailor/test.h"

TAILOR_BEGIN_DECLS

/* Values that differ by less than this share are equal. */
#define TAILOR_TIE_SHARE 1e-10
/* Abilities this close are equal: it is the precision to which a peak is found. */
#define TAILOR_THETA_TIE 2e-6

/* The quantities that the stopping rules compare with their thresholds. One that does not apply
 * yet, or at all, is infinite. */
typedef struct {
    bool may_stop; /* area minimums are met and no passage is open; min-items is apart */
    double theta_change, se_change; /* from the last answer */
    double information, gain;       /* of the next item */
} tailor_gauges;

/* The next item's two cost far more than the rest, and are infinite unless look_ahead is set. */
tailor_gauges tailor_test_gauges(tailor_test *test, bool look_ahead);

/* The values of the option classify. */
typedef enum {
    TAILOR_CLASSIFY_NONE,
    TAILOR_CLASSIFY_INTERVAL,
    TAILOR_CLASSIFY_SPRT,
    TAILOR_CLASSIFY_GLR,
} tailor_classifier;

typedef struct {
    /* SEs from the nearest cut, or the least log-likelihood ratio against a neighbouring class. */
    double certainty;
    int likeliest_class;
} tailor_verdict;

/* By any classifier but none, on a design with cuts. */
tailor_verdict tailor_test_verdict(const tailor_test *test, tailor_classifier classifier,
                                   double indifference);

/* The certainty that the interval rule, and that SPRT and GLR, stop at. */
double tailor_interval_certainty(double confidence);
double tailor_ratio_certainty(double alpha, double beta);

/* The ability at which the next item is aimed; the first trait's, if there are several. */
double tailor_test_aim(const tailor_test *test);

typedef struct {
    tailor_item_id item;
    double value;         /* of the selection criterion; higher is better */
    const char *obstacle; /* why it could not be chosen, or NULL */
} tailor_candidate;

/* The best items not yet given, in order, with the chosen one last if it is not among them. out
 * has room for count + 1. Returns how many there are. */
size_t tailor_test_candidates(tailor_test *test, size_t count, tailor_candidate *out);
/* Whether the criterion's value for this item ties with that for the chosen one. */
bool tailor_test_ties(tailor_test *test, tailor_item_id item);
/* Whether the next item goes on with the passage of the last. */
bool tailor_test_continues_passage(const tailor_test *test);
/* A phrase that says how the next item was chosen. */
const char *tailor_test_choice(const tailor_test *test);

/* What the error of the bank's scale adds to the square of every SE at theta; usually 0. */
double tailor_design_scale_variance(const tailor_design *design, double theta);

TAILOR_END_DECLS

#endif
