/* Passages, or item sets with a common stimulus (van der Linden 2005): once one of a passage's
 * items is given, the rest follow at once, up to passage-items, and the passage is never opened
 * again. */
#include "selection/constraints/item_sets.h"
#include "selection/constraints/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tailor_status read_passage_column(tailor_set_builder *all, tailor_error *err)
{
    tailor_name *names = calloc(all->bank->count, sizeof *names);
    if (!names)
        return tailor_out_of_memory(err);
    size_t count = 0;
    for (tailor_item_id i = 0; i < all->bank->count; i++)
        if (all->bank->labels[i].passage)
            names[count++] = (tailor_name){all->bank->labels[i].passage, i};
    tailor_status status = tailor_sets_join_by_name(all, names, count, err);
    free(names);
    return status;
}

static tailor_status keep_passages(const tailor_set_builder *all, tailor_content_rules *content,
                                   tailor_error *err)
{
    if (all->count == 0)
        return TAILOR_OK;
    content->passage_of = malloc(all->bank->count * sizeof *content->passage_of);
    if (!content->passage_of || !tailor_sets_pack(all, false, &content->passages))
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < all->bank->count; i++)
        content->passage_of[i] = TAILOR_NO_PASSAGE;
    for (size_t i = 0; i < all->count; i++) {
        tailor_membership pair = all->pairs[i];
        if (content->passage_of[pair.member] != TAILOR_NO_PASSAGE)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "passages: item %s is in two passages",
                               all->bank->labels[pair.member].id);
        content->passage_of[pair.member] = pair.set;
    }
    return TAILOR_OK;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    double most = tailor_settings_number(design->settings, "passage-items");
    content->passage_items = isnan(most) ? SIZE_MAX : (size_t)most;

    tailor_set_builder passages = {.bank = design->bank};
    tailor_status status = read_passage_column(&passages, err);
    if (status == TAILOR_OK)
        status =
            tailor_list_read(design->settings, "passages", tailor_sets_read_list, &passages, err);
    if (status == TAILOR_OK)
        status = keep_passages(&passages, content, err);
    free(passages.pairs);
    *in_force = content->passage_of != NULL;
    return status;
}

static size_t counters(const tailor_design *design)
{
    return design->content.passages.count;
}

static void count_item(tailor_pool *pool, tailor_item_id item, int change)
{
    const tailor_sets *passages = &pool->design->content.passages;
    uint32_t passage = pool->design->content.passage_of[item];
    if (passage == TAILOR_NO_PASSAGE)
        return;
    uint32_t given = pool->counts[TAILOR_CONTENT_ROW_passages][passage] += (uint32_t)change;
    for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
        tailor_pool_mark(pool, passages->members[i], TAILOR_INELIGIBLE_PASSAGE, given > 0);
}

size_t tailor_pool_passage_rest(const tailor_pool *pool, tailor_item_id last, tailor_item_id *out)
{
    const tailor_content_rules *content = &pool->design->content;
    uint32_t passage = content->passage_of[last];
    if (passage == TAILOR_NO_PASSAGE ||
        pool->counts[TAILOR_CONTENT_ROW_passages][passage] >= content->passage_items)
        return 0;
    const unsigned waived = TAILOR_INELIGIBLE_PASSAGE | TAILOR_INELIGIBLE_SEEN |
                            TAILOR_INELIGIBLE_GATE | TAILOR_INELIGIBLE_STRATUM;
    size_t count = 0;
    for (uint32_t i = content->passages.starts[passage]; i < content->passages.starts[passage + 1];
         i++) {
        tailor_item_id item = content->passages.members[i];
        uint32_t area = content->area_of[item];
        if (pool->ineligible[item] & ~waived ||
            pool->area_counts[area] >= content->areas[area].most)
            continue;
        if (out)
            out[count] = item;
        count++;
    }
    return count;
}

static bool holds_open(const tailor_pool *pool, tailor_item_id last)
{
    return tailor_pool_passage_rest(pool, last, NULL) > 0;
}

/* How many items are missing from the passages that have been opened. */
static size_t shortfall(const tailor_pool *pool)
{
    const tailor_content_rules *content = &pool->design->content;
    const tailor_sets *passages = &content->passages;
    size_t missing = 0;
    for (size_t passage = 0; passage < passages->count; passage++) {
        size_t given = pool->counts[TAILOR_CONTENT_ROW_passages][passage], whole = 0;
        if (given == 0 || given >= content->passage_items)
            continue;
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++)
            whole += !(pool->ineligible[passages->members[i]] &
                       (TAILOR_INELIGIBLE_EXCLUDED | TAILOR_INELIGIBLE_WITHHELD));
        whole = whole < content->passage_items ? whole : content->passage_items;
        missing += whole > given ? whole - given : 0;
    }
    return missing;
}

/* Marks the items that some row keeps out of every test. */
static void find_barred(const tailor_program *program, bool *barred)
{
    for (const tailor_row *row = program->rows; row < program->rows + program->row_count; row++) {
        const tailor_term *terms = program->terms + row->first;
        bool bars = row->upper <= 0;
        for (size_t i = 0; bars && i < row->count; i++)
            bars = terms[i].weight > 0;
        for (size_t i = 0; bars && i < row->count; i++)
            barred[terms[i].variable] = true;
    }
}

static void keep_passages_whole(const tailor_design *design, tailor_program *program)
{
    const tailor_sets *passages = &design->content.passages;
    bool *barred = calloc(program->variable_count + 1, sizeof *barred);
    program->out_of_memory |= !barred;
    if (!program->out_of_memory)
        find_barred(program, barred);
    for (size_t passage = 0; !program->out_of_memory && passage < passages->count; passage++) {
        size_t whole = 0;
        tailor_program_add_row(program, 0, INFINITY, TAILOR_NO_ORIGIN, "whole passages");
        for (uint32_t i = passages->starts[passage]; i < passages->starts[passage + 1]; i++) {
            tailor_program_add_term(program, passages->members[i], 1);
            whole += !barred[passages->members[i]] && whole < design->content.passage_items;
        }
        tailor_program_add_term(program, (uint32_t)(design->bank->count + passage), -(double)whole);
    }
    free(barred);
}

/* The blueprint ties items to their passages, and may say how many each one gives. */
static void add_rows(const tailor_design *design, tailor_program *program)
{
    tailor_sets_add_limits(design, &design->content.passages, design->content.passage_items,
                           "passage-items", program);
    if (design->blueprint && !design->blueprint->sizes_passages)
        keep_passages_whole(design, program);
}

const tailor_content_descriptor tailor_content_passages = {
    .row = TAILOR_CONTENT_ROW_passages,
    .read = read_options,
    .add_rows = add_rows,
    .counters = counters,
    .count = count_item,
    .holds_open = holds_open,
    .shortfall = shortfall,
    .relaxation = TAILOR_RELAX_PASSAGE,
};
