/* The options that `calibrate` shares with `study recovery` and `bank link`. */
#ifndef UI_COMMANDS_CALIBRATE_OPTIONS_H
#define UI_COMMANDS_CALIBRATE_OPTIONS_H

#include "tailor/gibbs.h"
#include "ui/cli/command.h"

#define UI_METHODS "em|jml|conditional|gibbs"

/* Rows for a command's table of options. */
/* clang-format off */
#define UI_GIBBS_OPTIONS \
    {"sampler", UI_CHOICE, "grid|augmentation", \
     "gibbs: abilities on a grid, or the far slower data augmentation", .fallback = "grid"}, \
    {"chains", UI_INTEGER, "N", "gibbs: how many chains", .fallback = "4", .lowest = 1, \
     .highest = TAILOR_MAX_CHAINS}, \
    {"sweeps", UI_INTEGER, "N", \
     "gibbs: this many sweeps per chain, warm-up included, instead of running until convergence", \
     .lowest = TAILOR_MIN_SWEEPS, .highest = 1e9}, \
    {"keep", UI_INTEGER, "N", \
     "gibbs: thin each chain to at most this many draws; 1000, or more if --ess needs it", \
     .lowest = TAILOR_MIN_KEPT, .highest = 1e6}, \
    {"ess", UI_NUMBER, "N", "gibbs: the effective sample size that every parameter needs", \
     .fallback = "400", .lowest = 10, .highest = 1e6}, \
    {"r-hat", UI_NUMBER, "X", "gibbs: the R-hat that every parameter must be under", \
     .fallback = "1.01", .lowest = 1.001, .highest = 2}
/* clang-format on */

/* Unless the method is Gibbs sampling, giving any of them is an error. */
tailor_status ui_gibbs_options_read(const ui_arguments *arguments, bool is_gibbs,
                                    tailor_gibbs_options *out, tailor_error *err);

/* Fails if the option was given though it does not apply: "--NAME needs <what>". */
tailor_status ui_option_needs(const ui_arguments *arguments, const char *name, bool applies,
                              const char *what, tailor_error *err);

/* The ids that an option lists, ending in NULL; NULL if it was not given. Free with g_strfreev. */
char **ui_get_ids(const ui_arguments *arguments, const char *name);

#endif
