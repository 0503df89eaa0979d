/* Mantel-Haenszel DIF (Holland and Thayer 1988) with the classes of ETS (Zwick 2012).
 *
 * People are matched on their summed score, which includes the studied item. If any item is in
 * class C, they are matched once more without those items. An item that a person did not answer
 * counts as its expected score at their estimate, which serves adaptive tests too (after Zwick,
 * Thayer and Wingersky 1994).
 *
 * With several categories, the test is Mantel's (1963) and the odds ratio is the cumulative one of
 * Liu and Agresti (1996). With two, both are Mantel and Haenszel's, the test has its continuity
 * correction, and the variance is that of Robins, Breslow and Greenland (1986). */
#include "algebra/weighted_moments.h"
#include "diagnostics/review/sample.h"
#include "diagnostics/significance.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

#define DELTA_PER_LOGIT 2.35
#define MODERATE_DELTA 1.0
#define LARGE_DELTA 1.5
#define ONE_SIDED_Z 1.645

typedef struct {
    tailor_sample *sample;
    const tailor_group *groups;
    bool *left_out; /* by place: of the matching score */
    size_t strata;
    double thinning; /* strata per point: a large bank has more points than any one test */
    double test_curve[TAILOR_FIT_MAX_NODES];
    uint32_t *counts; /* by item, stratum, group and category */
} matching;

static uint32_t *table_of(const matching *self, size_t item, size_t stratum)
{
    const tailor_posteriors *posteriors = &self->sample->posteriors;
    return self->counts + 2 * (posteriors->first_row[item] * self->strata +
                               stratum * (size_t)posteriors->items[item].categories);
}

static double matching_score(const matching *self, size_t person)
{
    tailor_sample *sample = self->sample;
    const tailor_responses *responses = sample->responses;
    const tailor_posteriors *posteriors = &sample->posteriors;
    bool imputes = !sample->is_complete[person] && tailor_sample_weigh(sample, person);
    tailor_interpolation at = {0};
    if (imputes)
        at = tailor_sample_locate(sample, tailor_posteriors_mean(posteriors, posteriors->theta));
    double unanswered = imputes ? tailor_interpolate(&at, self->test_curve) : 0;
    int earned = 0;
    for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
        size_t place = sample->place[responses->answers[i].item];
        if (place == SIZE_MAX || self->left_out[place])
            continue;
        earned += responses->answers[i].category;
        if (imputes)
            unanswered -= tailor_interpolate(&at, sample->expected + place * posteriors->nodes);
    }
    return earned + fmax(unanswered, 0);
}

static size_t stratum_of(const matching *self, double score)
{
    return (size_t)fmin(score * self->thinning + 0.5, (double)self->strata - 1);
}

static void tabulate(matching *self)
{
    const tailor_sample *sample = self->sample;
    const tailor_responses *responses = sample->responses;
    const tailor_posteriors *posteriors = &sample->posteriors;
    memset(self->counts, 0,
           2 * posteriors->first_row[responses->items] * self->strata * sizeof *self->counts);
    memset(self->test_curve, 0, sizeof self->test_curve);
    for (size_t place = 0; place < sample->length; place++)
        for (size_t node = 0; node < posteriors->nodes && !self->left_out[place]; node++)
            self->test_curve[node] += sample->expected[place * posteriors->nodes + node];
    for (size_t person = 0; person < responses->people; person++) {
        if (self->groups[person] == TAILOR_GROUP_NEITHER)
            continue;
        double score = matching_score(self, person);
        size_t usual = stratum_of(self, score);
        int side = self->groups[person] == TAILOR_GROUP_FOCAL;
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
            tailor_answer answer = responses->answers[i];
            if (!tailor_sample_counts(sample, answer))
                continue;
            size_t stratum = self->left_out[sample->place[answer.item]]
                                 ? stratum_of(self, score + answer.category)
                                 : usual;
            int categories = posteriors->items[answer.item].categories;
            table_of(self, answer.item, stratum)[side * categories + answer.category]++;
        }
    }
}

typedef struct {
    double people[2];
    double above, below; /* how far the reference group's answers exceed the focal's; the reverse */
    double gap, variance; /* of the focal group's total, from what is expected without DIF */
} item_sums;

static void add_stratum(const uint32_t *table, int categories, item_sums *sums)
{
    const uint32_t *reference = table, *focal = table + categories;
    tailor_weighted_moments both = {0}, own = {0};
    double above = 0, below = 0;
    for (int k = 0; k < categories; k++) {
        tailor_moments_add(&both, k, (double)reference[k] + focal[k]);
        tailor_moments_add(&own, k, focal[k]);
        for (int lower = 0; lower < k; lower++) {
            above += (double)(k - lower) * reference[k] * focal[lower];
            below += (double)(k - lower) * focal[k] * reference[lower];
        }
    }
    sums->people[0] += both.count - own.count;
    sums->people[1] += own.count;
    if (both.count < 2)
        return;
    sums->above += above / both.count;
    sums->below += below / both.count;
    sums->gap += own.sum - own.count * tailor_moments_mean(both);
    sums->variance +=
        own.count * (both.count - own.count) / (both.count - 1) * pow(tailor_moments_sd(both), 2);
}

/* The variance of a stratum's share of above - odds * below. That is a sum over pairs of one person
 * from each group, so with several categories it has the unbiased variance of a U-statistic. */
static double stratum_variance(const uint32_t *table, int categories, double odds)
{
    const uint32_t *reference = table, *focal = table + categories;
    double people = 0;
    for (int cell = 0; cell < 2 * categories; cell++)
        people += table[cell];
    if (people < 2)
        return 0;
    if (categories == 2) {
        double a = reference[1], b = reference[0], c = focal[1], d = focal[0];
        return (a * d + odds * b * c) * (a + d + odds * (b + c)) / (2 * people * people);
    }
    double variance = 0;
    for (int k = 0; k < categories; k++) {
        double as_reference = 0, as_focal = 0;
        for (int other = 0; other < categories; other++) {
            double term = k > other ? k - other : odds * (k - other);
            as_reference += focal[other] * term;
            as_focal += reference[other] * (other > k ? other - k : odds * (other - k));
            variance -= (double)reference[k] * focal[other] * term * term;
        }
        variance += reference[k] * as_reference * as_reference + focal[k] * as_focal * as_focal;
    }
    return variance / (people * people);
}

static tailor_ets_class classify(const tailor_mantel_haenszel *result)
{
    double size = fabs(result->delta);
    if (size < MODERATE_DELTA || result->p >= 0.05)
        return TAILOR_ETS_A;
    /* An odds ratio of 0 or infinity has no SE. */
    bool beyond_moderate = size - MODERATE_DELTA > ONE_SIDED_Z * DELTA_PER_LOGIT * result->se;
    return size >= LARGE_DELTA && beyond_moderate ? TAILOR_ETS_C : TAILOR_ETS_B;
}

static tailor_mantel_haenszel test_item(const matching *self, size_t item)
{
    tailor_mantel_haenszel out = {NAN, NAN, NAN, NAN, NAN, TAILOR_ETS_UNTESTED, false};
    int categories = self->sample->posteriors.items[item].categories;
    item_sums sums = {0};
    for (size_t stratum = 0; stratum < self->strata && categories > 0; stratum++)
        add_stratum(table_of(self, item, stratum), categories, &sums);
    if (fmin(sums.people[0], sums.people[1]) < TAILOR_FIT_LEAST_ANSWERS || sums.variance < 1e-9)
        return out;
    double gap = fabs(sums.gap);
    gap -= categories == 2 && gap >= 0.5 ? 0.5 : 0;
    out.chi_square = gap * gap / sums.variance;
    out.p = gsl_cdf_chisq_Q(out.chi_square, 1);
    double odds = sums.above / sums.below, variance = 0;
    out.logits = log(odds);
    out.delta = -DELTA_PER_LOGIT * out.logits;
    for (size_t stratum = 0; stratum < self->strata && isfinite(out.logits); stratum++)
        variance += stratum_variance(table_of(self, item, stratum), categories, odds);
    out.se = variance > 0 ? sqrt(variance) / sums.above : NAN;
    out.ets_class = classify(&out);
    out.flagged =
        out.ets_class != TAILOR_ETS_A && tailor_is_significant(out.p, self->sample->length);
    return out;
}

/* The most that any one person could earn. */
static size_t longest_test(const tailor_sample *sample)
{
    const tailor_responses *responses = sample->responses;
    size_t longest = sample->complete > 0 ? sample->highest_sum : 0;
    for (size_t person = 0; person < responses->people && longest < sample->highest_sum; person++) {
        size_t points = 0;
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++)
            if (tailor_sample_counts(sample, responses->answers[i]))
                points +=
                    (size_t)sample->posteriors.items[responses->answers[i].item].categories - 1;
        longest = points > longest ? points : longest;
    }
    return longest;
}

/* Returns whether to match again. Half of the items must be left to match on. */
static bool purify(const matching *self, const tailor_mantel_haenszel *results)
{
    size_t large = 0;
    for (size_t place = 0; place < self->sample->length; place++) {
        self->left_out[place] = results[self->sample->form[place]].ets_class == TAILOR_ETS_C;
        large += self->left_out[place];
    }
    return large > 0 && 2 * large <= self->sample->length;
}

static bool run(tailor_sample *sample, const tailor_group *groups, tailor_mantel_haenszel *out)
{
    size_t items = sample->responses->items, longest = longest_test(sample);
    matching self = {.sample = sample,
                     .groups = groups,
                     .strata = longest + 1,
                     .thinning = (double)longest / fmax((double)sample->highest_sum, 1)};
    if (!TAILOR_TAKE(&sample->scratch, self.left_out, sample->length) ||
        !TAILOR_TAKE(&sample->scratch, self.counts,
                     2 * sample->posteriors.first_row[items] * self.strata))
        return false;
    for (int stage = 0; stage == 0 || (stage == 1 && purify(&self, out)); stage++) {
        tabulate(&self);
        for (size_t item = 0; item < items; item++)
            out[item] = test_item(&self, item);
    }
    return true;
}

tailor_status tailor_mantel_haenszel_dif(const tailor_responses *responses,
                                         const tailor_calibration *calibration,
                                         const tailor_group *groups, tailor_mantel_haenszel *out,
                                         tailor_error *err)
{
    if (!responses || !calibration || !groups)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "a test of DIF needs answers, their calibration and groups");
    tailor_sample sample;
    tailor_status status = tailor_sample_start(&sample, responses, calibration, err);
    if (status == TAILOR_OK && !run(&sample, groups, out))
        status = tailor_out_of_memory(err);
    tailor_sample_release(&sample);
    return status;
}
