/* Ability estimates from known items. */
#ifndef TAILOR_SCORE_H
#define TAILOR_SCORE_H

#include "tailor/design.h"
#include "tailor/responses.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_FLAG_NONE,
    TAILOR_FLAG_LOWER_BOUND,
    TAILOR_FLAG_UPPER_BOUND,
    TAILOR_FLAG_EXTREME,    /* set by the rule extreme = log2n */
    TAILOR_FLAG_NO_ANSWERS, /* theta and se are the prior's, or the start and infinity */
    TAILOR_FLAG_NOT_CONVERGED,
} tailor_flag;

/* "" for TAILOR_FLAG_NONE, otherwise a word such as "upper_bound". */
const char *tailor_flag_name(tailor_flag flag);

/* With several dimensions: the first trait, and the largest SE of any trait. */
typedef struct {
    double theta, se;
    tailor_flag flag;
} tailor_estimate;

/* Every trait. The covariance is dimensions by dimensions, packed by rows. */
typedef struct {
    int dimensions;
    double theta[TAILOR_MAX_DIMENSIONS];
    double covariance[TAILOR_MAX_DIMENSIONS * TAILOR_MAX_DIMENSIONS];
} tailor_profile;

double tailor_profile_se(const tailor_profile *profile, int trait);
/* Whether any scored answer is to an item that has a slope on this trait. */
bool tailor_answers_measure(const tailor_bank *bank, const tailor_answer *answers, size_t count,
                            int trait);
/* With several traits, the content area of the items whose steepest slope is on this one, if they
 * share an area that no other item has. Otherwise NULL. */
const char *tailor_trait_name(const tailor_bank *bank, int trait);

/* A workspace for one thread. */
typedef struct tailor_scorer tailor_scorer;

tailor_status tailor_scorer_new(const tailor_design *design, tailor_scorer **out,
                                tailor_error *err);
void tailor_scorer_free(tailor_scorer *scorer);

/* The same estimate that a test gives after these answers, in any order. */
tailor_status tailor_score(tailor_scorer *scorer, const tailor_answer *answers, size_t count,
                           tailor_estimate *out, tailor_error *err);
/* Of the answers last scored. */
void tailor_scorer_profile(tailor_scorer *scorer, tailor_profile *out);

/* One Newton-Raphson iteration: the state at theta, and the move to next. */
typedef struct {
    double theta, log_likelihood, score, information;
    int halvings;
    double next;
} tailor_iteration;

enum { TAILOR_MAX_ITERATIONS = 100 };

/* The textbook's iterations (steps of score / information, halved until the likelihood rises) on
 * the answers last scored, from start. They climb the nearest peak, which under guessing need not
 * be the highest. out has room for TAILOR_MAX_ITERATIONS. Returns how many there were: none for
 * EAP or with several dimensions. */
size_t tailor_scorer_iterations(tailor_scorer *scorer, double start, tailor_iteration *out);

TAILOR_END_DECLS

#endif
