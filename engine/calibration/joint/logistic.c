#include "calibration/joint/logistic.h"

#include "calibration/common/screen.h"

#include <stdlib.h>

tailor_status tailor_require_logistic(const tailor_responses *responses,
                                      const tailor_calibration_spec *spec, const char *method,
                                      tailor_family first, tailor_family last, tailor_error *err)
{
    if (spec->family < first || spec->family > last)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s fits the models %s to %s: for %s, use the method em", method,
                           tailor_family_name(first), tailor_family_name(last),
                           tailor_family_name(spec->family));
    if (spec->link != TAILOR_LOGIT || spec->dimensions > 1)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "%s fits one dimension with the logit link: for %s, use the method em",
                           method, spec->dimensions > 1 ? "several dimensions" : "the probit link");
    for (size_t item = 0; spec->anchors && item < responses->items; item++) {
        const tailor_item *anchor = spec->anchors[item];
        if (anchor && (anchor->model != TAILOR_BINARY || anchor->link != TAILOR_LOGIT))
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "%s needs binary logistic anchors, and item %s is not one: use the "
                               "method em",
                               method, tailor_name_item(spec, item).text);
    }
    return TAILOR_OK;
}

int tailor_family_free(tailor_family family)
{
    return family < TAILOR_FAMILY_2PL ? 1 : 2 + (int)(family - TAILOR_FAMILY_2PL);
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
