/* A simplex basis, kept as the dense inverse of its kernel.
 *
 * Most rows of a blueprint are loose. The kernel K has only the tight rows and as many basic
 * variables, which are then x = inverse(K) (r - N z), where r holds the tight rows' sums and z the
 * other variables. It stays small however many rows there are. */
#ifndef TAILOR_ASSEMBLY_BASIS_H
#define TAILOR_ASSEMBLY_BASIS_H

#include "assembly/sparse.h"

#define TAILOR_NO_PLACE UINT32_MAX

/* A variable, or the sum of a row. */
typedef struct {
    uint32_t index;
    bool is_row;
} tailor_unknown;

typedef struct {
    const tailor_sparse *sparse;
    size_t size, room, stride;
    uint32_t *variables, *rows;             /* the basic ones and the tight ones, by place */
    uint32_t *variable_places, *row_places; /* the reverse; TAILOR_NO_PLACE for the others */
    double *inverse;                        /* a line per variable, with an entry per row */
    double *pivot_row, *pivot_column;       /* see below */
    /* The long rows' weights on the basic variables, by place. Line 0 is for the short rows, and
     * is never read. */
    double *table;
    uint32_t *table_lines; /* per row */
    tailor_term *terms;    /* scratch */
    double *memory;        /* a stack of earlier bases */
    size_t memory_room;
} tailor_basis;

/* Clear it even on failure. */
bool tailor_basis_init(tailor_basis *basis, const tailor_sparse *sparse);
void tailor_basis_clear(tailor_basis *basis);
void tailor_basis_empty(tailor_basis *basis);

/* Stores the basis at this height of the stack, and returns the height above it: the same one if
 * there is no room. There is always room at 0. */
size_t tailor_basis_store(tailor_basis *basis, size_t height);
void tailor_basis_recall(tailor_basis *basis, size_t height);

/* Sets pivot_row to how a basic variable or a loose row changes with each tight row. */
void tailor_basis_find_row(tailor_basis *basis, tailor_unknown leaving);
/* The squared length of its row in the whole basis's inverse. Spoils pivot_row. */
double tailor_basis_square_length(tailor_basis *basis, tailor_unknown leaving);
/* Sets pivot_column to how each basic variable changes with another variable or a tight row. */
void tailor_basis_find_column(tailor_basis *basis, tailor_unknown entering);
/* After both of those. pivot is how the leaving one changes with the entering one. A row that
 * leaves takes the entering row's place, or else a new last one, for which there must be room. A
 * row that enters for a variable gives its place to the last. */
void tailor_basis_exchange(tailor_basis *basis, tailor_unknown leaving, tailor_unknown entering,
                           double pivot);

#endif
