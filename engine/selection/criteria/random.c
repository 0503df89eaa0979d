/* Random selection, the control for comparisons: every eligible item is equally likely. The
 * selector draws one directly; these uniform values rank a passage's items, and a trace's. */
#include "selection/criteria/criteria.h"

static void score_bank(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    for (tailor_item_id item = 0; item < matrix->width[0]; item++)
        matrix->values[matrix->position[item]] = tailor_random_uniform(now->stream, item);
}

const tailor_criterion tailor_criterion_random = {
    .phrase = "drawn at random",
    .is_random = true,
    .several_traits = true,
    .adds_over_items = true,
    .score_bank = score_bank,
};
