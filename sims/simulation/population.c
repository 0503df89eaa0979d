#include "sims/simulation/population.h"

#include <glib.h>
#include <math.h>
#include <string.h>

tailor_simulees tailor_simulees_of(const tailor_design *design, size_t count, uint64_t seed)
{
    const tailor_settings *settings = tailor_design_settings(design);
    tailor_simulees population = {
        .traits = (size_t)tailor_bank_dimensions(tailor_design_bank(design)),
        .count = count,
        .seed = seed,
        .distribution = {TAILOR_DISTRIBUTION_NORMAL, tailor_settings_number(settings, "prior-mean"),
                         tailor_settings_number(settings, "prior-sd")},
    };
    tailor_design_prior_factor(design, population.factor);
    return population;
}

tailor_simulees sim_population_fresh(const tailor_simulees *population, size_t count,
                                     uint32_t round)
{
    tailor_simulees fresh = *population;
    fresh.count = count;
    /* Small enough to be given as --seed. */
    fresh.seed =
        tailor_random_bits(tailor_stream_for(population->seed, 0, TAILOR_RANDOM_SEED), round) >> 33;
    return fresh;
}

static void draw_abilities(const tailor_simulees *population, size_t first, size_t count,
                           double *out)
{
    size_t traits = population->traits;
    const tailor_distribution *distribution = &population->distribution;
    tailor_stream stream = tailor_stream_for(population->seed, 0, TAILOR_RANDOM_ABILITY);
    for (size_t i = 0; i < count; i++, out += traits) {
        stream.examinee = (uint32_t)(first + i);
        double normal[TAILOR_MAX_DIMENSIONS];
        for (uint32_t m = 0; m < traits; m++) {
            if (distribution->family != TAILOR_DISTRIBUTION_NORMAL) {
                out[m] =
                    tailor_distribution_quantile(distribution, tailor_random_uniform(stream, m));
                continue;
            }
            normal[m] = tailor_random_normal(stream, m);
            out[m] = distribution->first;
            for (size_t k = 0; k <= m; k++)
                out[m] += distribution->second * population->factor[m * traits + k] * normal[k];
        }
    }
}

void sim_population_abilities(const tailor_simulees *population, size_t first, size_t count,
                              double *out)
{
    size_t traits = population->traits;
    if (population->source == TAILOR_ABILITIES_DRAWN)
        draw_abilities(population, first, count, out);
    for (size_t i = 0; population->source == TAILOR_ABILITIES_ON_GRID && i < count; i++)
        out[i] = population->grid_from +
                 population->grid_step * (double)((first + i) % population->grid_points);
    for (size_t i = 0; population->source == TAILOR_ABILITIES_LISTED && i < count; i++)
        memcpy(out + i * traits, population->abilities + (first + i) % population->listed * traits,
               traits * sizeof *out);
}

tailor_examinee sim_population_examinee(const tailor_simulees *population, size_t index)
{
    tailor_examinee examinee = {.seed = population->seed, .index = (uint32_t)index};
    if (population->prior_sds) {
        examinee.prior_mean = population->prior_means[index % population->listed];
        examinee.prior_sd = population->prior_sds[index % population->listed];
    }
    return examinee;
}

static tailor_status score_person(tailor_scorer *scorer, const tailor_responses *responses,
                                  size_t person, double *theta, tailor_error *err)
{
    size_t start = responses->starts[person], count = responses->starts[person + 1] - start;
    tailor_estimate estimate;
    tailor_status status = tailor_score(scorer, responses->answers + start, count, &estimate, err);
    if (status != TAILOR_OK)
        return status;
    tailor_profile profile;
    tailor_scorer_profile(scorer, &profile);
    for (int m = 0; m < profile.dimensions; m++)
        theta[m] = count > 0 ? profile.theta[m] : NAN;
    return TAILOR_OK;
}

tailor_status sim_full_scores(const tailor_design *design, const tailor_responses *responses,
                              double **out, tailor_error *err)
{
    size_t traits = (size_t)tailor_bank_dimensions(tailor_design_bank(design));
    double *scores = *out = g_new(double, responses->people *traits);
    tailor_status status = TAILOR_OK;
#pragma omp parallel
    {
        tailor_scorer *scorer;
        tailor_error own_error;
        tailor_status own = tailor_scorer_new(design, &scorer, &own_error);
#pragma omp for
        for (size_t person = 0; person < responses->people; person++)
            if (own == TAILOR_OK)
                own = score_person(scorer, responses, person, scores + person * traits, &own_error);
        tailor_scorer_free(scorer);
#pragma omp critical
        if (own != TAILOR_OK)
            status = tailor_fail(err, own, "%s", own_error.message);
    }
    return status;
}

tailor_ability_bands sim_bands_for(const tailor_simulees *population, const tailor_design *design)
{
    if (population->source == TAILOR_ABILITIES_ON_GRID)
        return (tailor_ability_bands){population->grid_points, population->grid_from,
                                      population->grid_step};
    const tailor_settings *settings = tailor_design_settings(design);
    double span = tailor_settings_number(settings, "theta-max") -
                  tailor_settings_number(settings, "theta-min");
    /* Half a prior SD wide, unless the prior is all but flat, with the sparse ends pooled. */
    double sd = tailor_settings_number(settings, "prior-sd");
    double width = sd > span / 4 ? span / 16 : sd / 2;
    return (tailor_ability_bands){13, tailor_settings_number(settings, "prior-mean") - 6 * width,
                                  width};
}
