/* The abilities and answers of a checked population of simulees. */
#ifndef TAILOR_SIMS_SIMULATION_POPULATION_H
#define TAILOR_SIMS_SIMULATION_POPULATION_H

#include "tailor/draw.h"
#include "tailor/exposure.h"
#include "tailor/inspect.h"
#include "tailor/simulees.h"

/* Checks what a job was given, which may be NULL, and completes it: the count, and in a replay the
 * truth. *out then borrows *scores, which the caller frees with g_free even on failure. */
tailor_status sim_population_prepare(const tailor_design *design, const tailor_simulees *given,
                                     size_t default_count, tailor_simulees *out, double **scores,
                                     tailor_error *err);
/* Other people of the same kind. Each round gives a different sample. */
tailor_simulees sim_population_fresh(const tailor_simulees *population, size_t count,
                                     uint32_t round);

/* Fills out with count rows of abilities, from examinee first. */
void sim_population_abilities(const tailor_simulees *population, size_t first, size_t count,
                              double *out);
tailor_examinee sim_population_examinee(const tailor_simulees *population, size_t index);

/* Each person's estimate from all their answers, which stands for the truth in a replay; NAN for
 * one without any. Free with g_free. */
tailor_status sim_full_scores(const tailor_design *design, const tailor_responses *responses,
                              double **out, tailor_error *err);

tailor_ability_bands sim_bands_for(const tailor_simulees *population, const tailor_design *design);

static inline size_t sim_band_of(const tailor_ability_bands *bands, double theta)
{
    double position = (theta - bands->first) / bands->width + 0.5, last = (double)bands->count - 1;
    position = position > 0 ? position : 0;
    return (size_t)(int)(position < last ? position : last);
}

#endif
