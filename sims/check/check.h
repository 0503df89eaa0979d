/* What a bank can do for a design, worked out from its information, without simulating. */
#ifndef TAILOR_SIMS_CHECK_CHECK_H
#define TAILOR_SIMS_CHECK_CHECK_H

#include "tailor/exposure.h"

enum { SIM_CURVE_POINTS = 161, SIM_MOST_RANGES = 8, SIM_SUGGESTIONS = 10 };

/* Where a set of items reaches the design's target SE. */
typedef struct {
    double se[SIM_CURVE_POINTS], information[SIM_CURVE_POINTS];
    size_t range_count;
    struct {
        double from, to;
    } ranges[SIM_MOST_RANGES];
    double share_outside; /* of people from the prior */
} sim_reach;

/* Along one trait, with any others at the prior mean. */
typedef struct {
    double abilities[SIM_CURVE_POINTS], target[SIM_CURVE_POINTS];
    sim_reach whole_bank;
    sim_reach with_prior; /* the same under MAP or EAP; with one trait */
    /* With one trait: the best items at each ability, as many as the longest test. Under a cap that
     * holds within bands of ability, each counts only for the share of people that it may reach. */
    sim_reach longest_test;
    double items_needed[SIM_CURVE_POINTS]; /* at best; NAN if the longest test is too short */
} sim_precision;

/* cap is 1 for none. */
void sim_check_precision(const tailor_design *design, int trait, double cap, sim_precision *out);

typedef struct {
    double needed;    /* items in the longest test */
    double supply;    /* the mean number per test that its items can give under the cap */
    double supported; /* the greatest mean length at which the supply is enough */
} sim_supply;

/* area may be SIZE_MAX, for the whole bank. */
sim_supply sim_check_supply(const tailor_design *design, size_t area, double cap);

typedef struct {
    double slope; /* the bank's upper quartile, without the scale constant */
    double difficulties[SIM_SUGGESTIONS]; /* rising */
    double mean_se_before, mean_se_after; /* of the longest test, over people from the prior */
    double outside_after;
} sim_suggestion;

/* Binary items that, added one by one, do most for the people whom the longest test leaves above
 * the target SE; for everybody, if it leaves none. One trait only. */
sim_suggestion sim_suggest_items(const tailor_design *design, double cap);

#endif
