/* Two experiments on the ability estimate, after Baker and Kim, The Basics of Item Response Theory
 * Using R, chapter 5: one examinee retakes one test, or takes many different ones. */
#ifndef TAILOR_SIMS_STUDIES_TEXTBOOK_H
#define TAILOR_SIMS_STUDIES_TEXTBOOK_H

#include "sims/synthetic/generate.h"
#include "tailor/design.h"

typedef struct {
    double theta; /* the truth */
    uint32_t count;
    uint64_t seed;
    const tailor_settings *scoring;
    const tailor_progress *progress;
} tailor_experiment;

enum { TAILOR_SITTING_BINS = 33 };

typedef struct {
    size_t count, extreme; /* extreme estimates are at a bound or set by rule */
    double mean, mean_error, sd, rmse;
    double theoretical_se; /* 1 / sqrt(information at the truth), as a root mean square */
    double coverage;       /* of the 95% interval */
    double *estimates;     /* per sitting */
    double *difficulties;  /* per sitting: the mean over its test */
    /* A histogram of the estimates, beside the shares of a normal with the theoretical SE. */
    double centres[TAILOR_SITTING_BINS], shares[TAILOR_SITTING_BINS], normal[TAILOR_SITTING_BINS];
} tailor_sittings;

void tailor_sittings_release(tailor_sittings *sittings);

/* The book's five items. */
tailor_status tailor_textbook_test(double scale, tailor_bank **out, tailor_error *err);
/* The book's distributions of a, b and c. */
tailor_recipe tailor_textbook_recipe(tailor_recipe_model model);

/* Each sitting is the whole of a one-dimensional bank. Release out even after a failure. */
tailor_status tailor_study_sampling(const tailor_experiment *experiment, const tailor_bank *test,
                                    tailor_sittings *out, tailor_error *err);
/* Each sitting is a new test from the recipe, with shift added to its difficulties. Release out
 * even after a failure. */
tailor_status tailor_study_invariance(const tailor_experiment *experiment, tailor_recipe recipe,
                                      uint32_t length, double shift, tailor_sittings *out,
                                      tailor_error *err);

#endif
