/* score = mean + sd theta, rounded to a multiple of the step and held within the limits.
 *
 * A cut that is given as a score is reached by whoever is shown that score, so as an ability it
 * lies half a step lower. A cut that is given as an ability stays where it is, and a score next to
 * it is rounded away from it. Either way, a score and its level agree. */
#include "tailor/scale.h"

#include "design/list.h"
#include "reporting/cuts.h"
#include "tailor/numbers.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 9 };
/* In steps: a decimal fraction is rarely an exact multiple of another. */
static const double SLACK = 1e-6;

static bool is_whole(double number)
{
    return fabs(number - round(number)) <= SLACK;
}

int tailor_scale_decimals(const tailor_settings *settings)
{
    double step = tailor_settings_number(settings, "score-step");
    /* Enough to show a hundredth of a standard deviation. */
    if (isnan(step))
        return (int)fmax(0, 2 - floor(log10(tailor_settings_number(settings, "score-sd"))));
    int decimals = 0;
    while (decimals < MOST_DECIMALS && !is_whole(step * pow(10, decimals)))
        decimals++;
    return decimals;
}

double tailor_scale_value(const tailor_settings *settings, double theta)
{
    if (!settings)
        return theta;
    return tailor_settings_number(settings, "score-mean") +
           tailor_settings_number(settings, "score-sd") * theta;
}

const char *tailor_scale_name(const tailor_settings *settings)
{
    if (tailor_settings_is_set(settings, "score-name"))
        return tailor_settings_text(settings, "score-name");
    bool usual = tailor_settings_number(settings, "score-mean") == 50 &&
                 tailor_settings_number(settings, "score-sd") == 10;
    return usual ? "T-score" : "Score";
}

bool tailor_scale_is_chosen(const tailor_settings *settings)
{
    size_t count;
    const tailor_option *options = tailor_options(&count);
    for (const tailor_option *option = options; option < options + count; option++)
        if (!strcmp(option->group, "Reporting") && tailor_settings_is_set(settings, option->name))
            return true;
    return tailor_settings_is_set(settings, "score-cut");
}

/* The double that is nearest to so many steps, and never -0. */
static double steps_to_score(const tailor_scale *scale, double steps)
{
    double power = pow(10, scale->decimals);
    return steps * round(scale->step * power) / power + 0.0;
}

static double rounded(const tailor_scale *scale, double score)
{
    return steps_to_score(scale, floor(score / scale->step + 0.5));
}

static double rounded_up(const tailor_scale *scale, double score)
{
    return steps_to_score(scale, ceil(score / scale->step - SLACK));
}

static tailor_status read_ability_cuts(void *context, tailor_list *list, tailor_error *err)
{
    tailor_scale *scale = context;
    if (tailor_list_rising(list, -20, 20, TAILOR_MAX_CUTS, scale->cuts, err) != TAILOR_OK) {
        if (fabs(tailor_strtod(list->entries->name, NULL)) > 20)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "%.20s is not on the theta scale; give scores as `score-cut`",
                               list->entries->name);
        return TAILOR_ERR_DESIGN;
    }
    scale->cut_count = list->count;
    for (size_t i = 0; i < list->count; i++)
        scale->cut_scores[i] = rounded_up(scale, scale->mean + scale->sd * scale->cuts[i]);
    return TAILOR_OK;
}

static tailor_status read_score_cuts(void *context, tailor_list *list, tailor_error *err)
{
    tailor_scale *scale = context;
    if (scale->cut_count > 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "cut gives the pass marks too; clear one of them, as `cut = none`");
    if (tailor_list_rising(list, -1e12, 1e12, TAILOR_MAX_CUTS, scale->cut_scores, err) != TAILOR_OK)
        return TAILOR_ERR_DESIGN;
    scale->cut_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        scale->cut_scores[i] = rounded_up(scale, scale->cut_scores[i]);
        scale->cuts[i] = (scale->cut_scores[i] - scale->step / 2 - scale->mean) / scale->sd;
    }
    return TAILOR_OK;
}

/* Cuts the next name off *cursor, without the spaces around it. Its length is 0 at the end. */
static const char *next_name(const char **cursor, size_t *length)
{
    const char *name = *cursor + strspn(*cursor, ", \t");
    *length = strcspn(name, ",");
    *cursor = name + *length;
    while (*length > 0 && strchr(" \t", name[*length - 1]))
        --*length;
    return name;
}

static tailor_status check_names(const tailor_scale *scale, tailor_error *err)
{
    size_t count = 0, length;
    const char *cursor = scale->level_names;
    for (next_name(&cursor, &length); length > 0; next_name(&cursor, &length), count++)
        if (length > TAILOR_MAX_LEVEL_NAME)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "levels: name %zu is over %d bytes long",
                               count + 1, TAILOR_MAX_LEVEL_NAME);
    if (*scale->level_names && scale->cut_count == 0)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "levels needs pass marks: set score-cut or cut");
    if (*scale->level_names && count != scale->cut_count + 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "levels: the cuts make %zu levels, so give that many names, not %zu",
                           scale->cut_count + 1, count);
    return TAILOR_OK;
}

/* Every level must hold some score that can be reported. */
static tailor_status check_scores(const tailor_scale *scale, tailor_error *err)
{
    if (!(scale->lowest < scale->highest))
        return tailor_fail(err, TAILOR_ERR_DESIGN, "score-min (%g) must be below score-max (%g)",
                           scale->lowest, scale->highest);
    const double limits[] = {scale->lowest, scale->highest};
    for (size_t i = 0; i < 2; i++)
        if (isfinite(limits[i]) && !is_whole(limits[i] / scale->step))
            return tailor_fail(err, TAILOR_ERR_DESIGN, "%s (%g) is no multiple of score-step (%g)",
                               i ? "score-max" : "score-min", limits[i], scale->step);
    for (size_t i = 0; i < scale->cut_count; i++) {
        double cut = scale->cut_scores[i];
        if (cut <= scale->lowest || cut > scale->highest)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "the cut at the score %g must be above score-min and no higher than "
                               "score-max",
                               cut);
        if (scale->rounds && i > 0 && cut <= scale->cut_scores[i - 1])
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "two cuts both come to the score %g; make score-step smaller", cut);
    }
    return TAILOR_OK;
}

static double number_or(const tailor_settings *settings, const char *option, double otherwise)
{
    double number = tailor_settings_number(settings, option);
    return isnan(number) ? otherwise : number;
}

tailor_status tailor_scale_read(const tailor_settings *settings, tailor_scale *out,
                                tailor_error *err)
{
    int decimals = tailor_scale_decimals(settings);
    *out = (tailor_scale){
        .mean = tailor_settings_number(settings, "score-mean"),
        .sd = tailor_settings_number(settings, "score-sd"),
        .lowest = number_or(settings, "score-min", -INFINITY),
        .highest = number_or(settings, "score-max", INFINITY),
        .step = number_or(settings, "score-step", pow(10, -decimals)),
        .decimals = decimals,
        .rounds = tailor_settings_is_set(settings, "score-step") ||
                  tailor_settings_is_set(settings, "score-cut"),
        .level_names = tailor_settings_text(settings, "levels"),
    };
    tailor_status status = tailor_list_read(settings, "cut", read_ability_cuts, out, err);
    if (status == TAILOR_OK)
        status = tailor_list_read(settings, "score-cut", read_score_cuts, out, err);
    if (status == TAILOR_OK)
        status = check_scores(out, err);
    return status == TAILOR_OK ? check_names(out, err) : status;
}

tailor_scale tailor_scale_of(const tailor_settings *settings)
{
    tailor_scale scale;
    (void)tailor_scale_read(settings, &scale, NULL);
    return scale;
}

int tailor_scale_level(const tailor_scale *scale, double theta)
{
    return tailor_cuts_reached(scale->cuts, scale->cut_count, theta);
}

/* Unlike fmin and fmax, this keeps a NAN. */
static double within(double value, double lowest, double highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

static double points(const tailor_scale *scale, double theta)
{
    return within(scale->mean + scale->sd * theta, scale->lowest, scale->highest);
}

static double highest_in_level(const tailor_scale *scale, size_t level)
{
    return level < scale->cut_count ? rounded(scale, scale->cut_scores[level] - scale->step)
                                    : INFINITY;
}

tailor_scaled tailor_scale_score(const tailor_scale *scale, double theta, double se,
                                 tailor_interval interval, int level)
{
    tailor_scaled out = {.theta = theta,
                         .se = se,
                         .score = points(scale, theta),
                         .low = points(scale, interval.low),
                         .high = points(scale, interval.high),
                         .score_se = scale->sd * se};
    if (level < 0 || (size_t)level > scale->cut_count)
        level = tailor_scale_level(scale, theta);
    out.shown = within(rounded(scale, out.score), level ? scale->cut_scores[level - 1] : -INFINITY,
                       highest_in_level(scale, (size_t)level));
    if (scale->rounds) {
        out.score = out.shown;
        out.low = within(rounded(scale, out.low), -INFINITY, out.score);
        out.high = within(rounded(scale, out.high), out.score, INFINITY);
    }
    return out;
}

tailor_scaled tailor_scaled_none(void)
{
    return (tailor_scaled){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

tailor_level_name tailor_scale_level_name(const tailor_scale *scale, int level)
{
    static const tailor_level_words ENGLISH = {"fail", "pass", "below", "to", "or more"};
    return tailor_scale_level_name_in(scale, level, &ENGLISH);
}

tailor_level_name tailor_scale_level_name_in(const tailor_scale *scale, int level,
                                             const tailor_level_words *words)
{
    tailor_level_name name = {""};
    size_t index = (size_t)level, size = sizeof name.text;
    if (level < 0 || index > scale->cut_count || scale->cut_count == 0)
        return name;
    int decimals = scale->decimals;
    if (*scale->level_names) {
        const char *cursor = scale->level_names, *text = cursor;
        size_t length = 0;
        for (size_t i = 0; i <= index; i++)
            text = next_name(&cursor, &length);
        tailor_format(name.text, size, "%.*s", (int)length, text);
        tailor_list_unescape(name.text);
    } else if (scale->cut_count == 1) {
        tailor_format(name.text, size, "%s", level ? words->pass : words->fail);
    } else if (level == 0) {
        tailor_format(name.text, size, "%s %.*f", words->below, decimals, scale->cut_scores[0]);
    } else if (index == scale->cut_count) {
        tailor_format(name.text, size, "%.*f %s", decimals, scale->cut_scores[index - 1],
                      words->or_more);
    } else {
        tailor_format(name.text, size, "%.*f %s %.*f", decimals, scale->cut_scores[index - 1],
                      words->to, decimals, highest_in_level(scale, index));
    }
    return name;
}
