/* Simulees: who takes a simulated test, and how they answer. */
#ifndef TAILOR_SIMULEES_H
#define TAILOR_SIMULEES_H

#include "tailor/design.h"
#include "tailor/distribution.h"
#include "tailor/responses.h"

TAILOR_BEGIN_DECLS

enum { TAILOR_MAX_ABILITY_BANDS = 101, TAILOR_MAX_ROOM = 10000, TAILOR_FARTHEST_ABILITY = 40 };

/* How many a job takes if it is told no number. */
#define TAILOR_SIMULEES_TO_SIMULATE 10000
#define TAILOR_SIMULEES_TO_TUNE 100000
#define TAILOR_SIMULEES_SEED 1

typedef enum {
    TAILOR_ABILITIES_DRAWN,
    TAILOR_ABILITIES_ON_GRID,
    TAILOR_ABILITIES_LISTED,
} tailor_ability_source;

/* Start from tailor_simulees_of. Borrows its arrays. Simulee i is the same person under every
 * design. */
typedef struct {
    size_t count; /* 0 means one per row of responses or abilities, or else the job's default */
    uint64_t seed;
    tailor_ability_source source;
    size_t room; /* how many sit at once, up to TAILOR_MAX_ROOM; 0 is the same as 1 */

    size_t traits;
    tailor_distribution distribution; /* drawn */
    /* The Cholesky factor of the traits' correlations, under a normal distribution. */
    double factor[TAILOR_MAX_DIMENSIONS * TAILOR_MAX_DIMENSIONS];

    double grid_from, grid_step; /* simulee i is at point i modulo grid_points */
    size_t grid_points;

    size_t listed; /* simulee i is row i modulo this of the next three */
    const double *abilities;
    const double *prior_means, *prior_sds; /* both may be NULL; an SD of 0 means no own prior */

    /* Real answers to replay, or NULL to draw them from the model. Unless abilities are listed, the
     * truth is each person's score on all their answers. */
    const tailor_responses *responses;
    /* Per item of the design's bank, the parameters that the answers follow; NULL for its own. */
    const tailor_item *const *true_items;
} tailor_simulees;

/* People drawn from the design's prior. */
tailor_simulees tailor_simulees_of(const tailor_design *design, size_t count, uint64_t seed);

/* Each of these sets the source of the true abilities, after checking it. */
tailor_status tailor_simulees_draw(tailor_simulees *simulees,
                                   const tailor_distribution *distribution, tailor_error *err);
tailor_status tailor_simulees_on_grid(tailor_simulees *simulees, double from, double to,
                                      double step, tailor_error *err);
/* abilities has a row of traits per person. */
tailor_status tailor_simulees_list(tailor_simulees *simulees, const double *abilities, size_t rows,
                                   tailor_error *err);

/* How many a job with this default will take. */
size_t tailor_simulees_count(const tailor_simulees *simulees, size_t by_default);

/* Fills out, for true_items, with truth's item of the same id as each of believed's. The names are
 * what messages call the banks. */
tailor_status tailor_match_true_items(const tailor_bank *believed, const char *believed_name,
                                      const tailor_bank *truth, const char *truth_name,
                                      const tailor_item **out, tailor_error *err);

/* Equal bands of true ability, named by their centres. The outer two are open-ended. */
typedef struct {
    size_t count;
    double first, width;
} tailor_ability_bands;

static inline double tailor_band_centre(const tailor_ability_bands *bands, size_t band)
{
    return bands->first + bands->width * (double)band;
}

TAILOR_END_DECLS

#endif
