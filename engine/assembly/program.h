/* An integer linear program without its objective: variables, and rows that bound sums of them. */
#ifndef TAILOR_ASSEMBLY_PROGRAM_H
#define TAILOR_ASSEMBLY_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double lower, upper; /* either may be infinite */
    bool whole;
} tailor_variable;

typedef struct {
    uint32_t variable;
    double weight;
} tailor_term;

/* The origin of a row that only ties items to their passages. */
#define TAILOR_NO_ORIGIN UINT32_MAX

/* lower <= the sum of its terms <= upper. No variable is in a row twice. */
typedef struct {
    size_t first, count; /* in the program's terms */
    double lower, upper; /* either may be infinite */
    uint32_t origin;     /* the blueprint's rule that it comes from, from 0 */
    char *name;          /* for people, such as "C6 (subcontent = 3)"; may be NULL */
} tailor_row;

/* All zeros is an empty program. */
typedef struct {
    tailor_variable *variables;
    tailor_row *rows;
    tailor_term *terms;
    size_t variable_count, row_count, term_count;
    size_t variable_room, row_room, term_room;
    bool out_of_memory; /* an addition failed, and later ones do nothing: check once, at the end */
} tailor_program;

/* How far a row's sum may pass its bound, as a share of 1 + |bound|: decimal weights are inexact.
 */
#define TAILOR_ROW_SLACK 1e-9

void tailor_program_clear(tailor_program *program);
/* Clear the copy even if it is out of memory. */
tailor_program tailor_program_copy(const tailor_program *program);

/* Each returns the number of the first new variable. */
uint32_t tailor_program_add_binaries(tailor_program *program, size_t count);
uint32_t tailor_program_add_variable(tailor_program *program, tailor_variable variable);
/* Starts a row without terms. The name is copied. */
void tailor_program_add_row(tailor_program *program, double lower, double upper, uint32_t origin,
                            const char *name);
/* Adds to the last row. A weight of 0 is left out. */
void tailor_program_add_term(tailor_program *program, uint32_t variable, double weight);

/* values has one per variable. */
double tailor_row_sum(const tailor_program *program, size_t row, const double *values);
bool tailor_row_allows(const tailor_row *row, double sum);
/* Whether the values meet every row. */
bool tailor_program_allows(const tailor_program *program, const double *values);

#endif
