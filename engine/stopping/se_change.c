/* Convergence of the SE, as in PROMIS's stopping rule: stop when |SE_n - SE_(n-1)| is below the
 * threshold. */
#include "stopping/stopping.h"

static bool is_met(const tailor_test_state *state, double threshold)
{
    return state->se_change < tailor_tie_floor(threshold);
}

const tailor_stopping_descriptor tailor_stopping_se_change = {
    .reason = TAILOR_STOP_SE_CHANGE,
    .name = "se_change",
    .description = "the precision had stopped improving",
    .option = "se-change",
    .is_met = is_met,
};
