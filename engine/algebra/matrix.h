/* Symmetric positive definite matrices, n by n and packed by rows. Unlike GSL's routines these
 * report a matrix that is not positive definite without the process-wide error handler, and they
 * cost next to nothing on the tiny matrices of one item or one person. */
#ifndef TAILOR_ALGEBRA_MATRIX_H
#define TAILOR_ALGEBRA_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

double tailor_dot(const double *left, const double *right, size_t n);
void tailor_matrix_identity(double *matrix, size_t n);
/* Replaces the lower triangle by L, where L L' is the matrix. False if there is no such L. */
bool tailor_matrix_factor(double *matrix, size_t n);
/* Replaces x by the solution of L L' y = x. */
void tailor_matrix_solve(const double *factor, size_t n, double *x);
/* The whole inverse of L L'. */
void tailor_matrix_invert(const double *factor, size_t n, double *inverse);

#endif
