/* What is recorded of a session: replies and the score. */
#ifndef TAILOR_SESSION_SESSION_H
#define TAILOR_SESSION_SESSION_H

#include "tailor/score.h"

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
} tailor_reply;

enum { TAILOR_NO_DECISION = -1 };
#define TAILOR_NO_DEADLINE INT64_MAX

typedef struct {
    double theta, se; /* with several traits: the first, and the largest SE */
    int length;       /* the answers that were scored */
    const char *flag; /* as tailor_flag_name, or "too_short"; empty for an ordinary estimate */
    int decision;     /* cuts passed, or TAILOR_NO_DECISION */
    double fit;       /* lz*, or NAN */
    int dimensions;
    double traits[TAILOR_MAX_DIMENSIONS], trait_errors[TAILOR_MAX_DIMENSIONS];
} tailor_outcome;

/* A stop reason as stored, such as "max_items" or "closed", as a phrase for people. */
const char *tailor_ending_description(const char *stop_reason);

/* A score on the design's reporting scale, with its 95% interval. */
typedef struct {
    double score, low, high;
} tailor_scaled;

/* NULL settings leave theta on its own scale. */
tailor_scaled tailor_scaled_score(const tailor_settings *settings, double theta, double se);
const char *tailor_scale_name(const tailor_settings *settings);
/* Enough decimals to show a tenth of a standard deviation and more. */
int tailor_scale_decimals(const tailor_settings *settings);
/* "pass" or "fail", or with several cuts "level 0", "level 1"...; NULL for no decision. Free with
 * g_free. */
char *tailor_decision_text(const tailor_settings *settings, int decision);

#endif
