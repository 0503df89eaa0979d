/* Starting values for nominal items, whose categories come in no order, by reciprocal averaging
 * (Guttman 1941): a person's score is the mean value of their answers, and a category's value is
 * the mean score, on the other items, of those who chose it. If the choosers' abilities are normal
 * about that mean m with one variance v, the slope is m / v and the intercept log share - m^2 / 2v.
 *
 * The likelihood is the same with ability upside down, so the first values settle which way is up.
 */
#include "algebra/weighted_moments.h"
#include "calibration/common/preparation.h"
#include "calibration/marginal/marginal.h"
#include "model/model.h"

#include <string.h>

typedef struct {
    const tailor_marginal_likelihood *marginal;
    size_t stride;                  /* only every stride-th pattern is used */
    double *values, *sums, *people; /* per cell */
    uint32_t *cells;
} averaging;

/* Which categories of a nominal item without a key are first taken to be the abler. */
typedef enum { NO_GUESS, COMMONEST, HIGHEST_CODE } guess;

static bool is_open(const tailor_calibrated_item *entry)
{
    return entry->status == TAILOR_ITEM_ESTIMATED && tailor_model_of(&entry->item)->unordered;
}

static int key_of(const tailor_marginal_likelihood *marginal, size_t item)
{
    return marginal->spec->keys ? marginal->spec->keys[item] : -1;
}

static double first_value(const tailor_marginal_likelihood *marginal, size_t index, int category,
                          guess kind)
{
    const tailor_calibrated_item *entry = &marginal->fit->items[index];
    if (!is_open(entry))
        return entry->item.slopes[0] * tailor_item_category_score(&entry->item, category);
    if (key_of(marginal, index) >= 0)
        return category == key_of(marginal, index);
    if (kind != COMMONEST)
        return kind == HIGHEST_CODE ? category : 0;
    for (int k = 0; k < entry->item.categories; k++)
        if (entry->counts[k] > entry->counts[category])
            return 0;
    return 1;
}

/* Gives each item's values a mean of 0, and if asked a variance of 1. */
static void centre(const averaging *self, size_t index, bool standard)
{
    const uint32_t *first_cell = self->marginal->patterns.first_cell + index;
    tailor_weighted_moments moments = {0};
    for (uint32_t cell = first_cell[0]; cell < first_cell[1]; cell++)
        tailor_moments_add(&moments, self->values[cell],
                           (double)self->marginal->fit->items[index].counts[cell - first_cell[0]]);
    double unit = standard ? fmax(tailor_moments_sd(moments), 1e-6) : 1;
    for (uint32_t cell = first_cell[0]; cell < first_cell[1]; cell++)
        self->values[cell] = (self->values[cell] - tailor_moments_mean(moments)) / unit;
}

static void begin(const averaging *self, guess kind)
{
    const uint32_t *first_cell = self->marginal->patterns.first_cell;
    for (size_t i = 0; i < self->marginal->fit->count; i++) {
        for (uint32_t cell = first_cell[i]; cell < first_cell[i + 1]; cell++)
            self->values[cell] = first_value(self->marginal, i, (int)(cell - first_cell[i]), kind);
        centre(self, i, true);
    }
}

/* Sums each cell's people and their scores on the other items. Returns the variance of the scores,
 * which is the higher the better the values agree. */
static double tally(const averaging *self)
{
    const tailor_patterns *patterns = &self->marginal->patterns;
    memset(self->sums, 0, patterns->cell_count * sizeof *self->sums);
    memset(self->people, 0, patterns->cell_count * sizeof *self->people);
    tailor_weighted_moments scores = {0};
    for (size_t pattern = 0; pattern < patterns->observed; pattern += self->stride) {
        size_t count = tailor_pattern_cells(patterns, pattern, self->cells);
        double total = 0, weight = patterns->weights[pattern];
        for (size_t i = 0; i < count; i++)
            total += self->values[self->cells[i]];
        tailor_moments_add(&scores, total / (double)count, weight);
        for (size_t i = 0; count > 1 && i < count; i++) {
            self->sums[self->cells[i]] +=
                weight * (total - self->values[self->cells[i]]) / (double)(count - 1);
            self->people[self->cells[i]] += weight;
        }
    }
    return pow(tailor_moments_sd(scores), 2);
}

static void average(const averaging *self)
{
    const double caution = 3; /* people of average ability, added to each category */
    const uint32_t *first_cell = self->marginal->patterns.first_cell;
    double sd = fmax(sqrt(tally(self)), 1e-6);
    for (size_t i = 0; i < self->marginal->fit->count; i++) {
        if (!is_open(&self->marginal->fit->items[i]))
            continue;
        for (uint32_t cell = first_cell[i]; cell < first_cell[i + 1]; cell++)
            self->values[cell] = self->sums[cell] / (self->people[cell] + caution) / sd;
        centre(self, i, false);
    }
}

static guess choose_guess(const averaging *self)
{
    tailor_calibration *fit = self->marginal->fit;
    for (size_t i = 0; i < fit->count; i++)
        if (tailor_calibrated_item_usable(&fit->items[i]) && fit->items[i].answers > 0 &&
            (fit->items[i].status == TAILOR_ITEM_ANCHORED || fit->items[i].refined ||
             key_of(self->marginal, i) >= 0 ||
             tailor_spec_family(self->marginal->spec, i) != TAILOR_FAMILY_NOMINAL))
            return NO_GUESS;
    begin(self, COMMONEST);
    double by_commonest = tally(self);
    begin(self, HIGHEST_CODE);
    guess kind = tally(self) < by_commonest ? COMMONEST : HIGHEST_CODE;
    tailor_calibration_note(fit,
                            "Nominal items do not say which way ability runs. It is taken to rise "
                            "with %s; `key` would settle it.",
                            kind == COMMONEST ? "each item's commonest answer" : "the codes");
    return kind;
}

static void set_parameters(const averaging *self, size_t index)
{
    const double gain = 1.4; /* for the scores' unreliability, and the variance within a category */
    tailor_item *item = &self->marginal->fit->items[index].item;
    const double *values = self->values + self->marginal->patterns.first_cell[index];
    for (int k = 0; k + 1 < item->categories; k++) {
        item->scoring[k] = gain * (values[k + 1] - values[k]);
        item->intercepts[k] -= item->scoring[k] * (values[k + 1] + values[k]) / 2;
    }
    item->slopes[0] = 1;
}

bool tailor_marginal_start_nominal(tailor_marginal_likelihood *marginal)
{
    enum { ROUNDS = 3, ANSWERS_PER_ITEM = 1000 };
    const tailor_calibration *fit = marginal->fit;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < fit->count; i++)
        if (is_open(&fit->items[i]) && fit->items[i].answers < fewest)
            fewest = fit->items[i].answers;
    if (fewest == SIZE_MAX)
        return true;
    averaging self = {marginal, .stride = 2 * marginal->patterns.observed < fit->people
                                              ? 1
                                              : 1 + fewest / ANSWERS_PER_ITEM};
    TAILOR_TAKE(&marginal->arena, self.values, marginal->patterns.cell_count);
    TAILOR_TAKE(&marginal->arena, self.sums, marginal->patterns.cell_count);
    TAILOR_TAKE(&marginal->arena, self.people, marginal->patterns.cell_count);
    TAILOR_TAKE(&marginal->arena, self.cells, marginal->patterns.longest);
    if (marginal->arena.failed)
        return false;
    begin(&self, choose_guess(&self));
    for (int round = 0; round < ROUNDS; round++)
        average(&self);
    for (size_t i = 0; i < fit->count; i++)
        if (is_open(&fit->items[i]))
            set_parameters(&self, i);
    return true;
}
