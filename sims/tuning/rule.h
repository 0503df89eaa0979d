/* Stopping rules, and the families in which the tuner searches them. A family crosses levels of
 * the SE with levels of one other threshold, and with every value of max-items. */
#ifndef TAILOR_SIMS_TUNING_RULE_H
#define TAILOR_SIMS_TUNING_RULE_H

#include "tailor/exposure.h"
#include "tailor/tune.h"

/* A test after an answer, as one rule sees it. */
typedef struct {
    const tailor_tuned_rule *rule;
    const tailor_test *test;
    const tailor_gauges *gauges;
    int decision; /* by the estimate, until a classifier's gauge sets its own */
} sim_step;

/* A kind of threshold that is searched beside the SE: a row of KINDS in rule.c. */
struct tailor_rule_kind {
    const char *name, *label;
    /* The quantity that the threshold bounds from below. */
    double (*gauge)(sim_step *step);
    const char *option;     /* the design option that takes the threshold, if one does */
    double lowest, highest; /* of the threshold, for a prior SD of 1; 0 if there is none */
    int power;              /* of the ability scale's unit, in that threshold */
    bool fine;              /* it usually wins, so it gets four times the levels */
    bool single_trait;
    bool looks_ahead;  /* its gauge needs the next item */
    bool sets_tail_se; /* the threshold replaces the SE where the bank is thin */
    bool classifies;   /* the threshold is an error rate */
    bool has_region;   /* of indifference, as likelihood-ratio tests do */
    tailor_classifier classifier;
};

/* The SE alone. */
const tailor_rule_kind *sim_plain_kind(void);

enum { SIM_MOST_LEVELS = 240 };

/* Levels from off, which is always the first, to the one that stops first. A level stops a test
 * whose gauge is at most its threshold. */
typedef struct {
    size_t count;
    double value[SIM_MOST_LEVELS], threshold[SIM_MOST_LEVELS];
} sim_axis;

typedef struct {
    tailor_tuned_rule base;
    sim_axis se, own;
} sim_family;

/* The families to search, the plain one first; returns how many. With classifying set,
 * the classifiers take the place of most others. */
size_t sim_families_for(const tailor_design *design, bool classifying,
                        sim_family out[TAILOR_MOST_RULE_FAMILIES]);

static inline bool sim_rule_in_tail(const tailor_tuned_rule *rule, double theta)
{
    return rule->kind->sets_tail_se && (theta <= rule->tail_low + TAILOR_THETA_TIE ||
                                        theta >= rule->tail_high - TAILOR_THETA_TIE);
}

#endif
