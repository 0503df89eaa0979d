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
 * A simulated person lies in one bin. A real one is spread out: see decisions_of_answers.c. */
#include "tailor/decisions.h"

#include "design/design.h"
#include "reporting/decision_tally.h"

#include <math.h>
#include <stdlib.h>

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

bool tailor_decisions_are_alike(const tailor_settings *one, const tailor_settings *other)
{
    if (one == other)
        return true;
    tailor_scale first = tailor_scale_of(one), second = tailor_scale_of(other);
    bool alike = first.cut_count == second.cut_count;
    for (size_t cut = 0; alike && cut < first.cut_count; cut++)
        alike = first.cuts[cut] == second.cuts[cut];
    return alike;
}
