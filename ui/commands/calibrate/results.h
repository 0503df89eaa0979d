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
void ui_calibration_concerns(const ui_calibration_result *result, ui_report *report);
void ui_calibration_comparison(const ui_calibration_result *result, ui_report *report);
void ui_calibration_populations(const ui_calibration_result *result, ui_report *report);
void ui_calibration_items(const ui_calibration_result *result, ui_report *report);
void ui_calibration_factors(const ui_calibration_result *result, ui_report *report);
void ui_calibration_posterior(const ui_calibration_result *result, ui_report *report);
void ui_calibration_review(const ui_calibration_result *result, ui_report *report);
void ui_calibration_checks(const ui_calibration_result *result, ui_report *report);
void ui_calibration_pictures(const ui_calibration_result *result, ui_report *report);

/* For ui_table_rank: flagged items come first, and anchors after the others. */
static inline size_t ui_calibration_rank(const ui_calibration_result *result, size_t item,
                                         bool flagged)
{
    return (flagged ? 0U : 2U) + (result->fit->items[item].status == TAILOR_ITEM_ANCHORED);
}

typedef struct {
    char text[16];
} ui_option_name;

/* As the file gave it. code is an option of an item with a key, and otherwise a category. */
ui_option_name ui_calibration_name_option(const ui_calibration_result *result, size_t item,
                                          int code);

/* "harder" and the like, or "" if the item is steady. */
const char *ui_shift_verdict_name(tailor_shift_verdict verdict);
/* "A"; or "B" or "C", with + if the item favours the focal group and - if not. NULL if untested. */
const char *ui_ets_class_name(const tailor_mantel_haenszel *result);

/* Every kept draw of the posterior, as CSV. */
void ui_calibration_write_draws(const ui_calibration_result *result, FILE *stream);
/* How many items have too few answers for a test of fit. */
size_t ui_review_untested(const tailor_review *review);

#endif
