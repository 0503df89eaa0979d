#include "model/model.h"

#include <math.h>

tailor_link_point tailor_link_at(tailor_link link, double z)
{
    double tail, density, density_slope;
    if (link == TAILOR_LOGIT) {
        double odds = exp(-fabs(z));
        tail = odds / (1 + odds);
        density = tail * (1 - tail);
        density_slope = -density * copysign(1 - 2 * tail, z);
    } else {
        tail = erfc(fabs(z) * M_SQRT1_2) / 2;
        density = exp(-z * z / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
        density_slope = -z * density;
    }
    return (tailor_link_point){
        .below = z < 0 ? tail : 1 - tail,
        .above = z < 0 ? 1 - tail : tail,
        .density = density,
        .density_slope = density_slope,
    };
}
