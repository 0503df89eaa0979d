/* What is left to decide in a 0-1 program once some variables are fixed.
 *
 * Each row keeps the least and the most that its sum can still be. A row with no room for one of
 * its free variables fixes it, which may fix others in turn. Late in a test most rows are full, so
 * that only a small part of the bank is left for the simplex method. */
#ifndef TAILOR_ASSEMBLY_DOMAIN_H
#define TAILOR_ASSEMBLY_DOMAIN_H

#include "assembly/sparse.h"

enum { TAILOR_FREE = 2 };

typedef struct {
    double lower, upper;
    double least, most;
    double fixed; /* the sum over the variables fixed at 1 */
} tailor_row_range;

typedef struct {
    const tailor_sparse *sparse;
    bool broken; /* some row cannot be met */
    tailor_row_range *rows;
    uint8_t *states; /* per variable: 0, 1 or TAILOR_FREE */
    uint32_t *trail; /* the variables fixed since the last tidying, in order */
    size_t trail_count;
    /* As of the last tidying: the free variables, those fixed at 1, and the rows that the free ones
     * could break. */
    uint32_t *open, *ones, *binding;
    size_t open_count, one_count, binding_count;
} tailor_domain;

/* With the program's bounds; restart it or copy into it before use. Clear it even on failure. */
bool tailor_domain_init(tailor_domain *domain, const tailor_sparse *sparse);
void tailor_domain_clear(tailor_domain *domain);
/* Frees every variable that the rows do not fix by themselves, and keeps their bounds. */
void tailor_domain_restart(tailor_domain *domain);
/* from must be tidy. */
void tailor_domain_copy(tailor_domain *to, const tailor_domain *from);

/* Fixes the variable and all that follows from it. Returns whether the domain is still unbroken. */
bool tailor_domain_fix(tailor_domain *domain, uint32_t variable, bool value);
/* Frees the variables fixed since the trail had this count, when the domain was unbroken. */
void tailor_domain_undo(tailor_domain *domain, size_t trail_count);
/* Brings the lists up to date and empties the trail. */
void tailor_domain_tidy(tailor_domain *domain);
/* The same problem for another solver, with the same variables and the binding rows in order. The
 * caller clears it. */
tailor_program tailor_domain_program(const tailor_domain *domain);

/* Whether the free variables could break the row. */
static inline bool tailor_domain_binds(const tailor_domain *domain, size_t index)
{
    const tailor_row_range *row = &domain->rows[index];
    double tolerance = domain->sparse->rows[index].tolerance;
    return (row->least < row->lower - tolerance) | (row->most > row->upper + tolerance);
}

#endif
