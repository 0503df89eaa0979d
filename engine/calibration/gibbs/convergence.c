/* R-hat = sqrt(((n - 1) W / n + B / n) / W), with W and B the variances within and between the
 * half chains of n draws, and ESS = draws / (1 + 2 sum of autocorrelations), both on
 * rank-normalised draws (Vehtari, Gelman, Simpson, Carpenter and Buerkner 2021). */
#include "calibration/gibbs/convergence.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float value;
    uint32_t position;
} draw;

struct tailor_diagnostics {
    size_t halves, length, total; /* each chain is split in two */
    draw *sorted, *spare;
    double *scores; /* the normal score of each rank */
    double *series; /* a function of the draws, by position */
};

tailor_diagnostics *tailor_diagnostics_new(size_t chains, size_t draws)
{
    tailor_diagnostics *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    size_t total = chains * draws;
    *self = (tailor_diagnostics){
        .halves = 2 * chains,
        .length = draws / 2,
        .total = total,
        .sorted = calloc(total, sizeof(draw)),
        .spare = calloc(total, sizeof(draw)),
        .scores = calloc(total, sizeof(double)),
        .series = calloc(total, sizeof(double)),
    };
    if (!self->sorted || !self->spare || !self->scores || !self->series) {
        tailor_diagnostics_free(self);
        return NULL;
    }
    for (size_t rank = 0; rank < total; rank++)
        self->scores[rank] =
            gsl_cdf_ugaussian_Pinv(((double)rank + 0.625) / ((double)total + 0.25));
    return self;
}

void tailor_diagnostics_free(tailor_diagnostics *self)
{
    if (!self)
        return;
    free(self->sorted);
    free(self->spare);
    free(self->scores);
    free(self->series);
    free(self);
}

/* An integer in the same order as the value. */
static uint32_t sort_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* A radix sort, since with qsort the ranks cost as much as a short run's sampling. */
static void sort_draws(tailor_diagnostics *self)
{
    for (unsigned shift = 0; shift < 32; shift += 8) {
        size_t next[257] = {0};
        for (size_t i = 0; i < self->total; i++)
            next[(sort_key(self->sorted[i].value) >> shift & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        draw *to = self->spare;
        for (size_t i = 0; i < self->total; i++)
            to[next[sort_key(self->sorted[i].value) >> shift & 255]++] = self->sorted[i];
        self->spare = self->sorted;
        self->sorted = to;
    }
}

/* The mean over half-chains, each of which has been centred. */
static double autocovariance(const tailor_diagnostics *self, size_t lag)
{
    double sum = 0;
    for (size_t half = 0; half < self->halves; half++) {
        const double *series = self->series + half * self->length;
#pragma omp simd reduction(+ : sum)
        for (size_t i = lag; i < self->length; i++)
            sum += series[i] * series[i - lag];
    }
    return sum / (double)self->total;
}

typedef struct {
    double within, pooled;
} variances;

/* Also centres each half-chain. */
static variances split_variances(tailor_diagnostics *self)
{
    double length = (double)self->length;
    double halves = (double)self->halves;
    double sum = 0;
    double squares = 0;
    for (size_t half = 0; half < self->halves; half++) {
        double *series = self->series + half * self->length;
        double mean = 0;
#pragma omp simd reduction(+ : mean)
        for (size_t i = 0; i < self->length; i++)
            mean += series[i] / length;
        for (size_t i = 0; i < self->length; i++)
            series[i] -= mean;
        sum += mean;
        squares += mean * mean;
    }
    double within = autocovariance(self, 0);
    return (variances){within * length / (length - 1),
                       within + (squares - sum * sum / halves) / (halves - 1)};
}

/* Geyer's rule: sum the autocorrelations in pairs for as long as those are positive, and falling.
 */
static double effective_size(const tailor_diagnostics *self, variances variance)
{
    double total = (double)self->total;
    double time = -1;
    double previous = INFINITY;
    for (size_t lag = 0; lag + 1 < self->length; lag += 2) {
        double even = lag == 0 ? variance.within : autocovariance(self, lag);
        double pair =
            2 - (2 * variance.within - even - autocovariance(self, lag + 1)) / variance.pooled;
        if (pair <= 0)
            break;
        previous = fmin(previous, pair);
        time += 2 * previous;
    }
    return total / fmax(time, 1 / log10(total));
}

static double r_hat(variances variance)
{
    return sqrt(variance.pooled / variance.within);
}

static double quantile(const tailor_diagnostics *self, double share)
{
    double place = share * (double)(self->total - 1);
    const draw *below = self->sorted + (size_t)place;
    return below[0].value + (place - floor(place)) * (below[1].value - below[0].value);
}

static double tail_size(tailor_diagnostics *self, double share)
{
    double edge = share * (double)(self->total - 1);
    for (size_t rank = 0; rank < self->total; rank++)
        self->series[self->sorted[rank].position] = (double)rank <= edge;
    return effective_size(self, split_variances(self));
}

/* Ranks the distances from the median by merging inward from both ends. */
static double folded_r_hat(tailor_diagnostics *self)
{
    double median = quantile(self, 0.5);
    const draw *low = self->sorted;
    const draw *high = self->sorted + self->total - 1;
    for (size_t rank = self->total; rank-- > 0;) {
        bool from_low = median - low->value >= high->value - median;
        self->series[(from_low ? low : high)->position] = self->scores[rank];
        low += from_low;
        high -= !from_low && rank > 0;
    }
    return r_hat(split_variances(self));
}

void tailor_diagnose(tailor_diagnostics *self, const float *values, size_t stride,
                     tailor_marginal *out)
{
    size_t draws = 2 * self->length;
    double sum = 0;
    for (size_t chain = 0, position = 0; chain < self->halves / 2; chain++)
        for (size_t i = 0; i < draws; i++, position++) {
            self->sorted[position] = (draw){values[chain * stride + i], (uint32_t)position};
            sum += values[chain * stride + i];
        }
    sort_draws(self);
    out->mean = sum / (double)self->total;
    double squares = 0;
    for (size_t rank = 0; rank < self->total; rank++) {
        double gap = self->sorted[rank].value - out->mean;
        squares += gap * gap;
        self->series[self->sorted[rank].position] = self->scores[rank];
    }
    out->sd = sqrt(squares / (double)(self->total - 1));
    out->lower = quantile(self, 0.025);
    out->upper = quantile(self, 0.975);
    variances bulk = split_variances(self);
    out->ess = effective_size(self, bulk);
    out->r_hat = fmax(r_hat(bulk), folded_r_hat(self));
    out->tail_ess = fmin(tail_size(self, 0.05), tail_size(self, 0.95));
}
