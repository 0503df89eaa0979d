/* What is recorded of a session: replies and the score. */
#ifndef TAILOR_SESSION_SESSION_H
#define TAILOR_SESSION_SESSION_H

#include "tailor/scale.h"

typedef enum {
    TAILOR_PENDING, /* on the screen now */
    TAILOR_ANSWERED,
    TAILOR_OMITTED,   /* skipped by the examinee */
    TAILOR_TIMED_OUT, /* the question's own time ran out */
    TAILOR_UNREACHED, /* the test ended while it was on the screen */
} tailor_answer_code;

/* The word in the exam file, such as "timed_out". */
const char *tailor_answer_code_name(tailor_answer_code code);

typedef struct {
    tailor_answer_code code;
    int choice; /* from 1; 0 if there is none */
    const char *typed;
    uint32_t
        choices; /* of choose-all-that-apply: a bit for each option as shown. Stored as typed */
} tailor_reply;

enum { TAILOR_NO_DECISION = -1 };
#define TAILOR_NO_DEADLINE INT64_MAX

/* An estimate as it is stored. Report it through tailor_outcome_score. */
typedef struct {
    double theta, se; /* with several traits: the first, and the largest SE */
    int length;       /* the answers that were scored */
    const char *flag; /* as tailor_flag_name, or "too_short"; empty for an ordinary estimate */
    int decision;     /* cuts passed, or TAILOR_NO_DECISION */
    double fit;       /* lz*, or NAN */
    int dimensions;
    double traits[TAILOR_MAX_DIMENSIONS], trait_errors[TAILOR_MAX_DIMENSIONS];
    bool measured[TAILOR_MAX_DIMENSIONS];             /* by at least one answer */
    tailor_interval intervals[TAILOR_MAX_DIMENSIONS]; /* NAN in a score that 0.1.0 stored */
    const char *trait_names[TAILOR_MAX_DIMENSIONS];   /* NULL where the bank gives none */
} tailor_outcome;

/* A stop reason as stored, such as "max_items" or "closed", as a phrase for people. */
const char *tailor_ending_description(const char *stop_reason);

/* One trait on the design's reporting scale. All its figures are NAN if the test was too short, or
 * no answer measured the trait. */
tailor_scaled tailor_outcome_score(const tailor_outcome *outcome, const tailor_settings *settings,
                                   int trait);
bool tailor_outcome_is_too_short(const tailor_outcome *outcome);
/* "no_answers_" and the trait's name or, with NULL, its number. Free with g_free. */
char *tailor_unmeasured_flag(const char *name, int trait);

/* The level's name for people, as tailor_scale_level_name. NULL for no decision. Free with g_free.
 */
char *tailor_level_text(const tailor_settings *settings, int decision);
/* The same for programs: "pass" or "fail", or with several cuts "level 0", "level 1"... */
char *tailor_decision_text(const tailor_settings *settings, int decision);

#endif
