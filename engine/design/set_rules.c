/* Gathers enemy sets and passages from the bank's columns and the design's options. */
#include "design/design.h"
#include "design/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t set, member;
} membership;

typedef struct {
    const tailor_bank *bank;
    membership *pairs;
    size_t count, capacity;
    uint32_t sets;
} gathering;

static tailor_status join(gathering *all, uint32_t set, tailor_item_id item, tailor_error *err)
{
    if (all->count == all->capacity) {
        size_t capacity = 2 * all->capacity + 64;
        membership *grown = realloc(all->pairs, capacity * sizeof *grown);
        if (!grown)
            return tailor_out_of_memory(err);
        all->pairs = grown;
        all->capacity = capacity;
    }
    all->pairs[all->count++] = (membership){set, item};
    return TAILOR_OK;
}

static tailor_status read_listed_sets(void *context, tailor_list *list, tailor_error *err)
{
    gathering *all = context;
    for (size_t i = 0; i < list->count; i++, all->sets++) {
        size_t before = all->count;
        char *cursor = list->entries[i].name;
        for (char *name; (name = tailor_list_piece(&cursor, "+"));) {
            tailor_item_id item;
            tailor_status status = tailor_list_item(all->bank, name, &item, err);
            if (status == TAILOR_OK)
                status = join(all, all->sets, item, err);
            if (status != TAILOR_OK)
                return status;
        }
        if (all->count - before < 2)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "a set needs two or more items joined by +, as q1+q2,q7+q8+q9");
    }
    return TAILOR_OK;
}

/* Makes a set of the items that share each name. */
static tailor_status join_by_name(gathering *all, tailor_name *names, size_t count,
                                  tailor_error *err)
{
    qsort(names, count, sizeof *names, tailor_name_compare);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < count; i++) {
        status = join(all, all->sets, names[i].item, err);
        if (i + 1 == count || strcmp(names[i].name, names[i + 1].name) != 0)
            all->sets++;
    }
    return status;
}

static tailor_status read_passage_column(gathering *all, tailor_error *err)
{
    tailor_name *names = calloc(all->bank->count, sizeof *names);
    if (!names)
        return tailor_out_of_memory(err);
    size_t count = 0;
    for (tailor_item_id i = 0; i < all->bank->count; i++)
        if (all->bank->labels[i].passage)
            names[count++] = (tailor_name){all->bank->labels[i].passage, i};
    tailor_status status = join_by_name(all, names, count, err);
    free(names);
    return status;
}

/* A word that is an item's id makes a pair; any other word is a set's name. */
static tailor_status split_enemies(gathering *all, char *text, tailor_name *names, size_t *count,
                                   tailor_error *err)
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
            status = join(all, all->sets, i, err);
            if (status == TAILOR_OK)
                status = join(all, all->sets++, enemy, err);
        }
    }
    return status;
}

static tailor_status read_enemy_column(gathering *all, tailor_error *err)
{
    size_t size = 1, count = 0;
    for (size_t i = 0; i < all->bank->count; i++)
        size += all->bank->labels[i].enemies ? strlen(all->bank->labels[i].enemies) + 1 : 0;
    char *text = malloc(size);
    tailor_name *names = calloc(size, sizeof *names);
    tailor_status status =
        text && names ? split_enemies(all, text, names, &count, err) : tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status = join_by_name(all, names, count, err);
    free(text);
    free(names);
    return status;
}

/* Lists each set's members or, transposed, each item's sets. */
static bool pack(const gathering *all, bool transposed, tailor_sets *out)
{
    if (all->count == 0)
        return true;
    out->count = transposed ? all->bank->count : all->sets;
    out->starts = calloc(out->count + 2, sizeof *out->starts);
    out->members = calloc(all->count, sizeof *out->members);
    if (!out->starts || !out->members)
        return false;
    for (size_t i = 0; i < all->count; i++)
        out->starts[(transposed ? all->pairs[i].member : all->pairs[i].set) + 2]++;
    for (size_t row = 2; row < out->count + 2; row++)
        out->starts[row] += out->starts[row - 1];
    for (size_t i = 0; i < all->count; i++) {
        membership pair = all->pairs[i];
        out->members[out->starts[(transposed ? pair.member : pair.set) + 1]++] =
            transposed ? pair.set : pair.member;
    }
    return true;
}

static tailor_status keep_passages(const gathering *all, tailor_content_rules *content,
                                   tailor_error *err)
{
    if (all->count == 0)
        return TAILOR_OK;
    content->passage_of = malloc(all->bank->count * sizeof *content->passage_of);
    if (!content->passage_of || !pack(all, false, &content->passages))
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < all->bank->count; i++)
        content->passage_of[i] = TAILOR_NO_PASSAGE;
    for (size_t i = 0; i < all->count; i++) {
        membership pair = all->pairs[i];
        if (content->passage_of[pair.member] != TAILOR_NO_PASSAGE)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "passages: item %s is in two passages",
                               all->bank->labels[pair.member].id);
        content->passage_of[pair.member] = pair.set;
    }
    return TAILOR_OK;
}

tailor_status tailor_design_read_sets(tailor_design *design, tailor_error *err)
{
    tailor_content_rules *content = &design->content;
    double most = tailor_settings_number(design->settings, "passage-items");
    content->passage_items = isnan(most) ? SIZE_MAX : (size_t)most;

    gathering enemies = {.bank = design->bank}, passages = {.bank = design->bank};
    tailor_status status = read_enemy_column(&enemies, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(design->settings, "enemies", read_listed_sets, &enemies, err);
    if (status == TAILOR_OK && (!pack(&enemies, false, &content->enemies) ||
                                !pack(&enemies, true, &content->enemy_sets_of)))
        status = tailor_out_of_memory(err);
    if (status == TAILOR_OK)
        status = read_passage_column(&passages, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(design->settings, "passages", read_listed_sets, &passages, err);
    if (status == TAILOR_OK)
        status = keep_passages(&passages, content, err);
    free(enemies.pairs);
    free(passages.pairs);
    return status;
}
