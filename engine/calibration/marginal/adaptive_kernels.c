/* These are the formulas of engine/model for a single category, across many points at once. */
#include "calibration/marginal/adaptive_kernels.h"

#include "kernels/floats.h"

/* Limits that keep every probability a normal float. */
static const float LOGIT_LIMIT = 30, PROBIT_LIMIT = 11, LEAST_PROBABILITY = 1e-30F;

/* The scratch, line by line. The likelihood is a product too small for a float, so its exponent is
 * kept apart. weights holds its mantissa first, and the posterior in the end. */
typedef struct {
    size_t vectors, dimensions;
    floats *weights, *log_prior, *probability, *theta, *scores;
    float_bits *exponents;
} lines;

static lines lines_of(const tailor_person *person)
{
    size_t vectors = person->rule->points / FLOATS, dimensions = person->rule->dimensions;
    floats *start = (floats *)person->scratch;
    return (lines){vectors,
                   dimensions,
                   .weights = start,
                   .log_prior = start + vectors,
                   .probability = start + 2 * vectors,
                   .exponents = (float_bits *)(start + 3 * vectors),
                   .theta = start + 4 * vectors,
                   .scores = start + (4 + dimensions) * vectors};
}

static void place_points(const tailor_person *person, const lines *at)
{
    size_t n = at->dimensions;
    const floats *nodes = (const floats *)person->rule->nodes;
    const double *precision = person->population->precision;
    for (size_t v = 0; v < at->vectors; v++) {
        const float *factor = person->placement + n;
        floats residuals[TAILOR_MAX_DIMENSIONS],
            log_prior = ((floats *)person->rule->log_weights)[v];
        for (size_t i = 0; i < n; i++) {
            floats theta = floats_of(person->placement[i]);
            for (size_t j = 0; j <= i; j++)
                theta += *factor++ * nodes[j * at->vectors + v];
            at->theta[i * at->vectors + v] = theta;
            residuals[i] = theta - (float)person->mean[i];
            floats pull = residuals[i] * (float)(precision[i * n + i] / 2);
            for (size_t j = 0; j < i; j++)
                pull += residuals[j] * (float)precision[i * n + j];
            log_prior -= pull * residuals[i];
        }
        at->log_prior[v] = log_prior;
        at->weights[v] = floats_of(1);
        at->exponents[v] = (float_bits){0};
    }
}

/* Leaves sign (slopes . theta + intercept) in the probability line. */
static void predict(const lines *at, const tailor_item *item, double intercept, double sign)
{
    floats *z = at->probability;
    float start = (float)(sign * intercept), slope = (float)(sign * item->slopes[0]);
    for (size_t v = 0; v < at->vectors; v++)
        z[v] = start + slope * at->theta[v];
    for (size_t m = 1; m < at->dimensions; m++) {
        slope = (float)(sign * item->slopes[m]);
        for (size_t v = 0; v < at->vectors && slope != 0; v++)
            z[v] += slope * at->theta[m * at->vectors + v];
    }
}

static inline floats odds_of(floats z)
{
    return floats_exp(floats_clamp(z, LOGIT_LIMIT));
}

typedef struct {
    floats above, density;
} normal_point;

/* The tail is the density times Mills's ratio, here a least-squares polynomial that is right to
 * 1e-6 for z up to 12. */
static inline normal_point normal_at(floats z)
{
    static const float MILLS[] = {-0.0766563937F, 0.377265841F,   -0.672483742F,
                                  0.432297319F,   -0.0790268332F, 0.272640198F,
                                  0.298493773F,   0.350817055F,   0.349966764F};
    floats density = floats_exp(-0.5F * z * z) * (float)(M_2_SQRTPI * M_SQRT1_2 / 2);
    floats t = 1 / (1 + 0.35F * floats_max(z, -z)), ratio = {0};
    for (size_t i = 0; i < sizeof MILLS / sizeof *MILLS; i++)
        ratio = (ratio + MILLS[i]) * t;
    return (normal_point){floats_choose(z < 0, 1 - density * ratio, density * ratio), density};
}

/* Each of the next four leaves the category's probability, and in scores the derivative of its
 * logarithm by eta and then by what else it needs.
 *
 * A binary answer or an outer graded category has one boundary. Then: by the asymptotes. */
static void outer_category(const lines *at, const tailor_item_category *cell, floats *scores)
{
    const tailor_item *item = cell->item;
    bool top = cell->category > 0, probit = item->link == TAILOR_PROBIT;
    float sign = top ? 1 : -1, span = (float)(item->upper - item->lower);
    float least = (float)(top ? item->lower : 1 - item->upper);
    predict(at, item, item->intercepts[top ? cell->category - 1 : 0], -sign);
    if (!probit && span == 1 && !cell->asymptotes) {
        for (size_t v = 0; v < at->vectors; v++) {
            floats odds = odds_of(at->probability[v]);
            at->probability[v] = 1 / (1 + odds);
            scores[v] = sign * odds * at->probability[v];
        }
        return;
    }
    for (size_t v = 0; v < at->vectors; v++) {
        floats z = at->probability[v], inside, density;
        if (probit) {
            normal_point point = normal_at(floats_clamp(z, PROBIT_LIMIT));
            inside = point.above;
            density = point.density;
        } else {
            z = odds_of(z);
            inside = 1 / (1 + z);
            density = z * inside * inside;
        }
        at->probability[v] = least + span * inside;
        floats signed_reciprocal = sign / at->probability[v];
        scores[v] = span * density * signed_reciprocal;
        if (cell->asymptotes) {
            scores[(top ? 1 : 2) * at->vectors + v] = (1 - inside) * signed_reciprocal;
            scores[(top ? 2 : 1) * at->vectors + v] = inside * signed_reciprocal;
        }
    }
}

/* Then: by the category's own boundary. P = F(z) (1 - F(z')) (1 - 1 / ratio) does not cancel. */
static void middle_logistic(const lines *at, const tailor_item_category *cell, floats *scores)
{
    float ratio = cell->ratio, width = 1 / (ratio - 1);
    predict(at, cell->item, cell->item->intercepts[cell->category - 1], -1);
    for (size_t v = 0; v < at->vectors; v++) {
        floats odds = odds_of(at->probability[v]), next = 1 + odds * ratio;
        floats both = 1 / ((1 + odds) * next), missed = odds * both * next;
        at->probability[v] = odds * both * (ratio - 1);
        scores[v] = missed - (1 + odds) * both;
        scores[at->vectors + v] = missed + width;
    }
}

static void middle_normal(const lines *at, const tailor_item_category *cell, floats *scores)
{
    const double *intercepts = cell->item->intercepts + cell->category - 1;
    float half = (float)(intercepts[0] - intercepts[1]) / 2;
    predict(at, cell->item, intercepts[0] - half, 1);
    for (size_t v = 0; v < at->vectors; v++) {
        /* Subtract in the tail where both terms are small. */
        floats middle = at->probability[v], distance = floats_max(middle, -middle);
        normal_point near = normal_at(floats_clamp(distance - half, PROBIT_LIMIT));
        normal_point far = normal_at(floats_clamp(distance + half, PROBIT_LIMIT + 1));
        at->probability[v] = floats_max(near.above - far.above, floats_of(LEAST_PROBABILITY));
        floats reciprocal = 1 / at->probability[v];
        floats at_near = near.density * reciprocal, at_far = far.density * reciprocal;
        scores[at->vectors + v] = floats_choose(middle > 0, at_far, at_near);
        scores[v] = floats_choose(middle > 0, at_far - at_near, at_near - at_far);
    }
}

/* Then: by each step. */
static void partial_credit(const lines *at, const tailor_item_category *cell, floats *scores)
{
    const tailor_item *item = cell->item;
    predict(at, item, 0, 1);
    for (size_t v = 0; v < at->vectors; v++) {
        floats terms[TAILOR_MAX_CATEGORIES], highest = terms[0] = floats_of(0), total = {0};
        for (int k = 1; k < item->categories; k++) {
            terms[k] = terms[k - 1] + at->probability[v] + (float)item->intercepts[k - 1];
            highest = floats_max(highest, terms[k]);
        }
        for (int k = 0; k < item->categories; k++) {
            terms[k] = floats_exp(floats_clamp(terms[k] - highest, 2 * LOGIT_LIMIT));
            total += terms[k];
        }
        floats reciprocal = 1 / total, beyond = {0}, by_eta = {0};
        for (int k = item->categories - 1; k > 0; k--) {
            beyond += terms[k] * reciprocal;
            by_eta += scores[(size_t)k * at->vectors + v] = (float)(cell->category >= k) - beyond;
        }
        at->probability[v] = terms[cell->category] * reciprocal;
        scores[v] = by_eta;
    }
}

static bool is_middle(const tailor_item_category *cell)
{
    return cell->category > 0 && cell->category < cell->item->categories - 1;
}

static void multiply_in(const lines *at)
{
    enum { MANTISSA_BITS = 23, BIAS = 127 };
    for (size_t v = 0; v < at->vectors; v++) {
        float_bits bits = (float_bits)(at->weights[v] * at->probability[v]);
        at->exponents[v] += (bits >> MANTISSA_BITS) - BIAS;
        at->weights[v] = (floats)((bits & ((1 << MANTISSA_BITS) - 1)) | BIAS << MANTISSA_BITS);
    }
}

/* Turns the weights into the posterior, and returns the logarithm of their total. */
static double normalise(const lines *at)
{
    int32_t reference = at->exponents[0][0];
    floats highest = floats_of(-INFINITY), total = {0};
    for (size_t v = 0; v < at->vectors; v++) {
        at->log_prior[v] +=
            (float)M_LN2 * __builtin_convertvector(at->exponents[v] - reference, floats);
        highest = floats_max(highest, at->log_prior[v]);
    }
    float peak = floats_highest(highest);
    for (size_t v = 0; v < at->vectors; v++) {
        at->weights[v] *= floats_exp(floats_max(at->log_prior[v] - peak, floats_of(-40)));
        total += at->weights[v];
    }
    float sum = floats_sum(total);
    for (size_t v = 0; v < at->vectors; v++)
        at->weights[v] *= 1 / sum;
    return M_LN2 * reference + peak + logf(sum);
}

static double integrate(const tailor_person *person, bool keep)
{
    lines at = lines_of(person);
    place_points(person, &at);
    floats *scores = at.scores;
    for (size_t i = 0; i < person->answers; i++) {
        const tailor_item_category *cell = &person->all_cells[person->cells[i]];
        if (tailor_model_of(cell->item)->adjacent)
            partial_credit(&at, cell, scores);
        else if (!is_middle(cell))
            outer_category(&at, cell, scores);
        else if (cell->item->link == TAILOR_LOGIT)
            middle_logistic(&at, cell, scores);
        else
            middle_normal(&at, cell, scores);
        multiply_in(&at);
        if (keep)
            scores += tailor_cell_lines(cell->item) * at.vectors;
    }
    double volume = 1;
    for (size_t m = 0; m < at.dimensions; m++)
        volume *= person->placement[at.dimensions + m * (m + 3) / 2];
    return normalise(&at) + log(volume) + person->population->log_constant;
}

static double sum_of_products(const lines *at, const floats *left, const floats *right)
{
    floats sum = {0};
    for (size_t v = 0; v < at->vectors; v++)
        sum += left[v] * right[v];
    return floats_sum(sum);
}

static double moments(const tailor_person *person, double *first, double *second)
{
    lines at = lines_of(person);
    for (size_t i = 0; i < at.dimensions; i++) {
        floats sum = {0};
        for (size_t v = 0; v < at.vectors; v++)
            sum += at.probability[v] =
                at.weights[v] * (at.theta[i * at.vectors + v] - person->placement[i]);
        first[i] = floats_sum(sum);
        for (size_t j = 0; j <= i; j++)
            second[i * at.dimensions + j] =
                sum_of_products(&at, at.probability, at.theta + j * at.vectors) -
                first[i] * person->placement[j];
    }
    return 1 / sum_of_products(&at, at.weights, at.weights);
}

static void add_gradient(const tailor_person *person, double weight, double *gradient)
{
    lines at = lines_of(person);
    const floats *scores = at.scores;
    for (size_t i = 0; i < person->answers; i++) {
        const tailor_item_category *cell = &person->all_cells[person->cells[i]];
        double *slopes = gradient + cell->offset, *own = slopes + at.dimensions;
        floats sum = {0};
        for (size_t v = 0; v < at.vectors; v++)
            sum += at.probability[v] = at.weights[v] * scores[v];
        for (size_t m = 0; m < at.dimensions; m++)
            slopes[m] += weight * sum_of_products(&at, at.probability, at.theta + m * at.vectors);
        double by_eta = weight * floats_sum(sum);
        if (tailor_model_of(cell->item)->adjacent) {
            for (size_t k = 1; k < (size_t)cell->item->categories; k++)
                own[k - 1] += weight * sum_of_products(&at, at.weights, scores + k * at.vectors);
        } else if (is_middle(cell)) {
            double by_own = weight * sum_of_products(&at, at.weights, scores + at.vectors);
            own[cell->category - 1] += by_own;
            own[cell->category] += by_eta - by_own;
        } else {
            own[cell->category > 0 ? cell->category - 1 : 0] += by_eta;
            for (size_t side = 1; side <= 2 && cell->asymptotes; side++)
                own[side] += weight * sum_of_products(&at, at.weights, scores + side * at.vectors);
        }
        scores += tailor_cell_lines(cell->item) * at.vectors;
    }
}

/* z = TAIL logit(u) + CORE (2u - 1) is close to the normal quantile, a little wider and with
 * heavier tails, so that the integrand vanishes on the cube's faces as a lattice rule needs. */
static void map_lattice(const float *cube, const float *shift, const tailor_quadrature *out)
{
    const float tail = 0.52F, core = 0.45F, edge = 1e-7F;
    size_t vectors = out->points / FLOATS;
    for (size_t v = 0; v < vectors; v++) {
        floats stretch = floats_of(1 / (float)out->points);
        for (size_t m = 0; m < out->dimensions; m++) {
            floats u = ((const floats *)cube)[m * vectors + v] + shift[m];
            u = floats_choose(u >= 1, u - 1, u);
            floats rest = floats_max(1 - u, floats_of(edge));
            u = floats_max(u, floats_of(edge));
            floats both = 1 / (u * rest);
            ((floats *)out->nodes)[m * vectors + v] =
                tail * floats_log(u * u * both) + core * (u - rest);
            stretch *= tail * both + 2 * core;
        }
        ((floats *)out->log_weights)[v] = floats_log(floats_min(stretch, floats_of(1e30F)));
    }
}

const tailor_adaptive_kernels TAILOR_KERNEL(tailor_adaptive_kernel_table) = {
    integrate, moments, add_gradient, map_lattice};
