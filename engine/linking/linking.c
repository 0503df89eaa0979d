/* The link theta* = A theta + B, under which a* = a / A and b* = A b + B (Kolen and Brennan 2014).
 *
 * The moment methods have closed forms. The curve methods minimise, by Gauss-Newton, the squared
 * gap between the target's curves and the linked source's, weighted by a standard normal density on
 * the target's scale: of the summed expected scores (Stocking and Lord 1983), or of every
 * category's probability (Haebara 1980). An item with a negative slope is scored in reverse for the
 * sum, in which it would otherwise cancel the others. */
#include "tailor/linking.h"

#include "algebra/weighted_moments.h"
#include "calibration/common/binomial.h"

#define SPACING 0.2
#define TOLERANCE 1e-9
enum { HALF_NODES = 20, MOST_STEPS = 200 };

const char *tailor_linking_method_name(tailor_linking_method method)
{
    static const char *const NAMES[TAILOR_LINKING_METHODS] = {
        [TAILOR_LINKING_STOCKING_LORD] = "stocking-lord",
        [TAILOR_LINKING_HAEBARA] = "haebara",
        [TAILOR_LINKING_MEAN_SIGMA] = "mean-sigma",
        [TAILOR_LINKING_MEAN_MEAN] = "mean-mean",
    };
    return (unsigned)method < TAILOR_LINKING_METHODS ? NAMES[method] : NULL;
}

tailor_item tailor_linking_apply(tailor_linking linking, const tailor_item *item)
{
    tailor_item linked = *item;
    linked.slopes[0] /= linking.slope;
    tailor_item_raise(&linked, -linked.slopes[0] * linking.intercept);
    if (!tailor_item_is_uncertain(item))
        return linked;
    double *sd = linked.uncertainty;
    sd[TAILOR_UNCERTAIN_SLOPE] /= fabs(linking.slope);
    sd[TAILOR_UNCERTAIN_ORIGIN] *= fabs(linking.slope);
    sd[TAILOR_UNCERTAIN_PIVOT] = linking.slope * sd[TAILOR_UNCERTAIN_PIVOT] + linking.intercept;
    return linked;
}

tailor_item tailor_linking_reverse(const tailor_item *item)
{
    tailor_item turned = *item;
    turned.slopes[0] = -item->slopes[0];
    for (int k = 0; k + 1 < item->categories; k++)
        turned.intercepts[k] = -item->intercepts[item->categories - 2 - k];
    for (int k = 0; tailor_model_properties_of(item->model)->unordered && k + 1 < item->categories;
         k++)
        turned.scoring[k] = item->scoring[item->categories - 2 - k];
    turned.lower = 1 - item->upper;
    turned.upper = 1 - item->lower;
    turned.uncertainty[TAILOR_UNCERTAIN_LOWER] = item->uncertainty[TAILOR_UNCERTAIN_UPPER];
    turned.uncertainty[TAILOR_UNCERTAIN_UPPER] = item->uncertainty[TAILOR_UNCERTAIN_LOWER];
    return turned;
}

/* The linked source's value less the target's, and its derivative in the source's ability. */
typedef struct {
    double gap, rise;
} difference;

static void differ(tailor_item_pair pair, double theta, double source_theta, difference *out)
{
    tailor_curves source;
    tailor_curves target;
    tailor_item_curves(pair.source, pair.source->slopes[0] * source_theta, &source);
    tailor_item_curves(pair.target, pair.target->slopes[0] * theta, &target);
    for (int k = 0; k < pair.source->categories; k++)
        out[k] = (difference){source.probability[k] - target.probability[k],
                              source.first[k] * pair.source->slopes[0]};
}

static void add_square(tailor_quadratic *model, difference part, double theta)
{
    double weight = exp(-theta * theta / 2) * SPACING / sqrt(2 * M_PI);
    double derivative[] = {part.rise, part.rise * theta};
    model->value -= weight * part.gap * part.gap;
    for (int row = 0; row < 2; row++) {
        model->gradient[row] -= weight * part.gap * derivative[row];
        for (int column = 0; column <= row; column++)
            model->information[row][column] += weight * derivative[row] * derivative[column];
    }
}

/* Minus the loss, where the source's ability is back[0] + back[1] * theta. */
static tailor_quadratic agreement(const tailor_item_pair *pairs, size_t count,
                                  tailor_linking_method method, const double *back)
{
    tailor_quadratic model = {0};
    for (int node = -HALF_NODES; node <= HALF_NODES; node++) {
        double theta = node * SPACING;
        difference total = {0};
        for (size_t i = 0; i < count; i++) {
            difference parts[TAILOR_MAX_CATEGORIES] = {0};
            differ(pairs[i], theta, back[0] + back[1] * theta, parts);
            for (int k = 0; k < pairs[i].source->categories; k++) {
                double score = copysign(tailor_item_category_score(pairs[i].target, k),
                                        pairs[i].target->slopes[0]);
                total.gap += score * parts[k].gap;
                total.rise += score * parts[k].rise;
                if (method == TAILOR_LINKING_HAEBARA)
                    add_square(&model, parts[k], theta);
            }
        }
        if (method == TAILOR_LINKING_STOCKING_LORD)
            add_square(&model, total, theta);
    }
    return model;
}

double tailor_linking_gap(tailor_linking linking, tailor_item_pair pair)
{
    double back[] = {-linking.intercept / linking.slope, 1 / linking.slope};
    return sqrt(fabs(agreement(&pair, 1, TAILOR_LINKING_STOCKING_LORD, back).value)) /
           (pair.source->categories - 1);
}

/* linking comes with the starting values. */
static bool match_curves(const tailor_item_pair *pairs, size_t count, tailor_linking_method method,
                         int free, tailor_linking *linking)
{
    double back[] = {-linking->intercept / linking->slope, 1 / linking->slope};
    tailor_quadratic now = agreement(pairs, count, method, back);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double factor[4];
        double step[2] = {0};
        if (!tailor_quadratic_newton(&now, free, factor, step))
            return false;
        for (int halvings = 0;; halvings++) {
            double share = ldexp(1 / fmax(1, hypot(step[0], step[1])), -halvings);
            if (share * hypot(step[0], step[1]) < TOLERANCE) {
                *linking = (tailor_linking){1 / back[1], -back[0] / back[1]};
                return true;
            }
            double next[] = {back[0] + share * step[0], back[1] + share * step[1]};
            tailor_quadratic then = agreement(pairs, count, method, next);
            if (then.value >= now.value) {
                now = then;
                back[0] = next[0];
                back[1] = next[1];
                break;
            }
        }
    }
    return false;
}

typedef struct {
    tailor_weighted_moments difficulty, slope;
} summary;

static void summarise(summary *sum, const tailor_item *item)
{
    tailor_moments_add(&sum->slope, fabs(item->slopes[0]), 1);
    for (int k = 0; k + 1 < item->categories; k++)
        tailor_moments_add(&sum->difficulty, tailor_item_threshold(item, k), 1);
}

tailor_status tailor_linking_find(const tailor_item_pair *pairs, size_t count,
                                  tailor_linking_method method, bool shift_only,
                                  tailor_linking *out, tailor_error *err)
{
    if ((unsigned)method >= TAILOR_LINKING_METHODS)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the method of linking is unknown");
    summary source = {0};
    summary target = {0};
    for (size_t i = 0; i < count; i++) {
        if (!pairs || !pairs[i].source || !pairs[i].target)
            return tailor_fail(err, TAILOR_ERR_DATA, "pair %zu lacks an item", i + 1);
        if (pairs[i].source->categories != pairs[i].target->categories)
            return tailor_fail(err, TAILOR_ERR_DATA, "pair %zu differs in its categories", i + 1);
        summarise(&source, pairs[i].source);
        summarise(&target, pairs[i].target);
    }
    if (count == 0)
        return tailor_fail(err, TAILOR_ERR_DATA, "linking needs common items");
    double slope = source.slope.sum / target.slope.sum;
    if (method == TAILOR_LINKING_MEAN_SIGMA) {
        double spreads[] = {tailor_moments_sd(source.difficulty),
                            tailor_moments_sd(target.difficulty)};
        if (!shift_only && fmin(spreads[0], spreads[1]) < 1e-6)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "mean-sigma needs common items that differ in difficulty");
        slope = spreads[1] / spreads[0];
    }
    slope = shift_only ? 1 : slope;
    *out = (tailor_linking){slope, tailor_moments_mean(target.difficulty) -
                                       slope * tailor_moments_mean(source.difficulty)};
    bool by_curves = method == TAILOR_LINKING_STOCKING_LORD || method == TAILOR_LINKING_HAEBARA;
    if (!isfinite(out->slope + out->intercept) ||
        (by_curves && !match_curves(pairs, count, method, shift_only ? 1 : 2, out)) ||
        out->slope <= 0)
        return tailor_fail(
            err, TAILOR_ERR_DATA,
            "the common items fit no link: check that their ids name the same items");
    return TAILOR_OK;
}
