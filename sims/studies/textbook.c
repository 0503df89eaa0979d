#include "sims/studies/textbook.h"

#include "tailor/random.h"
#include "tailor/score.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define BIN_WIDTH 0.25 /* in theoretical SEs */

tailor_status tailor_textbook_test(double scale, tailor_bank **out, tailor_error *err)
{
    static const double SLOPES[] = {1.0, 1.5, 0.7, 0.6, 1.8};
    static const double DIFFICULTIES[] = {-0.5, -0.25, 0, 0.25, 0.5};
    tailor_item items[G_N_ELEMENTS(SLOPES)];
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        items[i] = tailor_item_binary(SLOPES[i], DIFFICULTIES[i], 0, 1);
    tailor_bank_spec spec = {.count = G_N_ELEMENTS(items), .items = items, .scale = scale};
    return tailor_bank_new(&spec, out, err);
}

tailor_recipe tailor_textbook_recipe(tailor_recipe_model model)
{
    tailor_recipe recipe = tailor_recipe_default(model);
    recipe.slope = (tailor_distribution){TAILOR_DISTRIBUTION_LOGNORMAL, 0, 0.25};
    recipe.difficulty = (tailor_distribution){TAILOR_DISTRIBUTION_NORMAL, 0, 1};
    recipe.lower = (tailor_distribution){TAILOR_DISTRIBUTION_BETA, 401, 1601};
    return recipe;
}

void tailor_sittings_release(tailor_sittings *sittings)
{
    g_clear_pointer(&sittings->estimates, g_free);
    g_clear_pointer(&sittings->difficulties, g_free);
}

static void begin(const tailor_experiment *experiment, tailor_sittings *out)
{
    *out = (tailor_sittings){.estimates = g_new(double, experiment->count),
                             .difficulties = g_new(double, experiment->count)};
}

/* Until the end, theoretical_se and coverage hold sums. */
static tailor_status sit(const tailor_experiment *experiment, const tailor_bank *test,
                         tailor_scorer *scorer, tailor_sittings *out, tailor_error *err)
{
    size_t length = tailor_bank_size(test);
    g_autofree tailor_answer *answers = g_new(tailor_answer, length);
    tailor_stream answer_stream =
        tailor_stream_for(experiment->seed, (uint32_t)out->count, TAILOR_RANDOM_ANSWER);
    double information = 0;
    double difficulty = 0;
    for (tailor_item_id i = 0; i < length; i++) {
        const tailor_item *item = tailor_bank_item(test, i);
        answers[i] = (tailor_answer){i, tailor_item_draw(item, item->slopes[0] * experiment->theta,
                                                         tailor_random_uniform(answer_stream, i))};
        information += tailor_item_information(item, experiment->theta);
        difficulty += tailor_item_threshold(item, 0);
    }
    tailor_estimate estimate;
    tailor_status status = tailor_score(scorer, answers, length, &estimate, err);
    if (status != TAILOR_OK)
        return status;
    out->theoretical_se += 1 / information;
    out->coverage += fabs(estimate.theta - experiment->theta) <= 1.96 * estimate.se;
    out->extreme += estimate.flag != TAILOR_FLAG_NONE;
    out->estimates[out->count] = estimate.theta;
    out->difficulties[out->count++] = difficulty / (double)length;
    if (!tailor_progress_report(experiment->progress, "Testing",
                                (double)out->count / experiment->count))
        return tailor_fail(err, TAILOR_ERR_CANCELLED, "cancelled");
    return TAILOR_OK;
}

static tailor_status sit_repeatedly(const tailor_experiment *experiment, const tailor_bank *test,
                                    uint32_t times, tailor_sittings *out, tailor_error *err)
{
    tailor_design *design = NULL;
    tailor_scorer *scorer = NULL;
    tailor_status status = tailor_design_new(test, experiment->scoring, &design, err);
    if (status == TAILOR_OK)
        status = tailor_scorer_new(design, &scorer, err);
    for (uint32_t i = 0; status == TAILOR_OK && i < times; i++)
        status = sit(experiment, test, scorer, out, err);
    tailor_scorer_free(scorer);
    tailor_design_free(design);
    return status;
}

static void finish(double theta, tailor_sittings *out)
{
    double count = (double)out->count;
    out->theoretical_se = sqrt(out->theoretical_se / count);
    out->coverage /= count;
    out->mean = gsl_stats_mean(out->estimates, 1, out->count);
    out->sd = gsl_stats_sd_m(out->estimates, 1, out->count, out->mean);
    out->mean_error = out->sd / sqrt(count);
    out->rmse = gsl_stats_sd_with_fixed_mean(out->estimates, 1, out->count, theta);
    /* The outermost bins take everything beyond them. */
    double middle = (TAILOR_SITTING_BINS - 1) / 2.0;
    for (size_t bin = 0; bin < TAILOR_SITTING_BINS; bin++) {
        double z = ((double)bin - middle) * BIN_WIDTH;
        out->centres[bin] = theta + z * out->theoretical_se;
        out->normal[bin] =
            gsl_cdf_ugaussian_P(z + BIN_WIDTH / 2) - gsl_cdf_ugaussian_P(z - BIN_WIDTH / 2);
    }
    for (size_t i = 0; i < out->count; i++) {
        double place = (out->estimates[i] - theta) / (BIN_WIDTH * out->theoretical_se) + middle;
        out->shares[lround(fmin(fmax(place, 0), 2 * middle))] += 1 / count;
    }
}

tailor_status tailor_study_sampling(const tailor_experiment *experiment, const tailor_bank *test,
                                    tailor_sittings *out, tailor_error *err)
{
    begin(experiment, out);
    if (tailor_bank_dimensions(test) > 1)
        return tailor_fail(err, TAILOR_ERR_DATA, "this study needs a bank of one dimension");
    tailor_status status = sit_repeatedly(experiment, test, experiment->count, out, err);
    if (status == TAILOR_OK)
        finish(experiment->theta, out);
    return status;
}

static tailor_status draw_test(const tailor_experiment *experiment, const tailor_recipe *recipe,
                               uint32_t length, double shift, tailor_bank **out, tailor_error *err)
{
    g_autofree tailor_item *items = g_new(tailor_item, length);
    for (uint32_t i = 0; i < length; i++) {
        tailor_status status = tailor_recipe_draw(recipe, i, &items[i], err);
        if (status != TAILOR_OK)
            return status;
        for (int k = 0; k + 1 < items[i].categories; k++)
            items[i].intercepts[k] -= items[i].slopes[0] * shift;
    }
    tailor_bank_spec spec = {.count = length,
                             .items = items,
                             .scale = tailor_settings_number(experiment->scoring, "scale")};
    return tailor_bank_new(&spec, out, err);
}

tailor_status tailor_study_invariance(const tailor_experiment *experiment, tailor_recipe recipe,
                                      uint32_t length, double shift, tailor_sittings *out,
                                      tailor_error *err)
{
    begin(experiment, out);
    tailor_stream seeds = tailor_stream_for(experiment->seed, 0, TAILOR_RANDOM_SEED);
    tailor_status status = TAILOR_OK;
    for (uint32_t i = 0; status == TAILOR_OK && i < experiment->count; i++) {
        tailor_bank *test = NULL;
        recipe.seed = tailor_random_bits(seeds, i);
        status = draw_test(experiment, &recipe, length, shift, &test, err);
        if (status == TAILOR_OK)
            status = sit_repeatedly(experiment, test, 1, out, err);
        tailor_bank_free(test);
    }
    if (status == TAILOR_OK)
        finish(experiment->theta, out);
    return status;
}
