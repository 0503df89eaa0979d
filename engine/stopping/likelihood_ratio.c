/* Wald's sequential probability ratio test (Reckase 1983): pass a cut c when
 * log L(c + d) - log L(c - d) reaches log((1 - beta) / alpha), and fail it at
 * log(beta / (1 - alpha)), where d is the indifference. The generalised likelihood ratio (Bartroff,
 * Finkelman and Lai 2008) compares the highest L above c + d with the highest below c - d. With
 * several cuts, a class is decided when the cuts on both sides of it are. */
#include "stopping/stopping.h"

double tailor_ratio_certainty(double alpha, double beta)
{
    return log((1 - beta) / alpha);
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

/* The log-likelihood ratio of passing a cut to failing it. */
static double log_ratio(const tailor_evidence *evidence, bool generalised, double low, double high)
{
    double below = log_likelihood_at(evidence, low), above = log_likelihood_at(evidence, high);
    if (generalised)
        raise_to_peaks(evidence, low, high, &below, &above);
    return above - below;
}

static tailor_verdict verdict(const tailor_evidence *evidence, bool generalised,
                              double indifference)
{
    const tailor_stopping_rules *rules = &evidence->design->stopping;
    tailor_verdict best = {-INFINITY, 0};
    double passes_lower = INFINITY;
    for (size_t level = 0; level <= rules->cut_count; level++) {
        double ratio = -INFINITY;
        if (level < rules->cut_count)
            ratio = log_ratio(evidence, generalised, rules->cuts[level] - indifference,
                              rules->cuts[level] + indifference);
        double certainty = tailor_min(passes_lower, -ratio * rules->fail_scale);
        /* Of two classes that tie, the higher stands. */
        if (certainty >= best.certainty - TAILOR_TIE_SHARE)
            best = (tailor_verdict){certainty, (int)level};
        passes_lower = ratio;
    }
    return best;
}

static tailor_verdict sprt_verdict(const tailor_test_state *state, double indifference)
{
    return verdict(state->evidence, false, indifference);
}

static tailor_verdict glr_verdict(const tailor_test_state *state, double indifference)
{
    return verdict(state->evidence, true, indifference);
}

const tailor_classifier_descriptor tailor_classifier_sprt = {
    .id = TAILOR_CLASSIFY_SPRT,
    .is_likelihood_ratio = true,
    .verdict = sprt_verdict,
};

const tailor_classifier_descriptor tailor_classifier_glr = {
    .id = TAILOR_CLASSIFY_GLR,
    .is_likelihood_ratio = true,
    .verdict = glr_verdict,
};
