/* After the predicted standard error reduction (Choi, Grady and Dodd 2011): stop when the next item
 * is expected to lower the posterior variance, by the sum over its categories of
 * P(k) (E(theta | k) - E(theta))^2, by less than the threshold. */
#include "estimation/posterior.h"
#include "stopping/stopping.h"

double tailor_next_gain(const tailor_test_state *state)
{
    return tailor_posterior_gain(state->evidence, state->next_item);
}

static bool is_met(const tailor_test_state *state, double threshold)
{
    return tailor_next_gain(state) < tailor_tie_floor(threshold);
}

const tailor_stopping_descriptor tailor_stopping_min_gain = {
    .reason = TAILOR_STOP_GAIN,
    .name = "min_gain",
    .description = "another question would add too little",
    .needs_next_item = true,
    .one_trait_options = {"min-gain"},
    .option = "min-gain",
    .is_met = is_met,
};
