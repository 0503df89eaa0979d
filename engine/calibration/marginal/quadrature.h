/* Quadrature rules for several dimensions, by levels of rising accuracy. */
#ifndef TAILOR_CALIBRATION_MARGINAL_QUADRATURE_H
#define TAILOR_CALIBRATION_MARGINAL_QUADRATURE_H

#include "calibration/marginal/adaptive_kernels.h"

/* Gauss-Hermite products serve up to this many dimensions, and lattices beyond. */
enum { TAILOR_MOST_PRODUCT_DIMENSIONS = 3 };

int tailor_quadrature_levels(size_t dimensions);
/* A lattice's nodes are points of the unit cube, for map_lattice. False when out of memory. */
bool tailor_quadrature_build(size_t dimensions, int level, tailor_arena *arena,
                             tailor_quadrature *out);

#endif
