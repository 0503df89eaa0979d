/* D-optimality (Segall 1996) and A-optimality (van der Linden 1999), for several traits.
 *
 * An item with slopes a, and information w about its linear predictor, adds w a a' to the
 * precision, whose inverse is S. That multiplies the precision's determinant by 1 + w a'Sa, and
 * lowers the trace of S by w |Sa|^2 / (1 + w a'Sa). Both rise with w, which is the costly part, so
 * the most that w can be gives an upper bound. With one trait, both rank items as information
 * does. */
#include "estimation/traits.h"
#include "model/model.h"
#include "selection/criteria/criteria.h"

/* The matrix's scratch columns hold each item's a'Sa and |Sa|^2. */
enum { QUADRATIC_FORM, SQUARED_NORM };

typedef double objective(const tailor_curve_matrix *matrix, size_t position, double information);

static double rise_in_determinant(const tailor_curve_matrix *matrix, size_t position,
                                  double information)
{
    return information * matrix->columns[QUADRATIC_FORM][position];
}

static double fall_in_trace(const tailor_curve_matrix *matrix, size_t position, double information)
{
    return information * matrix->columns[SQUARED_NORM][position] /
           (1 + information * matrix->columns[QUADRATIC_FORM][position]);
}

static inline void bound_bank(const tailor_situation *now, tailor_curve_matrix *matrix,
                              objective *value)
{
    const tailor_bank *bank = matrix->design->bank;
    int size = bank->dimensions;
    tailor_matrix covariance;
    tailor_traits_uncertainty(now->evidence, now->aim, covariance.at);
    for (size_t i = 0; i < bank->count; i++) {
        const tailor_item *item = &bank->items[i];
        double form = 0, norm = 0;
        for (int row = 0; row < size; row++) {
            double product = 0;
            for (int column = 0; column < size; column++)
                product += covariance.at[row * size + column] * item->slopes[column];
            form += product * item->slopes[row];
            norm += product * product;
        }
        size_t position = matrix->position[i];
        matrix->columns[QUADRATIC_FORM][position] = form;
        matrix->columns[SQUARED_NORM][position] = norm;
        matrix->values[position] = value(matrix, position, tailor_item_most_information(item));
    }
}

static double information_at_aim(const tailor_situation *now, tailor_item_id id)
{
    const tailor_bank *bank = now->evidence->design->bank;
    const tailor_item *item = &bank->items[id];
    tailor_curves curves;
    tailor_item_curves(item, tailor_item_predictor(item, bank->dimensions, now->aim), &curves);
    return tailor_curves_information(&curves, item->categories);
}

static void bound_determinants(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    bound_bank(now, matrix, rise_in_determinant);
}

static double exact_determinant(const tailor_situation *now, const tailor_curve_matrix *matrix,
                                tailor_item_id item)
{
    return rise_in_determinant(matrix, matrix->position[item], information_at_aim(now, item));
}

static void bound_traces(const tailor_situation *now, tailor_curve_matrix *matrix)
{
    bound_bank(now, matrix, fall_in_trace);
}

static double exact_trace(const tailor_situation *now, const tailor_curve_matrix *matrix,
                          tailor_item_id item)
{
    return fall_in_trace(matrix, matrix->position[item], information_at_aim(now, item));
}

const tailor_criterion tailor_criterion_d_optimal = {
    .phrase = "greatest determinant",
    .several_traits = true,
    .for_one_trait = &tailor_criterion_information,
    .score_bank = bound_determinants,
    .exact_value = exact_determinant,
};

const tailor_criterion tailor_criterion_a_optimal = {
    .phrase = "least total variance",
    .several_traits = true,
    .for_one_trait = &tailor_criterion_information,
    .score_bank = bound_traces,
    .exact_value = exact_trace,
};
