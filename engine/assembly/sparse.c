#include "assembly/sparse.h"

#include <math.h>
#include <stdlib.h>

static bool allocate(tailor_sparse_lines *lines, size_t count, size_t entries)
{
    lines->starts = calloc(count + 2, sizeof *lines->starts);
    lines->indices = calloc(entries + 1, sizeof *lines->indices);
    lines->weights = calloc(entries + 1, sizeof *lines->weights);
    return lines->starts && lines->indices && lines->weights;
}

/* A sum of whole weights is whole, so its bounds are rounded inwards, which spares branching. */
static tailor_sparse_row scaled_row(const tailor_program *program, const tailor_row *row)
{
    double heaviest = 0;
    bool whole = true;
    for (size_t term = row->first; term < row->first + row->count; term++) {
        double weight = program->terms[term].weight;
        heaviest = fmax(heaviest, fabs(weight));
        whole &= weight == floor(weight);
    }
    double nearest = fmin(fabs(row->lower), fabs(row->upper));
    double slack = TAILOR_ROW_SLACK * (1 + (isinf(nearest) ? 0 : nearest));
    double scale = heaviest > 0 ? ldexp(1, -ilogb(heaviest)) : 1;
    return (tailor_sparse_row){scale * (whole ? ceil(row->lower - slack) : row->lower),
                               scale * (whole ? floor(row->upper + slack) : row->upper),
                               scale,
                               scale * heaviest,
                               scale * slack,
                               0};
}

static void transpose(tailor_sparse *sparse)
{
    const tailor_sparse_lines *rows = &sparse->by_row;
    tailor_sparse_lines *columns = &sparse->by_column;
    /* Counted two places on, each start is in its own place once its column has been filled. */
    for (uint32_t at = 0; at < rows->starts[sparse->row_count]; at++)
        columns->starts[rows->indices[at] + 2]++;
    for (size_t column = 0; column < sparse->variable_count; column++)
        columns->starts[column + 2] += columns->starts[column + 1];
    for (uint32_t row = 0; row < sparse->row_count; row++)
        for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++) {
            uint32_t place = columns->starts[rows->indices[at] + 1]++;
            columns->indices[place] = row;
            columns->weights[place] = rows->weights[at];
        }
}

static bool copy_full_rows(tailor_sparse *sparse)
{
    enum { MOST_ENTRIES = 1 << 20 };
    size_t width = tailor_dense_width(sparse->variable_count), lines = 0;
    for (size_t row = 0; row < sparse->row_count && (lines + 1) * width <= MOST_ENTRIES; row++)
        if (tailor_line_length(&sparse->by_row, row) > width / TAILOR_DENSE_STRIP)
            sparse->rows[row].dense_line = (uint32_t)++lines;
    sparse->dense_rows = calloc(lines * width + 1, sizeof *sparse->dense_rows);
    for (size_t row = 0; sparse->dense_rows && row < sparse->row_count; row++)
        if (sparse->rows[row].dense_line)
            tailor_line_add(&sparse->by_row, row, 1,
                            sparse->dense_rows + (sparse->rows[row].dense_line - 1) * width);
    return sparse->dense_rows != NULL;
}

bool tailor_sparse_init(tailor_sparse *sparse, const tailor_program *program)
{
    *sparse = (tailor_sparse){.variable_count = program->variable_count,
                              .row_count = program->row_count,
                              .rows = calloc(program->row_count + 1, sizeof *sparse->rows)};
    if (program->out_of_memory || program->term_count >= UINT32_MAX || !sparse->rows ||
        !allocate(&sparse->by_row, program->row_count, program->term_count) ||
        !allocate(&sparse->by_column, program->variable_count, program->term_count))
        return false;
    uint32_t at = 0;
    for (size_t i = 0; i < program->row_count; i++) {
        const tailor_row *row = &program->rows[i];
        sparse->rows[i] = scaled_row(program, row);
        for (size_t term = row->first; term < row->first + row->count; term++, at++) {
            sparse->by_row.indices[at] = program->terms[term].variable;
            sparse->by_row.weights[at] = sparse->rows[i].scale * program->terms[term].weight;
        }
        sparse->by_row.starts[i + 1] = at;
    }
    transpose(sparse);
    sparse->kernels = TAILOR_KERNELS(tailor_dense, tailor_isa_best());
    return copy_full_rows(sparse);
}

static void clear_lines(tailor_sparse_lines *lines)
{
    free(lines->starts);
    free(lines->indices);
    free(lines->weights);
}

void tailor_sparse_clear(tailor_sparse *sparse)
{
    clear_lines(&sparse->by_row);
    clear_lines(&sparse->by_column);
    free(sparse->rows);
    free(sparse->dense_rows);
}

void tailor_sparse_combine(const tailor_sparse *sparse, const tailor_term *terms, size_t count,
                           tailor_term *scratch, double *out)
{
    size_t width = tailor_dense_width(sparse->variable_count), dense = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t line = sparse->rows[terms[i].variable].dense_line;
        scratch[dense] = (tailor_term){line - 1, terms[i].weight};
        dense += line != 0;
    }
    sparse->kernels->combine(sparse->dense_rows, width, scratch, dense, width, out);
    for (size_t i = 0; i < count; i++)
        if (!sparse->rows[terms[i].variable].dense_line)
            tailor_line_add(&sparse->by_row, terms[i].variable, terms[i].weight, out);
}

size_t tailor_sparse_combine_work(const tailor_sparse *sparse, const tailor_term *terms,
                                  size_t count)
{
    size_t strips = sparse->variable_count / TAILOR_DENSE_STRIP, work = strips;
    for (size_t i = 0; i < count; i++)
        work += sparse->rows[terms[i].variable].dense_line
                    ? strips
                    : tailor_line_length(&sparse->by_row, terms[i].variable);
    return work;
}
