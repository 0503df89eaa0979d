/* Far below zero, log F(z) is z for the logistic function. For the normal one it is the log of
 * phi(z) / -z times 1 - 1/z^2 + 3/z^4 - 15/z^6, the asymptotic series of Mills' ratio. */
#include "model/answer.h"

static double lower_tail(tailor_link link, double z, tailor_log_slopes *out)
{
    if (link == TAILOR_LOGIT) {
        *out = (tailor_log_slopes){1, 0};
        return z;
    }
    double u = 1 / (z * z), series = 1 - u * (1 - u * (3 - 15 * u)), score = -z / series;
    *out = (tailor_log_slopes){score, 1 - u};
    return -z * z / 2 - log(2 * M_PI) / 2 - log(score);
}

static double capped(double intercept)
{
    return fmax(fmin(intercept, TAILOR_FARTHEST_INTERCEPT), -TAILOR_FARTHEST_INTERCEPT);
}

/* The probability is F(z) - F(z - gap), mirrored when the ability is above the category. */
static double cumulative_tail(const tailor_item *item, int category, double eta,
                              tailor_log_slopes *out)
{
    const double *intercepts = item->intercepts;
    bool lowest = category == 0, top = category == item->categories - 1;
    double sign = top || (!lowest && eta + intercepts[category - 1] < 0) ? 1 : -1;
    double z = sign * (eta + capped(intercepts[sign > 0 ? category - 1 : category]));
    double value = log(item->upper - item->lower) + lower_tail(item->link, z, out);
    if (!lowest && !top) {
        tailor_log_slopes far;
        double gap = capped(intercepts[category - 1] - intercepts[category]);
        double share = -expm1(lower_tail(item->link, z - gap, &far) - value) + TAILOR_TINY;
        double odds = (1 - share) / share, lead = out->score - far.score;
        value += log(share);
        out->score += odds * lead;
        out->observed += odds * (out->observed - far.observed + lead * lead / share);
    }
    out->score *= sign;
    return value;
}

/* The score is the category's own less its mean, and the observed information is its variance. */
static double adjacent_tail(const tailor_item *item, int category, double eta,
                            tailor_log_slopes *out)
{
    double logs[TAILOR_MAX_CATEGORIES] = {0}, scores[TAILOR_MAX_CATEGORIES] = {0};
    double highest = 0, total = 0, mean = 0, square = 0;
    for (int k = 1; k < item->categories; k++) {
        scores[k] = scores[k - 1] + tailor_step_weight(item, k - 1);
        logs[k] =
            logs[k - 1] + tailor_step_weight(item, k - 1) * eta + capped(item->intercepts[k - 1]);
        highest = fmax(highest, logs[k]);
    }
    for (int k = 0; k < item->categories; k++) {
        double weight = exp(logs[k] - highest);
        total += weight;
        mean += weight * scores[k];
        square += weight * scores[k] * scores[k];
    }
    mean /= total;
    *out = (tailor_log_slopes){scores[category] - mean, fmax(square / total - mean * mean, 0)};
    return logs[category] - highest - log(total);
}

double tailor_answer_in_tail(const tailor_item *item, int category, double eta,
                             tailor_log_slopes *out)
{
    return tailor_model_of(item)->adjacent ? adjacent_tail(item, category, eta, out)
                                           : cumulative_tail(item, category, eta, out);
}
