/* The 95% likelihood-ratio interval (Wilks 1938): the abilities at which
 *
 *     2 (max l - l(theta)) <= 3.84,
 *
 * the 95th percentile of chi-square with one degree of freedom. l is the log-likelihood, plus the
 * log prior where the estimator has one, and with several traits is maximised over the others.
 * Where l is quadratic this is the estimate +- 1.96 SE; unlike that, it stays right at a bound and
 * under guessing. Should the set have gaps, the interval spans them. */
#include "estimation/interval.h"

#include "estimation/traits.h"

#include <math.h>

static const double DROP = 3.841458820694124 / 2;
static const double TOLERANCE = 1e-5;
/* With several traits each height takes a maximisation, and the profile is smoother. */
enum { SCAN_STEPS = 64, PROFILE_SCAN_STEPS = 8 };

typedef struct {
    const tailor_evidence *evidence;
    int trait;
    double theta[TAILOR_MAX_DIMENSIONS]; /* where the other traits last peaked */
} curve;

static double height_at(curve *of, double theta)
{
    const tailor_evidence *evidence = of->evidence;
    if (evidence->design->bank->dimensions > 1) {
        of->theta[of->trait] = theta;
        return tailor_traits_height(evidence, of->trait, of->theta);
    }
    double z = tailor_uses_prior(&evidence->design->scoring)
                   ? (theta - evidence->prior_mean) / evidence->prior_sd
                   : 0;
    return tailor_evidence_log_likelihood(evidence, theta) - z * z / 2;
}

/* Golden-section search. */
static double peak_between(curve *of, double low, double high)
{
    const double ratio = (sqrt(5) - 1) / 2;
    double inner = low + ratio * (high - low), inner_height = height_at(of, inner);
    /* The height is flat at its peak, so the place need not be as exact. */
    while (fabs(high - low) > 100 * TOLERANCE) {
        double probe = high - ratio * (high - low), probe_height = height_at(of, probe);
        if (probe_height > inner_height) {
            high = inner;
            inner = probe;
            inner_height = probe_height;
        } else {
            low = high;
            high = probe;
        }
    }
    return inner;
}

/* The outermost ability, coming from the bound, whose height reaches the level. */
static double end_towards(curve *of, double bound, double peak, double level, double step)
{
    if (height_at(of, bound) >= level)
        return -copysign(INFINITY, step);
    double outside = bound, inside = peak;
    for (int i = 1; i < (peak - bound) / step; i++) {
        if (height_at(of, bound + i * step) >= level) {
            inside = bound + i * step;
            break;
        }
        outside = bound + i * step;
    }
    while (fabs(inside - outside) > TOLERANCE) {
        double middle = (inside + outside) / 2;
        *(height_at(of, middle) >= level ? &inside : &outside) = middle;
    }
    return inside;
}

tailor_interval tailor_evidence_interval(const tailor_evidence *evidence,
                                         const tailor_profile *profile, int trait)
{
    const tailor_design *design = evidence->design;
    if (!tailor_answers_measure(design->bank, evidence->answers, evidence->count, trait))
        return (tailor_interval){NAN, NAN};
    curve of = {.evidence = evidence, .trait = trait};
    memcpy(of.theta, profile->theta, (size_t)profile->dimensions * sizeof *of.theta);
    double lowest = design->grid.lowest, highest = design->grid.highest;
    int steps = profile->dimensions > 1 ? PROFILE_SCAN_STEPS : SCAN_STEPS;
    double step = (highest - lowest) / steps;

    /* Only ML and MAP estimates are themselves the peak. */
    double estimate = profile->theta[trait], best = estimate, top = height_at(&of, estimate);
    for (int i = 0; i <= steps; i++) {
        double height = height_at(&of, lowest + i * step);
        if (height > top) {
            top = height;
            best = lowest + i * step;
        }
    }
    double peak = peak_between(&of, fmax(lowest, best - step), fmin(highest, best + step));
    double level = fmax(top, height_at(&of, peak)) - DROP;
    double low = end_towards(&of, lowest, peak, level, step);
    double high = end_towards(&of, highest, peak, level, -step);
    return (tailor_interval){fmin(low, estimate), fmax(high, estimate)};
}
