/* Who chooses each option. A person's ability is their posterior mean with the item itself left
 * out, so that the key cannot draw its own curve; that also holds in an adaptive test. A wrong
 * option is a rival if choosing it correlates positively with ability, beyond chance for all wrong
 * options together: it may be a second right answer, or the true one. */
#include "algebra/weighted_moments.h"
#include "diagnostics/review/sample.h"
#include "diagnostics/significance.h"

#include <gsl/gsl_cdf.h>

#define NOTABLE_CORRELATION 0.05
#define CELL_REACH 3.0 /* in population SDs */
enum { CELLS = 96, CODES = 32 };

typedef struct {
    bool keyed;
    uint32_t codes; /* a bit for each option */
    tailor_weighted_moments ability;
    double *chosen;     /* by option and cell of ability */
    double *cell_sums;  /* of the abilities in each cell */
    double sums[CODES]; /* of the abilities that chose each option */
} item_tally;

typedef struct {
    tailor_sample *sample;
    tailor_choices choices;
    item_tally *items;
    double *reciprocals; /* of the posteriors' table of probabilities */
} tally;

/* -1 if the answer has none. */
static int code_of(const tally *self, size_t index)
{
    tailor_answer answer = self->sample->given[index];
    if (self->choices.chosen && self->items[answer.item].keyed)
        return self->choices.chosen[index] < CODES ? self->choices.chosen[index] : -1;
    return self->sample->posteriors.items[answer.item].categories > 2 ? answer.category : -1;
}

/* An option that nobody chose is listed too, if it is the key or lies below another. */
static bool list_options(tally *self, tailor_arena *arena, tailor_review *out)
{
    const tailor_responses *responses = self->sample->responses;
    for (size_t item = 0; item < responses->items; item++) {
        int key = self->choices.keys ? self->choices.keys[item] : -1;
        int categories = self->sample->posteriors.items[item].categories;
        item_tally *own = &self->items[item];
        own->keyed = self->choices.chosen && key >= 0 && key < CODES;
        if (own->keyed || categories > 2)
            own->codes = own->keyed ? 1U << key : (1U << categories) - 1;
        if (own->keyed && self->choices.counts && self->choices.counts[item] < CODES)
            own->codes |= (uint32_t)((UINT64_C(2) << self->choices.counts[item]) - 2);
    }
    for (size_t i = 0; i < responses->starts[responses->people]; i++) {
        int code = code_of(self, i);
        self->items[responses->answers[i].item].codes |= code < 0 ? 0 : 1U << code;
    }
    for (size_t item = 0; item < responses->items; item++) {
        item_tally *own = &self->items[item];
        if (own->codes == 0)
            continue;
        own->codes |= (UINT32_MAX >> __builtin_clz(own->codes)) & ~1U;
        int count = out->items[item].option_count = __builtin_popcount(own->codes);
        TAILOR_TAKE(arena, out->items[item].options, (size_t)count);
        TAILOR_TAKE(&self->sample->scratch, own->chosen, (size_t)count * CELLS);
        TAILOR_TAKE(&self->sample->scratch, own->cell_sums, CELLS);
    }
    return !arena->failed && !self->sample->scratch.failed;
}

static double ability_without(const tally *self, tailor_answer answer)
{
    const tailor_posteriors *posteriors = &self->sample->posteriors;
    if (!tailor_posteriors_cover(posteriors, answer))
        return tailor_posteriors_mean(posteriors, posteriors->theta);
    const double *reciprocal =
        self->reciprocals + tailor_posteriors_row(posteriors, answer) * posteriors->nodes;
    double total = 0, sum = 0;
#pragma omp simd reduction(+ : total, sum)
    for (size_t node = posteriors->first; node < posteriors->first + posteriors->count; node++) {
        double weight = posteriors->weights[node] * reciprocal[node];
        total += weight;
        sum += weight * posteriors->theta[node];
    }
    return sum / total;
}

static void count_person(const tally *self, size_t person, tailor_population population)
{
    const tailor_responses *responses = self->sample->responses;
    double cells_per_unit = CELLS / (2 * CELL_REACH * population.sd);
    for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
        int code = code_of(self, i);
        if (code < 0)
            continue;
        item_tally *own = &self->items[responses->answers[i].item];
        size_t option = (size_t)code - !(own->codes & 1);
        double ability = ability_without(self, responses->answers[i]);
        double position = (ability - population.mean) * cells_per_unit + CELLS / 2.0;
        size_t cell = position > 0 ? (size_t)position : 0;
        cell = cell < CELLS ? cell : CELLS - 1;
        own->chosen[option * CELLS + cell]++;
        own->cell_sums[cell] += ability;
        own->sums[option] += ability;
        tailor_moments_add(&own->ability, ability, 1);
    }
}

static void form_groups(const item_tally *own, tailor_item_review *out)
{
    double people[TAILOR_OPTION_GROUPS] = {0}, before = 0;
    int last = -1;
    for (size_t cell = 0; cell < CELLS; cell++) {
        double here = 0;
        for (int option = 0; option < out->option_count; option++)
            here += own->chosen[(size_t)option * CELLS + cell];
        if (here == 0)
            continue;
        int rank = (int)((before + here / 2) / own->ability.count * TAILOR_OPTION_GROUPS);
        out->group_count += rank != last;
        last = rank;
        before += here;
        int group = out->group_count - 1;
        people[group] += here;
        out->group_abilities[group] += own->cell_sums[cell];
        for (int option = 0; option < out->option_count; option++) {
            double chosen = own->chosen[(size_t)option * CELLS + cell];
            out->options[option].shares[group] += chosen;
            out->options[option].people += (size_t)chosen;
        }
    }
    for (int group = 0; group < TAILOR_OPTION_GROUPS; group++) {
        double share = group < out->group_count ? 1 / people[group] : NAN;
        out->group_abilities[group] *= share;
        for (int option = 0; option < out->option_count; option++)
            out->options[option].shares[group] *= share;
    }
}

static void conclude(const item_tally *own, int key, size_t tests, tailor_item_review *out)
{
    form_groups(own, out);
    double people = own->ability.count, sd = tailor_moments_sd(own->ability);
    for (int index = 0; index < out->option_count; index++) {
        tailor_option_review *option = &out->options[index];
        option->code = index + !(own->codes & 1);
        option->key = option->code == key;
        option->share = (double)option->people / people;
        option->mean_ability = own->sums[index] / (double)option->people;
        option->correlation = NAN;
        if (option->people == 0 || option->share == 1 || !(sd > 1e-6))
            continue;
        option->correlation = (option->mean_ability - tailor_moments_mean(own->ability)) / sd *
                              sqrt(option->share / (1 - option->share));
        double p = gsl_cdf_ugaussian_Q(option->correlation * sqrt(people - 1));
        option->rival = own->keyed && !option->key && tailor_is_significant(p, tests) &&
                        option->correlation >= NOTABLE_CORRELATION;
    }
}

bool tailor_review_options(tailor_sample *sample, tailor_choices choices, tailor_arena *arena,
                           tailor_review *out)
{
    tally self = {.sample = sample, .choices = choices};
    const tailor_posteriors *posteriors = &sample->posteriors;
    size_t cells = posteriors->first_row[out->count] * posteriors->nodes;
    if (!TAILOR_TAKE(&sample->scratch, self.items, out->count) ||
        !TAILOR_TAKE(&sample->scratch, self.reciprocals, cells) || !list_options(&self, arena, out))
        return false;
    size_t options = 0, tests = 0;
    for (size_t item = 0; item < out->count; item++) {
        options += (size_t)out->items[item].option_count;
        tests += self.items[item].keyed ? (size_t)out->items[item].option_count - 1 : 0;
    }
    if (options == 0)
        return true;
    for (size_t cell = 0; cell < cells; cell++)
        self.reciprocals[cell] = 1 / posteriors->probability[cell];
    tailor_population population = tailor_population_of(sample->calibration);
    for (size_t person = 0; person < sample->responses->people; person++)
        if (tailor_sample_weigh(sample, person))
            count_person(&self, person, population);
    for (size_t item = 0; item < out->count; item++) {
        if (self.items[item].ability.count == 0)
            out->items[item].option_count = 0;
        else
            conclude(&self.items[item], self.items[item].keyed ? choices.keys[item] : -1, tests,
                     &out->items[item]);
    }
    return true;
}
