/* Bounds on each area's count: area-min <= count <= area-max. Areas below their minimum are served
 * first, and keep the test going. A maximum never gives way. */
#include "design/list.h"
#include "selection/constraints/pool.h"

#include <math.h>
#include <string.h>

static tailor_status read_counts(void *context, tailor_list *list, tailor_error *err)
{
    tailor_content_rules *content = context;
    bool minimums = strcmp(list->option, "area-min") == 0;
    for (size_t i = 0; i < list->count; i++) {
        tailor_area *area;
        double count;
        if (tailor_list_area(content, &list->entries[i], &area, err) != TAILOR_OK ||
            tailor_list_number(list->entries[i].value, 0, 10000, &count, err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (count != floor(count))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "%g is not a whole number of items", count);
        *(minimums ? &area->fewest : &area->most) = (size_t)count;
    }
    content->has_minimums |= minimums;
    content->has_area_rules = true;
    return TAILOR_OK;
}

/* An area that may supply nothing is the same as excluded items. */
static void count_usable(tailor_design *design)
{
    tailor_content_rules *content = &design->content;
    for (size_t i = 0; i < design->bank->count; i++) {
        tailor_area *area = &content->areas[content->area_of[i]];
        if (area->most == 0)
            content->excluded[i] = TAILOR_INELIGIBLE_EXCLUDED;
        area->items += !content->excluded[i];
        content->usable += !content->excluded[i];
    }
}

static tailor_status check_counts(tailor_design *design, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    size_t required = 0, possible = 0;
    for (const tailor_area *area = content->areas; area < content->areas + content->area_count;
         area++) {
        size_t most = area->most < area->items ? area->most : area->items;
        if (area->fewest > most)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "area-min asks for %zu items from %s, but %s only %zu", area->fewest,
                               area->name, most == area->most ? "area-max allows" : "it can supply",
                               most);
        required += area->fewest;
        possible += most;
    }
    if (possible == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the content rules exclude every item");
    if (required > design->stopping.max_items)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "area-min asks for %zu items in all, but max-items is %zu", required,
                           design->stopping.max_items);
    content->reachable = content->usable;
    /* Forms set their own length, later. */
    if (possible < tailor_design_shortest(design) &&
        !tailor_settings_is_set(design->settings, "form-items"))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "area-max allows %zu items in all, but a test needs at least %zu",
                           possible, tailor_design_shortest(design));
    content->reachable = possible;
    return TAILOR_OK;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    const tailor_settings *settings = design->settings;
    *in_force = tailor_settings_is_set(settings, "area-min") ||
                tailor_settings_is_set(settings, "area-max");
    tailor_status status =
        tailor_list_read(settings, "area-min", read_counts, &design->content, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(settings, "area-max", read_counts, &design->content, err);
    if (status != TAILOR_OK)
        return status;
    count_usable(design);
    return check_counts(design, err);
}

static void rank_areas(const tailor_pool *pool, bool minimums_first, double *priorities)
{
    const tailor_content_rules *content = &pool->design->content;
    for (size_t area = 0; area < content->area_count; area++) {
        size_t count = pool->area_counts[area];
        if (count >= content->areas[area].most ||
            (minimums_first && count >= content->areas[area].fewest))
            priorities[area] = -INFINITY;
    }
}

size_t tailor_pool_minimums_lacking(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    size_t missing = 0;
    for (size_t area = 0; content->has_minimums && area < content->area_count; area++)
        if (pool->area_counts[area] < content->areas[area].fewest)
            missing += content->areas[area].fewest - pool->area_counts[area];
    return missing;
}

static bool holds_open(const tailor_pool *pool, tailor_item_id last)
{
    (void)last;
    return tailor_pool_minimums_lacking(pool) > 0;
}

static void add_rows(const tailor_design *design, tailor_program *program)
{
    const tailor_content_rules *content = &design->content;
    for (size_t index = 0; index < content->area_count; index++) {
        const tailor_area *area = &content->areas[index];
        if (area->fewest == 0 && area->most == SIZE_MAX)
            continue;
        tailor_program_add_row(program, (double)area->fewest,
                               area->most == SIZE_MAX ? INFINITY : (double)area->most,
                               TAILOR_NO_ORIGIN, "area-min and area-max");
        for (tailor_item_id item = 0; item < design->bank->count; item++)
            tailor_program_add_term(program, item, content->area_of[item] == index);
    }
}

const tailor_content_descriptor tailor_content_area_limits = {
    .row = TAILOR_CONTENT_ROW_area_limits,
    .adds_over_items = true,
    .read = read_options,
    .add_rows = add_rows,
    .rank_areas = rank_areas,
    .holds_open = holds_open,
    .shortfall = tailor_pool_minimums_lacking,
    .relaxation = TAILOR_RELAX_AREA_MINIMUM,
};
