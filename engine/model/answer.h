/* An answer's log probability and its derivatives, which stay right where the probability itself
 * underflows: a right answer to an item far out of reach still pulls the estimate up. */
#ifndef TAILOR_MODEL_ANSWER_H
#define TAILOR_MODEL_ANSWER_H

#include "model/model.h"

/* Smaller probabilities are computed as logarithms. */
#define TAILOR_IMPROBABLE 1e-200
/* Intercepts are capped at this in a logarithm, so that other answers still register beside it. */
#define TAILOR_FARTHEST_INTERCEPT 1e5

/* With respect to eta. */
typedef struct {
    double score;    /* the log probability's slope */
    double observed; /* minus its second derivative */
} tailor_log_slopes;

/* For an answer whose probability is below TAILOR_IMPROBABLE. Returns its log probability. */
double tailor_answer_in_tail(const tailor_item *item, int category, double eta,
                             tailor_log_slopes *out);

/* In these two, curves are the item's at this eta. */

static inline double tailor_answer_log(const tailor_item *item, int category, double eta,
                                       const tailor_curves *curves)
{
    tailor_log_slopes unused;
    double p = curves->probability[category];
    return p < TAILOR_IMPROBABLE ? tailor_answer_in_tail(item, category, eta, &unused) : log(p);
}

static inline tailor_log_slopes tailor_answer_slopes(const tailor_item *item, int category,
                                                     double eta, const tailor_curves *curves)
{
    double reciprocal = 1 / curves->probability[category];
    double score = curves->first[category] * reciprocal;
    tailor_log_slopes slopes = {score, score * score - curves->second[category] * reciprocal};
    if (curves->probability[category] < TAILOR_IMPROBABLE)
        tailor_answer_in_tail(item, category, eta, &slopes);
    return slopes;
}

#endif
