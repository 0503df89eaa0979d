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
/* The factor between weights that has about the same effect. */
static const float PRICED_NEIGHBOUR_FACTOR = 1.25F;
/* Under prices, an item passed over counts as this share of one given. A small room fills some
 * items by chance alone, and counting those in full would price them well under the cap. */
static const double PASSED_OVER_SHARE = 0.25;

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
    exposure->priced = tailor_design_sets_prices(design);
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
 * the quickest examinees took all of the item's places. A price must answer to that demand too. */
void tailor_exposure_count_passed_over(tailor_exposure *exposure, size_t band, tailor_item_id item)
{
    if (exposure->priced)
        exposure->given[band * exposure->items + item] += PASSED_OVER_SHARE;
    else
        exposure->opened[band * exposure->items + item]--;
}

/* What one item did in one band, over some visits. */
typedef struct {
    double given, opened;
} history;

/* The history of an item that has been at the cap all along, under its derived weight. */
static history at_derived_price(const tailor_exposure_rules *rules, size_t cell, double visits)
{
    return (history){rules->cap * visits, rules->gates[cell] * visits};
}

static history history_of_new_item(const tailor_exposure_rules *rules, size_t cell, double visits)
{
    if (rules->method->sets_prices)
        return at_derived_price(rules, cell, visits);
    /* With no derived gate to restrain it, a new item would go to everyone until it had caught up
     * with the tests that it missed. */
    return (history){rules->gates_given ? 0 : rules->cap * visits, 0};
}

/* A change may have put an idle item in demand, which its history would hide for long. */
static history under_new_gates(const tailor_exposure_rules *rules, size_t cell, double visits,
                               history past)
{
    if (rules->gates[cell] == 1)
        return past;
    if (!rules->method->sets_prices)
        return (history){past.given,
                         tailor_min(past.opened, past.given * rules->gates[cell] / rules->cap)};
    history derived = at_derived_price(rules, cell, visits);
    return past.opened <= derived.opened
               ? past
               : (history){tailor_max(past.given, derived.given), derived.opened};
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
        history past = history_of_new_item(rules, cell, visits);
        if (source->position_of[item] != TAILOR_NO_ITEM) {
            size_t from = old_band * old->items + source->position_of[item];
            past.given = share * old->given[from];
            past.opened = share * (old->opened[from] + old->pending[old_band] * old->gates[from]);
            /* Gates say nothing about weights, nor weights about gates. */
            if (old->priced != exposure->priced)
                past.opened = visits;
            if (!source->same_gates)
                past = under_new_gates(rules, cell, visits, past);
        }
        exposure->given[cell] += past.given;
        exposure->opened[cell] += past.opened;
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
    float factor = exposure->priced ? PRICED_NEIGHBOUR_FACTOR : NEIGHBOUR_FACTOR;
    for (size_t i = items; i < cells; i++)
        gates[i] = fminf(gates[i], factor * gates[i - items]);
    for (size_t i = cells - items; i-- > 0;)
        gates[i] = fminf(gates[i], factor * gates[i + items]);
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

static double derive_gate(const tailor_exposure *exposure, size_t cell, double visits,
                          double target)
{
    (void)visits;
    double gate = target * exposure->opened[cell] / tailor_max(exposure->given[cell], 0.01);
    return tailor_clamp(gate, TAILOR_NARROWEST_GATE, 1);
}

void tailor_exposure_derive(tailor_exposure *exposure, const tailor_design *design, double cap,
                            double keep)
{
    const tailor_exposure_method *method = design->exposure.method;
    settle_pending(exposure);
    for (size_t band = 0; band < exposure->bands; band++) {
        double visits = exposure->visits[band];
        if (visits == 0)
            continue;
        /* Aim one standard error of the counts under the cap. */
        double error = sqrt(cap * (1 - cap) / visits);
        double target = cap - tailor_min(error, cap / 20);
        for (size_t i = band * exposure->items; i < (band + 1) * exposure->items; i++)
            exposure->gates[i] = (float)(method->derive_gate ? method->derive_gate : derive_gate)(
                exposure, i, visits, target);
    }
    tie_bands(exposure);
    tie_passages(exposure, design);
    for (size_t i = 0; i < counters(exposure); i++)
        exposure->visits[i] *= keep;
}
