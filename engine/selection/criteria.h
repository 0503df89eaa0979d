/* Selection criteria. Higher values are better. */
#ifndef TAILOR_CRITERIA_H
#define TAILOR_CRITERIA_H

#include "estimation/evidence.h"

typedef struct {
    tailor_evidence *evidence;
    const double *aim; /* a value per trait */
    tailor_stream stream;
} tailor_situation;

void tailor_criterion_score(const tailor_situation *now, const tailor_item_id *items, size_t count,
                            double *values);

/* Whether the criterion depends on the aim alone, so that tailor_criterion_at gives it. */
static inline bool tailor_criterion_is_pointwise(tailor_criterion criterion)
{
    return criterion == TAILOR_SELECT_INFORMATION || criterion == TAILOR_SELECT_NEAREST ||
           criterion == TAILOR_SELECT_CUT;
}

double tailor_criterion_at(const tailor_design *design, tailor_item_id item, double theta);

#endif
