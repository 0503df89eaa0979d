/* Large groups of items that a pointwise criterion cannot tell apart, as when a bank's difficulties
 * are an author's ratings. Ties go to the earlier item, so a search needs only each group's first
 * eligible member. A group's members also share their area and stratum. */
#ifndef TAILOR_SELECTION_CRITERIA_DUPLICATES_H
#define TAILOR_SELECTION_CRITERIA_DUPLICATES_H

#include "design/design.h"

/* Leaves out the groups that are too small to be worth it. Clear the sets even on failure. */
bool tailor_duplicates_find(const tailor_design *design, tailor_sets *out);
/* TAILOR_NO_ITEM if the query allows none of the group. */
tailor_item_id tailor_duplicates_first(const tailor_sets *groups, size_t group,
                                       const tailor_query *query);

#endif
