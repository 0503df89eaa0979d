/* Who takes a simulated test, and how they answer. */
#ifndef TAILOR_SIMS_SIMULATION_POPULATION_H
#define TAILOR_SIMS_SIMULATION_POPULATION_H

#include "sims/synthetic/generate.h"
#include "tailor/draw.h"
#include "tailor/exposure.h"
#include "tailor/inspect.h"

enum { SIM_MAX_BANDS = 101, SIM_MAX_ROOM = 10000 };

typedef enum { SIM_DRAWN, SIM_GRID, SIM_LISTED } sim_source;

/* Borrows its arrays. Examinee i is the same person under every design. */
typedef struct {
    size_t count;
    uint64_t seed;
    sim_source source;
    size_t room; /* how many sit at once, up to SIM_MAX_ROOM; 0 is the same as 1 */

    size_t traits;
    tailor_draw distribution; /* drawn */
    /* The Cholesky factor of the traits' correlations, under a normal distribution. */
    double factor[TAILOR_MAX_DIMENSIONS * TAILOR_MAX_DIMENSIONS];

    double grid_from, grid_step; /* examinee i is at point i modulo grid_points */
    size_t grid_points;

    size_t listed; /* examinee i is row i modulo this of the next three */
    const double *abilities;
    const double *prior_means, *prior_sds; /* both may be NULL */

    /* Real answers, a row per examinee, or NULL to draw them from the model. */
    const tailor_responses *responses;
    /* Per item of the design's bank, the parameters that examinees really follow; NULL for its own.
     */
    const tailor_item *const *true_items;
} sim_population;

/* People drawn from the design's prior. */
sim_population sim_population_of(const tailor_design *design, size_t count, uint64_t seed);
/* Other people of the same kind. Each round gives a different sample. */
sim_population sim_population_fresh(const sim_population *population, size_t count, uint32_t round);

/* Fills out with count rows of abilities, from examinee first. */
void sim_population_abilities(const sim_population *population, size_t first, size_t count,
                              double *out);
tailor_examinee sim_population_examinee(const sim_population *population, size_t index);

/* Each person's estimate from all their answers, which stands for the truth in a replay; NAN for
 * one without any. Free with g_free. */
tailor_status sim_full_scores(const tailor_design *design, const tailor_responses *responses,
                              double **out, tailor_error *err);

/* Equal bands of true ability, named by their centres. The outer two are open-ended. */
typedef struct {
    size_t count;
    double first, width;
} sim_bands;

sim_bands sim_bands_for(const sim_population *population, const tailor_design *design);

static inline size_t sim_band_of(const sim_bands *bands, double theta)
{
    double position = (theta - bands->first) / bands->width + 0.5, last = (double)bands->count - 1;
    position = position > 0 ? position : 0;
    return (size_t)(int)(position < last ? position : last);
}

static inline double sim_band_centre(const sim_bands *bands, size_t band)
{
    return bands->first + bands->width * (double)band;
}

#endif
