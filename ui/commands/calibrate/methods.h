/* The part of `calibrate` that runs any method, and checks its items against the answers. */
#ifndef UI_COMMANDS_CALIBRATE_METHODS_H
#define UI_COMMANDS_CALIBRATE_METHODS_H

#include "itembank/text/read_options.h"
#include "tailor/fit.h"
#include "tailor/response_file.h"
#include "ui/commands/calibrate/gibbs_options.h"
#include "ui/report/report.h"

#define UI_METHODS "em|jml|conditional|gibbs"
typedef enum { UI_METHOD_EM, UI_METHOD_JML, UI_METHOD_CONDITIONAL, UI_METHOD_GIBBS } ui_method;

/* Rows for the command's table of options. */
/* clang-format off */
#define UI_METHOD_OPTIONS \
    {"abilities", UI_INPUT, "FILE", "conditional: each person's theta, as `tailor score` writes", \
     .fallback = NULL}, \
    {"bias-correction", UI_CHOICE, "yes|no", "jml: multiply Rasch and 1PL logits by (J - 1) / J", \
     .fallback = "yes"}, \
    UI_GIBBS_OPTIONS, \
    {"draws", UI_OUTPUT, "FILE", "gibbs: write every kept draw as CSV", .fallback = NULL}, \
    {"fit", UI_SWITCH, NULL, "test each item's fit, and look for miskeyed items", \
     .fallback = NULL}, \
    {"drift", UI_INPUT, "BANK", "test each item for drift from its parameters in this bank", \
     .fallback = NULL}, \
    {"dif", UI_TEXT, "GROUP", "test each item for DIF against this value of the --group column", \
     .fallback = NULL}, \
    {"reference", UI_TEXT, "GROUP", "the group to compare --dif with, instead of all the others", \
     .fallback = NULL}
/* clang-format on */

typedef struct {
    /* The caller fills these in, and zeroes the rest. */
    const ui_arguments *arguments;
    ui_method method;
    const char *path; /* of the answers */
    const tailor_people *people;
    const tailor_calibration_spec *spec; /* with ids */
    double scale;                        /* slopes are shown divided by this */
    const tailor_bank *drift_bank;       /* of --drift */
    bool wants_fit;                      /* even without --fit; ignored in several dimensions */

    /* Each is NULL unless it was asked for. The arrays have an entry per item. */
    tailor_calibration *calibration;
    tailor_posterior *posterior;
    tailor_item_fit *fits;
    tailor_item_shift *drift, *dif;
    tailor_population drift_population, dif_populations[2];
} ui_analysis;

/* Refuses options that do not suit the method. Call it before reading any file. */
tailor_status ui_analysis_check(const ui_arguments *arguments, ui_method method, tailor_error *err);
/* Calibrates, runs the checks and writes --draws. Release the analysis even after a failure. */
tailor_status ui_analysis_run(ui_analysis *self, tailor_error *err);
/* Appends a section for the posterior and for each check. */
void ui_analysis_report(const ui_analysis *self, ui_report *report);
void ui_analysis_release(ui_analysis *self);

#endif
