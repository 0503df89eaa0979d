/* The job of tuning: everything that "tailor tune" decides and reports. Every combination of an SE,
 * one further stopping rule and a max-items is evaluated on the same simulees, and the best is
 * confirmed by a simulation of new ones.
 *
 *     tailor_goals goals = tailor_goals_none();
 *     goals.limit[TAILOR_GOAL_RMSE] = 0.32;
 *     tailor_status status = tailor_tune(design, NULL, &goals, NULL, &tuning, &err);
 */
#ifndef TAILOR_TUNE_H
#define TAILOR_TUNE_H

#include "tailor/simulate.h"

TAILOR_BEGIN_DECLS

typedef enum {
    TAILOR_GOAL_RMSE,
    TAILOR_GOAL_RELIABILITY, /* a floor */
    TAILOR_GOAL_WORST_RMSE,
    TAILOR_GOAL_POINTS, /* the RMSE on the reporting scale, before rounding */
    TAILOR_GOAL_MISCLASSIFIED,
    TAILOR_GOAL_CONSISTENCY, /* a floor; see tailor/decisions.h */
    TAILOR_GOAL_MEAN_LENGTH,
    TAILOR_GOAL_P95_LENGTH,
    TAILOR_GOAL_COUNT
} tailor_goal;

bool tailor_goal_limits_length(tailor_goal goal);

/* With a goal for precision the shortest test wins, and with only limits on length the most
 * precise. With none, the goal is the precision that the design has. */
typedef struct {
    double limit[TAILOR_GOAL_COUNT]; /* NAN for none */
    double from, to;                 /* the worst RMSE is over the bands centred in this range */
    double points_per_theta;         /* the tuner takes this from the design */
} tailor_goals;

/* No limits, and the range from -2 to 2. */
tailor_goals tailor_goals_none(void);

typedef struct {
    tailor_measure of[TAILOR_GOAL_COUNT];
} tailor_goal_figures;

typedef struct tailor_rule_kind tailor_rule_kind;

/* A word such as "min_gain". */
const char *tailor_rule_kind_name(const tailor_rule_kind *kind);

typedef struct {
    const tailor_rule_kind *kind;
    double indifference;        /* SPRT and GLR */
    double tail_low, tail_high; /* the tails lie beyond these */
    double se, own; /* the SE, and the kind's own threshold or error rate; 0 turns either off */
    size_t max_items;
} tailor_tuned_rule;

enum { TAILOR_RULE_OPTIONS = 6, TAILOR_RULE_OPTION_SIZE = 96 };

typedef struct {
    const char *name;
    char value[TAILOR_RULE_OPTION_SIZE];
} tailor_rule_option;

/* The design options that state the rule; returns how many. */
size_t tailor_tuned_rule_options(const tailor_tuned_rule *rule,
                                 tailor_rule_option out[TAILOR_RULE_OPTIONS]);
/* Replaces every stopping rule in the settings but min-items. */
tailor_status tailor_tuned_rule_apply(const tailor_tuned_rule *rule, tailor_settings *settings,
                                      tailor_error *err);
/* Whether the same options state both, as they do when a third rule is turned off. */
bool tailor_tuned_rules_equal(const tailor_tuned_rule *one, const tailor_tuned_rule *other);

/* A rule's indices in the search. */
typedef struct {
    size_t table, se, own, max_items;
} tailor_rule_place;

/* A rule with its figures in the search. */
typedef struct {
    tailor_rule_place place;
    tailor_tuned_rule rule;
    tailor_goal_figures figures;
    double length_miss, precision_miss; /* as shares of the limits; zero where met */
    double cost;                        /* what the search minimises */
} tailor_evaluated_rule;

enum { TAILOR_MOST_RULE_FAMILIES = 8, TAILOR_FRONTIER_POINTS = 40 };

/* The most precise rule at each mean length. */
typedef struct {
    size_t count;
    tailor_evaluated_rule points[TAILOR_FRONTIER_POINTS]; /* by rising length */
} tailor_frontier;

/* A rule with its figures in a simulation. */
typedef struct {
    tailor_tuned_rule rule;
    tailor_settings *settings; /* the whole design, with any gates */
    tailor_simulees people;    /* new ones, unless their answers are real */
    tailor_simulation *result; /* without design or warnings; NULL if no rule could hold the cap */
    tailor_goal_figures figures;
    bool met;
} tailor_finalist;

typedef struct {
    tailor_goals goals;
    tailor_goal precision; /* the RMSE, or the share misclassified */
    bool shortening;       /* the search was for the shortest test, not the most precise */
    double margin; /* in standard errors: by how much a rule in the search must meet the goals */
    double own_length; /* with no goal given, the design's mean length; otherwise 0 */
    tailor_simulees people;
    size_t rule_count, family_count;
    /* Only finalists' figures are exact: the rule changes which items are given, or a goal is for
     * consistency. */
    bool approximate;
    bool in_points; /* the design has chosen a reporting scale */
    tailor_evaluated_rule best[TAILOR_MOST_RULE_FAMILIES]; /* of each family, the plain SE first */
    size_t winner;                                         /* the best of those */
    tailor_frontier frontier, plain_frontier;

    tailor_finalist recommended, plain; /* plain has no result if it is the same rule */
    double items_saved; /* as a share of plain's length; NAN unless both meet the goals */

    /* Unless recommended.met: the goal that it misses most, and a clause that says why. Without a
     * result, the clause says why the cap could not be held. */
    tailor_goal missed;
    const char *obstacle;

    /* Private. */
    struct sim_sweep *sweep;
    double *scores;
    tailor_error refusal;
} tailor_tuning;

/* simulees, goals and progress may be NULL. A goal out of reach is still TAILOR_OK: see
 * recommended.met. After a failure *out is NULL. */
tailor_status tailor_tune(const tailor_design *design, const tailor_simulees *simulees,
                          const tailor_goals *goals, const tailor_progress *progress,
                          tailor_tuning **out, tailor_error *err);
void tailor_tuning_free(tailor_tuning *tuning);

/* The shortest test that meets the goals for precision under one exposure method and cap. */
typedef struct {
    const char *method; /* its word for the option "exposure" */
    double cap;         /* NAN for none */
    bool reached;       /* it meets the goals and holds the cap; otherwise the rest is not set */
    bool shortest;      /* of the methods at this cap */
    tailor_tuned_rule rule;
    tailor_goal_figures figures;
    tailor_exposure_figures exposure;
} tailor_security_cost;

enum { TAILOR_MOST_CAPS = 12 };

/* What security costs: length against the cap, for each method that can hold one. */
typedef struct {
    tailor_goals goals;
    size_t examinees; /* the same people serve every row */
    size_t cap_count, method_count;
    tailor_security_cost uncapped;
    tailor_security_cost *costs; /* [cap * method_count + method], by falling cap */
    /* The method that reaches the most caps, and among those has the shortest tests. NULL if none
     * reaches any. */
    const char *recommended;

    char **words; /* private */
} tailor_security;

/* Tunes again under each method and cap, which takes a few seconds for each cap. design is the one
 * that was tuned. Limits on length are left aside; where they were the only goals, the precision to
 * keep is the recommended rule's. After a failure *out is NULL. */
tailor_status tailor_tune_security(const tailor_design *design, const tailor_tuning *tuning,
                                   const double *caps, size_t count,
                                   const tailor_progress *progress, tailor_security **out,
                                   tailor_error *err);
void tailor_security_free(tailor_security *security);

TAILOR_END_DECLS

#endif
