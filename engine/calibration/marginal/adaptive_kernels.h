/* The inner loops of the E-step in several dimensions: one person's integral, on points placed
 * about that person's posterior. Float arrays are aligned, and hold lines of rule->points. */
#ifndef TAILOR_CALIBRATION_MARGINAL_ADAPTIVE_KERNELS_H
#define TAILOR_CALIBRATION_MARGINAL_ADAPTIVE_KERNELS_H

#include "calibration/marginal/marginal.h"
#include "kernels/isa.h"
#include "model/model.h"

/* The integral of f over all space is about the sum of exp(log_weights[q]) f(node q), if f is
 * shaped like the standard normal density. */
typedef struct {
    size_t dimensions;
    size_t points; /* a multiple of TAILOR_FLOAT_BLOCK */
    float *nodes;  /* a line per dimension */
    float *log_weights;
} tailor_quadrature;

/* Where a person's points go: theta = centre + L node, with L's lower triangle packed by rows. */
static inline size_t tailor_placement_size(size_t dimensions)
{
    return dimensions * (dimensions + 3) / 2;
}

/* One category of one item. */
typedef struct {
    const tailor_item *item;
    int category;
    bool asymptotes; /* whether their derivatives are wanted */
    size_t offset;   /* of the item's parameters, free or not, in the gradient */
    float ratio;     /* of the odds at a middle graded category's two boundaries */
} tailor_item_category;

typedef struct {
    const tailor_quadrature *rule;
    const tailor_normal *population;
    const double *mean;
    const float *placement;
    const tailor_item_category *all_cells;
    const uint32_t *cells;
    size_t answers;
    /* Room for dimensions + 4 lines, and then tailor_cell_lines for each answer. */
    float *scratch;
} tailor_person;

/* How many lines of scores a cell keeps. */
static inline size_t tailor_cell_lines(const tailor_item *item)
{
    return tailor_model_of(item)->adjacent ? (size_t)item->categories + 1 : 3;
}

typedef struct {
    /* Returns the person's log marginal likelihood. If keep is set the scratch then holds what the
     * next two functions need. */
    double (*integrate)(const tailor_person *person, bool keep);
    /* The posterior mean of theta - centre, and the lower triangle of its mean square. Returns the
     * effective number of points. */
    double (*moments)(const tailor_person *person, double *first, double *second);
    void (*add_gradient)(const tailor_person *person, double weight, double *gradient);
    /* Makes a rule from points of the unit cube, moved by shift with wrapping. */
    void (*map_lattice)(const float *cube, const float *shift, const tailor_quadrature *out);
} tailor_adaptive_kernels;

TAILOR_DECLARE_KERNELS(tailor_adaptive_kernels, tailor_adaptive_kernel_table);

#endif
