/* What appeals do to marks. For itembank only, within a transaction. */
#ifndef TAILOR_ROSTER_APPEAL_MARKS_H
#define TAILOR_ROSTER_APPEAL_MARKS_H

#include "itembank/session/marking.h"

/* Every appeal, for exam_appealed_mark. */
GArray *exam_appeals_load(tailor_exam *exam);
/* The category that an appeal gives this answer, or TAILOR_UNSCORED if none bears on it. */
int exam_appealed_mark(const GArray *appeals, const exam_answer *answer);

#endif
