/* Sympson and Hetter (1985): an item is open to an examinee with probability cap / demand, where
 * its demand is the share of those to whom it is open who get it. The demand is found beforehand,
 * by simulation, and the gates then stay as they are. */
#include "selection/exposure/method.h"

const tailor_exposure_method tailor_exposure_sympson_hetter = {
    .random = true,
    .holds_cap = true,
    .derives_gates = true,
};
