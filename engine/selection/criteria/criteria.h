/* Selection criteria. Higher values are better. */
#ifndef TAILOR_SELECTION_CRITERIA_CRITERIA_H
#define TAILOR_SELECTION_CRITERIA_CRITERIA_H

#include "estimation/evidence.h"
#include "selection/criteria/curve_matrix.h"

typedef struct {
    tailor_evidence *evidence;
    const double *aim; /* a value per trait */
    tailor_stream stream;
    uint64_t noise_key; /* the key for tailor_noise */
} tailor_situation;

/* Whether the criterion depends on the aim alone, so that tailor_criterion_at gives it. */
static inline bool tailor_criterion_is_pointwise(tailor_criterion criterion)
{
    return criterion == TAILOR_SELECT_INFORMATION || criterion == TAILOR_SELECT_NEAREST ||
           criterion == TAILOR_SELECT_CUT;
}

double tailor_criterion_at(const tailor_design *design, tailor_item_id item, double theta);
/* The mean of the thresholds stands for a rating item's difficulty. */
double tailor_criterion_difficulty(const tailor_item *item);
/* The least value of the design's criterion that ties with this one. */
double tailor_criterion_tie_floor(const tailor_design *design, double value);

/* The tables that the design's criterion needs in its matrix. */
unsigned tailor_criterion_tables(const tailor_design *design);
/* What its best item has, such as "most information". */
const char *tailor_criterion_phrase(const tailor_design *design);
/* For a criterion that is not pointwise: fills matrix->values with a ceiling on each item's value,
 * which for most criteria is the value itself. After that, tailor_criterion_value gives it exactly.
 */
void tailor_criterion_score(const tailor_situation *now, tailor_curve_matrix *matrix);
double tailor_criterion_value(const tailor_situation *now, const tailor_curve_matrix *matrix,
                              tailor_item_id item);

#endif
