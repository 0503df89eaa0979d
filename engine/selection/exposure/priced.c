/* Exposure by price. A shut gate takes an item from people at random, whoever needed it; a price
 * leaves a scarce item to those who gain most from it. The item given has the highest
 *
 *     criterion * weight * jitter.
 *
 * The weight is at most 1, and minus its logarithm is the item's price: the dual of its cap in the
 * linear program that shares the bank out. The jitter is drawn once per examinee and item (see
 * kernels/search.h). Without it, people with the same answers would all get the same item, and
 * exposure would jump as a weight moved.
 *
 * The weights are kept where other methods keep gates. Both the derivation and the live counts set
 *
 *     weight = mean weight so far * (cap / exposure so far)^step,
 *
 * with a step that square roots give, since they round alike on every processor. */
#include "selection/exposure/method.h"

#include <math.h>

/* How many examinees' worth of trust is put in the derived weights. */
static const double TRUST = 30;
/* Far below what a usable bank needs, yet an item can still come back from it. */
static const double LEAST_WEIGHT = 1e-5;

/* Exposure moves about 25 times as fast as a weight, in logarithms. A round of the derivation may
 * have no history to steady it, so its step is 1/16. */
static double derive_weight(const tailor_exposure *exposure, size_t cell, double visits,
                            double target)
{
    double spare = tailor_min(target * visits / tailor_max(exposure->given[cell], 0.01), 4);
    return tailor_clamp(exposure->opened[cell] / visits * sqrt(sqrt(sqrt(sqrt(spare)))),
                        LEAST_WEIGHT, 1);
}

/* A batch is at most a sixteenth of the history, which allows a step of 1. Under the cap there is
 * no hurry, and 1/2 is steadier. */
static double move_weight(const tailor_exposure *exposure, const tailor_exposure_rules *rules,
                          size_t cell, double visits)
{
    double mean = (exposure->opened[cell] + TRUST * rules->gates[cell]) / (visits + TRUST);
    double spare = rules->cap * (visits + TRUST) / (exposure->given[cell] + TRUST * rules->cap);
    return tailor_clamp(mean * (spare < 1 ? spare : sqrt(spare)), LEAST_WEIGHT, 1);
}

const tailor_exposure_method tailor_exposure_priced = {
    .phrase = "best for its price",
    .random = true,
    .adds_noise = true,
    .holds_cap = true,
    .derives_gates = true,
    .sets_prices = true,
    .derive_gate = derive_weight,
    .move_gate = move_weight,
};
