#include "selection/constraints/item_sets.h"

#include <stdlib.h>
#include <string.h>

tailor_status tailor_sets_join(tailor_set_builder *all, uint32_t set, tailor_item_id item,
                               tailor_error *err)
{
    if (all->count == all->capacity) {
        size_t capacity = 2 * all->capacity + 64;
        tailor_membership *grown = realloc(all->pairs, capacity * sizeof *grown);
        if (!grown)
            return tailor_out_of_memory(err);
        all->pairs = grown;
        all->capacity = capacity;
    }
    all->pairs[all->count++] = (tailor_membership){set, item};
    return TAILOR_OK;
}

tailor_status tailor_sets_read_list(void *context, tailor_list *list, tailor_error *err)
{
    tailor_set_builder *all = context;
    for (size_t i = 0; i < list->count; i++, all->sets++) {
        size_t before = all->count;
        char *cursor = list->entries[i].name;
        for (char *name; (name = tailor_list_piece(&cursor, "+"));) {
            tailor_item_id item;
            tailor_status status = tailor_list_item(all->bank, name, &item, err);
            if (status == TAILOR_OK)
                status = tailor_sets_join(all, all->sets, item, err);
            if (status != TAILOR_OK)
                return status;
        }
        if (all->count - before < 2)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "a set needs two or more items joined by +, as q1+q2,q7+q8+q9");
    }
    return TAILOR_OK;
}

tailor_status tailor_sets_join_by_name(tailor_set_builder *all, tailor_name *names, size_t count,
                                       tailor_error *err)
{
    qsort(names, count, sizeof *names, tailor_name_compare);
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; status == TAILOR_OK && i < count; i++) {
        status = tailor_sets_join(all, all->sets, names[i].item, err);
        if (i + 1 == count || strcmp(names[i].name, names[i + 1].name) != 0)
            all->sets++;
    }
    return status;
}

bool tailor_sets_share(const tailor_sets *sets_of, tailor_item_id one, tailor_item_id other)
{
    if (sets_of->count == 0)
        return false;
    for (uint32_t i = sets_of->starts[one]; i < sets_of->starts[one + 1]; i++)
        for (uint32_t j = sets_of->starts[other]; j < sets_of->starts[other + 1]; j++)
            if (sets_of->members[i] == sets_of->members[j])
                return true;
    return false;
}

bool tailor_sets_pack(const tailor_set_builder *all, bool transposed, tailor_sets *out)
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
        tailor_membership pair = all->pairs[i];
        out->members[out->starts[(transposed ? pair.member : pair.set) + 1]++] =
            transposed ? pair.set : pair.member;
    }
    return true;
}

void tailor_sets_add_limits(const tailor_design *design, const tailor_sets *sets, size_t most,
                            const char *name, tailor_program *program)
{
    /* A set may name an item twice. Per item: the last set that did, from 1. */
    size_t *named_by = calloc(design->bank->count, sizeof *named_by);
    program->out_of_memory |= !named_by;
    for (size_t set = 0; named_by && set < sets->count; set++) {
        if (sets->starts[set + 1] - sets->starts[set] <= most)
            continue;
        tailor_program_add_row(program, 0, (double)most, TAILOR_NO_ORIGIN, name);
        for (uint32_t i = sets->starts[set]; i < sets->starts[set + 1]; i++) {
            tailor_program_add_term(program, sets->members[i], named_by[sets->members[i]] <= set);
            named_by[sets->members[i]] = set + 1;
        }
    }
    free(named_by);
}
