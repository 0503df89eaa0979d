/* The part of the missing information that lies within each item, without any truncation: the sum
 * over people of E[s s'] - E[s] E[s]' for the item's scores s. The first follows from the E-step's
 * counts, and only the second needs each person. */
#ifndef TAILOR_CALIBRATION_MARGINAL_OWN_COVARIANCE_H
#define TAILOR_CALIBRATION_MARGINAL_OWN_COVARIANCE_H

#include "calibration/marginal/bock_aitkin.h"

typedef struct {
    const tailor_bock_aitkin *grid;
    const tailor_run *runs; /* per row */
    size_t count;           /* of bands: the most parameters of any item */
    float *means;           /* of the person at hand, for the caller to fill */
    float **bands;  /* per row: see add_bands. Neighbouring rows with one run share theirs. */
    float **chosen; /* the bands of the person's runs, for the caller to fill */
    double *sums;   /* sums[p * count + offset], of the bands so far */
    size_t waiting; /* people who are in the bands and not yet in the sums */
} tailor_own_covariance;

/* False when out of memory. */
bool tailor_own_covariance_start(tailor_own_covariance *self, const tailor_bock_aitkin *grid,
                                 const tailor_run *runs);
void tailor_own_covariance_add(tailor_own_covariance *self, const tailor_sparse_vectors *person,
                               double weight);
/* Sets out, a matrix over the item's free parameters. scores[k][node * size + parameter] are those
 * of its categories. */
void tailor_own_covariance_of(tailor_own_covariance *self, size_t item, float *const *scores,
                              double *out);

#endif
