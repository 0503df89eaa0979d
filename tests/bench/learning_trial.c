/* Classes take a test that starts without parameters, and the bank is learned after each class.
 *
 *     learning_trial SEED PEOPLE RATING_CORRELATION [CATEGORIES [WRONG_KEYS [STRETCH]]]
 *
 * Prints a line of JSON per class, on everyone so far. The true items are 3PL with four options,
 * or with over two categories graded; the first WRONG_KEYS of them are keyed or worded wrongly.
 * STRETCH multiplies the slopes and difficulties, so that the first guesses are far out. */
#include "tailor/interval.h"
#include "tailor/learning.h"
#include "tailor/random.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

enum { ITEMS = 120, LENGTH = 25, CLASS = 30, MOST_PEOPLE = 3000, OPTIONS = 4, KEY = 1 };

static uint64_t seed;
static int categories = 2;
static size_t wrong_keys;
static tailor_item truth[ITEMS], items[ITEMS];
static tailor_item_outline outlines[ITEMS];
static int keys[ITEMS];
static double abilities[MOST_PEOPLE];
static size_t starts[MOST_PEOPLE + 1];
static tailor_answer answers[MOST_PEOPLE * LENGTH];
static uint8_t chosen[MOST_PEOPLE * LENGTH];
static tailor_error err;

static void check(tailor_status status)
{
    if (status != TAILOR_OK)
        g_error("%s", err.message);
}

static void make_items(double rating_correlation, double stretch)
{
    for (uint32_t i = 0; i < ITEMS; i++) {
        tailor_stream stream = tailor_stream_for(seed, i, TAILOR_RANDOM_PARAMETER);
        double a = stretch * exp(0.2 + 0.3 * tailor_random_normal(stream, 0));
        double z = tailor_random_normal(stream, 1), b[TAILOR_MAX_CATEGORIES];
        double opinion = rating_correlation * z +
                         sqrt(1 - pow(rating_correlation, 2)) * tailor_random_normal(stream, 2);
        bool graded = categories > 2;
        for (int k = 0; k + 1 < categories; k++)
            b[k] = stretch * 0.7 * z + 0.8 * k - 0.5;
        truth[i] = graded ? tailor_item_polytomous(TAILOR_GRADED, a, b, categories - 1)
                          : tailor_item_binary(a, stretch * 1.2 * z, 0.2, 1);
        outlines[i] = (tailor_item_outline){categories, graded ? 0 : OPTIONS, graded,
                                            (int)CLAMP(round(3 + 1.2 * opinion), 1, 5)};
        keys[i] = i < wrong_keys ? KEY + 1 : KEY;
    }
}

static int answer(uint32_t person, tailor_item_id item, uint8_t *choice)
{
    tailor_stream stream = tailor_stream_for(seed, person, TAILOR_RANDOM_ANSWER);
    int category = tailor_item_draw(&truth[item], truth[item].slopes[0] * abilities[person],
                                    tailor_random_uniform(stream, item));
    if (categories > 2)
        return item < wrong_keys ? categories - 1 - category : category;
    *choice =
        (uint8_t)(category ? KEY
                           : KEY + 1 + tailor_random_bits(stream, ITEMS + item) % (OPTIONS - 1));
    return *choice == keys[item];
}

typedef struct {
    tailor_bank *bank;
    tailor_design *design;
    tailor_test *test;
} exam;

static exam exam_new(const tailor_item *parameters, bool spread)
{
    exam self;
    tailor_settings *settings = tailor_settings_new();
    if (!spread)
        check(tailor_settings_set(settings, "exposure", "none", &err));
    check(tailor_settings_for_guesses(settings, &err));
    check(tailor_bank_new(&(tailor_bank_spec){ITEMS, .items = parameters}, &self.bank, &err));
    check(tailor_design_new(self.bank, settings, &self.design, &err));
    check(tailor_test_new(self.design, &self.test, &err));
    tailor_settings_free(settings);
    return self;
}

static void exam_free(exam self)
{
    tailor_test_free(self.test);
    tailor_design_free(self.design);
    tailor_bank_free(self.bank);
}

static double sit(tailor_test *test, uint32_t person, tailor_answer *record, uint8_t *choices)
{
    tailor_test_reset(test, &(tailor_examinee){.seed = seed, .index = person});
    for (int step = 0; step < LENGTH; step++) {
        check(tailor_test_next(test, &record[step].item, &err));
        record[step].category = answer(person, record[step].item, &choices[step]);
        check(tailor_test_respond(test, record[step].item, record[step].category, &err));
    }
    return tailor_test_estimate(test).theta;
}

static void print_yardsticks(uint32_t people)
{
    static double fixed_form[MOST_PEOPLE], adaptive[MOST_PEOPLE];
    tailor_answer record[LENGTH];
    uint8_t choices[LENGTH];
    exam ideal = exam_new(truth, false);
    for (uint32_t person = 0; person < people; person++) {
        adaptive[person] = sit(ideal.test, person, record, choices);
        fixed_form[person] = 0;
        for (tailor_item_id item = ITEMS - LENGTH; item < ITEMS; item++)
            fixed_form[person] += answer(person, item, choices);
    }
    exam_free(ideal);
    printf("\"fixed_form\": %.4f, \"true_parameters\": %.4f, ",
           gsl_stats_correlation(fixed_form, 1, abilities, 1, people),
           gsl_stats_correlation(adaptive, 1, abilities, 1, people));
}

static void print_scores(uint32_t people)
{
    static double scores[MOST_PEOPLE];
    exam now = exam_new(items, true);
    tailor_scorer *scorer;
    check(tailor_scorer_new(now.design, &scorer, &err));
    double covered = 0;
    for (uint32_t person = 0; person < people; person++) {
        tailor_estimate estimate;
        check(tailor_score(scorer, answers + starts[person], LENGTH, &estimate, &err));
        tailor_interval interval = tailor_scorer_interval(scorer, 0);
        scores[person] = estimate.theta;
        covered += interval.low <= abilities[person] && abilities[person] <= interval.high;
    }
    tailor_scorer_free(scorer);
    exam_free(now);
    printf("\"correlation\": %.4f, \"coverage\": %.4f, ",
           gsl_stats_correlation(scores, 1, abilities, 1, people), covered / people);
}

static void learn(uint32_t people)
{
    static const tailor_item *const KNOWN[ITEMS];
    tailor_learning_data data = {.responses = {people, ITEMS, starts, answers},
                                 .choices = {.chosen = chosen, .keys = keys},
                                 .outlines = outlines,
                                 .known = KNOWN};
    tailor_learned learned;
    check(tailor_learn(&data, &learned, &err));
    size_t flagged[2] = {0};
    for (size_t i = 0; i < ITEMS; i++) {
        items[i] = learned.items[i].item;
        flagged[i < wrong_keys] += learned.items[i].fault != TAILOR_FAULT_NONE;
    }
    printf("{\"people\": %u, ", people);
    print_scores(people);
    print_yardsticks(people);
    printf("\"reliability\": %.4f, \"unanswered\": %zu, \"faults_found\": %zu, "
           "\"false_alarms\": %zu}\n",
           learned.reliability, learned.unanswered, flagged[1], flagged[0]);
    tailor_learned_clear(&learned);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    seed = g_ascii_strtoull(argv[1], NULL, 10);
    uint32_t people = (uint32_t)MIN(g_ascii_strtoull(argv[2], NULL, 10), MOST_PEOPLE);
    categories = argc > 4 ? (int)CLAMP(g_ascii_strtoull(argv[4], NULL, 10), 2, 9) : 2;
    wrong_keys = argc > 5 ? g_ascii_strtoull(argv[5], NULL, 10) : 0;
    make_items(g_ascii_strtod(argv[3], NULL), argc > 6 ? g_ascii_strtod(argv[6], NULL) : 1);
    tailor_guess_items(outlines, ITEMS, true, items);
    for (uint32_t first = 0; first + CLASS <= people; first += CLASS) {
        exam now = exam_new(items, true);
        for (uint32_t person = first; person < first + CLASS; person++) {
            abilities[person] =
                tailor_random_normal(tailor_stream_for(seed, person, TAILOR_RANDOM_ABILITY), 0);
            sit(now.test, person, answers + starts[person], chosen + starts[person]);
            starts[person + 1] = starts[person] + LENGTH;
        }
        exam_free(now);
        learn(first + CLASS);
    }
    return 0;
}
