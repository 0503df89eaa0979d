/* The 1PL to 4PL (Birnbaum 1968; Barton and Lord 1981):
 * P(1) = lower + (upper - lower) F(eta + intercept). */
#include "model/model.h"

static void binary_curves(const tailor_item *item, double eta, tailor_curves *out)
{
    tailor_link_point at = tailor_link_at(item->link, eta + item->intercepts[0]);
    double span = item->upper - item->lower;
    out->probability[0] = (1 - item->upper) + span * at.above + TAILOR_TINY;
    out->probability[1] = item->lower + span * at.below + TAILOR_TINY;
    out->first[1] = span * at.density;
    out->first[0] = -out->first[1];
    out->second[1] = span * at.density_slope;
    out->second[0] = -out->second[1];
}

static void binary_jacobian(const tailor_item *item, double eta, const tailor_curves *curves,
                            double *out)
{
    tailor_link_point at = tailor_link_at(item->link, eta + item->intercepts[0]);
    out[0] = curves->first[0];
    out[1] = curves->first[1];
    out[2] = -at.above;
    out[3] = at.above;
    out[4] = -at.below;
    out[5] = at.below;
}

static int binary_draw(const tailor_item *item, double eta, double uniform)
{
    return uniform < item->lower + (item->upper - item->lower) *
                                       tailor_link_at(item->link, eta + item->intercepts[0]).below;
}

static const char *binary_label(const tailor_item *item)
{
    if (item->upper < 1)
        return "4PL";
    return item->lower > 0 ? "3PL" : "2PL";
}

const tailor_model_descriptor tailor_model_binary = {
    .properties = {.name = "binary", .most_categories = 2, .asymptotes = true, .probit = true},
    .label = binary_label,
    .curves = binary_curves,
    .jacobian = binary_jacobian,
    .draw = binary_draw,
};
