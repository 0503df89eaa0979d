/* Signs that a person's answers do not measure their ability. They invite a look; they prove
 * nothing. And whether a person has changed between two tests. */
#ifndef TAILOR_PERSON_H
#define TAILOR_PERSON_H

#include "tailor/responses.h"

TAILOR_BEGIN_DECLS

/* The standardised log-likelihood lz* of the answers at their own estimate theta, which has one
 * value per dimension. Under the model it is close to standard normal; low values mean unlikely
 * patterns. NAN where it is undefined, as with fewer than three scored answers. */
double tailor_person_fit(const tailor_bank *bank, const tailor_answer *answers, size_t count,
                         const double *theta);
/* Whether lz* lies in the lowest 1% of the standard normal distribution. */
bool tailor_person_misfits(double fit);

/* An answer is a rapid guess when it takes less than this: a tenth of the item's mean time (Wise
 * and Ma's normative threshold), kept between 1 and 10 seconds. */
double tailor_rapid_threshold(double mean_seconds);
/* Whether more than one answer, and more than a tenth of them, were rapid guesses. */
bool tailor_person_rushed(size_t rapid, size_t answers);

typedef struct {
    double size, se;
    bool reliable; /* its 95% interval leaves out zero */
} tailor_change;

/* From one estimate of a person to a later one on the same scale, each with its SE. */
tailor_change tailor_person_change(double first, double first_se, double later, double later_se);

TAILOR_END_DECLS

#endif
