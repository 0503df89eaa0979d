/* The counts that examinees share, and the gates that follow from them. An item's demand is the
 * share of examinees who get it when it is open to them, so a gate of cap / demand holds the cap.
 */
#include "tailor/exposure.h"

#include "loop/test.h"
#include "selection/exposure/method.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A test passes through other bands on its way to the one that it is counted in. Tying each gate
 * to its neighbours by this factor lets a band's excess close the item on the way there too. */
static const float NEIGHBOUR_FACTOR = 4;

static size_t counters(const tailor_exposure *exposure)
{
    return 2 * exposure->bands * (1 + exposure->items);
}

tailor_status tailor_exposure_new(const tailor_design *design, tailor_exposure **out,
                                  tailor_error *err)
{
    *out = NULL;
    if (!design)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the design is NULL");
    tailor_exposure *exposure = calloc(1, sizeof *exposure);
    if (!exposure)
        return tailor_out_of_memory(err);
    exposure->bands = design->exposure.bands;
    exposure->items = design->bank->count;
    size_t cells = exposure->bands * exposure->items;
    exposure->visits = calloc(counters(exposure), sizeof *exposure->visits);
    exposure->gates = calloc(cells, sizeof *exposure->gates);
    if (!exposure->visits || !exposure->gates) {
        tailor_exposure_free(exposure);
        return tailor_out_of_memory(err);
    }
    exposure->pending = exposure->visits + exposure->bands;
    exposure->given = exposure->pending + exposure->bands;
    exposure->opened = exposure->given + cells;
    for (size_t i = 0; i < cells; i++)
        exposure->gates[i] = design->exposure.gates ? design->exposure.gates[i] : 1;
    *out = exposure;
    return TAILOR_OK;
}

void tailor_exposure_free(tailor_exposure *exposure)
{
    if (!exposure)
        return;
    free(exposure->visits);
    free(exposure->gates);
    free(exposure);
}

size_t tailor_exposure_count_test(tailor_exposure *exposure, const tailor_design *design,
                                  double theta)
{
    size_t band = tailor_exposure_band(&design->exposure, theta);
    exposure->tests++;
    exposure->visits[band]++;
    exposure->pending[band]++;
    return band;
}

void tailor_exposure_record(tailor_exposure *exposure, const tailor_test *test)
{
    size_t band =
        tailor_exposure_count_test(exposure, test->design, tailor_test_estimate(test).theta);
    for (size_t i = 0; i < test->length; i++)
        exposure->given[band * exposure->items + test->answers[i].item]++;
}

/* Were it counted as open, the demand would look smaller than it is, and the gate would widen until
 * the quickest examinees took all of the item's places. */
void tailor_exposure_count_passed_over(tailor_exposure *exposure, size_t band, tailor_item_id item)
{
    exposure->opened[band * exposure->items + item]--;
}

static void carry_band(tailor_exposure *exposure, const tailor_design *design, size_t band,
                       const tailor_exposure_source *source, size_t old_band, double share)
{
    const tailor_exposure_rules *rules = &design->exposure;
    const tailor_exposure *old = source->counts;
    double visits = share * old->visits[old_band];
    exposure->visits[band] += visits;
    for (size_t item = 0; item < exposure->items; item++) {
        size_t cell = band * exposure->items + item;
        if (source->position_of[item] == TAILOR_NO_ITEM) {
            /* With no derived gate to restrain it, a new item would go to everyone until it had
             * caught up with the tests that it missed. */
            exposure->given[cell] += rules->gates_given ? 0 : rules->cap * visits;
            continue;
        }
        size_t from = old_band * old->items + source->position_of[item];
        double given = share * old->given[from];
        double opened = share * (old->opened[from] + old->pending[old_band] * old->gates[from]);
        /* A change may have put an idle item in demand, which its history would hide for long. */
        if (!source->same_gates && rules->gates[cell] < 1)
            opened = tailor_min(opened, given * rules->gates[cell] / rules->cap);
        exposure->given[cell] += given;
        exposure->opened[cell] += opened;
    }
}

void tailor_exposure_carry(tailor_exposure *exposure, const tailor_design *design,
                           const tailor_exposure_source *source)
{
    bool same_bands = source->same_bands && source->counts->bands == exposure->bands;
    exposure->tests += source->counts->tests;
    for (size_t band = 0; band < exposure->bands; band++)
        for (size_t old_band = 0; old_band < source->counts->bands; old_band++)
            if (!same_bands || old_band == band)
                carry_band(exposure, design, band, source, old_band,
                           same_bands ? 1 : 1 / (double)exposure->bands);
}

void tailor_exposure_merge(tailor_exposure *exposure, tailor_exposure *part)
{
    exposure->tests += part->tests;
    part->tests = 0;
    for (size_t i = 0; i < exposure->bands * (2 + exposure->items); i++) {
        exposure->visits[i] += part->visits[i];
        part->visits[i] = 0;
    }
}

/* Often at first, while each test tells much, and later in batches that threads can share. */
uint64_t tailor_exposure_next_update(uint64_t tests)
{
    uint64_t batch = 1;
    while (batch < 4096 && batch * 32 <= tests)
        batch *= 2;
    return (tests / batch + 1) * batch;
}

static void settle_pending(tailor_exposure *exposure)
{
    for (size_t band = 0; band < exposure->bands; band++) {
        for (size_t i = band * exposure->items; i < (band + 1) * exposure->items; i++)
            exposure->opened[i] += exposure->pending[band] * exposure->gates[i];
        exposure->pending[band] = 0;
    }
}

static void tie_bands(tailor_exposure *exposure)
{
    size_t items = exposure->items, cells = exposure->bands * items;
    float *gates = exposure->gates;
    for (size_t i = items; i < cells; i++)
        gates[i] = fminf(gates[i], NEIGHBOUR_FACTOR * gates[i - items]);
    for (size_t i = cells - items; i-- > 0;)
        gates[i] = fminf(gates[i], NEIGHBOUR_FACTOR * gates[i + items]);
}

/* Any of a passage's items lets in the rest, so they all take the narrowest of their gates. */
static void tie_passages(tailor_exposure *exposure, const tailor_design *design)
{
    const uint32_t *key = design->exposure.gate_key;
    for (size_t band = 0; design->content.passage_of && band < exposure->bands; band++) {
        float *gates = exposure->gates + band * exposure->items;
        for (size_t i = 0; i < exposure->items; i++)
            gates[key[i]] = fminf(gates[key[i]], gates[i]);
        for (size_t i = 0; i < exposure->items; i++)
            gates[i] = gates[key[i]];
    }
}

void tailor_exposure_update(tailor_exposure *exposure, const tailor_design *design)
{
    const tailor_exposure_rules *rules = &design->exposure;
    settle_pending(exposure);
    for (size_t band = 0; rules->method->move_gate && band < exposure->bands; band++) {
        double visits = exposure->visits[band];
        for (size_t i = band * exposure->items; i < (band + 1) * exposure->items; i++)
            exposure->gates[i] = (float)rules->method->move_gate(exposure, rules, i, visits);
    }
    tie_bands(exposure);
    tie_passages(exposure, design);
}

void tailor_exposure_derive(tailor_exposure *exposure, const tailor_design *design, double cap,
                            double keep)
{
    settle_pending(exposure);
    for (size_t band = 0; band < exposure->bands; band++) {
        if (exposure->visits[band] == 0)
            continue;
        /* Aim one standard error of the counts under the cap. */
        double error = sqrt(cap * (1 - cap) / exposure->visits[band]);
        double target = cap - tailor_min(error, cap / 20);
        for (size_t i = band * exposure->items; i < (band + 1) * exposure->items; i++) {
            double gate = target * exposure->opened[i] / tailor_max(exposure->given[i], 0.01);
            exposure->gates[i] = (float)tailor_clamp(gate, TAILOR_NARROWEST_GATE, 1);
        }
    }
    tie_bands(exposure);
    tie_passages(exposure, design);
    for (size_t i = 0; i < counters(exposure); i++)
        exposure->visits[i] *= keep;
}
