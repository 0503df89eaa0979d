/* Stopping rules, and the families in which the tuner searches them. A family crosses levels of
 * the SE with levels of one other threshold, and with every value of max-items. */
#ifndef TAILOR_SIMS_TUNING_RULE_H
#define TAILOR_SIMS_TUNING_RULE_H

#include "tailor/exposure.h"
#include "tailor/inspect.h"

typedef enum {
    SIM_PLAIN,
    SIM_GAIN,
    SIM_INFORMATION,
    SIM_TAIL_SE, /* another SE for estimates where the bank is thin */
    SIM_SE_CHANGE,
    SIM_THETA_CHANGE,
    SIM_INTERVAL,
    SIM_SPRT,
    SIM_GLR,
} sim_kind;

typedef struct {
    sim_kind kind;
    double indifference;        /* SPRT and GLR */
    double tail_low, tail_high; /* the tails lie beyond these */
    double se, own;             /* 0 turns either off; a classifier's own is its error rate */
    size_t max_items;
} sim_rule;

/* A word such as "min_gain", and what the kind's own threshold is called. */
const char *sim_kind_name(sim_kind kind);
const char *sim_kind_label(sim_kind kind);

enum { SIM_RULE_OPTIONS = 6, SIM_OPTION_SIZE = 96 };

typedef struct {
    const char *name;
    char value[SIM_OPTION_SIZE];
} sim_option;

/* The design options that state the rule; returns how many. */
size_t sim_rule_options(const sim_rule *rule, sim_option out[SIM_RULE_OPTIONS]);
/* Replaces every stopping rule in the settings but min-items. */
tailor_status sim_rule_apply(const sim_rule *rule, tailor_settings *settings, tailor_error *err);

enum { SIM_MOST_LEVELS = 240, SIM_MOST_FAMILIES = 8 };

/* Levels from off, which is always the first, to the one that stops first. A level stops a test
 * whose gauge is at most its threshold. */
typedef struct {
    size_t count;
    double value[SIM_MOST_LEVELS], threshold[SIM_MOST_LEVELS];
} sim_axis;

typedef struct {
    sim_rule base;
    sim_axis se, own;
} sim_family;

/* The families to search, the plain one first; returns how many. With classifying set,
 * the classifiers take the place of most others. */
size_t sim_families_for(const tailor_design *design, bool classifying,
                        sim_family out[SIM_MOST_FAMILIES]);

/* The gauge that the family's own axis compares. */
double sim_rule_gauge(const sim_rule *rule, const tailor_test *test, const tailor_gauges *gauges,
                      int *likeliest_class);

static inline bool sim_rule_in_tail(const sim_rule *rule, double theta)
{
    return rule->kind == SIM_TAIL_SE && (theta <= rule->tail_low + TAILOR_THETA_TIE ||
                                         theta >= rule->tail_high - TAILOR_THETA_TIE);
}

#endif
