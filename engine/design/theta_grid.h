/* Evenly spaced abilities from bound to bound. The spacing is set by the bank's steepest item, so
 * that any sum of the items' curves can be interpolated between nodes to about 1e-6. */
#ifndef TAILOR_DESIGN_THETA_GRID_H
#define TAILOR_DESIGN_THETA_GRID_H

#include "tailor/bank.h"

typedef struct {
    size_t nodes;
    double lowest, highest, step;
    double *abilities;
    double *rule;  /* trapezoid weights with Gregory's end corrections, in units of step */
    double *zeros; /* a flat log prior */
} tailor_theta_grid;

bool tailor_theta_grid_init(tailor_theta_grid *grid, const tailor_bank *bank, double lowest,
                            double highest);
void tailor_theta_grid_clear(tailor_theta_grid *grid);

/* Room for this many rows, aligned and followed by zeroed padding; release it with free. The rows
 * are not initialised, so those never used cost no memory. */
double *tailor_theta_grid_rows(const tailor_theta_grid *grid, size_t rows);

enum { TAILOR_STENCIL = 8 };

/* A row's value at one theta is the sum of weights[i] row[first + i]. */
typedef struct {
    size_t first;
    double weights[TAILOR_STENCIL];
} tailor_stencil;

tailor_stencil tailor_theta_grid_stencil(const tailor_theta_grid *grid, double theta);

/* Added in pairs, which the processor can do side by side. */
static inline double tailor_stencil_sum(const double *w, const double *y)
{
    return ((w[0] * y[0] + w[2] * y[2]) + (w[4] * y[4] + w[6] * y[6])) +
           ((w[1] * y[1] + w[3] * y[3]) + (w[5] * y[5] + w[7] * y[7]));
}

static inline double tailor_stencil_apply(const tailor_stencil *stencil, const double *row)
{
    return tailor_stencil_sum(stencil->weights, row + stencil->first);
}

/* Unlike fmin and fmax, these compile to one instruction each. */
static inline double tailor_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double tailor_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double tailor_clamp(double value, double lowest, double highest)
{
    return tailor_min(tailor_max(value, lowest), highest);
}

#endif
