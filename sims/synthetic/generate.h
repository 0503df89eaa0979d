/* Draws synthetic items. Each is a pure function of the recipe and its position. */
#ifndef TAILOR_SIMS_SYNTHETIC_GENERATE_H
#define TAILOR_SIMS_SYNTHETIC_GENERATE_H

#include "tailor/distribution.h"
#include "tailor/item.h"

#include <stdint.h>

typedef enum {
    TAILOR_RECIPE_1PL,
    TAILOR_RECIPE_2PL,
    TAILOR_RECIPE_3PL,
    TAILOR_RECIPE_4PL,
    TAILOR_RECIPE_GRM,
    TAILOR_RECIPE_GPCM,
} tailor_recipe_model;

typedef struct {
    uint64_t seed;
    tailor_recipe_model model; /* the 1PL has slopes of 1 */
    tailor_link link;
    int categories; /* of GRM and GPCM items */
    int dimensions; /* item i measures mainly trait i % dimensions */
    bool complex;   /* whether it also has smaller slopes on the others */
    tailor_distribution slope, difficulty, lower, upper;
    tailor_distribution gap; /* between neighbouring thresholds, whose mean is the difficulty */
} tailor_recipe;

/* One dimension, seed 1, and distributions that resemble an operational bank of this model. */
tailor_recipe tailor_recipe_default(tailor_recipe_model model);
/* Fails if the distributions give an impossible item. */
tailor_status tailor_recipe_draw(const tailor_recipe *recipe, uint32_t position, tailor_item *out,
                                 tailor_error *err);

#endif
