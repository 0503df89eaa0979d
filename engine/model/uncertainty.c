/* What an item's uncertainty does to a test.
 *
 * Each item is answered once, and the errors of different items are independent, so an answer's
 * probability is the item's curve averaged over what its parameters may be: the expected response
 * function (Mislevy, Wingersky and Sheehan 1994). With a normal error of variance v in the
 * predictor, that is the same curve with its slope and intercepts divided by sqrt(1 + v / u^2),
 * where u is the link's unit: exactly for the normal ogive, and within 0.01 for the logistic.
 *
 * An error in the scale is common to all items, so no number of answers averages it out. */
#include "model/uncertainty.h"

#include "model/model.h"

/* An error below these moves no standard error of 0.2 or more by over 1%. */
static const double LEAST_FLATTENING = 1.005, LEAST_ORIGIN = 0.025;

const char *tailor_uncertainty_name(tailor_uncertainty part)
{
    static const char *const NAMES[TAILOR_UNCERTAINTIES] = {
        "uncertainty_slope", "uncertainty_level", "uncertainty_pivot",  "uncertainty_steps",
        "uncertainty_lower", "uncertainty_upper", "uncertainty_origin", "uncertainty_unit",
    };
    return (unsigned)part < TAILOR_UNCERTAINTIES ? NAMES[part] : NULL;
}

bool tailor_item_is_uncertain(const tailor_item *item)
{
    return item->uncertainty[TAILOR_UNCERTAIN_LEVEL] > 0;
}

tailor_status tailor_uncertainty_validate(const tailor_item *item, int dimensions,
                                          tailor_error *err)
{
    for (tailor_uncertainty part = 0; part < TAILOR_UNCERTAINTIES; part++) {
        double value = item->uncertainty[part];
        int lowest = part == TAILOR_UNCERTAIN_PIVOT ? -TAILOR_MAX_SLOPE : 0;
        if (!(value >= lowest && value <= TAILOR_MAX_SLOPE))
            return tailor_fail(err, TAILOR_ERR_DATA, "%s is %g, but must be from %d to %d",
                               tailor_uncertainty_name(part), value, lowest, TAILOR_MAX_SLOPE);
        if (value != 0 && dimensions > 1)
            return tailor_fail(err, TAILOR_ERR_DATA, "%s needs a bank of one dimension",
                               tailor_uncertainty_name(part));
    }
    return TAILOR_OK;
}

double tailor_item_level(const tailor_item *item)
{
    double sum = 0;
    for (int k = 0; k + 1 < item->categories; k++)
        sum += item->intercepts[k];
    return sum / (item->categories - 1);
}

/* Averaged over the people who meet the item: near its difficulty, but not far from its pivot. */
static double predictor_variance(const tailor_item *item)
{
    const double furthest = 2, ability_variance = 0.5;
    const double *sd = item->uncertainty;
    double difficulty = -tailor_item_level(item) / item->slopes[0];
    double away = fmin(fabs(difficulty - sd[TAILOR_UNCERTAIN_PIVOT]), furthest);
    return pow(sd[TAILOR_UNCERTAIN_LEVEL], 2) + pow(sd[TAILOR_UNCERTAIN_STEPS], 2) +
           pow(sd[TAILOR_UNCERTAIN_SLOPE], 2) * (away * away + ability_variance);
}

tailor_item tailor_item_expected(const tailor_item *item)
{
    if (!tailor_item_is_uncertain(item))
        return *item;
    /* A partial credit item's error counts in the variance of its score, not of one step. */
    double steps = tailor_model_of(item)->adjacent ? sqrt(item->categories - 1) : 1;
    double unit = item->link == TAILOR_PROBIT ? 1 : 1.7;
    double flattening = sqrt(1 + steps * predictor_variance(item) / (unit * unit));
    tailor_item expected =
        tailor_item_scaled(item, flattening > LEAST_FLATTENING ? 1 / flattening : 1);
    for (int part = 0; part < TAILOR_UNCERTAIN_ORIGIN; part++)
        expected.uncertainty[part] = 0;
    return expected;
}

tailor_scale_error tailor_scale_error_of(const tailor_item *items, size_t count)
{
    double origin = 0, unit = 0, pivot = 0, stated = 0;
    for (size_t i = 0; i < count; i++) {
        const double *sd = items[i].uncertainty;
        if (sd[TAILOR_UNCERTAIN_ORIGIN] == 0)
            continue;
        origin += sd[TAILOR_UNCERTAIN_ORIGIN];
        unit += sd[TAILOR_UNCERTAIN_UNIT];
        pivot += sd[TAILOR_UNCERTAIN_PIVOT];
        stated++;
    }
    if (origin <= LEAST_ORIGIN * stated)
        return (tailor_scale_error){0};
    return (tailor_scale_error){origin / stated, unit / stated, pivot / stated};
}
