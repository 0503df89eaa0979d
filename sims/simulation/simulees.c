/* Checks a caller's simulees, and fills in what they leave to the job. */
#include "sims/simulation/population.h"

#include <glib.h>
#include <math.h>

static bool on_scale(double theta)
{
    return fabs(theta) <= TAILOR_FARTHEST_ABILITY;
}

tailor_status tailor_simulees_draw(tailor_simulees *simulees,
                                   const tailor_distribution *distribution, tailor_error *err)
{
    if (!tailor_distribution_is_valid(distribution) ||
        !on_scale(tailor_distribution_quantile(distribution, 1e-3)) ||
        !on_scale(tailor_distribution_quantile(distribution, 1 - 1e-3)))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`distribution` must be on the theta scale, within %d of 0",
                           TAILOR_FARTHEST_ABILITY);
    simulees->source = TAILOR_ABILITIES_DRAWN;
    simulees->distribution = *distribution;
    return TAILOR_OK;
}

static tailor_status check_grid(size_t traits, double from, double step, double points,
                                tailor_error *err)
{
    if (traits > 1)
        return tailor_fail(
            err, TAILOR_ERR_DESIGN,
            "`grid` needs a bank of one dimension; list the abilities with `abilities`");
    if (step > 0 && points >= 1 && points <= TAILOR_MAX_ABILITY_BANDS && on_scale(from) &&
        on_scale(from + step * (points - 1) * (1 - 1e-9)))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "`grid` must be FROM:TO:STEP, as -3:3:0.5, rising through at most %d points",
                       TAILOR_MAX_ABILITY_BANDS);
}

tailor_status tailor_simulees_on_grid(tailor_simulees *simulees, double from, double to,
                                      double step, tailor_error *err)
{
    double points = floor((to - from) / step + 1e-9) + 1;
    tailor_status status = check_grid(simulees->traits, from, step, points, err);
    if (status != TAILOR_OK)
        return status;
    simulees->source = TAILOR_ABILITIES_ON_GRID;
    simulees->grid_from = from;
    simulees->grid_step = step;
    simulees->grid_points = (size_t)points;
    return TAILOR_OK;
}

tailor_status tailor_simulees_list(tailor_simulees *simulees, const double *abilities, size_t rows,
                                   tailor_error *err)
{
    if (!abilities || rows == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "the list of abilities is empty");
    for (size_t i = 0; i < rows * simulees->traits; i++)
        if (!on_scale(abilities[i]))
            return tailor_fail(
                err, TAILOR_ERR_DATA,
                "person %zu has the ability %g; give it on the theta scale, within %d of 0",
                i / simulees->traits + 1, abilities[i], TAILOR_FARTHEST_ABILITY);
    simulees->source = TAILOR_ABILITIES_LISTED;
    simulees->listed = rows;
    simulees->abilities = abilities;
    return TAILOR_OK;
}

size_t tailor_simulees_count(const tailor_simulees *simulees, size_t by_default)
{
    if (simulees->count > 0)
        return simulees->count;
    if (simulees->responses)
        return simulees->responses->people;
    return simulees->source == TAILOR_ABILITIES_LISTED ? simulees->listed : by_default;
}

tailor_status tailor_match_true_items(const tailor_bank *believed, const char *believed_name,
                                      const tailor_bank *truth, const char *truth_name,
                                      const tailor_item **out, tailor_error *err)
{
    if (!believed || !believed_name || !truth || !truth_name)
        return tailor_fail(err, TAILOR_ERR_DATA, "matching items needs two banks and their names");
    if (tailor_bank_dimensions(truth) != tailor_bank_dimensions(believed))
        return tailor_fail(err, TAILOR_ERR_DATA, "%s has %d dimensions, but %s has %d", truth_name,
                           tailor_bank_dimensions(truth), believed_name,
                           tailor_bank_dimensions(believed));
    for (tailor_item_id item = 0; item < tailor_bank_size(believed); item++) {
        const char *id = tailor_bank_labels(believed, item)->id;
        tailor_item_id found = tailor_bank_find(truth, id);
        if (found == TAILOR_NO_ITEM)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s has no item %s, which %s has", truth_name,
                               id, believed_name);
        out[item] = tailor_bank_item(truth, found);
        int categories = tailor_bank_item(believed, item)->categories;
        if (out[item]->categories != categories)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s: item %s has %d categories, but %d in %s",
                               truth_name, id, out[item]->categories, categories, believed_name);
    }
    return TAILOR_OK;
}

/* Any valid distribution will do here, since the design's own prior may be all but flat. */
static tailor_status check_source(tailor_simulees *people, tailor_error *err)
{
    switch (people->source) {
    case TAILOR_ABILITIES_DRAWN:
        if (tailor_distribution_is_valid(&people->distribution))
            return TAILOR_OK;
        break;
    case TAILOR_ABILITIES_ON_GRID:
        return check_grid(people->traits, people->grid_from, people->grid_step,
                          (double)people->grid_points, err);
    case TAILOR_ABILITIES_LISTED:
        return tailor_simulees_list(people, people->abilities, people->listed, err);
    }
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "the simulees have no valid distribution of ability");
}

static tailor_status check_priors(const tailor_simulees *people, tailor_error *err)
{
    if (people->prior_sds && (!people->prior_means || people->source != TAILOR_ABILITIES_LISTED))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "each person's own prior needs a mean, an SD and a listed ability");
    for (size_t row = 0; people->prior_sds && row < people->listed; row++)
        if (people->prior_sds[row] != 0 &&
            !(people->prior_sds[row] > 0 && isfinite(people->prior_sds[row]) &&
              isfinite(people->prior_means[row])))
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "the prior of person %zu needs a finite mean and an SD above 0",
                               row + 1);
    return TAILOR_OK;
}

static tailor_status check_true_items(const tailor_bank *bank, const tailor_simulees *people,
                                      tailor_error *err)
{
    for (tailor_item_id item = 0; people->true_items && item < tailor_bank_size(bank); item++)
        if (!people->true_items[item] ||
            people->true_items[item]->categories != tailor_bank_item(bank, item)->categories)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "item %s needs true parameters with as many categories as its own",
                               tailor_bank_labels(bank, item)->id);
    return TAILOR_OK;
}

static tailor_status check_answers(const tailor_bank *bank, const tailor_simulees *people,
                                   tailor_error *err)
{
    const tailor_responses *responses = people->responses;
    size_t rows = people->source == TAILOR_ABILITIES_LISTED ? people->listed : responses->people;
    if (responses->people == 0 || people->count > responses->people || rows != responses->people)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "there are answers of %zu people, but %zu simulees and %zu abilities",
                           responses->people, people->count, rows);
    for (size_t person = 0; person < responses->people; person++)
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
            tailor_answer answer = responses->answers[i];
            if (answer.item >= tailor_bank_size(bank) || answer.category < TAILOR_UNSCORED ||
                answer.category >= tailor_bank_item(bank, answer.item)->categories)
                return tailor_fail(err, TAILOR_ERR_DATA,
                                   "person %zu has an item or a category that the bank lacks",
                                   person + 1);
        }
    return TAILOR_OK;
}

tailor_status sim_population_prepare(const tailor_design *design, const tailor_simulees *given,
                                     size_t default_count, tailor_simulees *out, double **scores,
                                     tailor_error *err)
{
    *scores = NULL;
    if (!design)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "there is no design");
    const tailor_bank *bank = tailor_design_bank(design);
    *out = given ? *given : tailor_simulees_of(design, 0, TAILOR_SIMULEES_SEED);
    out->count = tailor_simulees_count(out, default_count);
    if (out->traits != (size_t)tailor_bank_dimensions(bank))
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the simulees have %zu traits, but the bank measures %d", out->traits,
                           tailor_bank_dimensions(bank));
    if (out->count > INT32_MAX || out->room > TAILOR_MAX_ROOM)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`examinees` can be up to %d, and `room` up to %d", INT32_MAX,
                           TAILOR_MAX_ROOM);
    tailor_status status = check_source(out, err);
    if (status == TAILOR_OK)
        status = check_priors(out, err);
    if (status == TAILOR_OK)
        status = check_true_items(bank, out, err);
    if (status == TAILOR_OK && out->responses)
        status = check_answers(bank, out, err);
    if (status != TAILOR_OK || !out->responses || out->source == TAILOR_ABILITIES_LISTED)
        return status;
    status = sim_full_scores(design, out->responses, scores, err);
    out->source = TAILOR_ABILITIES_LISTED;
    out->listed = out->responses->people;
    out->abilities = *scores;
    return status;
}
