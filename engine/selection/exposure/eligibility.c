/* Van der Linden and Veldkamp (2004): an item is open to an examinee with probability cap / demand,
 * where its demand is the times that it was given over the times that it was open, in the tests so
 * far. Sympson and Hetter's gates stand in for the counts until there are enough. */
#include "selection/exposure/method.h"

/* How many examinees' worth of trust is put in the derived gates. */
static const double TRUST = 30;

static double move_gate(const tailor_exposure *exposure, const tailor_exposure_rules *rules,
                        size_t cell, double visits)
{
    double given = exposure->given[cell], cap = rules->cap, derived = rules->gates[cell];
    double demand =
        (given + TRUST * cap) / (tailor_max(exposure->opened[cell], 0) + TRUST * derived);
    /* Aim as far under the cap as the item has so far run over it. */
    double target = tailor_clamp(2 * cap - (given + TRUST * cap) / (visits + TRUST), cap / 2, cap);
    return tailor_clamp(target / demand, TAILOR_NARROWEST_GATE, 1);
}

const tailor_exposure_method tailor_exposure_eligibility = {
    .implied_by = "max-exposure",
    .random = true,
    .holds_cap = true,
    .derives_gates = true,
    .move_gate = move_gate,
};
