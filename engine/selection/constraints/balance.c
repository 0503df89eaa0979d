/* Content balancing (after Kingsbury and Zara 1989): the next item comes from the area with the
 * greatest deficit, share (n + 1) - count, where n items have been given and count of them are the
 * area's. The areas that the option does not name form one group, with the share that remains. */
#include "design/list.h"
#include "selection/constraints/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tailor_status read_share(tailor_entry *entry, double *share, tailor_error *err)
{
    size_t length = strlen(entry->value);
    bool percent = length > 0 && entry->value[length - 1] == '%';
    entry->value[length - percent] = '\0';
    tailor_status status = tailor_list_number(entry->value, 0, 1e6, share, err);
    *share /= percent ? 100 : 1;
    return status;
}

static tailor_status read_balance(void *context, tailor_list *list, tailor_error *err)
{
    tailor_content_rules *content = context;
    content->shares = calloc(list->count + 1, sizeof *content->shares);
    if (!content->shares)
        return tailor_out_of_memory(err);
    double total = 0;
    for (size_t i = 0; i < list->count; i++) {
        tailor_area *area;
        if (tailor_list_area(content, &list->entries[i], &area, err) != TAILOR_OK ||
            read_share(&list->entries[i], &content->shares[i], err) != TAILOR_OK)
            return TAILOR_ERR_DESIGN;
        if (area->share_group != TAILOR_NO_SHARE)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "area %s is named twice", area->name);
        area->share_group = i;
        total += content->shares[i];
    }
    content->share_groups = list->count + 1;
    if (list->count < content->area_count && total < 1 - 1e-9) {
        content->shares[list->count] = 1 - total;
        total = 1;
    } else if (list->count < content->area_count && total > 1 + 1e-9 && fabs(total - 100) > 1e-9) {
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "the shares sum to %g and leave areas out, so what those get is "
            "unclear; name every area, or write fractions (0.3) or percentages (30%%)",
            total);
    }
    if (total == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "every share is 0");
    for (size_t group = 0; group < content->share_groups; group++)
        content->shares[group] /= total;
    return TAILOR_OK;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    tailor_status status =
        tailor_list_read(design->settings, "balance", read_balance, content, err);
    *in_force = status == TAILOR_OK && content->shares;
    if (!*in_force)
        return status;
    content->has_area_rules = true;
    for (size_t i = 0; i < design->bank->count; i++) {
        tailor_area *area = &content->areas[content->area_of[i]];
        if (area->share_group == TAILOR_NO_SHARE)
            area->share_group = content->share_groups - 1;
        if (content->shares[area->share_group] == 0)
            content->excluded[i] = TAILOR_INELIGIBLE_EXCLUDED;
    }
    return TAILOR_OK;
}

static size_t counters(const tailor_design *design)
{
    return design->content.share_groups;
}

static void count_item(tailor_pool *pool, tailor_item_id item, int change)
{
    const tailor_content_rules *content = &pool->design->content;
    size_t group = content->areas[content->area_of[item]].share_group;
    pool->counts[TAILOR_CONTENT_ROW_balance][group] += (uint32_t)change;
}

/* How many items a group lacks of its share of a test of this length. */
static double deficit(const tailor_pool *pool, size_t group, size_t length)
{
    return pool->design->content.shares[group] * (double)length -
           pool->counts[TAILOR_CONTENT_ROW_balance][group];
}

static void rank_areas(const tailor_pool *pool, bool minimums_first, double *priorities)
{
    (void)minimums_first;
    const tailor_content_rules *content = &pool->design->content;
    for (size_t area = 0; area < content->area_count; area++)
        priorities[area] += deficit(pool, content->areas[area].share_group, pool->given + 1);
}

/* How many items would have to change area for every share to be met to within less than one. */
static size_t shortfall(const tailor_pool *pool)
{
    double under = 0, over = 0;
    for (size_t group = 0; group < pool->design->content.share_groups; group++) {
        double gap = deficit(pool, group, pool->given);
        *(gap > 0 ? &under : &over) += floor(fabs(gap) + TAILOR_PRIORITY_TIE);
    }
    return (size_t)tailor_max(under, over);
}

/* Each group is within less than one item of its share. Where the length is open, the row is the
 * count less the share of every item. */
static void add_rows(const tailor_design *design, tailor_program *program)
{
    static const double UNDER_ONE = 1 - 1e-4;
    const tailor_content_rules *content = &design->content;
    bool fixed = design->blueprint && design->blueprint->shortest == design->blueprint->longest;
    for (size_t group = 0; group < content->share_groups; group++) {
        double share = content->shares[group];
        double due = fixed ? share * (double)design->blueprint->longest : 0;
        if (share == 0)
            continue;
        tailor_program_add_row(program, due - UNDER_ONE, due + UNDER_ONE, TAILOR_NO_ORIGIN,
                               "balance");
        for (tailor_item_id item = 0; item < design->bank->count; item++) {
            bool inside = content->areas[content->area_of[item]].share_group == group;
            tailor_program_add_term(program, item, inside - (fixed ? 0 : share));
        }
    }
}

const tailor_content_descriptor tailor_content_balance = {
    .row = TAILOR_CONTENT_ROW_balance,
    .adds_over_items = true,
    .depends_on_length = true,
    .read = read_options,
    .add_rows = add_rows,
    .counters = counters,
    .count = count_item,
    .rank_areas = rank_areas,
    .shortfall = shortfall,
    .relaxation = TAILOR_RELAX_SHARE,
};
