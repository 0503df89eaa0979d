/* Simulated answers. An examinee's answer depends only on the seed, the examinee, the item and the
 * ability, so that it is the same under every design. */
#ifndef TAILOR_DRAW_H
#define TAILOR_DRAW_H

#include "tailor/design.h"
#include "tailor/random.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_DRAW_PADDING = 8 };

/* Sets categories[i] to what tailor_item_draw gives at etas[i] with the uniform number at index
 * of examinees[i]'s stream. Each array is initialised up to a multiple of TAILOR_DRAW_PADDING. */
void tailor_draw_answers(const tailor_design *design, const tailor_item *item, tailor_stream stream,
                         uint32_t index, const uint32_t *examinees, const double *etas,
                         size_t count, int32_t *categories);

TAILOR_END_DECLS

#endif
