/* What the calibrate command writes about a fit. */
#ifndef UI_COMMANDS_CALIBRATE_RESULTS_H
#define UI_COMMANDS_CALIBRATE_RESULTS_H

#include "tailor/fit.h"
#include "ui/commands/calibrate/job.h"
#include "ui/report/report.h"

typedef struct {
    const ui_calibration_job *job;
    const tailor_calibration *fit;
} ui_calibration_result;

/* The item under the job's scale constant, as a bank holds it. */
tailor_item ui_calibration_published(const ui_calibration_result *result, size_t item);
/* The pattern's name for the factor, or F1, F2 and so on. */
const char *ui_calibration_factor_name(const ui_calibration_job *job, int factor);

void ui_calibration_summary(const ui_calibration_result *result, ui_report *report);
/* fits are by rising dimensions, and include the result's. */
void ui_calibration_comparison(const ui_calibration_result *result, tailor_calibration *const *fits,
                               size_t count, ui_report *report);
void ui_calibration_populations(const ui_calibration_result *result, ui_report *report);
void ui_calibration_items(const ui_calibration_result *result, ui_report *report);
void ui_calibration_factors(const ui_calibration_result *result, ui_report *report);
/* For HTML. observed has an entry per item, or is NULL. */
void ui_calibration_pictures(const ui_calibration_result *result, const tailor_item_fit *observed,
                             ui_report *report);

/* With force, doubtful items get their parameters too. */
tailor_status ui_calibration_write_bank(const ui_calibration_result *result, bool force,
                                        FILE *stream, tailor_error *err);

#endif
