/* Convergence of the estimate (Babcock and Weiss 2012): stop when |theta_n - theta_(n-1)| is below
 * the threshold. */
#include "stopping/stopping.h"

static bool is_met(const tailor_test_state *state, double threshold)
{
    return state->theta_change < tailor_tie_floor(threshold);
}

const tailor_stopping_descriptor tailor_stopping_theta_change = {
    .reason = TAILOR_STOP_THETA_CHANGE,
    .name = "theta_change",
    .description = "the score had settled",
    .option = "theta-change",
    .is_met = is_met,
};
