#include "selection/criteria.h"

#include "estimation/posterior.h"
#include "estimation/traits.h"

#include <math.h>

typedef void criterion_function(const tailor_situation *now, const tailor_item_id *items,
                                size_t count, double *values);

/* The mean of the thresholds stands for a rating item's difficulty. */
static double difficulty(const tailor_item *item)
{
    double total = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        total += tailor_item_threshold(item, k);
    return total / (item->categories - 1);
}

double tailor_criterion_at(const tailor_design *design, tailor_item_id item, double theta)
{
    const tailor_item *model = &design->bank->items[item];
    if (design->selection.criterion == TAILOR_SELECT_NEAREST)
        return -fabs(difficulty(model) - theta);
    return tailor_item_information(model, theta);
}

static void score_pointwise(const tailor_situation *now, const tailor_item_id *items, size_t count,
                            double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = tailor_criterion_at(now->evidence->design, items[i], *now->aim);
}

/* Weighs the grid by the posterior or by the likelihood, as the criterion asks; returns the mass.
 */
static double weigh(tailor_evidence *evidence)
{
    tailor_criterion criterion = evidence->design->selection.criterion;
    bool with_prior =
        criterion == TAILOR_SELECT_POSTERIOR_INFORMATION || criterion == TAILOR_SELECT_POSTERIOR_KL;
    const double *log_prior = with_prior ? evidence->log_prior : evidence->design->grid.zeros;
    return tailor_posterior_weigh(evidence, log_prior).mass;
}

/* Veerkamp and Berger (1997), van der Linden (1998): the weighted mean of the information. */
static void score_mean_information(const tailor_situation *now, const tailor_item_id *items,
                                   size_t count, double *values)
{
    tailor_evidence *evidence = now->evidence;
    double scale = 1 / weigh(evidence);
    for (size_t i = 0; i < count; i++) {
        const double *row =
            tailor_tables_get(&evidence->tables, TAILOR_TABLE_INFORMATION, items[i]);
        values[i] =
            scale * evidence->kernels->dot(row, evidence->weights, evidence->design->grid.nodes);
    }
}

/* Chang and Ying (1996): the weighted mean over theta of the sum of
 * P(k | aim) log(P(k | aim) / P(k | theta)). */
static void score_divergence(const tailor_situation *now, const tailor_item_id *items, size_t count,
                             double *values)
{
    tailor_evidence *evidence = now->evidence;
    const tailor_design *design = evidence->design;
    size_t nodes = design->grid.nodes;
    tailor_stencil at_aim = tailor_grid_stencil(&design->grid, *now->aim);
    /* One dot product with these gives a row's value at the aim less its mean. */
    double *contrast = evidence->scratch, scale = -1 / weigh(evidence);
    for (size_t q = 0; q < nodes; q++)
        contrast[q] = scale * evidence->weights[q];
    for (size_t i = 0; i < TAILOR_STENCIL; i++)
        contrast[at_aim.first + i] += at_aim.weights[i];

    for (size_t i = 0; i < count; i++) {
        tailor_tables *tables = &evidence->tables;
        const double *logs = tailor_tables_get(tables, TAILOR_TABLE_LOG_PROBABILITY, items[i]);
        const double *chances = tailor_tables_get(tables, TAILOR_TABLE_PROBABILITY, items[i]);
        size_t categories = design->first_category[items[i] + 1] - design->first_category[items[i]];
        double left = 1, total = 0;
        for (size_t k = categories; k-- > 0;) {
            double chance = k ? tailor_stencil_apply(&at_aim, chances + k * nodes) : left;
            total += chance * evidence->kernels->dot(logs + k * nodes, contrast, nodes);
            left -= chance;
        }
        values[i] = total;
    }
}

/* Owen (1975): the least expected posterior variance, which is the greatest expected drop. */
static void score_gain(const tailor_situation *now, const tailor_item_id *items, size_t count,
                       double *values)
{
    double mass = tailor_posterior_prepare_gain(now->evidence).mass;
    for (size_t i = 0; i < count; i++)
        values[i] = tailor_posterior_gain(now->evidence, mass, items[i]);
}

static void score_at_random(const tailor_situation *now, const tailor_item_id *items, size_t count,
                            double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = tailor_random_uniform(now->stream, items[i]);
}

/* Segall (1996), van der Linden (1999). An item adds w a a' to the precision, whose inverse is S.
 * That multiplies its determinant by 1 + w a'Sa, and lowers S's trace by w |Sa|^2 / (1 + w a'Sa).
 */
static void score_optimal(const tailor_situation *now, const tailor_item_id *items, size_t count,
                          double *values)
{
    const tailor_design *design = now->evidence->design;
    int size = design->bank->dimensions;
    tailor_matrix covariance;
    tailor_traits_uncertainty(now->evidence, now->aim, covariance.at);
    for (size_t i = 0; i < count; i++) {
        const tailor_item *item = &design->bank->items[items[i]];
        double along = 0, square = 0;
        for (int m = 0; m < size; m++) {
            double product =
                tailor_item_predictor(item, size, &covariance.at[(size_t)m * (size_t)size]);
            along += product * item->slopes[m];
            square += product * product;
        }
        tailor_curves curves;
        tailor_item_curves(item, tailor_item_predictor(item, size, now->aim), &curves);
        double weight = tailor_curves_information(&curves, item->categories);
        values[i] = design->selection.criterion == TAILOR_SELECT_D_OPTIMAL
                        ? weight * along
                        : weight * square / (1 + weight * along);
    }
}

void tailor_criterion_score(const tailor_situation *now, const tailor_item_id *items, size_t count,
                            double *values)
{
    static criterion_function *const CRITERIA[] = {
        [TAILOR_SELECT_INFORMATION] = score_pointwise,
        [TAILOR_SELECT_NEAREST] = score_pointwise,
        [TAILOR_SELECT_LIKELIHOOD_INFORMATION] = score_mean_information,
        [TAILOR_SELECT_POSTERIOR_INFORMATION] = score_mean_information,
        [TAILOR_SELECT_KL] = score_divergence,
        [TAILOR_SELECT_POSTERIOR_KL] = score_divergence,
        [TAILOR_SELECT_VARIANCE] = score_gain,
        [TAILOR_SELECT_RANDOM] = score_at_random,
        [TAILOR_SELECT_CUT] = score_pointwise,
        [TAILOR_SELECT_D_OPTIMAL] = score_optimal,
        [TAILOR_SELECT_A_OPTIMAL] = score_optimal,
    };
    CRITERIA[now->evidence->design->selection.criterion](now, items, count, values);
}
