#include "algebra/matrix.h"

#include <math.h>

double tailor_dot(const double *left, const double *right, size_t n)
{
    /* Separate sums, so that each addition need not wait for the last. */
    enum { SUMS = 8 };
    double sums[SUMS] = {0}, total = 0;
    size_t i = 0;
    for (; i + SUMS <= n; i += SUMS)
        for (size_t lane = 0; lane < SUMS; lane++)
            sums[lane] += left[i + lane] * right[i + lane];
    for (size_t lane = 0; i > 0 && lane < SUMS; lane++)
        total += sums[lane];
    for (; i < n; i++)
        total += left[i] * right[i];
    return total;
}

void tailor_matrix_identity(double *matrix, size_t n)
{
    for (size_t row = 0; row < n; row++)
        for (size_t column = 0; column < n; column++)
            matrix[row * n + column] = row == column;
}

bool tailor_matrix_factor(double *matrix, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double *row = matrix + i * n;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - tailor_dot(row, matrix + j * n, j)) / matrix[j * n + j];
        double square = row[i] - tailor_dot(row, row, i);
        if (!(square > 1e-12 * row[i] && square > 0))
            return false;
        row[i] = sqrt(square);
    }
    return true;
}

/* The elements of x before first are zero, and are not solved for. */
static void solve_from(const double *factor, size_t n, size_t first, double *x)
{
    for (size_t i = first; i < n; i++) {
        const double *row = factor + i * n;
        x[i] = (x[i] - tailor_dot(row + first, x + first, i - first)) / row[i];
    }
    for (size_t i = n; i-- > first;) {
        const double *row = factor + i * n;
        double solved = x[i] /= row[i];
        for (size_t j = first; j < i; j++)
            x[j] -= row[j] * solved;
    }
}

void tailor_matrix_solve(const double *factor, size_t n, double *x)
{
    solve_from(factor, n, 0, x);
}

void tailor_matrix_invert(const double *factor, size_t n, double *inverse)
{
    for (size_t i = 0; i < n; i++) {
        double *row = inverse + i * n;
        for (size_t j = i; j < n; j++)
            row[j] = j == i;
        solve_from(factor, n, i, row);
        for (size_t j = 0; j < i; j++)
            row[j] = inverse[j * n + i];
    }
}
