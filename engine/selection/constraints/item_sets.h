/* Builds sets of items from a bank's columns and a design's lists. */
#ifndef TAILOR_SELECTION_CONSTRAINTS_ITEM_SETS_H
#define TAILOR_SELECTION_CONSTRAINTS_ITEM_SETS_H

#include "design/list.h"

typedef struct {
    uint32_t set, member;
} tailor_membership;

typedef struct {
    const tailor_bank *bank;
    tailor_membership *pairs; /* the caller frees them */
    size_t count, capacity;
    uint32_t sets;
} tailor_set_builder;

tailor_status tailor_sets_join(tailor_set_builder *all, uint32_t set, tailor_item_id item,
                               tailor_error *err);
/* Makes a set of the items that share each name. */
tailor_status tailor_sets_join_by_name(tailor_set_builder *all, tailor_name *names, size_t count,
                                       tailor_error *err);
/* For tailor_list_read, with a builder as its context: reads ID+ID,ID+ID+ID. */
tailor_status tailor_sets_read_list(void *context, tailor_list *list, tailor_error *err);
/* Lists each set's members or, transposed, each item's sets. False when out of memory. */
bool tailor_sets_pack(const tailor_set_builder *all, bool transposed, tailor_sets *out);
/* Whether some set holds both items, given each item's sets. */
bool tailor_sets_share(const tailor_sets *sets_of, tailor_item_id one, tailor_item_id other);
/* Adds a row that takes at most this many items from each set that has more. */
void tailor_sets_add_limits(const tailor_design *design, const tailor_sets *sets, size_t most,
                            const char *name, tailor_program *program);

#endif
