/* What the calibrate command writes about a fit. */
#ifndef UI_COMMANDS_CALIBRATE_RESULTS_H
#define UI_COMMANDS_CALIBRATE_RESULTS_H

#include "ui/commands/calibrate/job.h"
#include "ui/report/report.h"

typedef struct {
    const ui_calibration_job *job;
    const tailor_calibration_result *found;
    const tailor_calibration *fit; /* the one that it chose */
} ui_calibration_result;

/* The sections of the report. Each adds nothing where it does not apply. */
void ui_calibration_summary(const ui_calibration_result *result, ui_report *report);
void ui_calibration_comparison(const ui_calibration_result *result, ui_report *report);
void ui_calibration_populations(const ui_calibration_result *result, ui_report *report);
void ui_calibration_items(const ui_calibration_result *result, ui_report *report);
void ui_calibration_factors(const ui_calibration_result *result, ui_report *report);
void ui_calibration_posterior(const ui_calibration_result *result, ui_report *report);
void ui_calibration_checks(const ui_calibration_result *result, ui_report *report);
void ui_calibration_pictures(const ui_calibration_result *result, ui_report *report);

/* Every kept draw of the posterior, as CSV. */
void ui_calibration_write_draws(const ui_calibration_result *result, FILE *stream);

#endif
