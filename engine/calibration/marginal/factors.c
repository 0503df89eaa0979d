/* Slopes a as factor loadings, a / sqrt(u^2 + a' R a) (Takane and de Leeuw 1987), and as Reckase's
 * (1985) multidimensional discrimination |a| and difficulty -d / |a|. */
#include "tailor/factors.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

double tailor_link_unit(tailor_link link)
{
    return link == TAILOR_PROBIT ? 1 : 1.702;
}

static double factor_sd(const tailor_calibration *calibration, int factor)
{
    return sqrt(calibration->covariance[factor * calibration->dimensions + factor]);
}

double tailor_calibration_correlation(const tailor_calibration *calibration, int row, int column)
{
    return calibration->covariance[row * calibration->dimensions + column] /
           (factor_sd(calibration, row) * factor_sd(calibration, column));
}

tailor_factor_item tailor_item_factors(const tailor_item *item,
                                       const tailor_calibration *calibration)
{
    int n = calibration->dimensions;
    tailor_factor_item out = {0};
    double square = 0, variance = 0, unit = tailor_link_unit(item->link);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double along = tailor_calibration_correlation(calibration, i, j) * item->slopes[j];
            out.cosines[i] += along;
            square += item->slopes[i] * along;
            variance += item->slopes[i] * calibration->covariance[i * n + j] * item->slopes[j];
        }
    double spread = sqrt(unit * unit + variance);
    out.discrimination = sqrt(square);
    out.communality = variance / (spread * spread);
    for (int m = 0; m < n; m++) {
        out.cosines[m] /= out.discrimination;
        out.loadings[m] = item->slopes[m] * factor_sd(calibration, m) / spread;
    }
    double centre = tailor_item_predictor(item, n, calibration->mean);
    for (int k = 0; k + 1 < item->categories; k++) {
        out.difficulties[k] = -item->intercepts[k] / out.discrimination;
        out.thresholds[k] = -(item->intercepts[k] + centre) / spread;
    }
    return out;
}

tailor_item_arrow tailor_item_vector(const tailor_item *item, int dimensions)
{
    tailor_item_arrow arrow = {0};
    double intercept = 0, square = tailor_item_predictor(item, dimensions, item->slopes);
    for (int k = 0; k + 1 < item->categories; k++)
        intercept += item->intercepts[k] / (item->categories - 1);
    for (int m = 0; m < dimensions; m++) {
        arrow.tail[m] = -intercept * item->slopes[m] / square;
        arrow.head[m] = arrow.tail[m] + item->slopes[m];
    }
    return arrow;
}

tailor_likelihood_ratio tailor_calibration_compare(const tailor_calibration *smaller,
                                                   const tailor_calibration *larger)
{
    tailor_likelihood_ratio test = {2 * (larger->log_likelihood - smaller->log_likelihood),
                                    (double)larger->parameters - (double)smaller->parameters, NAN};
    if (test.df > 0 && isfinite(test.chi_squared))
        test.p = gsl_cdf_chisq_Q(fmax(test.chi_squared, 0), test.df);
    return test;
}
