#include "sampling/products.h"

#include <stdlib.h>

/* A pattern within a block is a number in base 3: absent, wrong or right. */
static const uint32_t POWERS[] = {1, 3, 9, 27, 81, 243};
enum { WIDEST = 5, ROW_COST = 4 /* of keeping a row, in uses of one */ };

typedef struct {
    uint32_t width;
    uint32_t *row_of;   /* by block and pattern; 0 until it is needed */
    uint32_t *patterns; /* the current person's, by block */
    tailor_products *products;
} builder;

static uint32_t find_row(builder *self, uint32_t block, uint32_t pattern)
{
    uint32_t *known = self->row_of + (size_t)block * POWERS[self->width];
    if (known[pattern])
        return known[pattern];
    tailor_products *products = self->products;
    uint32_t row = 0;
    uint32_t prefix = 0;
    for (uint32_t place = 0; place < self->width; place++) {
        uint32_t digit = pattern / POWERS[place] % 3;
        if (digit == 0)
            continue;
        uint32_t answer = 2 * (block * self->width + place) + digit - 1;
        bool first = prefix == 0;
        prefix += digit * POWERS[place];
        if (!first && !known[prefix]) {
            products->factors[products->rows - products->singles] = (tailor_factors){row, answer};
            known[prefix] = (uint32_t)products->rows++;
        }
        row = first ? answer : known[prefix];
    }
    return row;
}

static void add_person(builder *self, const tailor_answer *answers, size_t count)
{
    tailor_products *products = self->products;
    uint32_t width = self->width;
    for (size_t i = 0; i < count; i++)
        self->patterns[answers[i].item / width] +=
            (uint32_t)(answers[i].category + 1) * POWERS[answers[i].item % width];
    size_t end = products->starts[products->people];
    for (size_t i = 0; i < count; i++) {
        uint32_t block = answers[i].item / width;
        if (self->patterns[block])
            products->entries[end++] = find_row(self, block, self->patterns[block]);
        self->patterns[block] = 0;
    }
    products->starts[++products->people] = end;
}

/* Returns the cost of a sweep with blocks of this width, or 0 when out of memory. */
static size_t build(const tailor_responses *responses, uint32_t width, tailor_products *out)
{
    size_t blocks = responses->items / width + 1;
    builder self = {width, calloc(blocks * POWERS[width], sizeof *self.row_of),
                    calloc(blocks, sizeof *self.patterns), out};
    size_t cost = 0;
    if (self.row_of && self.patterns) {
        out->rows = out->singles;
        out->people = 0;
        for (size_t person = 0; person < responses->people; person++) {
            size_t count = responses->starts[person + 1] - responses->starts[person];
            if (count > 0)
                add_person(&self, responses->answers + responses->starts[person], count);
        }
        cost = out->starts[out->people] + ROW_COST * out->rows;
    }
    free(self.row_of);
    free(self.patterns);
    return cost;
}

bool tailor_products_build(const tailor_responses *responses, tailor_products *out)
{
    *out = (tailor_products){
        .singles = 2 * responses->items,
        .factors = calloc((responses->items / WIDEST + 1) * POWERS[WIDEST], sizeof *out->factors),
        .starts = calloc(responses->people + 1, sizeof *out->starts),
        .entries = calloc(responses->starts[responses->people] + 1, sizeof *out->entries),
    };
    if (!out->factors || !out->starts || !out->entries)
        return false;
    uint32_t best = 1;
    size_t least = SIZE_MAX;
    for (uint32_t width = 1; width <= WIDEST; width += 2) {
        size_t cost = build(responses, width, out);
        if (cost == 0)
            return false;
        if (cost < least) {
            least = cost;
            best = width;
        }
    }
    return best == WIDEST || build(responses, best, out) > 0;
}

void tailor_products_release(tailor_products *products)
{
    free(products->factors);
    free(products->starts);
    free(products->entries);
}
