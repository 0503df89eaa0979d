/* The item review of a section's answers, with every item held at its parameters in the bank. */
#ifndef TAILOR_REPORTS_ITEM_REVIEW_H
#define TAILOR_REPORTS_ITEM_REVIEW_H

#include "itembank/reports/results.h"
#include "tailor/calibration_job.h"

enum { TAILOR_MOST_FOCAL_GROUPS = 8 };

typedef struct {
    const char *name;
    tailor_mantel_haenszel *items;
} tailor_group_dif;

typedef struct {
    tailor_calibration_data data;     /* a person for each entry that stands */
    tailor_calibration_result *found; /* with fit, drift and the review; NULL if there is none... */
    tailor_error obstacle;            /* ...for this reason */
    /* The next largest groups against the largest, of those with TAILOR_LEAST_GROUP people. */
    const char *reference;
    size_t focal_count;
    tailor_group_dif focal[TAILOR_MOST_FOCAL_GROUPS];
    GPtrArray *blocks; /* private */
} tailor_section_review;

/* groups are as tailor_section_groups gives them. Clear the review whether or not this succeeds. */
tailor_status tailor_review_section(const tailor_cohort *cohort,
                                    const tailor_cohort_section *section, const GArray *groups,
                                    tailor_section_review *out, tailor_error *err);
void tailor_section_review_clear(tailor_section_review *review);

#endif
