/* Figures on the scores that stand in a section, on the scale and cuts of its latest design. */
#ifndef TAILOR_REPORTS_RESULTS_H
#define TAILOR_REPORTS_RESULTS_H

#include "itembank/reports/cohort.h"
#include "tailor/decisions.h"
#include "tailor/score_summary.h"

typedef struct {
    tailor_spread scores;
    tailor_histogram histogram;
    size_t levels[TAILOR_MAX_CUTS + 1];
    double reliability, error, mean_length; /* the error is the root mean square SE, in points */
} tailor_results;

/* Of any of the section's entries. Those without a score on the trait are left out. */
tailor_results tailor_results_of(const tailor_cohort_section *section, const GPtrArray *entries,
                                 int trait);

enum { TAILOR_SCORE_BANDS = 10 };

/* Bands of equally many people, and at least smallest, by rising score. Returns how many. */
size_t tailor_results_by_score(const tailor_cohort_section *section, int trait, size_t smallest,
                               tailor_results out[TAILOR_SCORE_BANDS]);

typedef struct {
    tailor_spread scores, changes; /* changes are from each person's first visit */
    size_t risen, fallen;          /* by more than measurement explains */
} tailor_visit_results;

tailor_visit_results tailor_results_at_visit(const tailor_cohort *cohort,
                                             const tailor_cohort_section *section,
                                             const char *visit, int trait);

/* Of those who were tested under the cuts and scoring of the latest design, which must have cuts.
 */
tailor_status tailor_section_decisions(const tailor_cohort *cohort,
                                       const tailor_cohort_section *section,
                                       tailor_decision_evidence *out, tailor_error *err);

typedef struct {
    const char *name; /* NULL for all the others together */
    GPtrArray *entries;
} tailor_roster_group;

/* A tailor_roster_group for each that is large enough to stay anonymous, the largest first, and
 * then one for the others if there are any. Empty if no group can be shown. The caller owns it. */
GArray *tailor_section_groups(const tailor_cohort_section *section, size_t smallest);
/* Whether shares by level must be left out: a group all at one level gives each member away. */
bool tailor_groups_hide_levels(const tailor_cohort_section *section, const GArray *groups);

#endif
