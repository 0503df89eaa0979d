/* Pass or fail: the confidence interval (Kingsbury and Weiss 1983), Wald's sequential probability
 * ratio test (Reckase 1983) and the generalised likelihood ratio (Bartroff, Finkelman and Lai
 * 2008). With several cuts, a class is decided when the cuts on both sides of it are. */
#include "stopping/stopping.h"

#include <math.h>

int tailor_design_classify(const tailor_design *design, double theta)
{
    const tailor_stopping_rules *rules = &design->stopping;
    int passed = 0;
    for (size_t cut = 0; cut < rules->cut_count; cut++)
        passed += theta >= rules->cuts[cut] - TAILOR_THETA_TIE;
    return rules->cut_count ? passed : -1;
}

/* Midway between two cuts, it is the lower. */
double tailor_nearest_cut(const tailor_stopping_rules *rules, double theta)
{
    double nearest = rules->cuts[0];
    for (size_t cut = 1; cut < rules->cut_count; cut++)
        if (fabs(rules->cuts[cut] - theta) < fabs(nearest - theta) - 2 * TAILOR_THETA_TIE)
            nearest = rules->cuts[cut];
    return nearest;
}

static double log_likelihood_at(const tailor_evidence *evidence, double theta)
{
    tailor_stencil stencil = tailor_theta_grid_stencil(&evidence->design->grid, theta);
    return tailor_stencil_apply(&stencil, evidence->sums);
}

/* Raises *above and *below to any peak of the likelihood beyond the indifference region. */
static void raise_to_peaks(const tailor_evidence *evidence, double low, double high, double *below,
                           double *above)
{
    const tailor_theta_grid *grid = &evidence->design->grid;
    size_t count = evidence->kernels->peaks(evidence->sums, grid->zeros, grid->nodes, INFINITY,
                                            evidence->peaks);
    for (size_t i = 0; i < count; i++) {
        size_t node = evidence->peaks[i];
        double theta = grid->abilities[node] +
                       grid->step * evidence->kernels
                                        ->interpolate_peak(evidence->sums, grid->zeros, grid->zeros,
                                                           grid->nodes, node)
                                        .offset;
        double *side = theta < low ? below : above;
        if (theta < low || theta > high)
            *side = tailor_max(*side, log_likelihood_at(evidence, theta));
    }
}

/* The log-likelihood ratio of passing this cut to failing it. */
static double log_ratio(const tailor_test *test, tailor_classifier classifier, double low,
                        double high)
{
    double below = log_likelihood_at(&test->evidence, low);
    double above = log_likelihood_at(&test->evidence, high);
    if (classifier == TAILOR_CLASSIFY_GLR)
        raise_to_peaks(&test->evidence, low, high, &below, &above);
    return above - below;
}

tailor_verdict tailor_test_verdict(const tailor_test *test, tailor_classifier classifier,
                                   double indifference)
{
    const tailor_stopping_rules *rules = &test->design->stopping;
    if (rules->cut_count == 0)
        return (tailor_verdict){NAN, -1};
    tailor_estimate estimate = tailor_test_now(test)->estimate;
    if (classifier == TAILOR_CLASSIFY_INTERVAL) {
        double distance = fabs(estimate.theta - tailor_nearest_cut(rules, estimate.theta));
        return (tailor_verdict){distance / estimate.se,
                                tailor_design_classify(test->design, estimate.theta)};
    }
    tailor_verdict best = {-INFINITY, 0};
    double passes_lower = INFINITY;
    for (size_t level = 0; level <= rules->cut_count; level++) {
        double ratio = -INFINITY;
        if (level < rules->cut_count)
            ratio = log_ratio(test, classifier, rules->cuts[level] - indifference,
                              rules->cuts[level] + indifference);
        double certainty = tailor_min(passes_lower, -ratio * rules->fail_scale);
        /* Of two classes that tie, the higher stands. */
        if (certainty >= best.certainty - TAILOR_TIE_SHARE)
            best = (tailor_verdict){certainty, (int)level};
        passes_lower = ratio;
    }
    return best;
}

int tailor_test_decision(const tailor_test *test)
{
    if (test->stop == TAILOR_STOP_CLASSIFIED)
        return tailor_classify(test).likeliest_class;
    /* Without one scored answer, nobody passes on the strength of the prior. */
    if (test->evidence.count == 0 && test->design->stopping.cut_count > 0)
        return 0;
    return tailor_design_classify(test->design, tailor_test_now(test)->estimate.theta);
}
