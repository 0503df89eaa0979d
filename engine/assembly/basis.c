#include "assembly/basis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A larger kernel is better left to a solver that keeps it sparse. */
enum { LARGEST_KERNEL = 1024 };

/* Smaller entries of a pivot row or column are what rounding has left of a zero. */
static const double NEGLIGIBLE = 1e-12;

bool tailor_basis_init(tailor_basis *basis, const tailor_sparse *sparse)
{
    size_t room = sparse->row_count < LARGEST_KERNEL ? sparse->row_count + 1 : LARGEST_KERNEL;
    /* An odd number of cache lines spreads a column over the cache's sets. */
    size_t stride = ((room + 7) / 8 | 1) * 8;
    *basis = (tailor_basis){
        .sparse = sparse,
        .room = room,
        .stride = stride,
        .variables = calloc(room, sizeof *basis->variables),
        .rows = calloc(room, sizeof *basis->rows),
        .variable_places = calloc(sparse->variable_count + 1, sizeof *basis->variable_places),
        .row_places = calloc(sparse->row_count + 1, sizeof *basis->row_places),
        .inverse = calloc(room * stride, sizeof *basis->inverse),
        .pivot_row = calloc(stride, sizeof *basis->pivot_row),
        .pivot_column = calloc(stride, sizeof *basis->pivot_column),
    };
    if (!basis->variables || !basis->rows || !basis->variable_places || !basis->row_places ||
        !basis->inverse || !basis->pivot_row || !basis->pivot_column)
        return false;
    memset(basis->variable_places, 0xff, sparse->variable_count * sizeof *basis->variable_places);
    memset(basis->row_places, 0xff, sparse->row_count * sizeof *basis->row_places);
    return true;
}

void tailor_basis_clear(tailor_basis *basis)
{
    free(basis->variables);
    free(basis->rows);
    free(basis->variable_places);
    free(basis->row_places);
    free(basis->inverse);
    free(basis->pivot_row);
    free(basis->pivot_column);
}

void tailor_basis_empty(tailor_basis *basis)
{
    for (size_t place = 0; place < basis->size; place++)
        basis->variable_places[basis->variables[place]] = basis->row_places[basis->rows[place]] =
            TAILOR_NO_PLACE;
    basis->size = 0;
}

static inline double *line_at(const tailor_basis *basis, size_t place)
{
    return basis->inverse + place * basis->stride;
}

static inline void add_multiple(double *restrict to, const double *restrict from, double factor,
                                size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

static void drop_negligible(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i]) < NEGLIGIBLE ? 0 : values[i];
}

/* Adds up the inverse's lines by the row's weights, which are found in the row or in the basic
 * columns, whichever is shorter. */
static void combine_lines(tailor_basis *basis, uint32_t row)
{
    const tailor_sparse_lines *rows = &basis->sparse->by_row, *columns = &basis->sparse->by_column;
    size_t size = basis->size;
    memset(basis->pivot_row, 0, size * sizeof *basis->pivot_row);
    if (tailor_line_length(rows, row) <= 6 * size) {
        for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++) {
            uint32_t place = basis->variable_places[rows->indices[at]];
            if (place != TAILOR_NO_PLACE)
                add_multiple(basis->pivot_row, line_at(basis, place), rows->weights[at], size);
        }
        return;
    }
    for (size_t place = 0; place < size; place++) {
        uint32_t variable = basis->variables[place];
        double weight = 0;
        for (uint32_t at = columns->starts[variable]; at < columns->starts[variable + 1]; at++)
            weight += columns->weights[at] * (columns->indices[at] == row);
        if (weight != 0)
            add_multiple(basis->pivot_row, line_at(basis, place), weight, size);
    }
}

void tailor_basis_find_row(tailor_basis *basis, tailor_unknown leaving)
{
    if (leaving.is_row)
        combine_lines(basis, leaving.index);
    else
        memcpy(basis->pivot_row, line_at(basis, basis->variable_places[leaving.index]),
               basis->size * sizeof *basis->pivot_row);
    drop_negligible(basis->pivot_row, basis->size);
}

static inline void add_column(tailor_basis *basis, size_t column, double factor)
{
    const double *entry = basis->inverse + column;
    double *restrict to = basis->pivot_column;
    for (size_t place = 0, stride = basis->stride, size = basis->size; place < size; place++)
        to[place] += factor * entry[place * stride];
}

void tailor_basis_find_column(tailor_basis *basis, tailor_unknown entering)
{
    const tailor_sparse_lines *columns = &basis->sparse->by_column;
    memset(basis->pivot_column, 0, basis->size * sizeof *basis->pivot_column);
    if (entering.is_row) {
        add_column(basis, basis->row_places[entering.index], 1);
    } else {
        for (uint32_t at = columns->starts[entering.index];
             at < columns->starts[entering.index + 1]; at++)
            if (basis->row_places[columns->indices[at]] != TAILOR_NO_PLACE)
                add_column(basis, basis->row_places[columns->indices[at]], -columns->weights[at]);
    }
    drop_negligible(basis->pivot_column, basis->size);
}

static void seat(uint32_t *members, uint32_t *places, size_t place, uint32_t member)
{
    members[place] = member;
    places[member] = (uint32_t)place;
}

/* The last variable and the last row move into the places that these leave. */
static void shrink(tailor_basis *basis, uint32_t variable, uint32_t row)
{
    size_t last = --basis->size, line = basis->variable_places[variable];
    size_t column = basis->row_places[row];
    memmove(line_at(basis, line), line_at(basis, last), (last + 1) * sizeof *basis->inverse);
    for (size_t place = 0; place < last; place++)
        line_at(basis, place)[column] = line_at(basis, place)[last];
    seat(basis->variables, basis->variable_places, line, basis->variables[last]);
    seat(basis->rows, basis->row_places, column, basis->rows[last]);
    basis->variable_places[variable] = basis->row_places[row] = TAILOR_NO_PLACE;
}

void tailor_basis_exchange(tailor_basis *basis, tailor_unknown leaving, tailor_unknown entering,
                           double pivot)
{
    /* The pivot row becomes how the entering one changes with the rows that will be tight. */
    double *line = basis->pivot_row, inverse = 1 / pivot;
    size_t size = basis->size, width = size;
    for (size_t column = 0; column < size; column++)
        line[column] *= -inverse;
    if (leaving.is_row) {
        size_t column = entering.is_row ? basis->row_places[entering.index] : width++;
        for (size_t place = 0; place < size; place++)
            line_at(basis, place)[column] = 0;
        line[column] = inverse;
        if (entering.is_row)
            basis->row_places[entering.index] = TAILOR_NO_PLACE;
        seat(basis->rows, basis->row_places, column, leaving.index);
    }
    for (size_t place = 0; place < size; place++)
        if (basis->pivot_column[place] != 0)
            add_multiple(line_at(basis, place), line, basis->pivot_column[place], width);
    if (entering.is_row) {
        if (!leaving.is_row)
            shrink(basis, leaving.index, entering.index);
        return;
    }
    size_t place = leaving.is_row ? basis->size++ : basis->variable_places[leaving.index];
    if (!leaving.is_row)
        basis->variable_places[leaving.index] = TAILOR_NO_PLACE;
    memcpy(line_at(basis, place), line, width * sizeof *line);
    seat(basis->variables, basis->variable_places, place, entering.index);
}
