/* What simplex.c and pivoting.c share. */
#ifndef TAILOR_ASSEMBLY_SIMPLEX_STEPS_H
#define TAILOR_ASSEMBLY_SIMPLEX_STEPS_H

#include "assembly/simplex.h"
#include "design/theta_grid.h"

/* Dividing by less would spoil the inverse. */
#define TAILOR_LEAST_PIVOT 1e-6

/* The bound from which a row's sum can rise (side 1) or fall (-1). */
static inline double tailor_simplex_row_bound(const tailor_simplex *simplex, uint32_t row,
                                              double side)
{
    const tailor_row_range *range = &simplex->domain->rows[row];
    return side > 0 ? tailor_max(range->lower, range->least)
                    : tailor_min(range->upper, range->most);
}

static inline void tailor_simplex_place_row(tailor_simplex *simplex, uint32_t row, double side)
{
    simplex->row_sides[row] = side;
    simplex->targets[row] = tailor_simplex_row_bound(simplex, row, side);
}

static inline void tailor_simplex_move(tailor_simplex *simplex, uint32_t variable, double to)
{
    double change = to - simplex->values[variable];
    simplex->values[variable] = to;
    simplex->objective += change * simplex->costs[variable];
    tailor_line_add(&simplex->sparse->by_column, variable, change, simplex->sums);
}

/* Moves the basic variables so that each tight row meets its target. */
void tailor_simplex_settle(tailor_simplex *simplex);
/* Sets rates to the active columns of: the loose row, if any, less the tight rows times these
 * factors. Goes by row or by column, whichever visits fewer weights. */
void tailor_simplex_find_rates(tailor_simplex *simplex, const double *factors, uint32_t loose);
/* Makes the inverse afresh, to shed the rounding of pivots. False if it proves singular. */
bool tailor_simplex_refresh(tailor_simplex *simplex);

#endif
