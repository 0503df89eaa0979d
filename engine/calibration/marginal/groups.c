/* Groups of people with a normal population each, in one dimension (Bock and Zimowski 1997). The
 * first group's is the marginal's own population, which fixes the scale unless anchors do. */
#include "calibration/marginal/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tailor_status tailor_groups_start(tailor_marginal_likelihood *self,
                                  const tailor_responses *responses, tailor_error *err)
{
    const tailor_calibration_spec *spec = self->spec;
    tailor_calibration *fit = self->fit;
    if (spec->population_count < 2)
        return TAILOR_OK;
    if (self->dimensions > 1 || spec->population_count > TAILOR_MAX_POPULATIONS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "there can be up to %d populations, in one dimension",
                           TAILOR_MAX_POPULATIONS);
    fit->population_of = malloc(responses->people);
    if (!fit->population_of)
        return tailor_out_of_memory(err);
    memcpy(fit->population_of, spec->population_of, responses->people);
    fit->population_count = spec->population_count;
    for (size_t g = 0; g < fit->population_count; g++)
        fit->populations[g] = (tailor_group_population){0, 0, 1, NAN, NAN};
    for (size_t person = 0; person < responses->people; person++) {
        if (fit->population_of[person] >= fit->population_count)
            return tailor_fail(err, TAILOR_ERR_DATA, "person %zu: the population is out of range",
                               person + 1);
        fit->populations[fit->population_of[person]].people +=
            responses->starts[person + 1] > responses->starts[person];
    }
    return TAILOR_OK;
}

void tailor_groups_lay_out(tailor_marginal_likelihood *self)
{
    for (size_t g = 1; g < self->fit->population_count; g++) {
        tailor_group_population *own = &self->fit->populations[g];
        self->parameters[self->size++] =
            (tailor_free_parameter){&own->mean, -20, 20, .column = -1, .group = g};
        self->parameters[self->size++] =
            (tailor_free_parameter){&own->variance, 0.01, 100, .group = g};
    }
}

tailor_group_population tailor_group_at(const tailor_calibration *fit, size_t group)
{
    if (group > 0)
        return fit->populations[group];
    return (tailor_group_population){fit->populations[0].people, fit->mean[0], fit->covariance[0],
                                     fit->mean_errors[0], fit->covariance_errors[0]};
}

double tailor_group_score(const tailor_calibration *fit, const tailor_free_parameter *parameter,
                          tailor_group_moments moments)
{
    tailor_group_population own = tailor_group_at(fit, parameter->group);
    double residuals = moments.first - moments.count * own.mean;
    if (parameter->column < 0)
        return residuals / own.variance;
    double squares = moments.second - own.mean * (moments.first + residuals);
    return (squares / own.variance - moments.count) / (2 * own.variance);
}

void tailor_groups_store(tailor_marginal_likelihood *self)
{
    const tailor_block *block = self->population;
    memset(block->information, 0, block->size * block->size * sizeof *block->information);
    for (size_t p = 0; p < block->size; p++) {
        const tailor_free_parameter *parameter = &self->parameters[block->first + p];
        tailor_group_moments moments = self->group_moments[parameter->group];
        double variance = tailor_group_at(self->fit, parameter->group).variance;
        self->gradient[block->first + p] = tailor_group_score(self->fit, parameter, moments);
        block->information[p * block->size + p] =
            moments.count / (parameter->column < 0 ? variance : 2 * variance * variance);
    }
}

void tailor_groups_finish(const tailor_marginal_likelihood *self)
{
    tailor_calibration *fit = self->fit;
    if (fit->population_count == 0)
        return;
    fit->populations[0] = tailor_group_at(fit, 0);
    double mean = 0, square = 0, weight = 0;
    for (size_t g = 0; g < fit->population_count; g++)
        weight += self->group_moments[g].count;
    for (size_t g = 0; g < fit->population_count; g++) {
        const tailor_group_population *own = &fit->populations[g];
        double share = self->spec->weights ? self->group_moments[g].count / weight
                                           : (double)own->people / (double)fit->people;
        mean += share * own->mean;
        square += share * (own->variance + own->mean * own->mean);
    }
    fit->mean[0] = mean;
    fit->covariance[0] = square - mean * mean;
    fit->mean_errors[0] = fit->covariance_errors[0] = NAN;
}
