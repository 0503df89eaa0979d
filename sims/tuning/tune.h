/* The stages of tailor_tune, for a caller that explores the sweep between them. */
#ifndef TAILOR_SIMS_TUNING_TUNE_H
#define TAILOR_SIMS_TUNING_TUNE_H

#include "sims/tuning/search.h"

/* by_band keeps what sim_sweep_band_rmse needs. Free *out even on failure. */
tailor_status sim_tune_search(const tailor_design *design, const tailor_simulees *simulees,
                              const tailor_goals *goals, bool by_band,
                              const tailor_progress *progress, tailor_tuning **out,
                              tailor_error *err);
tailor_status sim_tune_confirm(tailor_tuning *tuning, const tailor_design *design,
                               const tailor_progress *progress, tailor_error *err);

/* Sets missed and obstacle. */
void sim_explain_shortfall(const tailor_design *design, tailor_tuning *tuning);

/* Simulates finalist->rule on finalist->people, with gates derived for it; TAILOR_ERR_DESIGN if it
 * cannot hold the cap. Clear the finalist even on failure. */
tailor_status sim_finalist_run(tailor_finalist *finalist, const tailor_design *design,
                               const tailor_goals *goals, double margin,
                               const tailor_progress *progress, tailor_error *err);
void sim_finalist_clear(tailor_finalist *finalist);

#endif
