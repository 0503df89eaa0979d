/* The change between two estimates of one person. Given the true levels their errors are
 * independent, so SE = sqrt(se1^2 + se2^2), and change / SE is a reliable change index in the
 * manner of Jacobson and Truax (1991), with each estimate's own error. */
#include "tailor/person.h"

#include <math.h>

tailor_change tailor_person_change(double first, double first_se, double later, double later_se)
{
    static const double Z_95 = 1.959963984540054;
    double size = later - first, se = hypot(first_se, later_se);
    return (tailor_change){size, se, fabs(size) > Z_95 * se};
}
