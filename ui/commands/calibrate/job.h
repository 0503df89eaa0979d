/* What the calibrate command reads: its files and options, as the library's data and settings. */
#ifndef UI_COMMANDS_CALIBRATE_JOB_H
#define UI_COMMANDS_CALIBRATE_JOB_H

#include "itembank/exam/exam.h"
#include "tailor/calibrated_bank.h"
#include "ui/cli/command.h"

#include <glib.h>

typedef struct {
    const ui_arguments *arguments;
    const char *path;
    tailor_read_options read_options;
    tailor_exam *exam; /* one of these two holds the people */
    tailor_response_file *file;
    tailor_people people;

    tailor_questions *questions;   /* the exam file's, or NULL */
    tailor_questions *anchor_bank; /* of --anchors, or NULL */

    tailor_calibration_data data;
    tailor_calibration_settings settings;

    /* What those two point to. */
    tailor_bank *anchors, *drift_bank;
    tailor_item_kind *kinds;
    double *abilities;
    uint32_t *pattern;
    GPtrArray *factor_names;
    char **released, **models;
    tailor_item_family *item_families;
    tailor_parameter_prior slope_prior, difficulty_prior, lower_prior, upper_prior;
} ui_calibration_job;

/* ui_calibration_job_close is safe after a failure. */
tailor_status ui_calibration_job_open(const ui_arguments *arguments, ui_calibration_job *out,
                                      tailor_error *err);
void ui_calibration_job_close(ui_calibration_job *job);

/* The bank whose items are the anchors, or NULL. */
const tailor_questions *ui_calibration_anchor_bank(const ui_calibration_job *job);
/* NULL if there is none, or no bank. */
const tailor_question *ui_calibration_find(const tailor_questions *questions, const char *id);

/* The parts of ui_calibration_job_open. */
tailor_status ui_calibration_read_models(ui_calibration_job *job, tailor_error *err);
tailor_status ui_calibration_read_priors(ui_calibration_job *job, tailor_error *err);
tailor_status ui_calibration_read_anchors(ui_calibration_job *job, tailor_error *err);
tailor_status ui_calibration_read_pattern(ui_calibration_job *job, tailor_error *err);
tailor_status ui_calibration_read_abilities(ui_calibration_job *job, tailor_error *err);
tailor_status ui_calibration_read_drift_bank(ui_calibration_job *job, tailor_error *err);

/* Takes the scale constant from an exam file, unless that contradicts one already chosen. */
tailor_status ui_calibration_adopt_scale(double *scale, tailor_exam *exam, const char *path,
                                         tailor_error *err);

#endif
