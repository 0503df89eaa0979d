/* Minimum information (Dodd, Koch and De Ayala 1989): stop when the next item's information at the
 * estimate is below the threshold. */
#include "stopping/stopping.h"

double tailor_next_information(const tailor_test_state *state)
{
    return tailor_item_information(&state->evidence->design->bank->items[state->next_item],
                                   state->estimate.theta);
}

static bool is_met(const tailor_test_state *state, double threshold)
{
    return tailor_next_information(state) < tailor_tie_floor(threshold);
}

const tailor_stopping_descriptor tailor_stopping_min_information = {
    .reason = TAILOR_STOP_INFORMATION,
    .name = "min_information",
    .description = "no informative question was left",
    .needs_next_item = true,
    .one_trait_options = {"min-information"},
    .option = "min-information",
    .is_met = is_met,
};
