/* Maximum information (Birnbaum 1968; Lord 1977): the highest I(aim), where an item's Fisher
 * information I is the sum over its categories of P'^2 / P. */
#include "selection/criteria/criteria.h"

const tailor_criterion tailor_criterion_information = {
    .phrase = "most information",
    .adds_over_items = true,
    .for_several_traits = &tailor_criterion_d_optimal,
    .for_strata = &tailor_criterion_nearest,
    .value_at = tailor_item_information,
};
