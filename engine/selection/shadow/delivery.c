/* The order in which a shadow test's items are given.
 *
 * A test stays in its passage while the shadow test has items left there. Otherwise it turns to the
 * passage or lone item that comes first by the Order rules, and among those to the one with the
 * highest mean value. Within a passage it goes by the items' order, then by value. What has been
 * left behind, a passage or a place in the order, is closed for good. */
#include "selection/exposure/method.h"
#include "selection/shadow/state.h"

/* Lone items follow the passages that have an order. */
typedef struct {
    double passage, item;
} position;

static position position_of(const tailor_shadow_solver *solver, tailor_item_id item)
{
    const tailor_compiled_blueprint *blueprint = solver->blueprint;
    uint32_t passage = tailor_shadow_passage_of(solver, item);
    return (position){blueprint->passage_order && passage != TAILOR_NO_PASSAGE
                          ? blueprint->passage_order[passage]
                          : INFINITY,
                      blueprint->item_order ? blueprint->item_order[item] : 0};
}

static bool precedes(position one, position other)
{
    return one.passage < other.passage || (one.passage == other.passage && one.item < other.item);
}

/* The candidates are the first count of the selector's items and values, all at this position. */
typedef struct {
    tailor_selector *selector;
    size_t count;
    position first;
} shortlist;

static void consider(shortlist *list, tailor_item_id item, position place, double value)
{
    if (list->count == 0 || precedes(place, list->first)) {
        list->count = 0;
        list->first = place;
    }
    if (precedes(list->first, place))
        return;
    list->selector->items[list->count] = item;
    /* A distance has an absolute error, and ties are judged by shares. */
    list->selector->values[list->count++] =
        value - list->selector->pool.design->selection.criterion->is_distance;
}

static bool is_ungiven(const tailor_pool *pool, uint32_t variable)
{
    return variable < pool->design->bank->count &&
           !(pool->ineligible[variable] & TAILOR_INELIGIBLE_GIVEN);
}

static size_t list_passage(const tailor_shadow_solver *solver, const tailor_plan *plan,
                           tailor_selector *selector, uint32_t passage)
{
    shortlist list = {.selector = selector};
    for (size_t i = 0; passage != TAILOR_NO_PASSAGE && i < plan->one_count; i++) {
        uint32_t item = plan->ones[i];
        if (is_ungiven(&selector->pool, item) && tailor_shadow_passage_of(solver, item) == passage)
            consider(&list, item, position_of(solver, item), solver->values[item]);
    }
    return list.count;
}

/* Lists lone items, and each passage by its first item in the bank. */
static size_t list_openings(const tailor_shadow_solver *solver, const tailor_plan *plan,
                            tailor_selector *selector)
{
    shortlist list = {.selector = selector};
    size_t items = solver->design->bank->count;
    for (size_t i = 0; i < plan->one_count; i++) {
        uint32_t item = plan->ones[i];
        if (!is_ungiven(&selector->pool, item))
            continue;
        uint32_t passage = tailor_shadow_passage_of(solver, item);
        position place = position_of(solver, item);
        if (passage == TAILOR_NO_PASSAGE) {
            consider(&list, item, place, solver->values[item]);
            continue;
        }
        tailor_passage_tally *tally = &solver->tallies[passage];
        if (tally->count++ == 0)
            *tally = (tailor_passage_tally){0, place.item, 1, item};
        tally->total += solver->values[item];
        tally->lowest_order = tailor_min(tally->lowest_order, place.item);
        tally->first = item < tally->first ? item : tally->first;
    }
    for (size_t i = 0; solver->design->content.passage_of && i < plan->one_count; i++) {
        uint32_t passage = plan->ones[i] < items ? tailor_shadow_passage_of(solver, plan->ones[i])
                                                 : TAILOR_NO_PASSAGE;
        if (passage == TAILOR_NO_PASSAGE || solver->tallies[passage].count == 0)
            continue;
        tailor_passage_tally *tally = &solver->tallies[passage];
        consider(&list, tally->first,
                 (position){position_of(solver, tally->first).passage, tally->lowest_order},
                 tally->total / tally->count);
        tally->count = 0;
    }
    return list.count;
}

static tailor_item_id at_rank(tailor_selector *selector, size_t count, size_t rank)
{
    tailor_rank_items(selector->items, selector->values, count, rank);
    return selector->items[rank];
}

/* The exposure method may set some of the listed aside, and take another than the best. */
static tailor_item_id pick_listed(tailor_selector *selector, const tailor_situation *now,
                                  size_t count, double progress)
{
    const tailor_exposure_method *method = selector->pool.design->exposure.method;
    if (method->narrow) {
        uint8_t reason = method->narrow(&selector->pool, progress);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (!(selector->pool.ineligible[selector->items[i]] & reason)) {
                selector->items[kept] = selector->items[i];
                selector->values[kept++] = selector->values[i];
            }
        count = kept ? kept : count;
    }
    return at_rank(selector, count, method->rank ? method->rank(&selector->pool, now, count) : 0);
}

tailor_choice tailor_shadow_pick(const tailor_shadow *shadow, tailor_selector *selector,
                                 const tailor_situation *now, double progress)
{
    const tailor_shadow_solver *solver = shadow->solver;
    const tailor_selection_rules *rules = &solver->design->selection;
    size_t step = selector->pool.given;
    const tailor_plan *plan = &shadow->steps[step].plan;
    if (step < rules->start_item_count && is_ungiven(&selector->pool, rules->start_items[step]) &&
        tailor_shadow_holds(shadow, step, rules->start_items[step]))
        return (tailor_choice){rules->start_items[step], TAILOR_CHOSEN_AS_START_ITEM, 0};

    uint32_t passage =
        step ? tailor_shadow_passage_of(solver, shadow->steps[step - 1].item) : TAILOR_NO_PASSAGE;
    size_t count = list_passage(solver, plan, selector, passage);
    if (count > 0)
        return (tailor_choice){at_rank(selector, count, 0), TAILOR_CHOSEN_IN_PASSAGE, 0};
    count = list_openings(solver, plan, selector);
    if (count == 0)
        return (tailor_choice){.item = TAILOR_NO_ITEM};
    tailor_item_id item = pick_listed(selector, now, count, progress);
    count = list_passage(solver, plan, selector, tailor_shadow_passage_of(solver, item));
    return (tailor_choice){count ? at_rank(selector, count, 0) : item, TAILOR_CHOSEN_IN_SHADOW, 0};
}

void tailor_shadow_give(tailor_shadow *shadow, size_t step, tailor_item_id item)
{
    const tailor_shadow_solver *solver = shadow->solver;
    tailor_shadow_step *now = &shadow->steps[step];
    uint32_t passage = tailor_shadow_passage_of(solver, item);
    now->item = item;
    now->planned = tailor_shadow_holds(shadow, step, item);
    now->ends_passage = false;
    if (passage == TAILOR_NO_PASSAGE || !now->planned)
        return;
    size_t planned = 0, given = 0;
    for (size_t i = 0; i < now->plan.one_count; i++)
        planned += now->plan.ones[i] < solver->design->bank->count &&
                   tailor_shadow_passage_of(solver, now->plan.ones[i]) == passage;
    for (size_t i = 0; i <= step; i++)
        given += tailor_shadow_passage_of(solver, shadow->steps[i].item) == passage;
    now->ends_passage = given == planned;
}

static void rule_out(const tailor_pool *pool, tailor_item_id item, tailor_domain *domain)
{
    if (is_ungiven(pool, item))
        tailor_domain_fix(domain, item, false);
}

/* Rules out the passage's items that come before this place; all, if it is NULL. */
static void close_passage(const tailor_shadow_solver *solver, const tailor_pool *pool,
                          uint32_t passage, const position *before, tailor_domain *domain)
{
    const tailor_sets *passages = &solver->design->content.passages;
    if (passage == TAILOR_NO_PASSAGE)
        return;
    for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
        if (!before || precedes(position_of(solver, passages->members[i]), *before))
            rule_out(pool, passages->members[i], domain);
}

/* Rules out the lone items and the passages that lie wholly before this place. */
static void close_before(const tailor_shadow_solver *solver, const tailor_pool *pool,
                         position place, tailor_domain *domain)
{
    size_t items = solver->design->bank->count;
    for (size_t i = 0; i < domain->open_count && domain->open[i] < items; i++) {
        uint32_t passage = tailor_shadow_passage_of(solver, domain->open[i]);
        position last = position_of(solver, domain->open[i]);
        if (passage != TAILOR_NO_PASSAGE && solver->highest_orders)
            last.item = solver->highest_orders[passage];
        if (precedes(last, place))
            rule_out(pool, domain->open[i], domain);
    }
}

void tailor_shadow_commit(const tailor_shadow *shadow, const tailor_pool *pool, size_t step,
                          tailor_domain *domain)
{
    const tailor_shadow_solver *solver = shadow->solver;
    const tailor_shadow_step *now = &shadow->steps[step];
    size_t start_items = solver->design->selection.start_item_count;
    /* Start items stand outside the order. */
    if (!tailor_domain_fix(domain, now->item, true) || step < start_items)
        return;
    uint32_t passage = tailor_shadow_passage_of(solver, now->item);
    uint32_t before = step ? tailor_shadow_passage_of(solver, now[-1].item) : TAILOR_NO_PASSAGE;
    position place = position_of(solver, now->item);
    if (before != passage)
        close_passage(solver, pool, before, NULL, domain);
    if (now->ends_passage || solver->blueprint->item_order)
        close_passage(solver, pool, passage, now->ends_passage ? NULL : &place, domain);
    if (!solver->blueprint->item_order && !solver->blueprint->passage_order)
        return;
    bool opens = passage == TAILOR_NO_PASSAGE || passage != before;
    if (opens && (step == start_items || before != TAILOR_NO_PASSAGE ||
                  precedes(position_of(solver, now[-1].item), place)))
        close_before(solver, pool, place, domain);
}
