/* Starting values. An exploratory fit starts from the principal axes of the answers' correlations,
 * turned so that a few well-separated items have zero slopes, which fixes the rotation. */
#include "algebra/matrix.h"
#include "calibration/common/preparation.h"
#include "calibration/marginal/marginal.h"
#include "model/model.h"
#include "tailor/factors.h"
#include "tailor/random.h"

#include <math.h>
#include <string.h>

typedef struct {
    const tailor_marginal_likelihood *marginal;
    size_t items, stride;  /* only every stride-th pattern is used */
    double *standard;      /* per cell: its z-score over the root of its item's answers */
    double *axes, *images; /* a line of items per factor */
    double *communality;
    uint32_t *cells;
} principal_axes;

static void standardise(const principal_axes *self)
{
    const tailor_marginal_likelihood *marginal = self->marginal;
    const uint32_t *first_cell = marginal->patterns.first_cell;
    for (size_t i = 0; i < self->items; i++) {
        const tailor_calibrated_item *entry = &marginal->fit->items[i];
        double sum = 0, squares = 0, count = (double)entry->answers;
        for (int k = 0; k < entry->item.categories; k++) {
            sum += (double)entry->counts[k] * k;
            squares += (double)entry->counts[k] * k * k;
        }
        for (uint32_t cell = first_cell[i]; cell < first_cell[i + 1]; cell++)
            self->standard[cell] =
                (cell - first_cell[i] - sum / count) / sqrt(squares - sum * sum / count);
    }
}

/* images = R axes, where R holds the correlations and, on its diagonal, the communalities. */
static void multiply(const principal_axes *self)
{
    const tailor_patterns *patterns = &self->marginal->patterns;
    const tailor_calibration *fit = self->marginal->fit;
    /* A pair of items is seen together less often than either is seen. */
    double density = (double)fit->answers / (double)fit->people / (double)self->items;
    size_t n = self->marginal->dimensions;
    for (size_t i = 0; i < n * self->items; i++)
        self->images[i] = self->communality[i % self->items] * self->axes[i];
    for (size_t pattern = 0; pattern < patterns->observed; pattern += self->stride) {
        size_t count = tailor_pattern_cells(patterns, pattern, self->cells);
        double weight = patterns->weights[pattern] * (double)self->stride / density;
        for (size_t m = 0; m < n; m++) {
            const double *axis = self->axes + m * self->items;
            double score = 0;
            for (size_t i = 0; i < count; i++)
                score += self->standard[self->cells[i]] * axis[patterns->cell_item[self->cells[i]]];
            for (size_t i = 0; i < count; i++) {
                size_t item = patterns->cell_item[self->cells[i]];
                double z = self->standard[self->cells[i]];
                self->images[m * self->items + item] += weight * z * (score - z * axis[item]);
            }
        }
    }
}

/* Removes from line its parts along count orthonormal lines, scales it to 1 and returns its length.
 */
static double orthonormalise(double *line, const double *basis, size_t count, size_t n)
{
    for (const double *other = basis; other < basis + count * n; other += n) {
        double part = tailor_dot(line, other, n);
        for (size_t i = 0; i < n; i++)
            line[i] -= part * other[i];
    }
    double length = sqrt(tailor_dot(line, line, n));
    for (size_t i = 0; i < n; i++)
        line[i] /= fmax(length, 1e-12);
    return length;
}

/* Orthogonal iteration. Leaves the loadings in images. */
static void find_axes(const principal_axes *self)
{
    enum { ROUNDS = 15 };
    size_t n = self->marginal->dimensions, items = self->items;
    const uint32_t *first_cell = self->marginal->patterns.first_cell;
    tailor_stream stream = tailor_stream_for(0, 0, TAILOR_RANDOM_PARAMETER);
    for (uint32_t i = 0; i < n * items; i++)
        if (first_cell[i % items] < first_cell[i % items + 1])
            self->axes[i] = tailor_random_normal(stream, i) / sqrt((double)items);
    for (size_t i = 0; i < items; i++)
        self->communality[i] = 0.5;
    for (int round = 0; round < ROUNDS; round++) {
        multiply(self);
        memcpy(self->axes, self->images, n * items * sizeof *self->axes);
        memset(self->communality, 0, items * sizeof *self->communality);
        for (size_t m = 0; m < n; m++) {
            double root = sqrt(orthonormalise(self->axes + m * items, self->axes, m, items));
            for (size_t i = 0; i < items; i++) {
                double loading = self->images[m * items + i] = root * self->axes[m * items + i];
                self->communality[i] = fmin(self->communality[i] + loading * loading, 0.8);
            }
        }
    }
}

/* Each new axis runs through the item that lies farthest from the axes before it. */
static void turn_to_echelon(const principal_axes *self, uint32_t *loads)
{
    size_t n = self->marginal->dimensions;
    tailor_calibrated_item *entries = self->marginal->fit->items;
    double basis[TAILOR_MAX_MATRIX] = {0};
    for (size_t m = 0; m < n; m++) {
        size_t pivot = 0;
        double farthest = -1, line[TAILOR_MAX_DIMENSIONS];
        for (size_t i = 0; i < self->items; i++) {
            memcpy(line, entries[i].item.slopes, sizeof line);
            double distance = orthonormalise(line, basis, m, n) * sqrt((double)entries[i].answers);
            if (distance > farthest && loads[i] == UINT32_MAX &&
                entries[i].status == TAILOR_ITEM_ESTIMATED) {
                farthest = distance;
                pivot = i;
                memcpy(basis + m * n, line, n * sizeof *line);
            }
        }
        loads[pivot] = (2U << m) - 1;
    }
    for (size_t i = 0; i < self->items; i++) {
        double turned[TAILOR_MAX_DIMENSIONS] = {0};
        for (size_t m = 0; m < n; m++)
            turned[m] =
                loads[i] >> m & 1 ? tailor_dot(basis + m * n, entries[i].item.slopes, n) : 0;
        memcpy(entries[i].item.slopes, turned, sizeof turned);
    }
}

static void set_slopes(const principal_axes *self, size_t index)
{
    tailor_item *item = &self->marginal->fit->items[index].item;
    size_t n = self->marginal->dimensions;
    /* Coarse categories weaken a correlation. */
    double gain = item->categories == 2 ? 1.25 : 1.08, unit = tailor_link_unit(item->link);
    for (size_t m = 0; m < n; m++)
        item->slopes[m] = gain * self->images[m * self->items + index];
    double length = sqrt(tailor_dot(item->slopes, item->slopes, n)), kept = fmin(length, 0.85);
    double residual = sqrt(1 - kept * kept);
    double scale = unit / residual * (length > kept ? kept / length : 1);
    if (tailor_model_of(item)->adjacent)
        scale /= sqrt(item->categories - 1);
    for (size_t m = 0; m < n; m++)
        item->slopes[m] *= scale;
    /* The starting intercepts suit a slope of 1. */
    for (int k = 0; k + 1 < item->categories && !tailor_model_of(item)->adjacent; k++)
        item->intercepts[k] *= unit / hypot(unit, 1) / residual;
}

static bool start_exploratory(tailor_marginal_likelihood *marginal, uint32_t *loads)
{
    enum { ANSWERS_PER_ITEM = 1500 };
    size_t items = marginal->fit->count;
    principal_axes self = {marginal, items,
                           .stride = 1 + marginal->fit->answers / (items + 1) / ANSWERS_PER_ITEM};
    if (marginal->patterns.observed * 2 < marginal->fit->people)
        self.stride = 1;
    TAILOR_TAKE(&marginal->arena, self.standard, marginal->patterns.cell_count);
    TAILOR_TAKE(&marginal->arena, self.axes, items * marginal->dimensions);
    TAILOR_TAKE(&marginal->arena, self.images, items * marginal->dimensions);
    TAILOR_TAKE(&marginal->arena, self.communality, items);
    TAILOR_TAKE(&marginal->arena, self.cells, marginal->patterns.longest);
    if (marginal->arena.failed)
        return false;
    standardise(&self);
    find_axes(&self);
    for (size_t i = 0; i < items; i++)
        set_slopes(&self, i);
    turn_to_echelon(&self, loads);
    return true;
}

/* The anchors' mean slope on a factor, for the models whose items must share it. */
static double common_slope(const tailor_marginal_likelihood *self, size_t factor)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < self->fit->count; i++) {
        const tailor_calibrated_item *entry = &self->fit->items[i];
        if ((entry->status == TAILOR_ITEM_ANCHORED || entry->refined) && entry->answers > 0 &&
            entry->item.slopes[factor] != 0) {
            sum += fabs(entry->item.slopes[factor]);
            count++;
        }
    }
    return count > 0 ? sum / count : 1;
}

static void start_asymptotes(tailor_calibrated_item *entry)
{
    const tailor_family_properties *family = tailor_family_of(entry->family);
    if (!family->lower || entry->refined)
        return;
    tailor_item *item = &entry->item;
    double right = (double)entry->counts[1] / (double)entry->answers;
    item->lower = fmin(0.15, right / 2);
    if (family->upper)
        item->upper = fmax(0.95, (1 + right) / 2);
    double moved = log((right - item->lower) / (item->upper - right)) - log(right / (1 - right));
    item->intercepts[0] += moved * tailor_link_unit(item->link) / 1.4;
}

tailor_status tailor_marginal_start(tailor_marginal_likelihood *self, tailor_error *err)
{
    const tailor_calibration_spec *spec = self->spec;
    uint32_t *loads;
    if (!TAILOR_TAKE(&self->arena, loads, self->fit->count))
        return tailor_out_of_memory(err);
    double common[TAILOR_MAX_DIMENSIONS] = {0};
    for (size_t m = 0; m < self->dimensions; m++)
        common[m] = common_slope(self, m);
    for (size_t i = 0; i < self->fit->count; i++) {
        tailor_item *item = &self->fit->items[i].item;
        loads[i] = spec->pattern ? spec->pattern[i] : UINT32_MAX;
        if (self->fit->items[i].status != TAILOR_ITEM_ESTIMATED || self->fit->items[i].refined)
            continue;
        bool shared = tailor_family_of(self->fit->items[i].family)->slopes != TAILOR_SLOPES_OWN;
        int factors = __builtin_popcount(loads[i] & ((1U << self->dimensions) - 1));
        for (size_t m = 0; m < self->dimensions; m++)
            item->slopes[m] = loads[i] >> m & 1 ? common[m] / (shared ? 1 : sqrt(factors)) : 0;
    }
    if ((self->exploratory && !start_exploratory(self, loads)) ||
        !tailor_marginal_start_nominal(self))
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < self->fit->count; i++)
        if (self->fit->items[i].status == TAILOR_ITEM_ESTIMATED)
            start_asymptotes(&self->fit->items[i]);
    return tailor_marginal_lay_out(self, loads, err);
}
