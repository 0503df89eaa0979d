/* Enemy sets (van der Linden 2005): a test takes at most one item from each. The rule never gives
 * way. */
#include "selection/constraints/item_sets.h"
#include "selection/constraints/pool.h"

#include <stdlib.h>
#include <string.h>

/* A word that is an item's id makes a pair; any other word is a set's name. */
static tailor_status split_enemies(tailor_set_builder *all, char *text, tailor_name *names,
                                   size_t *count, tailor_error *err)
{
    tailor_status status = TAILOR_OK;
    for (tailor_item_id i = 0; status == TAILOR_OK && i < all->bank->count; i++) {
        const char *cell = all->bank->labels[i].enemies;
        if (!cell)
            continue;
        char *cursor = memcpy(text, cell, strlen(cell) + 1);
        text += strlen(cell) + 1;
        const char *separators = tailor_bank_find(all->bank, cell) == TAILOR_NO_ITEM ? " ,;|" : "";
        for (char *word; status == TAILOR_OK && (word = tailor_list_piece(&cursor, separators));) {
            tailor_item_id enemy;
            if (tailor_list_item(all->bank, word, &enemy, NULL) != TAILOR_OK) {
                names[(*count)++] = (tailor_name){word, i};
                continue;
            }
            status = tailor_sets_join(all, all->sets, i, err);
            if (status == TAILOR_OK)
                status = tailor_sets_join(all, all->sets++, enemy, err);
        }
    }
    return status;
}

static tailor_status read_enemy_column(tailor_set_builder *all, tailor_error *err)
{
    size_t size = 1, count = 0;
    for (size_t i = 0; i < all->bank->count; i++)
        size += all->bank->labels[i].enemies ? strlen(all->bank->labels[i].enemies) + 1 : 0;
    char *text = malloc(size);
    tailor_name *names = calloc(size, sizeof *names);
    tailor_status status =
        text && names ? split_enemies(all, text, names, &count, err) : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status = tailor_sets_join_by_name(all, names, count, err);
    free(text);
    free(names);
    return status;
}

static tailor_status read_options(tailor_design *design, bool *in_force, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    tailor_set_builder enemies = {.bank = design->bank};
    tailor_status status = read_enemy_column(&enemies, err);
    if (status == TAILOR_OK)
        status =
            tailor_list_read(design->settings, "enemies", tailor_sets_read_list, &enemies, err);
    if (status == TAILOR_OK && (!tailor_sets_pack(&enemies, false, &content->enemies) ||
                                !tailor_sets_pack(&enemies, true, &content->enemy_sets_of)))
        status = tailor_out_of_memory(err);
    free(enemies.pairs);
    *in_force = content->enemies.count > 0;
    return status;
}

static size_t counters(const tailor_design *design)
{
    return design->content.enemies.count;
}

static void count_item(tailor_pool *pool, tailor_item_id item, int change)
{
    uint32_t *counts = pool->counts[TAILOR_CONTENT_ROW_enemies];
    const tailor_sets *sets = &pool->design->content.enemies;
    const tailor_sets *sets_of = &pool->design->content.enemy_sets_of;
    for (uint32_t i = sets_of->starts[item]; i < sets_of->starts[item + 1]; i++) {
        uint32_t set = sets_of->members[i];
        counts[set] += (uint32_t)change;
        for (uint32_t j = sets->starts[set]; j < sets->starts[set + 1]; j++) {
            tailor_item_id enemy = sets->members[j];
            bool excluded = false;
            for (uint32_t k = sets_of->starts[enemy]; !excluded && k < sets_of->starts[enemy + 1];
                 k++)
                excluded = counts[sets_of->members[k]] > 0;
            tailor_pool_mark(pool, enemy, TAILOR_INELIGIBLE_ENEMY, excluded);
        }
    }
}

static void add_rows(const tailor_design *design, tailor_program *program)
{
    tailor_sets_add_limits(design, &design->content.enemies, 1, "enemies", program);
}

const tailor_content_descriptor tailor_content_enemies = {
    .row = TAILOR_CONTENT_ROW_enemies,
    .adds_over_items = true,
    .read = read_options,
    .add_rows = add_rows,
    .counters = counters,
    .count = count_item,
};
