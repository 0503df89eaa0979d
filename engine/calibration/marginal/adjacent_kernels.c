/* With step j's logit at w_j a theta + d_j, these models are exponential families whose statistics
 * say which steps were passed. If n people are at a node, r_j of them passed step j and S_j is the
 * probability of that, the gradient for d_j is the sum over nodes of r_j - n S_j, and the
 * information between d_j and an earlier d_l is that of n S_j (1 - S_l). The steps' slopes w_j a
 * bring in a factor of theta each, and the chain rule gives a and the w_j. */
#include "calibration/marginal/adjacent_kernels.h"

#include "kernels/vector.h"
#include "model/model.h"

enum { MOST_STEPS = TAILOR_MAX_CATEGORIES - 1, MOST_PAIRS = MOST_STEPS * (MOST_STEPS + 1) / 2 };

/* Sets each category's logit less the highest, and its exponential. Returns the sum of those. */
static inline vector find_odds(const tailor_item *item, vector theta, vector *logits, vector *odds)
{
    vector eta = theta * item->slopes[0], highest = {0}, total = {0};
    logits[0] = highest;
    for (int k = 1; k < item->categories; k++) {
        logits[k] = logits[k - 1] + tailor_step_weight(item, k - 1) * eta + item->intercepts[k - 1];
        highest = vector_max(highest, logits[k]);
    }
    for (int k = 0; k < item->categories; k++) {
        logits[k] = vector_max(logits[k] - highest, vector_of(log(TAILOR_TINY)));
        total += odds[k] = vector_exp(logits[k]);
    }
    return total;
}

static void tabulate(const tailor_item *item, const double *theta, size_t nodes, float *out)
{
    for (size_t q = 0; q < nodes; q += LANES) {
        vector logits[TAILOR_MAX_CATEGORIES], odds[TAILOR_MAX_CATEGORIES];
        vector log_total = vector_log(find_odds(item, vector_load(theta + q), logits, odds));
        for (size_t k = 0; k < (size_t)item->categories; k++) {
            vector line = logits[k] - log_total;
            for (size_t lane = 0; lane < LANES; lane++)
                out[k * nodes + q + lane] = (float)line[lane];
        }
    }
}

/* The last index is the power of theta. Pairs run from the top step down. */
typedef struct {
    vector residuals[MOST_STEPS][2], covariances[MOST_PAIRS][3];
} step_sums;

static void add_nodes(const tailor_item *item, const tailor_node_counts *counts, size_t first,
                      step_sums *sums)
{
    vector logits[TAILOR_MAX_CATEGORIES], odds[TAILOR_MAX_CATEGORIES];
    vector theta = vector_load(counts->theta + first), square = theta * theta;
    vector scale = 1 / find_odds(item, theta, logits, odds), people = {0};
    size_t categories = (size_t)item->categories, pair = 0;
    for (size_t k = 0; k < categories; k++)
        people += vector_load(counts->counts + k * counts->nodes + first);
    vector passed = {0}, expected = {0};
    for (size_t j = categories - 1; j-- > 0;) {
        passed += vector_load(counts->counts + (j + 1) * counts->nodes + first);
        expected += people * odds[j + 1] * scale;
        sums->residuals[j][0] += passed - expected;
        sums->residuals[j][1] += (passed - expected) * theta;
        vector below = {0};
        for (size_t l = 0; l <= j; l++, pair++) {
            below += odds[l] * scale;
            vector covariance = expected * below;
            sums->covariances[pair][0] += covariance;
            sums->covariances[pair][1] += covariance * theta;
            sums->covariances[pair][2] += covariance * square;
        }
    }
}

/* A step's logit changes with a parameter by factor times a power of theta. */
typedef struct {
    int parameter, power;
    double factor;
} dependence;

static int list_dependences(const tailor_item *item, int step, dependence *out)
{
    out[0] = (dependence){0, 1, tailor_step_weight(item, step)};
    out[1] = (dependence){1 + step, 0, 1};
    out[2] = (dependence){item->categories + step, 1, item->slopes[0]};
    return tailor_model_of(item)->unordered ? 3 : 2;
}

static void add_pair(const tailor_item *item, int step, int earlier, const vector *covariances,
                     tailor_item_derivatives *out)
{
    double moments[] = {vector_sum(covariances[0]), vector_sum(covariances[1]),
                        vector_sum(covariances[2])};
    dependence left[3], right[3];
    int count = list_dependences(item, step, left);
    list_dependences(item, earlier, right);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            double part =
                left[i].factor * right[j].factor * moments[left[i].power + right[j].power];
            out->information[left[i].parameter * out->size + right[j].parameter] += part;
            if (earlier != step)
                out->information[right[j].parameter * out->size + left[i].parameter] += part;
        }
}

static void differentiate(const tailor_item *item, const tailor_node_counts *counts,
                          tailor_item_derivatives *out)
{
    size_t steps = (size_t)item->categories - 1, size = (size_t)tailor_parameter_count(item, 1);
    step_sums sums;
    memset(sums.residuals, 0, steps * sizeof *sums.residuals);
    memset(sums.covariances, 0, steps * (steps + 1) / 2 * sizeof *sums.covariances);
    for (size_t first = 0; first < counts->nodes; first += LANES)
        add_nodes(item, counts, first, &sums);
    out->size = (int)size;
    memset(out->gradient, 0, size * sizeof *out->gradient);
    memset(out->information, 0, size * size * sizeof *out->information);
    for (int step = item->categories - 2, pair = 0; step >= 0; step--) {
        dependence on[3];
        for (int i = list_dependences(item, step, on); i-- > 0;)
            out->gradient[on[i].parameter] +=
                on[i].factor * vector_sum(sums.residuals[step][on[i].power]);
        for (int earlier = 0; earlier <= step; earlier++)
            add_pair(item, step, earlier, sums.covariances[pair++], out);
    }
}

const tailor_adjacent_kernels TAILOR_KERNEL(tailor_adjacent_kernel_table) = {tabulate,
                                                                             differentiate};
