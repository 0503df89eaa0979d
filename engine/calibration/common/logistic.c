#include "calibration/common/logistic.h"

#include "calibration/common/preparation.h"

#include <stdlib.h>

tailor_status tailor_require_logistic(const tailor_responses *responses,
                                      const tailor_calibration_spec *spec,
                                      const tailor_logistic_scope *scope, tailor_error *err)
{
    const tailor_family_properties *family = tailor_family_of(spec->family);
    const char *method = scope->method;
    if (tailor_family_is_polytomous(spec->family) || (family->upper && !scope->upper) ||
        (family->slopes != TAILOR_SLOPES_OWN && !scope->shared_slopes))
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s fits the models %s: for %s, use the method em", method,
                           scope->families, family->name);
    for (size_t item = 0; item < responses->items; item++)
        if (tailor_spec_family(spec, item) != spec->family)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "%s cannot mix %s with %s: use the method em", method, family->name,
                               tailor_family_name(tailor_spec_family(spec, item)));
    if (spec->link != TAILOR_LOGIT || spec->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s fits one dimension with the logit link: for %s, use the method em",
                           method, spec->dimensions > 1 ? "several dimensions" : "the probit link");
    for (size_t item = 0; spec->anchors && item < responses->items; item++) {
        const tailor_item *anchor = spec->anchors[item];
        if (!anchor)
            continue;
        const tailor_model_properties *model = tailor_model_properties_of(anchor->model);
        if (!model || model->most_categories > 2 || anchor->link != TAILOR_LOGIT)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s needs binary logistic anchors, and item %s is not one: use the "
                               "method em",
                               method, tailor_name_item(spec, item).text);
    }
    return TAILOR_OK;
}

int tailor_family_free(tailor_family family)
{
    const tailor_family_properties *fitted = tailor_family_of(family);
    return 1 + (fitted->slopes == TAILOR_SLOPES_OWN) + fitted->lower + fitted->upper;
}

bool tailor_is_anchored(const tailor_calibration *calibration)
{
    for (size_t item = 0; item < calibration->count; item++)
        if (calibration->items[item].status == TAILOR_ITEM_ANCHORED &&
            calibration->items[item].answers > 0)
            return true;
    return false;
}

tailor_logistic *tailor_logistics_of(const tailor_calibration *calibration)
{
    tailor_logistic *items = calloc(calibration->count, sizeof *items);
    for (size_t item = 0; items && item < calibration->count; item++)
        items[item] = tailor_logistic_of(&calibration->items[item].item);
    return items;
}
