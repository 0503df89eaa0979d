#include "assembly/basis.h"

#include "kernels/vector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A larger kernel is better left to a solver that keeps it sparse. */
enum { LARGEST_KERNEL = 1024, MOST_MEMORY = 2 * LARGEST_KERNEL * LARGEST_KERNEL };

/* Smaller entries of a pivot row or column are what rounding has left of a zero. */
static const double NEGLIGIBLE = 1e-12;

static bool make_table(tailor_basis *basis)
{
    enum { SHORT_ROW = 16, MOST_LINES = 1024 };
    const tailor_sparse *sparse = basis->sparse;
    uint32_t lines = 1;
    basis->table_lines = calloc(sparse->row_count + 1, sizeof *basis->table_lines);
    for (size_t row = 0; basis->table_lines && row < sparse->row_count && lines < MOST_LINES; row++)
        if (tailor_line_length(&sparse->by_row, row) > SHORT_ROW)
            basis->table_lines[row] = lines++;
    basis->table = calloc(lines * basis->stride, sizeof *basis->table);
    return basis->table_lines && basis->table;
}

bool tailor_basis_init(tailor_basis *basis, const tailor_sparse *sparse)
{
    size_t room = sparse->row_count < LARGEST_KERNEL ? sparse->row_count + 1 : LARGEST_KERNEL;
    /* An odd number of cache lines spreads a column over the cache's sets. */
    size_t stride = ((room + 7) / 8 | 1) * 8;
    size_t memory_room = 32 * (room + 2) * (room + 2);
    memory_room = memory_room < MOST_MEMORY ? memory_room : MOST_MEMORY;
    *basis = (tailor_basis){
        .sparse = sparse,
        .room = room,
        .stride = stride,
        .variables = calloc(room, sizeof *basis->variables),
        .rows = calloc(room, sizeof *basis->rows),
        .variable_places = calloc(sparse->variable_count + 1, sizeof *basis->variable_places),
        .row_places = calloc(sparse->row_count + 1, sizeof *basis->row_places),
        .inverse = calloc(room * stride, sizeof *basis->inverse),
        .memory = malloc(memory_room * sizeof *basis->memory),
        .memory_room = memory_room,
        .terms = calloc(room + 1, sizeof *basis->terms),
        .pivot_row = calloc(stride + TAILOR_DENSE_STRIP, sizeof *basis->pivot_row),
        .pivot_column = calloc(stride, sizeof *basis->pivot_column),
    };
    if (!basis->variables || !basis->rows || !basis->variable_places || !basis->row_places ||
        !basis->inverse || !basis->pivot_row || !basis->pivot_column || !basis->memory ||
        !basis->terms || !make_table(basis))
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
    free(basis->table_lines);
    free(basis->table);
    free(basis->terms);
    free(basis->memory);
    free(basis->pivot_row);
    free(basis->pivot_column);
}

/* Writes the variable's weights, times 1 or 0, at this place in the table. */
static void tabulate(tailor_basis *basis, uint32_t variable, size_t place, double times)
{
    const tailor_sparse_lines *columns = &basis->sparse->by_column;
    for (uint32_t at = columns->starts[variable]; at < columns->starts[variable + 1]; at++)
        basis->table[basis->table_lines[columns->indices[at]] * basis->stride + place] =
            times * columns->weights[at];
}

static void seat_variable(tailor_basis *basis, size_t place, uint32_t variable)
{
    basis->variables[place] = variable;
    basis->variable_places[variable] = (uint32_t)place;
    tabulate(basis, variable, place, 1);
}

/* Returns the place that it had. */
static size_t unseat_variable(tailor_basis *basis, uint32_t variable)
{
    size_t place = basis->variable_places[variable];
    basis->variable_places[variable] = TAILOR_NO_PLACE;
    tabulate(basis, variable, place, 0);
    return place;
}

static void seat_row(tailor_basis *basis, size_t place, uint32_t row)
{
    basis->rows[place] = row;
    basis->row_places[row] = (uint32_t)place;
}

void tailor_basis_empty(tailor_basis *basis)
{
    for (size_t place = 0; place < basis->size; place++) {
        unseat_variable(basis, basis->variables[place]);
        basis->row_places[basis->rows[place]] = TAILOR_NO_PLACE;
    }
    basis->size = 0;
}

static inline double *line_at(const tailor_basis *basis, size_t place)
{
    return basis->inverse + place * basis->stride;
}

/* The size, then for each place its variable, its row and its line of the inverse. */
size_t tailor_basis_store(tailor_basis *basis, size_t height)
{
    size_t size = basis->size, above = height + 1 + size * (size + 2);
    if (above > basis->memory_room)
        return height;
    double *to = basis->memory + height;
    *to++ = (double)size;
    for (size_t place = 0; place < size; place++, to += size + 2) {
        to[0] = basis->variables[place];
        to[1] = basis->rows[place];
        memcpy(to + 2, line_at(basis, place), size * sizeof *to);
    }
    return above;
}

void tailor_basis_recall(tailor_basis *basis, size_t height)
{
    const double *from = basis->memory + height;
    tailor_basis_empty(basis);
    size_t size = basis->size = (size_t)*from++;
    for (size_t place = 0; place < size; place++, from += size + 2) {
        seat_variable(basis, place, (uint32_t)from[0]);
        seat_row(basis, place, (uint32_t)from[1]);
        memcpy(line_at(basis, place), from + 2, size * sizeof *from);
    }
}

static void drop_negligible(double *values, size_t count)
{
    for (size_t i = 0; i < tailor_dense_width(count); i += LANES) {
        vector value = vector_load(values + i);
        vector_store(values + i,
                     vector_choose(value * value > NEGLIGIBLE * NEGLIGIBLE, value, (vector){0}));
    }
}

/* Lists the places of the row's basic variables, and their weights; returns how many. */
static size_t list_basic_terms(const tailor_basis *basis, uint32_t row)
{
    const tailor_sparse_lines *rows = &basis->sparse->by_row;
    tailor_term *terms = basis->terms;
    size_t count = 0;
    if (basis->table_lines[row] == 0) {
        for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++) {
            terms[count] =
                (tailor_term){basis->variable_places[rows->indices[at]], rows->weights[at]};
            count += terms[count].variable != TAILOR_NO_PLACE;
        }
        return count;
    }
    return tailor_nonzero_terms(basis->table + basis->table_lines[row] * basis->stride, basis->size,
                                terms);
}

/* Sets pivot_row to the sum of the inverse's lines, by the row's weights. */
static void combine_lines(tailor_basis *basis, uint32_t row)
{
    basis->sparse->kernels->combine(basis->inverse, basis->stride, basis->terms,
                                    list_basic_terms(basis, row), basis->size, basis->pivot_row);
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

double tailor_basis_square_length(tailor_basis *basis, tailor_unknown leaving)
{
    if (leaving.is_row)
        combine_lines(basis, leaving.index);
    const double *line =
        leaving.is_row ? basis->pivot_row : line_at(basis, basis->variable_places[leaving.index]);
    return leaving.is_row + basis->sparse->kernels->square_length(line, basis->size);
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

/* The last variable and the last row move into the places that these leave. */
static void shrink(tailor_basis *basis, uint32_t variable, uint32_t row)
{
    size_t last = --basis->size, line = unseat_variable(basis, variable);
    size_t column = basis->row_places[row];
    if (line < last) {
        memcpy(line_at(basis, line), line_at(basis, last), (last + 1) * sizeof *basis->inverse);
        unseat_variable(basis, basis->variables[last]);
        seat_variable(basis, line, basis->variables[last]);
    }
    for (size_t place = 0; place < last; place++)
        line_at(basis, place)[column] = line_at(basis, place)[last];
    seat_row(basis, column, basis->rows[last]);
    basis->row_places[row] = TAILOR_NO_PLACE;
}

void tailor_basis_exchange(tailor_basis *basis, tailor_unknown leaving, tailor_unknown entering,
                           double pivot)
{
    /* The pivot row becomes how the entering one changes with the rows that will be tight. */
    double *line = basis->pivot_row, inverse = 1 / pivot;
    size_t size = basis->size, width = size;
    for (size_t column = 0; column < size; column++)
        line[column] *= -inverse;
    memset(line + size, 0, TAILOR_DENSE_STRIP * sizeof *line);
    if (leaving.is_row) {
        size_t column = entering.is_row ? basis->row_places[entering.index] : width++;
        for (size_t place = 0; place < size; place++)
            line_at(basis, place)[column] = 0;
        line[column] = inverse;
        if (entering.is_row)
            basis->row_places[entering.index] = TAILOR_NO_PLACE;
        seat_row(basis, column, leaving.index);
    }
    basis->sparse->kernels->spread(basis->inverse, basis->stride, basis->terms,
                                   tailor_nonzero_terms(basis->pivot_column, size, basis->terms),
                                   width, line);
    if (entering.is_row) {
        if (!leaving.is_row)
            shrink(basis, leaving.index, entering.index);
        return;
    }
    size_t place = leaving.is_row ? basis->size++ : unseat_variable(basis, leaving.index);
    memcpy(line_at(basis, place), line, width * sizeof *line);
    seat_variable(basis, place, entering.index);
}
