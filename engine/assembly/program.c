#include "assembly/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void tailor_program_clear(tailor_program *program)
{
    for (size_t row = 0; row < program->row_count; row++)
        free(program->rows[row].name);
    free(program->variables);
    free(program->rows);
    free(program->terms);
    *program = (tailor_program){0};
}

/* The array with room for one more than count; the same array if memory has run out. */
static void *grown(tailor_program *program, void *array, size_t count, size_t *room, size_t size)
{
    if (program->out_of_memory || count < *room)
        return array;
    void *larger = realloc(array, (2 * count + 64) * size);
    if (!larger) {
        program->out_of_memory = true;
        return array;
    }
    *room = 2 * count + 64;
    return larger;
}

uint32_t tailor_program_add_variable(tailor_program *program, tailor_variable variable)
{
    size_t count = program->variable_count;
    program->variables =
        grown(program, program->variables, count, &program->variable_room, sizeof variable);
    if (program->variables && !program->out_of_memory)
        program->variables[program->variable_count++] = variable;
    return (uint32_t)count;
}

uint32_t tailor_program_add_binaries(tailor_program *program, size_t count)
{
    size_t first = program->variable_count;
    for (size_t i = 0; i < count; i++)
        tailor_program_add_variable(program, (tailor_variable){0, 1, true});
    return (uint32_t)first;
}

void tailor_program_add_row(tailor_program *program, double lower, double upper, uint32_t origin,
                            const char *name)
{
    program->rows = grown(program, program->rows, program->row_count, &program->row_room,
                          sizeof *program->rows);
    if (program->out_of_memory)
        return;
    char *copy = name ? strdup(name) : NULL;
    program->out_of_memory = name && !copy;
    program->rows[program->row_count++] =
        (tailor_row){program->term_count, 0, lower, upper, origin, copy};
}

void tailor_program_add_term(tailor_program *program, uint32_t variable, double weight)
{
    program->terms = grown(program, program->terms, program->term_count, &program->term_room,
                           sizeof *program->terms);
    if (program->out_of_memory || weight == 0)
        return;
    program->terms[program->term_count++] = (tailor_term){variable, weight};
    program->rows[program->row_count - 1].count++;
}

tailor_program tailor_program_copy(const tailor_program *program)
{
    tailor_program copy = {.out_of_memory = program->out_of_memory};
    for (size_t variable = 0; variable < program->variable_count; variable++)
        tailor_program_add_variable(&copy, program->variables[variable]);
    for (size_t i = 0; i < program->row_count; i++) {
        const tailor_row *row = &program->rows[i];
        tailor_program_add_row(&copy, row->lower, row->upper, row->origin, row->name);
        for (size_t term = row->first; term < row->first + row->count; term++)
            tailor_program_add_term(&copy, program->terms[term].variable,
                                    program->terms[term].weight);
    }
    return copy;
}

double tailor_row_sum(const tailor_program *program, size_t row, const double *values)
{
    size_t first = program->rows[row].first;
    double sum = 0;
    for (size_t term = first; term < first + program->rows[row].count; term++)
        sum += program->terms[term].weight * values[program->terms[term].variable];
    return sum;
}

bool tailor_row_allows(const tailor_row *row, double sum)
{
    return sum >= row->lower - TAILOR_ROW_SLACK * (1 + fabs(row->lower)) &&
           sum <= row->upper + TAILOR_ROW_SLACK * (1 + fabs(row->upper));
}

bool tailor_program_allows(const tailor_program *program, const double *values)
{
    for (size_t row = 0; row < program->row_count; row++)
        if (!tailor_row_allows(&program->rows[row], tailor_row_sum(program, row, values)))
            return false;
    return true;
}
