/* The expected domain score: sum over items of E(marks | theta), over the sum of their full marks.
 * It is tabulated once, so that a person costs the same in a bank of any size. */
#include "design/design.h"
#include "tailor/scale.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 800 };

struct tailor_domain_curve {
    double lowest, step;
    double share[STEPS + 1];
};

/* Returns the item's full marks. */
static double add_item(tailor_domain_curve *curve, const tailor_item *item)
{
    double marks[TAILOR_MAX_CATEGORIES], full = 0;
    for (int k = 0; k < item->categories; k++) {
        marks[k] = tailor_item_category_score(item, k);
        full = fmax(full, marks[k]);
    }
    for (int node = 0; node <= STEPS; node++) {
        double theta = curve->lowest + node * curve->step;
        tailor_curves curves;
        tailor_item_curves(item, tailor_item_predictor(item, 1, &theta), &curves);
        for (int k = 0; k < item->categories; k++)
            curve->share[node] += marks[k] * curves.probability[k];
    }
    return full;
}

tailor_status tailor_domain_curve_new(const tailor_design *design, tailor_domain_curve **out,
                                      tailor_error *err)
{
    *out = NULL;
    if (!design || design->bank->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the expected percent correct needs a bank of one dimension");
    tailor_domain_curve *curve = calloc(1, sizeof *curve);
    if (!curve)
        return tailor_out_of_memory(err);
    curve->lowest = design->grid.lowest;
    curve->step = (design->grid.highest - design->grid.lowest) / STEPS;
    double full = 0;
    for (tailor_item_id item = 0; item < design->bank->count; item++)
        if (!tailor_design_excludes(design, item))
            full += add_item(curve, tailor_bank_item(design->bank, item));
    for (int node = 0; node <= STEPS; node++)
        curve->share[node] /= full;
    *out = curve;
    return TAILOR_OK;
}

void tailor_domain_curve_free(tailor_domain_curve *curve)
{
    free(curve);
}

double tailor_domain_score(const tailor_domain_curve *curve, double theta)
{
    if (isnan(theta))
        return NAN;
    double place = tailor_clamp((theta - curve->lowest) / curve->step, 0, STEPS);
    int node = place < STEPS ? (int)place : STEPS - 1;
    return curve->share[node] + (place - node) * (curve->share[node + 1] - curve->share[node]);
}
