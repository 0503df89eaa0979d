/* Each person's likelihood as a short product of shared rows.
 *
 * Row 2 * item + answer is the probability of that answer at each node. Neighbouring items form
 * blocks, and each further row is a pattern of answers within a block that someone gave: the
 * product of an earlier row and one answer's. A person is then one row per block. Counts flow the
 * other way: tallied by row, they are handed down to the single answers. */
#ifndef TAILOR_PRODUCTS_H
#define TAILOR_PRODUCTS_H

#include "tailor/responses.h"

typedef struct {
    uint32_t rest, answer;
} tailor_factors;

typedef struct {
    size_t singles, rows;
    tailor_factors *factors; /* of the rows after the singles */
    size_t people;           /* who gave an answer */
    size_t *starts;          /* person p has entries[starts[p]] to entries[starts[p + 1] - 1] */
    uint32_t *entries;
} tailor_products;

/* Chooses the cheapest size of block. False when out of memory; release it either way. */
bool tailor_products_build(const tailor_responses *responses, tailor_products *out);
void tailor_products_release(tailor_products *products);

#endif
