/* Records across visits: their order, and each one's change from the first. */
#ifndef TAILOR_EXAM_VISITS_H
#define TAILOR_EXAM_VISITS_H

#include "itembank/exam/records.h"
#include "tailor/person.h"

/* The label of the session's visit, or "attempt2" and so on. Free with g_free. */
char *tailor_visit_label(const tailor_session *session);
/* The labels among these tailor_record: in the design's order, or else as they first came. */
GStrv tailor_visits_among(const GArray *records);

bool tailor_record_has_score(const tailor_record *record);
/* For each record, the one that it is compared with: the score of that person and section at their
 * first visit. NULL for that visit itself, and where there is no score. Free with g_free. */
const tailor_record **tailor_first_visits(const GArray *records);

/* These are in points of the record's reporting scale, and NAN where a score is missing. */
double tailor_record_score_se(const tailor_record *record, int trait);
tailor_change tailor_record_change(const tailor_record *record, const tailor_record *first,
                                   int trait);

#endif
