/* The confidence interval rule (Kingsbury and Weiss 1983): the class is decided when
 * |theta - nearest cut| / SE reaches the normal quantile of (1 + confidence) / 2. */
#include "stopping/stopping.h"

#include <gsl/gsl_cdf.h>

double tailor_interval_certainty(double confidence)
{
    return gsl_cdf_ugaussian_Pinv((1 + confidence) / 2);
}

static tailor_verdict verdict(const tailor_test_state *state, double indifference)
{
    (void)indifference;
    const tailor_design *design = state->evidence->design;
    double theta = state->estimate.theta;
    double distance = fabs(theta - tailor_nearest_cut(&design->stopping, theta));
    return (tailor_verdict){distance / state->estimate.se, tailor_design_classify(design, theta)};
}

const tailor_classifier_descriptor tailor_classifier_interval = {
    .id = TAILOR_CLASSIFY_INTERVAL,
    .verdict = verdict,
};
