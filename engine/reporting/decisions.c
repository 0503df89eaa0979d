/* Classification accuracy and consistency from one sitting.
 *
 * Two sittings are independent given ability, so their levels have the joint distribution
 *
 *     P(j, k) = integral of g(theta) P(j | theta) P(k | theta).
 *
 * People in one narrow bin of ability stand for each other's second sitting: P(j, k | bin) is the
 * share of the pairs of different people in it that were given j and k. This assumes nothing of the
 * test, so it holds under any stopping rule.
 *
 * A simulated person lies in one bin. A real one is spread over the bins by their posterior. Where
 * only scores are known, that is from a normal likelihood with their SE and a normal population
 * fitted by EM. With a flat population the accuracy would be Rudner's, which overlooks that extreme
 * scores regress to the mean. */
#include "tailor/decisions.h"

#include "design/design.h"
#include "reporting/decision_tally.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_CYCLES = 500 };
/* A posterior is followed for this many SDs. */
static const double REACH = 4.5;

tailor_decision_tally *tailor_decision_tally_new(const tailor_settings *settings)
{
    tailor_decision_tally *tally = calloc(1, sizeof *tally);
    if (!tally)
        return NULL;
    tally->scale = tailor_scale_of(settings);
    tally->lowest = tailor_settings_number(settings, "theta-min");
    tally->width = (tailor_settings_number(settings, "theta-max") - tally->lowest) / BINS;
    return tally;
}

void tailor_decision_tally_free(tailor_decision_tally *tally)
{
    free(tally);
}

static size_t bin_of(const tailor_decision_tally *tally, double theta)
{
    return (size_t)tailor_clamp((theta - tally->lowest) / tally->width, 0, BINS - 1);
}

void tailor_decision_tally_add(tailor_decision_tally *tally, double truth, int level)
{
    if (isnan(truth) || !is_level(tally, level))
        return;
    tally->people++;
    tally->table[tailor_scale_level(&tally->scale, truth)][level]++;
    add_weight(&tally->bins[bin_of(tally, truth)], level, 1);
}

static void pool(bin *into, const bin *part)
{
    for (size_t level = 0; level < LEVELS; level++) {
        into->weight[level] += part->weight[level];
        into->square[level] += part->square[level];
    }
}

void tailor_decision_tally_merge(tailor_decision_tally *into, const tailor_decision_tally *part)
{
    into->people += part->people;
    for (size_t truth = 0; truth < LEVELS; truth++)
        for (size_t level = 0; level < LEVELS; level++)
            into->table[truth][level] += part->table[truth][level];
    for (size_t i = 0; i < BINS; i++)
        pool(&into->bins[i], &part->bins[i]);
}

/* Adds the bin's people to the table of two sittings. False if it holds no pair. */
static bool add_pairs(const bin *people, size_t levels, level_table sittings)
{
    double weight = 0, square = 0;
    for (size_t level = 0; level < levels; level++) {
        weight += people->weight[level];
        square += people->square[level];
    }
    double pairs = weight * weight - square;
    if (!(pairs > 1e-9 * square))
        return false;
    for (size_t j = 0; j < levels; j++)
        for (size_t k = 0; k < levels; k++)
            sittings[j][k] +=
                weight / pairs *
                (people->weight[j] * people->weight[k] - (j == k ? people->square[j] : 0));
    return true;
}

/* A table's shares, with its levels merged into classes. */
typedef struct {
    double same, higher, lower; /* the column's class against the row's */
    double chance;              /* of the same, were the two independent */
} comparison;

/* With a cut's number, the classes are its two sides. With -1 they are the levels. */
static comparison compare(const double *table, size_t levels, int cut)
{
    double total = 0, by_order[3] = {0}, rows[LEVELS] = {0}, columns[LEVELS] = {0};
    for (int j = 0; j < (int)levels; j++)
        for (int k = 0; k < (int)levels; k++) {
            int row = cut < 0 ? j : j > cut, column = cut < 0 ? k : k > cut;
            double people = table[j * LEVELS + k];
            total += people;
            by_order[1 + (column > row) - (column < row)] += people;
            rows[row] += people;
            columns[column] += people;
        }
    comparison out = {by_order[1] / total, by_order[2] / total, by_order[0] / total, 0};
    for (size_t level = 0; level < levels; level++)
        out.chance += rows[level] / total * columns[level] / total;
    return out;
}

static tailor_agreement agreement_at(const double *truth, const double *sittings, size_t levels,
                                     int cut)
{
    comparison right = compare(truth, levels, cut), twice = compare(sittings, levels, cut);
    double kappa =
        twice.chance < 1 - 1e-12 ? (twice.same - twice.chance) / (1 - twice.chance) : NAN;
    return (tailor_agreement){right.same, right.higher, right.lower, twice.same, kappa};
}

void tailor_decision_tally_evidence(const tailor_decision_tally *tally,
                                    tailor_decision_evidence *out)
{
    size_t levels = tally->scale.cut_count + 1;
    level_table sittings = {{0}};
    /* Somebody who is alone in a bin joins the next. */
    bin waiting = {0};
    for (size_t i = 0; i < BINS; i++) {
        pool(&waiting, &tally->bins[i]);
        if (add_pairs(&waiting, levels, sittings))
            waiting = (bin){0};
    }
    *out = (tailor_decision_evidence){.people = tally->people, .cut_count = levels - 1};
    const double *truth = (const double *)tally->table, *twice = (const double *)sittings;
    out->overall = agreement_at(truth, twice, levels, -1);
    for (size_t cut = 0; cut < out->cut_count; cut++)
        out->by_cut[cut] = agreement_at(truth, twice, levels, (int)cut);
    for (size_t j = 0; j < levels; j++)
        for (size_t k = 0; k < levels; k++)
            out->table[j][k] = tally->table[j][k] / (double)tally->people;
    if (tally->people > 1)
        return;
    out->overall.consistency = out->overall.kappa = NAN;
    for (size_t cut = 0; cut < out->cut_count; cut++)
        out->by_cut[cut].consistency = out->by_cut[cut].kappa = NAN;
}

/* A normal curve in natural form, in which multiplying two is adding. */
typedef struct {
    double precision, pull; /* 1 / variance, and mean / variance */
} normal;

typedef struct {
    normal likelihood;
    int level;
} person;

static normal normal_of(double mean, double variance)
{
    return (normal){1 / variance, mean / variance};
}

static normal times(normal one, normal other)
{
    return (normal){one.precision + other.precision, one.pull + other.pull};
}

/* Flat if the estimator has none. */
static normal prior_of(const tailor_settings *settings)
{
    tailor_scoring_rules scoring = {
        .estimator = (tailor_estimator)tailor_settings_number(settings, "estimator")};
    if (!tailor_uses_prior(&scoring))
        return (normal){0, 0};
    return normal_of(tailor_settings_number(settings, "prior-mean"),
                     pow(tailor_settings_number(settings, "prior-sd"), 2));
}

bool tailor_decisions_are_alike(const tailor_settings *one, const tailor_settings *other)
{
    if (one == other)
        return true;
    tailor_scale first = tailor_scale_of(one), second = tailor_scale_of(other);
    normal prior = prior_of(one), other_prior = prior_of(other);
    bool alike = first.cut_count == second.cut_count && prior.precision == other_prior.precision &&
                 prior.pull == other_prior.pull;
    for (size_t cut = 0; alike && cut < first.cut_count; cut++)
        alike = first.cuts[cut] == second.cuts[cut];
    return alike;
}

/* Takes any prior out of the scores. Returns how many are usable. */
static size_t read_people(const tailor_settings *settings, const tailor_decision_tally *tally,
                          const tailor_decided_score *scores, size_t count, person *people)
{
    normal prior = prior_of(settings);
    size_t usable = 0;
    for (const tailor_decided_score *score = scores; score < scores + count; score++) {
        if (!isfinite(score->theta) || !isfinite(score->se) || score->se <= 0 ||
            !is_level(tally, score->level))
            continue;
        normal own = normal_of(score->theta, score->se * score->se);
        /* Under guessing, answers can leave a posterior that is wider than the prior. */
        own.precision = fmax(own.precision - prior.precision, 0);
        own.pull = score->theta * (own.precision + prior.precision) - prior.pull;
        people[usable++] = (person){own, score->level};
    }
    return usable;
}

/* One imaginary person of the design's prior keeps a small class's variance from collapsing. */
static normal fit_population(const tailor_settings *settings, const person *people, size_t count)
{
    double usual = pow(fmin(tailor_settings_number(settings, "prior-sd"), 2), 2);
    double mean = tailor_settings_number(settings, "prior-mean"), variance = usual, moved = 1;
    for (int cycle = 0; cycle < MOST_CYCLES && moved > 1e-5 && count > 0; cycle++) {
        normal population = normal_of(mean, variance);
        double sum = 0, squares = 0, size = (double)count;
        for (size_t i = 0; i < count; i++) {
            normal posterior = times(people[i].likelihood, population);
            double centre = posterior.pull / posterior.precision;
            sum += centre;
            squares += centre * centre + 1 / posterior.precision;
        }
        double spread = (squares - sum * sum / size + usual) / (size + 1);
        moved = fabs(sum / size - mean) + fabs(spread - variance);
        mean = sum / size;
        variance = spread;
    }
    return normal_of(mean, variance);
}

static void add_posterior(tailor_decision_tally *tally, normal posterior, int level)
{
    double mean = posterior.pull / posterior.precision, sd = 1 / sqrt(posterior.precision);
    tally->people++;
    double below = 0;
    for (size_t truth = 0; truth <= tally->scale.cut_count; truth++) {
        double up_to = truth < tally->scale.cut_count
                           ? gsl_cdf_gaussian_P(tally->scale.cuts[truth] - mean, sd)
                           : 1;
        tally->table[truth][level] += up_to - below;
        below = up_to;
    }
    below = 0;
    size_t last = bin_of(tally, mean + REACH * sd);
    for (size_t i = bin_of(tally, mean - REACH * sd); i <= last; i++) {
        double edge = tally->lowest + (double)(i + 1) * tally->width;
        double up_to = i < last ? gsl_cdf_gaussian_P(edge - mean, sd) : 1;
        add_weight(&tally->bins[i], level, up_to - below);
        below = up_to;
    }
}

tailor_status tailor_decisions_of_scores(const tailor_settings *settings,
                                         const tailor_decided_score *scores, size_t count,
                                         tailor_decision_evidence *out, tailor_error *err)
{
    tailor_scale scale;
    tailor_status status = tailor_scale_read(settings, &scale, err);
    if (status != TAILOR_OK)
        return status;
    if (scale.cut_count == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "there are no decisions without a pass mark: set score-cut or cut");
    tailor_decision_tally *tally = tailor_decision_tally_new(settings);
    person *people = calloc(count + 1, sizeof *people);
    if (tally && people) {
        size_t usable = scores ? read_people(settings, tally, scores, count, people) : 0;
        normal population = fit_population(settings, people, usable);
        for (size_t i = 0; i < usable; i++)
            add_posterior(tally, times(people[i].likelihood, population), people[i].level);
        tailor_decision_tally_evidence(tally, out);
    } else {
        status = tailor_out_of_memory(err);
    }
    free(people);
    tailor_decision_tally_free(tally);
    return status;
}
