/* Each person's subscores, and the class's. */
#ifndef TAILOR_REPORTS_TOPICS_H
#define TAILOR_REPORTS_TOPICS_H

#include "itembank/reports/cohort.h"
#include "tailor/score_summary.h"

/* Fills in the entries' percents and topics. For this folder only. */
tailor_status exam_break_down_scores(tailor_cohort *cohort, const char *column, tailor_error *err);

typedef struct {
    const char *name;
    tailor_spread scores;
    double mean_length;
    size_t strengths, weaknesses;
} tailor_class_topic;

/* A tailor_class_topic for each that anybody had, by name. The caller owns the array. */
GArray *tailor_section_topics(const tailor_cohort_section *section);

#endif
