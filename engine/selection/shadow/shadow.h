/* Shadow tests (van der Linden and Reese 1998; van der Linden 2005). Before each item, find the
 * best whole test that meets the blueprint and holds the items already given, and give its best
 * item. What is left of one shadow test is always a solution for the next, so a test that has
 * started always finishes. */
#ifndef TAILOR_SELECTION_SHADOW_SHADOW_H
#define TAILOR_SELECTION_SHADOW_SHADOW_H

#include "selection/selector.h"

/* One examinee's shadow tests, one for each step so far, so that undoing costs nothing. Each is
 * found from the one before it, and so depends on this examinee's history alone. */
typedef struct tailor_shadow tailor_shadow;

/* For a design with a blueprint; fails if no test can meet it. With a host, it borrows that one's
 * solver, and keeps less of each step. */
tailor_status tailor_shadow_new(const tailor_design *design, const tailor_shadow *host,
                                tailor_shadow **out, tailor_error *err);
void tailor_shadow_free(tailor_shadow *shadow);

/* In place of tailor_selector_choose. Running out of memory is noted in the selector's index. */
tailor_choice tailor_shadow_choose(tailor_shadow *shadow, tailor_selector *selector,
                                   const tailor_situation *now, double progress);
/* After choosing at this step: this item is given instead. */
void tailor_shadow_give(tailor_shadow *shadow, size_t step, tailor_item_id item);

/* Whether the first so many items, at least one, meet the blueprint. */
bool tailor_shadow_is_met(const tailor_shadow *shadow, size_t length);
/* Whether the shadow test of this step holds the item. */
bool tailor_shadow_holds(const tailor_shadow *shadow, size_t step, tailor_item_id item);

#endif
