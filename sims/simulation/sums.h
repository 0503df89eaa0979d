/* The sums behind a simulation's figures. Within a batch they are whole numbers, so that the order
 * of adding cannot change them: threads agree, and the tuner agrees with the simulator. */
#ifndef TAILOR_SIMS_SIMULATION_SUMS_H
#define TAILOR_SIMS_SIMULATION_SUMS_H

#include "tailor/simulate.h"

#include <math.h>

typedef enum {
    SIM_COUNT,
    SIM_LENGTH,
    SIM_LENGTH_SQUARED,
    SIM_COVERED,
    SIM_FALSE_PASS, /* placed in a class above the true one */
    SIM_FALSE_FAIL,

    SIM_ERROR,
    SIM_ERROR_SQUARED,
    SIM_TRUTH,
    SIM_TRUTH_SQUARED,
    SIM_TRUTH_BY_ERROR,
    SIM_SE,

    SIM_ERROR_FOURTH,
    SIM_SUM_COUNT
} sim_sum;

#define SIM_QUANTUM 0x1p-30
#define SIM_COARSE_QUANTUM 0x1p-18

/* With abilities and SEs held within TAILOR_FARTHEST_ABILITY, this many terms cannot overflow. */
enum { SIM_MOST_TERMS = 1 << 21 };

static inline double sim_sum_unit(sim_sum sum)
{
    switch (sum) {
    case SIM_ERROR:
    case SIM_ERROR_SQUARED:
    case SIM_TRUTH:
    case SIM_TRUTH_SQUARED:
    case SIM_TRUTH_BY_ERROR:
    case SIM_SE:
        return SIM_QUANTUM;
    case SIM_ERROR_FOURTH:
        return SIM_COARSE_QUANTUM;
    default:
        return 1;
    }
}

typedef struct {
    int64_t of[SIM_SUM_COUNT];
} sim_terms;

typedef struct {
    double of[SIM_SUM_COUNT];
} sim_sums;

/* misplacement is the class decided less the true class. */
static inline sim_terms sim_terms_for(double truth, double theta, double se, size_t length,
                                      int misplacement)
{
    truth = truth < -TAILOR_FARTHEST_ABILITY ? -TAILOR_FARTHEST_ABILITY : truth;
    truth = truth > TAILOR_FARTHEST_ABILITY ? TAILOR_FARTHEST_ABILITY : truth;
    double error = theta - truth, square = error * error;
    return (sim_terms){{
        [SIM_COUNT] = 1,
        [SIM_LENGTH] = (int64_t)length,
        [SIM_LENGTH_SQUARED] = (int64_t)(length * length),
        [SIM_COVERED] = fabs(error) <= 1.959963984540054 * se,
        [SIM_FALSE_PASS] = misplacement > 0,
        [SIM_FALSE_FAIL] = misplacement < 0,
        [SIM_ERROR] = llrint(error / SIM_QUANTUM),
        [SIM_ERROR_SQUARED] = llrint(square / SIM_QUANTUM),
        [SIM_TRUTH] = llrint(truth / SIM_QUANTUM),
        [SIM_TRUTH_SQUARED] = llrint(truth * truth / SIM_QUANTUM),
        [SIM_TRUTH_BY_ERROR] = llrint(truth * error / SIM_QUANTUM),
        [SIM_SE] =
            llrint((se < TAILOR_FARTHEST_ABILITY ? se : TAILOR_FARTHEST_ABILITY) / SIM_QUANTUM),
        [SIM_ERROR_FOURTH] = llrint(square * square / SIM_COARSE_QUANTUM),
    }};
}

static inline void sim_terms_add(sim_terms *total, const sim_terms *terms)
{
    for (size_t i = 0; i < SIM_SUM_COUNT; i++)
        total->of[i] += terms->of[i];
}

void sim_sums_add_terms(sim_sums *total, const sim_terms *terms);

/* Sums over several traits hold that many terms per examinee. */
tailor_figures sim_figures_of(const sim_sums *sums, size_t traits);
tailor_measure sim_mean(double sum, double sum_of_squares, double count);

#endif
