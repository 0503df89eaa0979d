/* What a shadow test maximises: the sum of its items' values under the criterion. For a criterion
 * that does not add over items, these are the gains from giving each one next (Veldkamp and van der
 * Linden 2002).
 *
 * An item behind a shut gate, or seen before, stays available at a penalty that outweighs any gain
 * (van der Linden and Choi 2020), so those rules give way for as few items as the blueprint
 * allows. */
#include "selection/exposure/method.h"
#include "selection/shadow/state.h"

/* Lists the open items, in the domain's order, then those fixed at 1 that are still to give. */
static size_t list_items(const tailor_domain *domain, tailor_selector *selector, size_t *open)
{
    size_t items = selector->pool.design->bank->count, count = domain->open_count;
    while (count > 0 && domain->open[count - 1] >= items)
        count--;
    memcpy(selector->items, domain->open, count * sizeof *selector->items);
    *open = count;
    for (size_t i = 0; i < domain->one_count; i++)
        if (domain->ones[i] < items &&
            !(selector->pool.ineligible[domain->ones[i]] & TAILOR_INELIGIBLE_GIVEN))
            selector->items[count++] = domain->ones[i];
    return count;
}

static void score_by_information(tailor_shadow_solver *solver, tailor_selector *selector,
                                 double theta, size_t count)
{
    const tailor_design *design = solver->design;
    const tailor_logistic_block *all = selector->index.logistic;
    const tailor_item_id *items = selector->items;
    bool gathered = 3 * count < design->bank->count;
    for (size_t i = 0; gathered && i < count; i++) {
        const tailor_logistic_block *from = &all[items[i] / TAILOR_BLOCK];
        tailor_logistic_block *to = &solver->blocks[i / TAILOR_BLOCK];
        size_t lane = items[i] % TAILOR_BLOCK, place = i % TAILOR_BLOCK;
        to->slope[place] = from->slope[lane];
        to->intercept[place] = from->intercept[lane];
        to->floor[place] = from->floor[lane];
        to->span[place] = from->span[lane];
        to->rest[place] = from->rest[lane];
    }
    design->kernels->information(gathered ? solver->blocks : all,
                                 gathered ? count : design->bank->count, theta, solver->values);
    /* The lanes of other models are neutral. */
    for (size_t i = 0; i < count; i++)
        selector->values[i] = all[items[i] / TAILOR_BLOCK].span[items[i] % TAILOR_BLOCK] != 0
                                  ? solver->values[gathered ? i : items[i]]
                                  : tailor_criterion_at(design, items[i], theta);
}

static void penalise(tailor_shadow_solver *solver, const tailor_selector *selector, size_t open)
{
    const tailor_pool *pool = &selector->pool;
    double seen = (double)(solver->longest - pool->given + 1);
    double shut = pool->any_seen ? seen * seen : seen;
    for (size_t i = 0; i < open; i++) {
        uint8_t reasons = pool->ineligible[selector->items[i]];
        solver->costs[i] -= seen * ((reasons & TAILOR_INELIGIBLE_SEEN) != 0) +
                            shut * ((reasons & TAILOR_INELIGIBLE_GATE) != 0);
    }
}

/* An item can earn its place by meeting several rules at once, whatever its own value. A weight
 * alone hardly moves it then, so the weight also applies to a share of the highest value. */
static void charge_prices(tailor_selector *selector, size_t count)
{
    const tailor_pool *pool = &selector->pool;
    const float *weights = pool->gates + pool->closed_band * pool->design->bank->count;
    double highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = tailor_max(highest, selector->values[i]);
    for (size_t i = 0; i < count; i++) {
        tailor_item_id item = selector->items[i];
        selector->values[i] =
            tailor_pool_priced(pool, item, selector->values[i]) + highest / 4 * weights[item];
    }
}

void tailor_shadow_price(tailor_shadow_solver *solver, const tailor_domain *domain,
                         tailor_selector *selector, const tailor_situation *now, double progress)
{
    const tailor_pool *pool = &selector->pool;
    const tailor_criterion *criterion = solver->design->selection.criterion;
    double *values = selector->values;
    size_t open, count = list_items(domain, selector, &open);
    if (criterion->value_at && !criterion->is_distance)
        score_by_information(solver, selector, *now->aim, count);
    else
        tailor_selector_score(selector, now, count);
    if (pool->weights)
        charge_prices(selector, count);
    if (solver->design->exposure.method->blend)
        solver->design->exposure.method->blend(selector, now, count, progress);

    double largest = 1e-300;
    for (size_t i = 0; i < count; i++) {
        solver->values[selector->items[i]] = values[i];
        largest = tailor_max(fabs(values[i]), largest);
    }
    double scale = 1 / largest;
    for (size_t i = 0; i < open; i++)
        solver->costs[i] = scale * values[i];
    for (size_t i = open; i < domain->open_count; i++)
        solver->costs[i] = 0;
    if (pool->gates || pool->any_seen)
        penalise(solver, selector, open);
}

void tailor_shadow_price_opening(tailor_shadow_solver *solver, const tailor_domain *domain,
                                 double theta)
{
    const tailor_bank *bank = solver->design->bank;
    for (size_t i = 0; i < domain->open_count; i++)
        solver->costs[i] = domain->open[i] < bank->count
                               ? tailor_item_information(&bank->items[domain->open[i]], theta)
                               : 0;
}
