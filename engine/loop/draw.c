#include "tailor/draw.h"

#include "design/design.h"

_Static_assert((int)TAILOR_DRAW_PADDING == (int)TAILOR_BLOCK, "the kernel reads whole blocks");

void tailor_draw_answers(const tailor_design *design, const tailor_item *item, tailor_stream stream,
                         uint32_t index, const uint32_t *examinees, const double *etas,
                         size_t count, int32_t *categories)
{
    design->kernels->draw_answers(item, stream, index, examinees, etas, count, categories);
}
