#include "sims/synthetic/generate.h"

#include "tailor/random.h"

#include <glib.h>
#include <math.h>

/* Where each of an item's draws lies in its stream. */
enum {
    SLOPE,
    DIFFICULTY,
    LOWER,
    UPPER,
    MINOR_SLOPES,
    GAPS = MINOR_SLOPES + TAILOR_MAX_DIMENSIONS,
};

/* In a complex structure, each minor slope is up to this share of the main one. */
static const double MINOR_SHARE = 0.5;

static double sample(const tailor_distribution *draw, tailor_stream stream, uint32_t index)
{
    return tailor_distribution_quantile(draw, tailor_random_uniform(stream, index));
}

/* To four decimals, as banks are published. */
static double rounded(double value)
{
    return round(value * 1e4) / 1e4;
}

tailor_recipe tailor_recipe_default(tailor_recipe_model model)
{
    return (tailor_recipe){
        .seed = 1,
        .model = model,
        .categories = 5,
        .dimensions = 1,
        .slope = {TAILOR_DISTRIBUTION_LOGNORMAL, model == TAILOR_RECIPE_GRM ? 0.6 : 0.2, 0.3},
        .difficulty = {TAILOR_DISTRIBUTION_NORMAL, 0, 1},
        .lower = {TAILOR_DISTRIBUTION_UNIFORM, 0.1, 0.3},
        .upper = {TAILOR_DISTRIBUTION_UNIFORM, 0.9, 1},
        .gap = {TAILOR_DISTRIBUTION_UNIFORM, 0.5, 1.2},
    };
}

/* Thresholds run in the direction of the slope, and have the difficulty as their mean. */
static void draw_thresholds(const tailor_recipe *recipe, tailor_stream stream, double slope,
                            int count, double *out)
{
    double sum = out[0] = 0;
    for (int k = 1; k < count; k++) {
        out[k] = out[k - 1] + copysign(1, slope) * sample(&recipe->gap, stream, GAPS + (uint32_t)k);
        sum += out[k];
    }
    double shift = sample(&recipe->difficulty, stream, DIFFICULTY) - sum / count;
    for (int k = 0; k < count; k++)
        out[k] = rounded(out[k] + shift);
}

/* Keeps the item's multidimensional difficulties, which are measured along its slopes. */
static void spread_over_traits(const tailor_recipe *recipe, tailor_stream stream, uint32_t position,
                               tailor_item *item)
{
    double main_slope = item->slopes[0];
    double squares = 0;
    for (uint32_t m = 0; m < (uint32_t)recipe->dimensions; m++) {
        double share = 1;
        if (m != position % (uint32_t)recipe->dimensions)
            share =
                recipe->complex ? MINOR_SHARE * tailor_random_uniform(stream, MINOR_SLOPES + m) : 0;
        item->slopes[m] = rounded(main_slope * share);
        squares += share * share;
    }
    for (int k = 0; k + 1 < item->categories; k++)
        item->intercepts[k] = rounded(item->intercepts[k] * sqrt(squares));
}

tailor_status tailor_recipe_draw(const tailor_recipe *recipe, uint32_t position, tailor_item *out,
                                 tailor_error *err)
{
    tailor_recipe_model model = recipe->model;
    bool polytomous = model == TAILOR_RECIPE_GRM || model == TAILOR_RECIPE_GPCM;
    int categories = polytomous ? recipe->categories : 2;
    if (categories < 2 || categories > TAILOR_MAX_CATEGORIES || recipe->dimensions < 1 ||
        recipe->dimensions > TAILOR_MAX_DIMENSIONS)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "an item takes 2 to %d categories and 1 to %d dimensions",
                           TAILOR_MAX_CATEGORIES, TAILOR_MAX_DIMENSIONS);
    tailor_stream stream = tailor_stream_for(recipe->seed, position, TAILOR_RANDOM_PARAMETER);
    double slope = model == TAILOR_RECIPE_1PL ? 1 : rounded(sample(&recipe->slope, stream, SLOPE));
    double thresholds[TAILOR_MAX_CATEGORIES];
    draw_thresholds(recipe, stream, slope, categories - 1, thresholds);

    tailor_model family = model == TAILOR_RECIPE_GRM ? TAILOR_GRADED : TAILOR_PARTIAL_CREDIT;
    *out = tailor_item_polytomous(polytomous ? family : TAILOR_BINARY, slope, thresholds,
                                  categories - 1);
    out->link = recipe->link;
    if (model == TAILOR_RECIPE_3PL || model == TAILOR_RECIPE_4PL)
        out->lower = rounded(sample(&recipe->lower, stream, LOWER));
    if (model == TAILOR_RECIPE_4PL)
        out->upper = rounded(sample(&recipe->upper, stream, UPPER));
    if (recipe->dimensions > 1)
        spread_over_traits(recipe, stream, position, out);
    return tailor_item_validate(out, recipe->dimensions, err) == TAILOR_OK ? TAILOR_OK
                                                                           : TAILOR_ERR_DESIGN;
}
