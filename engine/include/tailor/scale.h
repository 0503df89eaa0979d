/* The reporting scale: how an ability becomes the score and the level that people are given. */
#ifndef TAILOR_SCALE_H
#define TAILOR_SCALE_H

#include "tailor/interval.h"

TAILOR_BEGIN_DECLS

/* A plain value. It borrows the settings that it was read from. */
typedef struct {
    double mean, sd;        /* the score at theta = 0, and points per unit of theta */
    double lowest, highest; /* obtainable scores; infinite where there is no limit */
    double step;            /* people see multiples of this */
    int decimals;           /* that show such a multiple */
    bool rounds;            /* programs get those multiples too */
    size_t cut_count;
    double cuts[TAILOR_MAX_CUTS];       /* as abilities */
    double cut_scores[TAILOR_MAX_CUTS]; /* the lowest score that is shown above each */
    const char *level_names;
} tailor_scale;

/* Reads and checks cut, score-cut and the options of the group Reporting, as tailor_design_new
 * does. */
tailor_status tailor_scale_read(const tailor_settings *settings, tailor_scale *out,
                                tailor_error *err);
/* The same, for settings that have already made a design. */
tailor_scale tailor_scale_of(const tailor_settings *settings);

/* One trait as every interface reports it. */
typedef struct {
    double theta, se;
    double score;     /* for programs: within the scale's limits, and rounded if the scale rounds */
    double low, high; /* its 95% interval; an open end is the scale's limit, or infinite */
    double score_se;  /* in points */
    double shown;     /* for people: the score, rounded so as to lie within its level */
} tailor_scaled;

/* level is the number of cuts reached as the test decided it, or negative to go by theta. What is
 * NAN stays so. */
tailor_scaled tailor_scale_score(const tailor_scale *scale, double theta, double se,
                                 tailor_interval interval, int level);
/* Every figure NAN. */
tailor_scaled tailor_scaled_none(void);
/* The number of cuts that an ability reaches. */
int tailor_scale_level(const tailor_scale *scale, double theta);

enum { TAILOR_MAX_LEVEL_NAME = 80 /* bytes */ };

typedef struct {
    char text[TAILOR_MAX_LEVEL_NAME + 1];
} tailor_level_name;

/* As the option levels has it. Failing that, "fail" or "pass", or with several cuts the level's
 * scores, as "450 to 549". Empty if there is no such level. */
tailor_level_name tailor_scale_level_name(const tailor_scale *scale, int level);

typedef struct {
    const char *fail, *pass, *below, *to, *or_more;
} tailor_level_words;

/* The same, with those words in another language. */
tailor_level_name tailor_scale_level_name_in(const tailor_scale *scale, int level,
                                             const tailor_level_words *words);

/* "T-score", "Score", or the option score-name. */
const char *tailor_scale_name(const tailor_settings *settings);
int tailor_scale_decimals(const tailor_settings *settings);
/* Theta in points, neither rounded nor limited, as for an axis. NULL settings leave it as it is. */
double tailor_scale_value(const tailor_settings *settings, double theta);
/* Whether the design says anything of its scale or levels. */
bool tailor_scale_is_chosen(const tailor_settings *settings);

/* The share of the marks on all the design's items that a person of a given ability is expected to
 * earn: the "percent correct" that is fair when people see different items. */
typedef struct tailor_domain_curve tailor_domain_curve;

/* Needs a bank of one dimension. Any number of threads may share the curve. */
tailor_status tailor_domain_curve_new(const tailor_design *design, tailor_domain_curve **out,
                                      tailor_error *err);
void tailor_domain_curve_free(tailor_domain_curve *curve);
/* From 0 to 1. An ability beyond the design's bounds counts as the bound, and NAN gives NAN. */
double tailor_domain_score(const tailor_domain_curve *curve, double theta);

TAILOR_END_DECLS

#endif
