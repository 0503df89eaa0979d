/* Faulty questions, from as few answers as one class gives.
 *
 * A prior keeps a faulty item's slope positive, and guessing makes a wrong key look like a hard
 * question, so the estimates show little. Instead each fault is weighed against a sound item by a
 * Bayes factor (Kass and Raftery 1995). The abilities are those that the other answers imply, the
 * item's location is integrated out, and so are the shares of the wrong options, under a uniform
 * prior. A fault is reported once the answers favour it by more than its rarity. */
#include "calibration/common/arena.h"
#include "learning/learning.h"

#include <gsl/gsl_sf_gamma.h>

enum { LOCATIONS = 33, MOST_ANSWERS = 400, LEAST_ANSWERS = 6, OPTIONS = 32 };
enum { SOUND, FALLING, FLAT, SHAPES };
static const double LOCATION_STEP = 0.25, RARITY = 100;
/* A wrong key is the commonest fault, the quickest to check, and hides as a question seldom asked.
 */
static const double KEY_RARITY = 20;
/* Of the item's slope. A weak item is not yet a faulty one. */
static const double SLOPE_SHARES[SHAPES] = {0.7, -0.7, 0};

typedef struct {
    double theta;
    int category, choice;
} observation;

const char *tailor_item_fault_name(tailor_item_fault fault)
{
    static const char *const NAMES[] = {NULL, "wrong_key", "reversed", "unrelated"};
    return fault <= TAILOR_FAULT_UNRELATED ? NAMES[fault] : NULL;
}

/* In SDs of the prior. */
static double location_at(int point)
{
    return LOCATION_STEP * (point - (LOCATIONS - 1) / 2.0);
}

/* Up to a constant. */
static double log_evidence(const double *log_likelihoods)
{
    double highest = -INFINITY, sum = 0;
    for (int point = 0; point < LOCATIONS; point++)
        highest = fmax(highest, log_likelihoods[point]);
    for (int point = 0; point < LOCATIONS; point++)
        sum += exp(log_likelihoods[point] - highest - pow(location_at(point), 2) / 2);
    return highest + log(sum);
}

static void curves_at(const tailor_item *item, double eta, int point, tailor_curves *out)
{
    tailor_item_curves(item, eta + item->uncertainty[TAILOR_UNCERTAIN_LEVEL] * location_at(point),
                       out);
}

static double shape_evidence(const tailor_item *item, double slope, const observation *seen,
                             size_t count)
{
    double log_likelihoods[LOCATIONS] = {0};
    for (int point = 0; point < LOCATIONS; point++)
        for (size_t i = 0; i < count; i++) {
            tailor_curves curves;
            curves_at(item, slope * seen[i].theta, point, &curves);
            log_likelihoods[point] += log(curves.probability[seen[i].category]);
        }
    return log_evidence(log_likelihoods);
}

/* The option that explains the choices best as the key, or 0 if none beats the stated one enough.
 */
static int better_key(const tailor_item *item, const observation *seen, size_t count, int options,
                      int key)
{
    double all_wrong[LOCATIONS] = {0}, log_odds[OPTIONS][LOCATIONS] = {0}, evidence[OPTIONS] = {0};
    unsigned chosen[OPTIONS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        int choice = seen[i].choice;
        if (choice < 1 || choice > options)
            continue;
        chosen[choice]++;
        total++;
        for (int point = 0; point < LOCATIONS; point++) {
            tailor_curves curves;
            curves_at(item, item->slopes[0] * seen[i].theta, point, &curves);
            all_wrong[point] += log(curves.probability[0]);
            log_odds[choice][point] += log(curves.probability[1] / curves.probability[0]);
        }
    }
    int best = 1;
    for (int option = 1; option <= options; option++) {
        for (int point = 0; point < LOCATIONS; point++)
            log_odds[option][point] += all_wrong[point];
        evidence[option] = log_evidence(log_odds[option]) - gsl_sf_lnfact(chosen[option]) -
                           gsl_sf_lnfact(total - chosen[option] + (unsigned)options - 2);
        best = evidence[option] > evidence[best] ? option : best;
    }
    return evidence[best] - evidence[key] > log(KEY_RARITY) ? best : 0;
}

static void judge(const tailor_learning_data *data, const tailor_guesser *guesser, size_t index,
                  const observation *seen, size_t count, tailor_learned_item *entry)
{
    const tailor_item_outline *outline = &data->outlines[index];
    if (count < LEAST_ANSWERS || tailor_model_properties_of(entry->item.model)->unordered)
        return;
    /* A usual item of its kind, but with a rating scale's own thresholds. */
    tailor_item item = tailor_guesser_item(guesser, outline);
    double slope = item.slopes[0], evidence[SHAPES];
    if (item.categories > 2) {
        item = entry->item;
        item.uncertainty[TAILOR_UNCERTAIN_LEVEL] = 1;
    }
    int key = data->choices.chosen ? data->choices.keys[index] : 0;
    if (item.categories == 2 && key >= 1 && key <= outline->options && outline->options > 1 &&
        outline->options < OPTIONS)
        entry->likely_key = better_key(&item, seen, count, outline->options, key);
    for (int shape = 0; shape < SHAPES; shape++)
        evidence[shape] = shape_evidence(&item, SLOPE_SHARES[shape] * slope, seen, count);
    if (entry->likely_key)
        entry->fault = TAILOR_FAULT_WRONG_KEY;
    else if (fmax(evidence[FALLING], evidence[FLAT]) - evidence[SOUND] > log(RARITY))
        entry->fault =
            evidence[FALLING] > evidence[FLAT] ? TAILOR_FAULT_REVERSED : TAILOR_FAULT_UNRELATED;
}

/* One Newton step back from the estimate that has the answer. */
static double ability_without(const tailor_item *item, int category, double theta, double se)
{
    tailor_curves curves;
    tailor_item_curves(item, item->slopes[0] * theta, &curves);
    double precision = 1 / (se * se), own = tailor_item_information(item, theta);
    return theta - item->slopes[0] * curves.first[category] / curves.probability[category] /
                       fmax(precision - own, precision / 2);
}

tailor_status tailor_find_faults(const tailor_learning_data *data, const tailor_guesser *guesser,
                                 const tailor_bank *bank, const tailor_scores *scores,
                                 tailor_learned_item *items, tailor_error *err)
{
    const tailor_responses *all = &data->responses;
    tailor_arena arena = {0};
    struct {
        observation *seen;
        size_t count;
    } * lists;
    TAILOR_TAKE(&arena, lists, all->items);
    for (size_t i = 0; lists && i < all->items; i++)
        TAILOR_TAKE(&arena, lists[i].seen,
                    items[i].answers < MOST_ANSWERS ? items[i].answers + 1 : MOST_ANSWERS);
    if (!lists || arena.failed) {
        tailor_arena_release(&arena);
        return tailor_out_of_memory(err);
    }
    /* The latest answers, since a question may have been mended. */
    for (size_t person = all->people; person-- > 0;)
        for (size_t i = all->starts[person]; i < all->starts[person + 1]; i++) {
            tailor_answer answer = all->answers[i];
            if (lists[answer.item].count < MOST_ANSWERS)
                lists[answer.item].seen[lists[answer.item].count++] = (observation){
                    ability_without(tailor_bank_item(bank, answer.item), answer.category,
                                    scores->theta[person], scores->se[person]),
                    answer.category, data->choices.chosen ? data->choices.chosen[i] : 0};
        }
    for (size_t i = 0; i < all->items; i++)
        judge(data, guesser, i, lists[i].seen, lists[i].count, &items[i]);
    tailor_arena_release(&arena);
    return TAILOR_OK;
}
