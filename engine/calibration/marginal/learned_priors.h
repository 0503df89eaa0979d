/* Priors that are learned from the items themselves, in one dimension. */
#ifndef TAILOR_CALIBRATION_MARGINAL_LEARNED_PRIORS_H
#define TAILOR_CALIBRATION_MARGINAL_LEARNED_PRIORS_H

#include "calibration/marginal/marginal.h"

typedef struct tailor_learned_priors tailor_learned_priors;

/* Gives each new item a broad first prior. Its memory comes from the marginal's arena. NULL when
 * out of memory. */
tailor_learned_priors *tailor_learned_priors_new(tailor_marginal_likelihood *marginal);
/* Balances the priors, after learning them anew if asked. It needs an E-step at the current values.
 */
void tailor_learned_priors_update(tailor_learned_priors *self, bool learn);
/* Sets the fit's summary of them. */
void tailor_learned_priors_describe(const tailor_learned_priors *self);

#endif
