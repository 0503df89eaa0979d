/* The information matrix of all free parameters, built from each person's outer products, and the
 * standard errors that follow from it. */
#ifndef TAILOR_INFORMATION_H
#define TAILOR_INFORMATION_H

#include "calibration/grid_kernels.h"
#include "calibration/marginal.h"

typedef struct {
    tailor_marginal *marginal;
    const tailor_grid_kernels *kernels;
    size_t terms;
    /* Past a limit on the parameters only the diagonal blocks are kept, and width is 0. */
    size_t width;
    double *sums;
    size_t *row_of;      /* per parameter: sums[row_of[p] + q] is the element (p, q), for q <= p */
    size_t *block_first; /* per parameter: the first of its block */
    float *waiting;      /* vectors that are yet to be added; NULL if people touch few parameters */
    size_t waiting_count;
} tailor_information;

/* Each person will add this many vectors. False when out of memory. */
bool tailor_information_start(tailor_information *self, tailor_marginal *marginal, size_t terms);
/* Adds weight times the outer product of each of a person's vectors. Element i of them all belongs
 * to parameter indices[i]; the parameters of a block come together and in order. */
void tailor_information_add(tailor_information *self, double weight, const uint32_t *indices,
                            const tailor_terms *values, size_t count);
/* The information is the marginal's block matrices plus sign times the sums. Sets the errors. */
tailor_status tailor_information_finish(tailor_information *self, double sign, tailor_error *err);

#endif
