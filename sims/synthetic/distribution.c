/* Distributions by name, drawn by inversion: the quantile of a keyed uniform number. */
#include "tailor/distribution.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

bool tailor_distribution_is_valid(const tailor_distribution *distribution)
{
    if (!isfinite(distribution->first) || !isfinite(distribution->second))
        return false;
    switch (distribution->family) {
    case TAILOR_DISTRIBUTION_FIXED:
        return true;
    case TAILOR_DISTRIBUTION_UNIFORM:
        return distribution->first <= distribution->second;
    case TAILOR_DISTRIBUTION_NORMAL:
    case TAILOR_DISTRIBUTION_LOGNORMAL:
        return distribution->second >= 0;
    case TAILOR_DISTRIBUTION_BETA:
        return MIN(distribution->first, distribution->second) >= 0.1 &&
               MAX(distribution->first, distribution->second) <= 1000;
    }
    return false;
}

static const char *parse_number(const char *text, double *out)
{
    char *end;
    *out = g_ascii_strtod(text, &end);
    return end > text && isfinite(*out) ? end : NULL;
}

tailor_status tailor_distribution_parse(const char *text, tailor_distribution *out,
                                        tailor_error *err)
{
    static const char *const FAMILIES[] = {
        [TAILOR_DISTRIBUTION_UNIFORM] = "uniform:",
        [TAILOR_DISTRIBUTION_NORMAL] = "normal:",
        [TAILOR_DISTRIBUTION_LOGNORMAL] = "lognormal:",
        [TAILOR_DISTRIBUTION_BETA] = "beta:",
    };
    *out = (tailor_distribution){.family = TAILOR_DISTRIBUTION_FIXED};
    const char *rest = text;
    for (tailor_distribution_family family = 0; family < G_N_ELEMENTS(FAMILIES); family++) {
        if (FAMILIES[family] && g_str_has_prefix(text, FAMILIES[family])) {
            out->family = family;
            rest += strlen(FAMILIES[family]);
        }
    }
    rest = parse_number(rest, &out->first);
    if (rest && out->family != TAILOR_DISTRIBUTION_FIXED)
        rest = *rest == ',' ? parse_number(rest + 1, &out->second) : NULL;
    if (rest && !*rest && tailor_distribution_is_valid(out))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       "'%s' is not a distribution; write a number, uniform:LOW,HIGH, "
                       "normal:MEAN,SD, lognormal:MEAN,SD or beta:A,B with shapes from 0.1 to 1000",
                       text);
}

/* By bisection: GSL's own inverse calls its aborting error handler on extreme shapes. */
static double beta_quantile(double probability, double first, double second)
{
    double quantile = 0.5;
    for (int halvings = 2; halvings <= 24; halvings++)
        quantile +=
            ldexp(gsl_cdf_beta_P(quantile, first, second) < probability ? 1 : -1, -halvings);
    return quantile;
}

double tailor_distribution_quantile(const tailor_distribution *distribution, double uniform)
{
    switch (distribution->family) {
    case TAILOR_DISTRIBUTION_UNIFORM:
        return distribution->first + (distribution->second - distribution->first) * uniform;
    case TAILOR_DISTRIBUTION_NORMAL:
        return distribution->first + distribution->second * gsl_cdf_ugaussian_Pinv(uniform);
    case TAILOR_DISTRIBUTION_LOGNORMAL:
        return exp(distribution->first + distribution->second * gsl_cdf_ugaussian_Pinv(uniform));
    case TAILOR_DISTRIBUTION_BETA:
        return beta_quantile(uniform, distribution->first, distribution->second);
    default:
        return distribution->first;
    }
}
