/* The layout of a tally of decisions. */
#ifndef TAILOR_REPORTING_DECISION_TALLY_H
#define TAILOR_REPORTING_DECISION_TALLY_H

#include "tailor/decisions.h"
#include "tailor/scale.h"

enum { BINS = 320, LEVELS = TAILOR_MAX_CUTS + 1 };

typedef double level_table[LEVELS][LEVELS];

typedef struct {
    double weight[LEVELS], square[LEVELS]; /* sums over the people given each level */
} bin;

struct tailor_decision_tally {
    tailor_scale scale;
    double lowest, width; /* the outer bins are open-ended */
    size_t people;
    level_table table; /* by true and assigned level */
    bin bins[BINS];
};

static inline void add_weight(bin *to, int level, double weight)
{
    to->weight[level] += weight;
    to->square[level] += weight * weight;
}

static inline bool is_level(const tailor_decision_tally *tally, int level)
{
    return level >= 0 && (size_t)level <= tally->scale.cut_count;
}

#endif
