#include "diagnostics/significance.h"

#include "algebra/matrix.h"

#include <math.h>

#define LEAST_NEW_SHARE 1e-9 /* of a score's variance */

/* A Cholesky factorisation that passes over dependent rows. */
void tailor_whiten(double *sums, double *products, size_t size)
{
    double *row = products;
    for (size_t i = 0; i < size; row += ++i) {
        const double *earlier = products;
        for (size_t j = 0; j < i; earlier += ++j) {
            row[j] = earlier[j] > 0 ? (row[j] - tailor_dot(row, earlier, j)) / earlier[j] : 0;
            sums[i] -= earlier[j] > 0 ? row[j] * sums[j] : 0;
        }
        double fresh = row[i] - tailor_dot(row, row, i);
        row[i] = fresh > LEAST_NEW_SHARE * row[i] ? sqrt(fresh) : 0;
        sums[i] = row[i] > 0 ? sums[i] / row[i] : NAN;
    }
}
