#include "diagnostics/review/sample.h"

#include "algebra/weighted_moments.h"
#include "calibration/common/item_step.h"

#include <string.h>

/* With fewer, those who answered everything are unlike the population that was fitted. */
#define LEAST_COMPLETE_SHARE 0.8

/* ranks gets each category's new number. */
static void sort_categories(tailor_item *item, uint8_t *ranks)
{
    double slopes[TAILOR_MAX_CATEGORIES], intercepts[TAILOR_MAX_CATEGORIES];
    double sorted_slopes[TAILOR_MAX_CATEGORIES], sorted_intercepts[TAILOR_MAX_CATEGORIES];
    tailor_item_nominal_parameters(item, slopes, intercepts);
    for (int k = 0; k < item->categories; k++) {
        int rank = 0;
        for (int other = 0; other < item->categories; other++)
            rank += slopes[other] < slopes[k] || (slopes[other] == slopes[k] && other < k);
        ranks[k] = (uint8_t)rank;
        sorted_slopes[rank] = slopes[k];
        sorted_intercepts[rank] = intercepts[k];
    }
    *item = tailor_item_nominal(sorted_slopes, sorted_intercepts, item->categories);
}

static bool is_unordered(const tailor_item *item)
{
    return item->categories > 0 && tailor_model_properties_of(item->model)->unordered;
}

static bool renumber_categories(tailor_sample *self)
{
    tailor_item *items = self->posteriors.items;
    size_t count = self->responses->starts[self->responses->people];
    uint8_t(*ranks)[TAILOR_MAX_CATEGORIES] = NULL;
    for (size_t item = 0; item < self->responses->items; item++) {
        if (!is_unordered(&items[item]))
            continue;
        if (!ranks && !TAILOR_TAKE(&self->scratch, ranks, self->responses->items))
            return false;
        sort_categories(&items[item], ranks[item]);
    }
    if (!ranks)
        return true;
    tailor_answer *answers;
    if (!TAILOR_TAKE(&self->scratch, answers, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        answers[i] = self->given[i];
        if (is_unordered(&items[answers[i].item]))
            answers[i].category = ranks[answers[i].item][answers[i].category];
    }
    self->renumbered = *self->responses;
    self->renumbered.answers = answers;
    self->responses = self->posteriors.responses = &self->renumbered;
    tailor_posteriors_place(&self->posteriors, tailor_population_of(self->calibration));
    return true;
}

static bool find_form(tailor_sample *self)
{
    const tailor_responses *responses = self->responses;
    size_t nodes = self->posteriors.nodes;
    if (!TAILOR_TAKE(&self->scratch, self->form, responses->items) ||
        !TAILOR_TAKE(&self->scratch, self->place, responses->items))
        return false;
    for (size_t item = 0; item < responses->items; item++) {
        int categories = self->posteriors.items[item].categories;
        bool counts = categories > 0 && self->calibration->items[item].answers > 0;
        self->place[item] = counts ? self->length : SIZE_MAX;
        if (counts) {
            self->form[self->length++] = item;
            self->highest_sum += (size_t)categories - 1;
        }
    }
    if (!TAILOR_TAKE(&self->scratch, self->expected, self->length * nodes))
        return false;
    for (size_t place = 0; place < self->length; place++)
        for (int k = 1; k < tailor_sample_categories(self, place); k++)
            for (size_t node = 0; node < nodes; node++)
                self->expected[place * nodes + node] +=
                    k * tailor_sample_curves(self, place)[(size_t)k * nodes + node];
    return true;
}

static bool find_complete_people(tailor_sample *self)
{
    const tailor_responses *responses = self->responses;
    if (!TAILOR_TAKE(&self->scratch, self->is_complete, responses->people))
        return false;
    size_t complete = 0, present = 0;
    for (size_t person = 0; person < responses->people; person++) {
        size_t answered = 0;
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++)
            answered += tailor_sample_counts(self, responses->answers[i]);
        present += answered > 0;
        self->is_complete[person] = answered > 0 && answered == self->length;
        complete += self->is_complete[person];
    }
    if (complete < 2 || (double)complete < LEAST_COMPLETE_SHARE * (double)present)
        return true;
    if (!TAILOR_TAKE(&self->scratch, self->marks, complete * self->length) ||
        !TAILOR_TAKE(&self->scratch, self->sums, complete))
        return false;
    for (size_t person = 0; person < responses->people; person++) {
        if (!self->is_complete[person])
            continue;
        uint8_t *marks = self->marks + self->complete;
        uint32_t sum = 0;
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
            tailor_answer answer = responses->answers[i];
            if (tailor_sample_counts(self, answer)) {
                marks[self->place[answer.item] * complete] = (uint8_t)answer.category;
                sum += (uint32_t)answer.category;
            }
        }
        self->sums[self->complete++] = sum;
    }
    return true;
}

static void normalise(double *weights, size_t nodes)
{
    double total = 0;
    for (size_t node = 0; node < nodes; node++)
        total += weights[node];
    for (size_t node = 0; node < nodes && total > 0; node++)
        weights[node] /= total;
}

/* Where groups have their own populations, everyone's is their mixture. */
static bool find_priors(tailor_sample *self)
{
    const tailor_calibration *calibration = self->calibration;
    size_t nodes = self->posteriors.nodes, groups = calibration->population_count;
    if (groups == 0)
        memcpy(self->prior, self->posteriors.prior, sizeof self->prior);
    else if (!TAILOR_TAKE(&self->scratch, self->group_priors, groups * nodes))
        return false;
    for (size_t group = 0; group < groups; group++) {
        const tailor_group_population *own = &calibration->populations[group];
        double *prior = self->group_priors + group * nodes;
        for (size_t node = 0; node < nodes; node++)
            prior[node] =
                exp(-pow(self->posteriors.theta[node] - own->mean, 2) / (2 * own->variance));
        normalise(prior, nodes);
        for (size_t node = 0; node < nodes; node++)
            self->prior[node] += (double)own->people * prior[node];
    }
    normalise(self->prior, nodes);
    return true;
}

tailor_status tailor_sample_start(tailor_sample *self, const tailor_responses *responses,
                                  const tailor_calibration *calibration, tailor_error *err)
{
    *self = (tailor_sample){.responses = responses,
                            .given = responses ? responses->answers : NULL,
                            .calibration = calibration};
    tailor_status status =
        tailor_posteriors_start_from(&self->posteriors, responses, calibration, err);
    if (status == TAILOR_OK && !(renumber_categories(self) && find_form(self) &&
                                 find_complete_people(self) && find_priors(self)))
        return tailor_out_of_memory(err);
    return status;
}

void tailor_sample_release(tailor_sample *self)
{
    tailor_posteriors_release(&self->posteriors);
    tailor_arena_release(&self->scratch);
}

bool tailor_sample_weigh(tailor_sample *self, size_t person)
{
    size_t nodes = self->posteriors.nodes;
    if (self->group_priors)
        memcpy(self->posteriors.prior,
               self->group_priors + self->calibration->population_of[person] * nodes,
               nodes * sizeof(double));
    return tailor_posteriors_weigh(&self->posteriors, person);
}

bool tailor_sample_estimate(tailor_sample *self)
{
    const tailor_posteriors *posteriors = &self->posteriors;
    if (!TAILOR_TAKE(&self->scratch, self->theta, self->responses->people))
        return false;
    double squares[TAILOR_FIT_MAX_NODES] = {0};
    for (size_t node = 0; node < posteriors->nodes; node++)
        squares[node] = posteriors->theta[node] * posteriors->theta[node];
    tailor_weighted_moments estimates = {0};
    double errors = 0;
    for (size_t person = 0; person < self->responses->people; person++) {
        self->theta[person] = NAN;
        if (!tailor_sample_weigh(self, person))
            continue;
        double theta = self->theta[person] = tailor_posteriors_mean(posteriors, posteriors->theta);
        tailor_moments_add(&estimates, theta, 1);
        errors += tailor_posteriors_mean(posteriors, squares) - theta * theta;
    }
    double variance = pow(tailor_moments_sd(estimates), 2);
    self->reliability = variance / (variance + errors / estimates.count);
    return true;
}

tailor_interpolation tailor_sample_locate(const tailor_sample *self, double theta)
{
    const double *nodes = self->posteriors.theta;
    double position = (theta - nodes[0]) / (nodes[1] - nodes[0]);
    double first = fmin(fmax(floor(position) - 1, 0), (double)self->posteriors.nodes - 4);
    double x = position - first;
    return (tailor_interpolation){(size_t)first,
                                  {-(x - 1) * (x - 2) * (x - 3) / 6, x * (x - 2) * (x - 3) / 2,
                                   -x * (x - 1) * (x - 3) / 2, x * (x - 1) * (x - 2) / 6}};
}

uint64_t tailor_sample_own_parameters(const tailor_sample *self, size_t place)
{
    const tailor_calibrated_item *entry = &self->calibration->items[self->form[place]];
    if (entry->status != TAILOR_ITEM_ESTIMATED)
        return 0;
    if (tailor_family_of(entry->family)->shared_steps)
        return 1U << 1;
    return tailor_family_parameters(entry->family, &entry->item, 1);
}

double tailor_sample_rmsea(const tailor_sample *self, double chi_square, double df)
{
    return sqrt(fmax(chi_square - df, 0) / (df * ((double)self->complete - 1)));
}
