/* Maximum information at the pass mark (Spray and Reckase 1994): the highest I(c), where c is the
 * cut nearest the aim (Eggen and Straetmans 2000). */
#include "selection/criteria/criteria.h"

const tailor_criterion tailor_criterion_cut = {
    .phrase = "most information at the cut",
    .adds_over_items = true,
    .aims_at_cut = true,
    .value_at = tailor_item_information,
};
