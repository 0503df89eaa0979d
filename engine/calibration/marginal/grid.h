/* The one-dimensional integrator's state, shared by its E-step and its standard errors. */
#ifndef TAILOR_CALIBRATION_MARGINAL_GRID_H
#define TAILOR_CALIBRATION_MARGINAL_GRID_H

#include "calibration/marginal/grid_kernels.h"
#include "calibration/marginal/marginal.h"

typedef struct {
    tailor_integrator integrator;
    tailor_marginal *marginal;
    const tailor_grid_kernels *kernels;
    tailor_grid_table table;
    double theta[TAILOR_MAX_NODES];
    float *thread_counts; /* a table of counts per thread */
    /* Expected people at each node: a line per row, and a last one for everyone. The first lines
     * are those of the cells, and take in the counts of the rows that hold them. */
    double *counts;
} tailor_grid;

/* Stores one item's gradient and information, from the counts of the last E-step. */
void tailor_grid_differentiate(const tailor_grid *self, size_t item);
tailor_status tailor_grid_errors(tailor_integrator *integrator, tailor_error *err);

#endif
