#include "calibration/common/patterns.h"

#include <stdlib.h>
#include <string.h>

/* An item's digit in its group's number. Where some people skip the item, 0 means skipped. */
typedef struct {
    uint32_t group, place, radix, skippable;
} item_digit;

typedef struct {
    const tailor_responses *responses;
    const double *weights;
    const tailor_calibration *fit;
    tailor_patterns *patterns;
    item_digit *digits;
    size_t groups;       /* 0 when the answers are too sparse to group */
    uint32_t *first_row; /* per group, and one more */
    uint32_t *codes;     /* per group, of the person at hand */
    uint32_t *slots;     /* a hash table of pattern numbers, counted from 1 */
    size_t slot_count;
} builder;

static uint32_t cells_of(const tailor_calibrated_item *entry)
{
    bool counts = tailor_calibrated_item_usable(entry) && entry->answers > 0;
    return counts ? (uint32_t)entry->item.categories : 0;
}

static bool number_cells(const builder *self)
{
    tailor_patterns *patterns = self->patterns;
    for (size_t i = 0; i < self->fit->count; i++)
        patterns->first_cell[i + 1] = patterns->first_cell[i] + cells_of(&self->fit->items[i]);
    patterns->cell_count = patterns->first_cell[self->fit->count];
    patterns->cell_item = calloc(patterns->cell_count + 1, sizeof *patterns->cell_item);
    for (uint32_t i = 0; patterns->cell_item && i < self->fit->count; i++)
        for (uint32_t cell = patterns->first_cell[i]; cell < patterns->first_cell[i + 1]; cell++)
            patterns->cell_item[cell] = i;
    return patterns->cell_item;
}

/* Every cell is also a row by itself, with the same number. The groups' rows follow. */
static void form_groups(builder *self)
{
    /* A row is worth filling only if many people look it up, and all should stay in the cache. */
    enum { PEOPLE_PER_ROW = 50, MOST_ROWS = 64, SPARSE = 4 };
    const tailor_calibration *fit = self->fit;
    size_t limit = fit->people / PEOPLE_PER_ROW, answered = 0;
    limit = limit < MOST_ROWS ? limit : MOST_ROWS;
    self->first_row[0] = (uint32_t)self->patterns->cell_count;
    for (size_t i = 0; i < fit->count; i++)
        answered += cells_of(&fit->items[i]) > 0;
    if (fit->answers * SPARSE < fit->people * answered)
        return;
    uint32_t size = 1;
    for (size_t i = 0; i < fit->count; i++) {
        if (cells_of(&fit->items[i]) == 0)
            continue;
        uint32_t skippable = fit->items[i].answers < fit->people;
        uint32_t radix = cells_of(&fit->items[i]) + skippable;
        if (self->groups == 0 || (size_t)size * radix > limit) {
            self->groups++;
            size = 1;
        }
        self->digits[i] = (item_digit){(uint32_t)self->groups - 1, size, radix, skippable};
        size *= radix;
        self->first_row[self->groups] = self->first_row[self->groups - 1] + size;
    }
}

static size_t list_row(const builder *self, size_t first_item, uint32_t code, uint32_t *cells)
{
    size_t count = 0;
    for (size_t i = first_item; i < self->fit->count; i++) {
        item_digit digit = self->digits[i];
        if (digit.radix == 0)
            continue;
        if (digit.group != self->digits[first_item].group)
            break;
        uint32_t value = code / digit.place % digit.radix;
        if (value >= digit.skippable)
            cells[count++] = self->patterns->first_cell[i] + value - digit.skippable;
    }
    return count;
}

static bool list_rows(const builder *self)
{
    enum { MOST_CELLS = 8 }; /* in a row: no radix is below 2 */
    tailor_patterns *patterns = self->patterns;
    patterns->first_population = self->first_row[self->groups];
    patterns->row_count = patterns->first_population + self->fit->population_count;
    patterns->row_starts = calloc(patterns->row_count + 1, sizeof *patterns->row_starts);
    patterns->row_cells = calloc(patterns->row_count * MOST_CELLS + 1, sizeof(uint32_t));
    if (!patterns->row_starts || !patterns->row_cells)
        return false;
    size_t row = 0, used = 0;
    for (; row < patterns->cell_count; row++) {
        patterns->row_cells[used++] = (uint32_t)row;
        patterns->row_starts[row + 1] = used;
    }
    for (size_t i = 0; i < self->fit->count; i++) {
        if (self->digits[i].place != 1)
            continue;
        uint32_t end = self->first_row[self->digits[i].group + 1];
        for (uint32_t code = 0; row < end; row++, code++) {
            used += list_row(self, i, code, patterns->row_cells + used);
            patterns->row_starts[row + 1] = used;
        }
    }
    for (; row < patterns->row_count; row++)
        patterns->row_starts[row + 1] = used;
    return true;
}

/* Returns the number of rows, or 0 if the person answered an item twice. */
static size_t encode(const builder *self, const tailor_answer *answers, size_t count,
                     uint32_t *rows)
{
    if (self->groups == 0) {
        for (size_t i = 0; i < count; i++)
            rows[i] = self->patterns->first_cell[answers[i].item] + (uint32_t)answers[i].category;
        return count;
    }
    memcpy(self->codes, self->first_row, self->groups * sizeof *self->codes);
    /* A group's answers mostly come together, and summing them in memory would be slow. */
    for (size_t i = 0; i < count;) {
        uint32_t group = self->digits[answers[i].item].group, sum = 0;
        for (; i < count && self->digits[answers[i].item].group == group; i++) {
            const item_digit *digit = &self->digits[answers[i].item];
            sum += digit->place * ((uint32_t)answers[i].category + digit->skippable);
        }
        self->codes[group] += sum;
    }
    const size_t *row_starts = self->patterns->row_starts;
    size_t length = 0;
    for (size_t group = 0; group < self->groups; group++) {
        uint32_t row = self->codes[group];
        if (row >= self->first_row[group + 1])
            return 0;
        if (row_starts[row + 1] > row_starts[row])
            rows[length++] = row;
    }
    return length;
}

/* The rows lie at the end of the list already, and stay there if they are new. */
static void count_pattern(const builder *self, size_t length, double weight)
{
    tailor_patterns *patterns = self->patterns;
    const uint32_t *rows = patterns->rows + patterns->starts[patterns->count];
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash + rows[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    size_t slot = (hash >> 32) & (self->slot_count - 1);
    for (; self->slots[slot] != 0; slot = (slot + 1) & (self->slot_count - 1)) {
        const size_t *start = patterns->starts + self->slots[slot] - 1;
        if (start[1] - start[0] == length &&
            memcmp(patterns->rows + start[0], rows, length * sizeof *rows) == 0) {
            patterns->weights[self->slots[slot] - 1] += weight;
            return;
        }
    }
    patterns->weights[patterns->count] = weight;
    patterns->starts[patterns->count + 1] = patterns->starts[patterns->count] + length;
    self->slots[slot] = (uint32_t)++patterns->count;
}

static void pad_unused_categories(const builder *self)
{
    tailor_patterns *patterns = self->patterns;
    patterns->observed = patterns->count;
    for (uint32_t cell = 0; cell < patterns->cell_count; cell++) {
        uint32_t item = patterns->cell_item[cell];
        const tailor_calibrated_item *entry = &self->fit->items[item];
        if (!(entry->unused >> (cell - patterns->first_cell[item]) & 1))
            continue;
        size_t end = patterns->starts[patterns->count];
        patterns->rows[end++] = cell;
        if (self->fit->population_of)
            patterns->rows[end++] = (uint32_t)patterns->first_population;
        patterns->weights[patterns->count] = 0.5;
        patterns->starts[++patterns->count] = end;
    }
}

static tailor_status build(builder *self, tailor_error *err)
{
    const tailor_responses *responses = self->responses;
    tailor_patterns *patterns = self->patterns;
    if (!number_cells(self))
        return tailor_out_of_memory(err);
    form_groups(self);
    size_t most = self->fit->people + patterns->cell_count;
    size_t rows = self->groups > 0 ? self->fit->people * self->groups : self->fit->answers;
    rows += self->fit->population_of ? most : 0;
    patterns->starts = calloc(most + 1, sizeof *patterns->starts);
    patterns->weights = calloc(most + 1, sizeof *patterns->weights);
    patterns->rows = calloc(rows + patterns->cell_count + 1, sizeof *patterns->rows);
    if (!patterns->starts || !patterns->weights || !patterns->rows || !list_rows(self))
        return tailor_out_of_memory(err);
    for (size_t person = 0; person < responses->people; person++) {
        size_t count = responses->starts[person + 1] - responses->starts[person];
        if (count == 0)
            continue;
        uint32_t *own = patterns->rows + patterns->starts[patterns->count];
        size_t length = encode(self, responses->answers + responses->starts[person], count, own);
        if (length == 0)
            return tailor_fail(err, TAILOR_ERR_DATA, "person %zu answers an item twice",
                               person + 1);
        if (self->fit->population_of)
            own[length++] = (uint32_t)patterns->first_population + self->fit->population_of[person];
        count_pattern(self, length, self->weights ? self->weights[person] : 1);
        patterns->longest = count > patterns->longest ? count : patterns->longest;
    }
    pad_unused_categories(self);
    return TAILOR_OK;
}

tailor_status tailor_patterns_build(const tailor_responses *responses, const double *weights,
                                    const tailor_calibration *fit, tailor_patterns *out,
                                    tailor_error *err)
{
    *out = (tailor_patterns){.first_cell = calloc(fit->count + 1, sizeof *out->first_cell)};
    builder self = {
        .responses = responses, .weights = weights, .fit = fit, .patterns = out, .slot_count = 1};
    while (self.slot_count < 3 * fit->people)
        self.slot_count *= 2;
    self.digits = calloc(fit->count + 1, sizeof *self.digits);
    self.first_row = calloc(fit->count + 1, sizeof *self.first_row);
    self.codes = calloc(fit->count + 1, sizeof *self.codes);
    self.slots = calloc(self.slot_count, sizeof *self.slots);
    tailor_status status;
    if (out->first_cell && self.digits && self.first_row && self.codes && self.slots)
        status = build(&self, err);
    else
        status = tailor_out_of_memory(err);
    free(self.digits);
    free(self.first_row);
    free(self.codes);
    free(self.slots);
    return status;
}

void tailor_patterns_release(tailor_patterns *patterns)
{
    free(patterns->starts);
    free(patterns->rows);
    free(patterns->weights);
    free(patterns->row_starts);
    free(patterns->row_cells);
    free(patterns->first_cell);
    free(patterns->cell_item);
    *patterns = (tailor_patterns){0};
}

size_t tailor_pattern_cells(const tailor_patterns *patterns, size_t pattern, uint32_t *cells)
{
    size_t count = 0;
    for (size_t i = patterns->starts[pattern]; i < patterns->starts[pattern + 1]; i++) {
        const size_t *range = patterns->row_starts + patterns->rows[i];
        for (size_t j = range[0]; j < range[1]; j++)
            cells[count++] = patterns->row_cells[j];
    }
    return count;
}
