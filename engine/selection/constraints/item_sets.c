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
