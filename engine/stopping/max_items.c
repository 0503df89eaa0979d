/* A fixed length: stop at max-items, whatever else is unmet. */
#include "stopping/stopping.h"

static bool is_met(const tailor_test_state *state, double threshold)
{
    return (double)state->length >= threshold;
}

const tailor_stopping_descriptor tailor_stopping_max_items = {
    .reason = TAILOR_STOP_MAX_ITEMS,
    .name = "max_items",
    .description = "the test reached its greatest length",
    .limits_length = true,
    .option = "max-items",
    .is_met = is_met,
};
