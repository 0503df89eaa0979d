/* What a stored score says beside itself: its subscores, and the expected percent correct. Both
 * rest on the marks and the parameters of the score that stands. */
#ifndef TAILOR_SESSION_BREAKDOWN_H
#define TAILOR_SESSION_BREAKDOWN_H

#include "itembank/exam/records.h"
#include "tailor/decisions.h"
#include "tailor/subscores.h"

/* A workspace for any number of records. Free it before the exam is closed. */
typedef struct tailor_breakdown tailor_breakdown;

/* attribute is the column of the subscores, and may be NULL if none will be asked for. */
tailor_breakdown *tailor_breakdown_new(tailor_exam *exam, const char *attribute);
void tailor_breakdown_free(tailor_breakdown *breakdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tailor_breakdown, tailor_breakdown_free)

/* As tailor_domain_score, on the bank of the record's section. NAN without a score. */
tailor_status tailor_breakdown_domain_score(tailor_breakdown *breakdown,
                                            const tailor_record *record, double *out,
                                            tailor_error *err);

typedef struct {
    size_t count;                            /* 0 without a score */
    const char *names[TAILOR_MAX_SUBSCORES]; /* the breakdown owns them */
    tailor_subscore scores[TAILOR_MAX_SUBSCORES];
} tailor_record_subscores;

tailor_status tailor_breakdown_subscores(tailor_breakdown *breakdown, const tailor_record *record,
                                         tailor_record_subscores *out, tailor_error *err);

/* As tailor_decisions_of_answers, on the bank of the first record that has a score. The records
 * must be of one section, and alike by tailor_decisions_are_alike. */
tailor_status tailor_breakdown_decisions(tailor_breakdown *breakdown,
                                         const tailor_record *const *records, size_t count,
                                         tailor_decision_evidence *out, tailor_error *err);

#endif
