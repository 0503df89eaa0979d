#include "ui/commands/results/alerts.h"

#include "ui/screens/wording.h"

/* More would push the latest off the screen. */
enum { MOST_WARNINGS = 10 };

char *ui_alert_answer(const tailor_alert *alert)
{
    return g_strdup_printf("%s: %s%s", alert->question->labels.id,
                           alert->question->options[alert->choice - 1],
                           alert->withdrawn ? " (then changed)" : "");
}

void ui_warn_of_alerts(ui_report *report, const GArray *alerts, const char *examinee)
{
    size_t count = 0;
    for (guint i = 0; i < alerts->len; i++) {
        const tailor_alert *alert = &g_array_index(alerts, tailor_alert, i);
        const tailor_session *session = &alert->session;
        if (examinee && strcmp(examinee, session->examinee) != 0)
            continue;
        if (++count > MOST_WARNINGS)
            continue;
        g_autofree char *answer = ui_alert_answer(alert);
        g_autofree char *moment = ui_moment_text(alert->answered_at);
        ui_report_warning(report, "Critical answer from %s%s%s, %s. %s.", session->examinee,
                          session->visit ? " at " : "", session->visit ? session->visit : "",
                          moment ? moment : "", answer);
    }
    if (count > MOST_WARNINGS)
        ui_report_warning(
            report, "Earlier critical answers: %zu. `tailor results --format csv` lists them all.",
            count - MOST_WARNINGS);
}
