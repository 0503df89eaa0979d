#include "calibration/marginal/own_covariance.h"

#include <string.h>

/* Floats can sum this many people before their rounding matters. */
enum { BATCH = 2048 };

static bool shares_bands(const tailor_own_covariance *self, size_t row)
{
    return row > 0 && self->runs[row].first == self->runs[row - 1].first &&
           self->runs[row].size == self->runs[row - 1].size;
}

static size_t bands_of(const tailor_own_covariance *self, size_t row)
{
    return self->runs[row].size < self->count ? self->runs[row].size : self->count;
}

bool tailor_own_covariance_start(tailor_own_covariance *self, const tailor_bock_aitkin *grid,
                                 const tailor_run *runs)
{
    tailor_marginal_likelihood *marginal = grid->marginal;
    size_t rows = marginal->patterns.row_count + 1, floats = 0;
    *self = (tailor_own_covariance){grid, runs, .count = 1};
    for (size_t i = 0; i < marginal->fit->count; i++)
        if (marginal->blocks[i].size > self->count)
            self->count = marginal->blocks[i].size;
    for (size_t row = 0; row < rows; row++)
        floats +=
            shares_bands(self, row) ? 0 : bands_of(self, row) * tailor_whole_blocks(runs[row].size);
    float *room;
    TAILOR_TAKE(&marginal->arena, self->means, marginal->size + self->count + TAILOR_FLOAT_BLOCK);
    TAILOR_TAKE(&marginal->arena, self->bands, rows);
    TAILOR_TAKE(&marginal->arena, self->chosen, marginal->patterns.longest + 1);
    TAILOR_TAKE(&marginal->arena, self->sums, marginal->size * self->count);
    TAILOR_TAKE(&marginal->arena, room, floats);
    for (size_t row = 0; row < rows && !marginal->arena.failed; row++) {
        self->bands[row] = shares_bands(self, row) ? self->bands[row - 1] : room;
        room +=
            shares_bands(self, row) ? 0 : bands_of(self, row) * tailor_whole_blocks(runs[row].size);
    }
    return !marginal->arena.failed;
}

static void flush(tailor_own_covariance *self)
{
    for (size_t row = 0; row <= self->grid->marginal->patterns.row_count; row++) {
        tailor_run run = self->runs[row];
        for (size_t offset = 0; !shares_bands(self, row) && offset < bands_of(self, row);
             offset++) {
            float *band = self->bands[row] + offset * tailor_whole_blocks(run.size);
            for (size_t p = 0; p + offset < run.size; p++)
                self->sums[(run.first + p) * self->count + offset] += band[p];
            memset(band, 0, run.size * sizeof *band);
        }
    }
    self->waiting = 0;
}

void tailor_own_covariance_add(tailor_own_covariance *self, const tailor_sparse_vectors *person,
                               double weight)
{
    self->grid->kernels->add_bands(person, self->means, (float)weight, self->count, self->chosen);
    if (++self->waiting == BATCH)
        flush(self);
}

void tailor_own_covariance_of(tailor_own_covariance *self, size_t item, float *const *scores,
                              double *out)
{
    const tailor_marginal_likelihood *marginal = self->grid->marginal;
    const uint32_t *cells = marginal->patterns.first_cell + item;
    size_t first = marginal->blocks[item].first, n = marginal->blocks[item].size,
           nodes = self->grid->table.nodes;
    if (self->waiting > 0)
        flush(self);
    for (size_t p = 0; p < n; p++)
        for (size_t q = 0; q <= p; q++)
            out[p * n + q] = -self->sums[(first + q) * self->count + p - q];
    for (size_t cell = cells[0]; cell < cells[1]; cell++)
        for (size_t node = 0; node < nodes; node++) {
            const float *score = scores[cell - cells[0]] + node * n;
            double people = self->grid->counts[cell * nodes + node];
            for (size_t p = 0; p < n; p++)
                for (size_t q = 0; q <= p; q++)
                    out[p * n + q] += people * score[p] * score[q];
        }
}
