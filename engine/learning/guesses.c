/* An item's prior before it has answers (Mislevy 1988, collateral information):
 *
 *     b ~ N(centre + trend z, residual^2),   a ~ N(slope, (slope / 3)^2)
 *
 * with z the author's rating in standard units. At first ratings are taken to correlate about 0.55
 * with difficulty. Answers then estimate the four figures by empirical Bayes, so that useless
 * ratings lose their say. A rating scale's thresholds start where its categories are equally used.
 */
#include "learning/learning.h"
#include "model/uncertainty.h"

static const tailor_item_class USUAL[] = {
    {.slope = 1.2, .trend = 0.65, .residual_sd = 1},
    {.slope = 1.6, .trend = 0.5, .residual_sd = 0.8},
};
/* The usual class counts as so many items. */
static const double USUAL_WEIGHT = 8;
/* The SD of slopes, as a share of their mean. A few answers per item cannot estimate it. */
static const double SLOPE_SPREAD = 1.0 / 3;

tailor_guesser tailor_guesser_start(const tailor_item_outline *outlines, size_t count)
{
    tailor_guesser guesser = {.classes = {USUAL[0], USUAL[1]}};
    for (size_t i = 0; i < count; i++)
        if (outlines[i].difficulty_rating > 0)
            tailor_moments_add(&guesser.ratings, outlines[i].difficulty_rating, 1);
    return guesser;
}

static bool ratings_vary(const tailor_guesser *guesser)
{
    return guesser->ratings.count > 0 && tailor_moments_sd(guesser->ratings) > 1e-6;
}

static bool is_rated(const tailor_guesser *guesser, const tailor_item_outline *outline)
{
    return outline->difficulty_rating > 0 && ratings_vary(guesser);
}

static double standard_rating(const tailor_guesser *guesser, const tailor_item_outline *outline)
{
    const double furthest = 2.5;
    if (!is_rated(guesser, outline))
        return 0;
    double z = (outline->difficulty_rating - tailor_moments_mean(guesser->ratings)) /
               tailor_moments_sd(guesser->ratings);
    return fmax(-furthest, fmin(z, furthest));
}

tailor_item tailor_guesser_item(const tailor_guesser *guesser, const tailor_item_outline *outline)
{
    /* Wrong options attract, so the weakest do a little worse than chance. */
    const double share_of_chance = 0.8, lower_sd = 0.05, step_sd = 0.7, step_spread = 0.9;
    const tailor_item_class *class = &guesser->classes[outline->is_rating_scale];
    double difficulty = class->centre + class->trend * standard_rating(guesser, outline);
    double sd = hypot(class->residual_sd, is_rated(guesser, outline) ? 0 : class->trend);
    double lower = outline->options > 1 ? share_of_chance / outline->options : 0;
    tailor_item item = tailor_item_binary(class->slope, difficulty, lower, 1);
    int categories = outline->categories;
    if (categories > 2) {
        double thresholds[TAILOR_MAX_CATEGORIES];
        for (int k = 1; k < categories && k < TAILOR_MAX_CATEGORIES; k++)
            thresholds[k - 1] = difficulty + step_spread * log((double)k / (categories - k));
        item = tailor_item_polytomous(TAILOR_GRADED, class->slope, thresholds, categories - 1);
        item.uncertainty[TAILOR_UNCERTAIN_STEPS] = step_sd;
    }
    item.uncertainty[TAILOR_UNCERTAIN_SLOPE] = SLOPE_SPREAD * class->slope;
    item.uncertainty[TAILOR_UNCERTAIN_LEVEL] = class->slope * sd;
    item.uncertainty[TAILOR_UNCERTAIN_PIVOT] = difficulty;
    item.uncertainty[TAILOR_UNCERTAIN_LOWER] = item.lower > 0 ? fmin(lower_sd, lower / 3) : 0;
    return item;
}

void tailor_guess_items(const tailor_item_outline *outlines, size_t count, bool sets_scale,
                        tailor_item *out)
{
    const double origin_sd = 0.5, unit_sd = 0.2;
    tailor_guesser guesser = tailor_guesser_start(outlines, count);
    for (size_t i = 0; i < count; i++) {
        out[i] = tailor_guesser_item(&guesser, &outlines[i]);
        out[i].uncertainty[TAILOR_UNCERTAIN_ORIGIN] = sets_scale ? origin_sd : 0;
        out[i].uncertainty[TAILOR_UNCERTAIN_UNIT] = sets_scale ? unit_sd : 0;
    }
}

bool tailor_item_is_guess(const tailor_item *item)
{
    return item->uncertainty[TAILOR_UNCERTAIN_LEVEL] >= 1;
}

/* Posterior moments, summed over items. The difficulty is measured as the prior states it: by the
 * predictor at the expected difficulty, over the class's slope. */
typedef struct {
    double count, slope, z, z_squares, b, b_squares, z_b;
} class_sums;

static void add_item(const tailor_guesser *guesser, const tailor_item_outline *outline,
                     const tailor_item *item, class_sums *sums)
{
    const tailor_item_class *class = &guesser->classes[outline->is_rating_scale];
    const double *sd = item->uncertainty;
    double z = standard_rating(guesser, outline), expected = class->centre + class->trend * z;
    double b = expected - (item->slopes[0] * expected + tailor_item_level(item)) / class->slope;
    double error = hypot(sd[TAILOR_UNCERTAIN_LEVEL],
                         sd[TAILOR_UNCERTAIN_SLOPE] * (expected - sd[TAILOR_UNCERTAIN_PIVOT]));
    sums->count++;
    sums->slope += item->slopes[0];
    sums->z += z;
    sums->z_squares += z * z;
    sums->b += b;
    sums->b_squares += b * b + pow(error / class->slope, 2);
    sums->z_b += z * b;
}

static tailor_item_class fit_class(const class_sums *sums, const tailor_item_class *usual,
                                   bool rated)
{
    const double least_slope = 0.4;
    double weight = USUAL_WEIGHT, total = sums->count + weight;
    /* Without ratings, what they would have explained is residual. */
    double trend = rated ? usual->trend : 0;
    double slope = (sums->slope + weight * usual->slope) / total;
    double z = sums->z / total, b = sums->b / total;
    double z_variance = (sums->z_squares + weight) / total - z * z;
    double b_variance =
        (sums->b_squares + weight * pow(hypot(usual->trend, usual->residual_sd), 2)) / total -
        b * b;
    double covariance = (sums->z_b + weight * trend) / total - z * b;
    trend = covariance / z_variance;
    return (tailor_item_class){.slope = fmax(slope, least_slope),
                               .centre = b - trend * z,
                               .trend = trend,
                               .residual_sd = sqrt(b_variance - trend * covariance)};
}

static bool differ(const tailor_item_class *one, const tailor_item_class *other)
{
    const double tolerance = 0.015;
    return fabs(one->slope / other->slope - 1) > tolerance ||
           fabs(one->residual_sd / other->residual_sd - 1) > tolerance ||
           fabs(one->trend - other->trend) > tolerance * hypot(one->trend, one->residual_sd);
}

bool tailor_guesser_update(tailor_guesser *guesser, const tailor_learning_data *data,
                           const tailor_learned_item *items)
{
    class_sums sums[2] = {0};
    for (size_t i = 0; i < data->responses.items; i++)
        if (!data->known[i] && items[i].answers > 0)
            add_item(guesser, &data->outlines[i], &items[i].item,
                     &sums[data->outlines[i].is_rating_scale]);
    bool moving = false;
    for (int kind = 0; kind < 2; kind++) {
        if (sums[kind].count == 0)
            continue;
        tailor_item_class next = fit_class(&sums[kind], &USUAL[kind], sums[kind].z_squares > 0);
        moving |= differ(&next, &guesser->classes[kind]);
        guesser->classes[kind] = next;
    }
    return moving;
}

double tailor_guesser_rating_correlation(const tailor_guesser *guesser)
{
    const tailor_item_class *class = &guesser->classes[0];
    bool estimated = ratings_vary(guesser) && class->trend != USUAL[0].trend && class->trend != 0;
    return estimated ? class->trend / hypot(class->trend, class->residual_sd) : NAN;
}

static bool sets_any(const tailor_settings *settings, const char *const *names)
{
    while (*names && !tailor_settings_is_set(settings, *names))
        names++;
    return *names != NULL;
}

tailor_status tailor_settings_for_guesses(tailor_settings *settings, tailor_error *err)
{
    /* A standard error cannot yet say when to stop. The progressive method chooses a test's first
     * questions nearly at random, which costs little and gets every question answered. */
    static const struct {
        const char *name, *value, *unless[8];
    } DEFAULTS[] = {
        {"estimator", "eap", {"estimator", "extreme"}},
        {"max-items", "25", {"max-items", "min-items", "blueprint", "form-items", "area-min"}},
        {"se", "0", {"se", "se-bands", "classify", "blueprint", "form-items"}},
        {"exposure",
         "progressive",
         {"exposure", "max-exposure", "randomesque", "strata", "exposure-bands", "form-items"}},
    };
    bool chose_exposure = tailor_settings_is_set(settings, "exposure");
    tailor_status status = TAILOR_OK;
    for (size_t i = 0; i < sizeof DEFAULTS / sizeof *DEFAULTS && status == TAILOR_OK; i++)
        if (!sets_any(settings, DEFAULTS[i].unless))
            status = tailor_settings_set(settings, DEFAULTS[i].name, DEFAULTS[i].value, err);
    /* A small bank could not keep the usual cap. */
    if (status == TAILOR_OK && !chose_exposure && tailor_settings_is_set(settings, "exposure"))
        status = tailor_settings_set(settings, "max-exposure", "1", err);
    return status;
}
