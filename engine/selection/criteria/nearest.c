/* Difficulty matching (Urry 1970): the least |b - aim|. */
#include "selection/criteria/criteria.h"

static double value_at(const tailor_item *item, double theta)
{
    return -fabs(tailor_criterion_difficulty(item) - theta);
}

const tailor_criterion tailor_criterion_nearest = {
    .phrase = "nearest difficulty",
    .adds_over_items = true,
    .is_distance = true,
    .value_at = value_at,
};
