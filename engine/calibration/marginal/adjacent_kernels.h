/* The table and the M-step of a partial credit or nominal item in one dimension, several nodes at a
 * time. The number of nodes is a multiple of TAILOR_FLOAT_BLOCK. */
#ifndef TAILOR_CALIBRATION_MARGINAL_ADJACENT_KERNELS_H
#define TAILOR_CALIBRATION_MARGINAL_ADJACENT_KERNELS_H

#include "calibration/common/item_step.h"
#include "kernels/isa.h"

typedef struct {
    /* out[category * nodes + node] is the log-probability. */
    void (*tabulate)(const tailor_item *item, const double *theta, size_t nodes, float *out);
    /* As tailor_item_differentiate. */
    void (*differentiate)(const tailor_item *item, const tailor_node_counts *counts,
                          tailor_item_derivatives *out);
} tailor_adjacent_kernels;

TAILOR_DECLARE_KERNELS(tailor_adjacent_kernels, tailor_adjacent_kernel_table);

#endif
