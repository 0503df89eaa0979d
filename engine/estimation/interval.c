/* The 95% likelihood-ratio interval (Wilks 1938): the abilities at which
 *
 *     2 (max l - l(theta)) <= 3.84,
 *
 * the 95th percentile of chi-square with one degree of freedom. l is the log-likelihood, plus the
 * log prior where the estimator has one, and with several traits is maximised over the others.
 * Where l is quadratic this is the estimate +- 1.96 SE; unlike that, it stays right at a bound and
 * under guessing. Should the set have gaps, the interval spans them. An error in the bank's scale
 * widens each side as it would a normal interval. */
#include "estimation/interval.h"

#include "estimation/traits.h"

#include <math.h>
#include <stddef.h>

static const double DROP = 3.841458820694124 / 2;
static const double TOLERANCE = 1e-5;
/* With several traits each height takes a maximisation, and the profile is smoother. A concave one
 * needs only its bounds. */
enum { SCAN_STEPS = 64, PROFILE_SCAN_STEPS = 8, MOST_PROBES = 100 };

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

typedef struct {
    double theta, height;
} point;

static point point_at(curve *of, double theta)
{
    return (point){theta, height_at(of, theta)};
}

/* Negative inside the interval. It is linear in theta where the height is quadratic. */
static double excess(double top, point at)
{
    return sqrt(fmax(0, top - at.height)) - sqrt(DROP);
}

/* The end between two points, by the Illinois form of false position (Dowell and Jarratt 1971). */
static double end_between(curve *of, double top, point inside, point outside)
{
    double ends[] = {inside.theta, outside.theta};
    double excesses[] = {excess(top, inside), excess(top, outside)};
    for (int i = 0, moved = -1; i < MOST_PROBES && fabs(ends[1] - ends[0]) > TOLERANCE; i++) {
        double share = isfinite(excesses[1]) ? excesses[0] / (excesses[0] - excesses[1]) : 0.5;
        point probe = point_at(of, ends[0] + share * (ends[1] - ends[0]));
        double own = excess(top, probe);
        if (fabs(own) < TOLERANCE / 10)
            return probe.theta;
        int side = own > 0 ? 1 : 0;
        if (side == moved)
            excesses[1 - side] /= 2;
        ends[side] = probe.theta;
        excesses[side] = own;
        moved = side;
    }
    return ends[0];
}

/* The outermost ability that is inside, coming along the scan from one of its bounds. */
static double end_from(curve *of, const point *bound, int steps, ptrdiff_t direction, point peak)
{
    if (excess(peak.height, *bound) <= 0)
        return direction > 0 ? -INFINITY : INFINITY;
    const point *outside = bound;
    for (int i = 1; i < steps && (peak.theta - outside[direction].theta) * (double)direction > 0;
         i++) {
        if (excess(peak.height, outside[direction]) <= 0)
            return end_between(of, peak.height, outside[direction], *outside);
        outside += direction;
    }
    return end_between(of, peak.height, peak, *outside);
}

/* The peak that lies within a step of the best point so far. */
static point peak_near(curve *of, point best, double step)
{
    const tailor_design *design = of->evidence->design;
    point peak;
    if (design->bank->dimensions > 1) {
        of->theta[of->trait] = best.theta;
        peak.height = tailor_traits_height(of->evidence, TAILOR_NO_TRAIT, of->theta);
        peak.theta = of->theta[of->trait];
    } else {
        peak = point_at(of, peak_between(of, fmax(design->grid.lowest, best.theta - step),
                                         fmin(design->grid.highest, best.theta + step)));
    }
    return peak.height > best.height ? peak : best;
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
    int steps = SCAN_STEPS;
    if (profile->dimensions > 1)
        steps = tailor_traits_may_have_several_peaks(evidence) ? PROFILE_SCAN_STEPS : 1;
    double step = (highest - lowest) / steps;

    /* Only ML and MAP estimates are themselves the peak. */
    double estimate = profile->theta[trait];
    point scan[SCAN_STEPS + 1], best = point_at(&of, tailor_clamp(estimate, lowest, highest));
    curve at_best = of;
    for (int i = 0; i <= steps; i++) {
        scan[i] = point_at(&of, i < steps ? lowest + i * step : highest);
        if (scan[i].height > best.height) {
            best = scan[i];
            at_best = of;
        }
    }
    point peak = peak_near(&at_best, best, step);
    of = at_best;
    double low = end_from(&of, scan, steps, 1, peak);
    double high = end_from(&at_best, scan + steps, steps, -1, peak);
    double widening = 2 * DROP * tailor_scale_variance(design->bank->scale_error, estimate);
    if (widening > 0) {
        low = peak.theta - sqrt(pow(low - peak.theta, 2) + widening);
        high = peak.theta + sqrt(pow(high - peak.theta, 2) + widening);
    }
    return (tailor_interval){fmin(low, estimate), fmax(high, estimate)};
}
