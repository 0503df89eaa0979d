/* Critical answers, as `results` and `watch` tell of them. */
#ifndef UI_COMMANDS_RESULTS_ALERTS_H
#define UI_COMMANDS_RESULTS_ALERTS_H

#include "itembank/session/critical.h"
#include "ui/report/report.h"

/* "dep7: Often", and whether it was corrected. Free with g_free. */
char *ui_alert_answer(const tailor_alert *alert);
/* A warning for each of the latest tailor_alert of this examinee, or with NULL of all. */
void ui_warn_of_alerts(ui_report *report, const GArray *alerts, const char *examinee);

#endif
