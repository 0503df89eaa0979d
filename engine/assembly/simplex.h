/* The linear relaxation of a 0-1 program over a domain, by the dual simplex method with bounds.
 *
 * Every unknown has two finite bounds, so any basis gives an upper bound on the objective once each
 * of the others sits at the bound that its reduced cost favours. A basis from the step before is
 * therefore a valid start, whatever has happened to the costs. */
#ifndef TAILOR_ASSEMBLY_SIMPLEX_H
#define TAILOR_ASSEMBLY_SIMPLEX_H

#include "assembly/basis.h"
#include "assembly/domain.h"

/* A basis to start from. A variable that has since been fixed keeps its old cost, and so keeps the
 * duals near their old values. Either index may be TAILOR_NO_PLACE. */
typedef struct {
    uint32_t variable, row;
    double cost;
} tailor_basis_entry;

/* The variables and rows that are left out for now, by their blocks: see blocks.h. One more block
 * than there are holds the rest, and never sleeps. */
typedef struct {
    uint32_t *of_variable, *of_row;
    bool *asleep;
} tailor_dormancy;

/* A point of the ratio test, at which the reduced cost of an unknown would change its sign. */
typedef struct {
    double ratio;
    double reach; /* how far its move to the other bound takes the leaving one */
    tailor_unknown unknown;
} tailor_breakpoint;

typedef struct {
    const tailor_sparse *sparse;
    const tailor_domain *domain;
    tailor_basis basis;
    double objective; /* of the free variables' values: a bound on every solution's */
    uint64_t work;    /* a count of inner steps, which stands in for time */
    size_t pivots;    /* since the inverse was last made afresh */

    /* Per variable. The caller sets the costs of the free ones. */
    double *costs, *values, *reduced;
    double *sides; /* 1 if it may rise, -1 if it may fall, 0 if basic or ruled out */
    /* The variables still in question come first. Those that have been ruled out follow, the latest
     * first. */
    uint32_t *active;
    size_t active_count;
    double sifted_gap; /* between bound and cutoff when some were last ruled out */

    uint32_t *watched; /* the rows that bind, and are awake */
    size_t watched_count;

    /* Per row; all but the sums only for the tight ones. */
    double *sums, *duals, *targets, *row_sides;

    /* Scratch. */
    double *rates;                /* per active variable */
    double *by_variable, *by_row; /* the second is zero between uses */
    tailor_term *terms;
    tailor_breakpoint *breakpoints;
    tailor_basis_entry *entries;
    uint32_t *wanted; /* the rows that an inversion has yet to make tight */
} tailor_simplex;

typedef enum {
    TAILOR_SIMPLEX_OPTIMAL,
    TAILOR_SIMPLEX_CUT_OFF, /* no solution reaches the cutoff */
    TAILOR_SIMPLEX_GAVE_UP, /* out of work or room, or a pivot was unsafe */
} tailor_simplex_outcome;

/* Clear it even on failure. */
bool tailor_simplex_init(tailor_simplex *simplex, const tailor_sparse *sparse);
void tailor_simplex_clear(tailor_simplex *simplex);

/* Starts on a tidy domain from as much of the basis as still applies. Nothing that was solved
 * before has any effect on what follows. */
void tailor_simplex_start(tailor_simplex *simplex, const tailor_domain *domain,
                          const tailor_dormancy *dormancy, const tailor_basis_entry *entries,
                          size_t count);
/* Writes the basis, which has at most basis.room entries; returns how many. */
size_t tailor_simplex_save(const tailor_simplex *simplex, tailor_basis_entry *entries);

/* Follows the domain's trail from this count on. False if it fixes a variable to a value that was
 * ruled out. */
bool tailor_simplex_follow(tailor_simplex *simplex, size_t trail_count);
/* After the domain's fixings were undone: puts this many variables in question again. */
void tailor_simplex_reopen(tailor_simplex *simplex, size_t active_count);
/* Rules out variables whose reduced costs show that no solution which reaches the cutoff moves
 * them. */
void tailor_simplex_narrow(tailor_simplex *simplex, double cutoff);
/* Seeks only solutions that reach the cutoff, and narrows as it goes. */
tailor_simplex_outcome tailor_simplex_solve(tailor_simplex *simplex, double cutoff,
                                            uint64_t most_work);

#endif
