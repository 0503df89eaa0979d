#include "assembly/domain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline void count_in_rows(tailor_domain *domain, uint32_t variable, double times)
{
    const tailor_sparse_lines *columns = &domain->sparse->by_column;
    bool one = domain->states[variable];
    for (uint32_t at = columns->starts[variable]; at < columns->starts[variable + 1]; at++) {
        tailor_row_range *row = &domain->rows[columns->indices[at]];
        double weight = columns->weights[at];
        if ((weight > 0) == one)
            row->least += times * fabs(weight);
        else
            row->most -= times * fabs(weight);
        if (one)
            row->fixed += times * weight;
    }
}

static void assign(tailor_domain *domain, uint32_t variable, bool value)
{
    domain->states[variable] = value;
    domain->trail[domain->trail_count++] = variable;
    count_in_rows(domain, variable, 1);
}

/* Fixes the variables that would raise the row's least past its upper bound (rising), or else lower
 * its most past its lower bound. */
static inline void enforce(tailor_domain *domain, uint32_t index, bool rising)
{
    const tailor_sparse *sparse = domain->sparse;
    const tailor_row_range *row = &domain->rows[index];
    double room =
        sparse->rows[index].tolerance + (rising ? row->upper - row->least : row->most - row->lower);
    if (room >= sparse->rows[index].heaviest)
        return;
    domain->broken |= room < 0;
    if (room < 0 || row->most - row->least <= room)
        return;
    const tailor_sparse_lines *rows = &sparse->by_row;
    for (uint32_t at = rows->starts[index]; at < rows->starts[index + 1]; at++)
        if (domain->states[rows->indices[at]] == TAILOR_FREE && fabs(rows->weights[at]) > room)
            assign(domain, rows->indices[at], (rows->weights[at] > 0) != rising);
}

static void enforce_all(tailor_domain *domain)
{
    for (size_t i = 0; i < domain->binding_count; i++) {
        enforce(domain, domain->binding[i], true);
        enforce(domain, domain->binding[i], false);
    }
}

static void propagate(tailor_domain *domain, size_t from)
{
    const tailor_sparse_lines *columns = &domain->sparse->by_column;
    for (size_t next = from; next < domain->trail_count && !domain->broken;) {
        /* After many fixings it is quicker to go through the rows. */
        if (domain->trail_count - next > domain->binding_count / 2) {
            next = domain->trail_count;
            enforce_all(domain);
            continue;
        }
        uint32_t variable = domain->trail[next++];
        bool one = domain->states[variable];
        for (uint32_t at = columns->starts[variable]; at < columns->starts[variable + 1]; at++)
            enforce(domain, columns->indices[at], (columns->weights[at] > 0) == one);
    }
}

bool tailor_domain_fix(tailor_domain *domain, uint32_t variable, bool value)
{
    if (domain->states[variable] == TAILOR_FREE) {
        assign(domain, variable, value);
        propagate(domain, domain->trail_count - 1);
    } else {
        domain->broken |= domain->states[variable] != value;
    }
    return !domain->broken;
}

void tailor_domain_undo(tailor_domain *domain, size_t trail_count)
{
    while (domain->trail_count > trail_count) {
        uint32_t variable = domain->trail[--domain->trail_count];
        count_in_rows(domain, variable, -1);
        domain->states[variable] = TAILOR_FREE;
    }
    domain->broken = false;
}

void tailor_domain_tidy(tailor_domain *domain)
{
    for (size_t i = 0; i < domain->trail_count; i++)
        if (domain->states[domain->trail[i]] == 1)
            domain->ones[domain->one_count++] = domain->trail[i];
    domain->trail_count = 0;

    size_t kept = 0;
    for (size_t i = 0; i < domain->open_count; i++) {
        uint32_t variable = domain->open[kept] = domain->open[i];
        kept += domain->states[variable] == TAILOR_FREE;
    }
    domain->open_count = kept;

    kept = 0;
    for (size_t i = 0; i < domain->binding_count; i++) {
        uint32_t index = domain->binding[kept] = domain->binding[i];
        kept += tailor_domain_binds(domain, index);
    }
    domain->binding_count = kept;
}

void tailor_domain_restart(tailor_domain *domain)
{
    const tailor_sparse *sparse = domain->sparse;
    domain->broken = false;
    domain->trail_count = domain->one_count = 0;
    domain->open_count = sparse->variable_count;
    domain->binding_count = sparse->row_count;
    memset(domain->states, TAILOR_FREE, sparse->variable_count);
    for (uint32_t variable = 0; variable < sparse->variable_count; variable++)
        domain->open[variable] = variable;
    for (uint32_t index = 0; index < sparse->row_count; index++) {
        double least = 0, most = 0;
        for (uint32_t at = sparse->by_row.starts[index]; at < sparse->by_row.starts[index + 1];
             at++) {
            double weight = sparse->by_row.weights[at];
            least += weight < 0 ? weight : 0;
            most += weight > 0 ? weight : 0;
        }
        tailor_row_range *row = &domain->rows[index];
        *row = (tailor_row_range){row->lower, row->upper, least, most, 0};
        domain->binding[index] = index;
        domain->broken |= row->lower > row->upper;
    }
    enforce_all(domain);
    propagate(domain, 0);
}

bool tailor_domain_init(tailor_domain *domain, const tailor_sparse *sparse)
{
    size_t variables = sparse->variable_count + 1, rows = sparse->row_count + 1;
    *domain = (tailor_domain){
        .sparse = sparse,
        .rows = malloc(rows * sizeof *domain->rows),
        .states = malloc(variables),
        .trail = malloc(variables * sizeof *domain->trail),
        .open = malloc(variables * sizeof *domain->open),
        .ones = malloc(variables * sizeof *domain->ones),
        .binding = malloc(rows * sizeof *domain->binding),
    };
    if (!domain->rows || !domain->states || !domain->trail || !domain->open || !domain->ones ||
        !domain->binding)
        return false;
    for (size_t i = 0; i < sparse->row_count; i++)
        domain->rows[i] =
            (tailor_row_range){.lower = sparse->rows[i].lower, .upper = sparse->rows[i].upper};
    return true;
}

void tailor_domain_clear(tailor_domain *domain)
{
    free(domain->rows);
    free(domain->states);
    free(domain->trail);
    free(domain->open);
    free(domain->ones);
    free(domain->binding);
}

void tailor_domain_copy(tailor_domain *to, const tailor_domain *from)
{
    to->broken = from->broken;
    to->trail_count = 0;
    to->open_count = from->open_count;
    to->one_count = from->one_count;
    to->binding_count = from->binding_count;
    memcpy(to->rows, from->rows, from->sparse->row_count * sizeof *to->rows);
    memcpy(to->states, from->states, from->sparse->variable_count);
    memcpy(to->open, from->open, from->open_count * sizeof *to->open);
    memcpy(to->ones, from->ones, from->one_count * sizeof *to->ones);
    memcpy(to->binding, from->binding, from->binding_count * sizeof *to->binding);
}

tailor_program tailor_domain_program(const tailor_domain *domain)
{
    const tailor_sparse_lines *rows = &domain->sparse->by_row;
    tailor_program program = {0};
    for (size_t i = 0; i < domain->sparse->variable_count; i++)
        tailor_program_add_variable(
            &program, (tailor_variable){domain->states[i] == 1, domain->states[i] != 0, true});
    for (size_t i = 0; i < domain->binding_count; i++) {
        uint32_t row = domain->binding[i];
        tailor_program_add_row(&program, domain->rows[row].lower, domain->rows[row].upper,
                               TAILOR_NO_ORIGIN, NULL);
        for (uint32_t at = rows->starts[row]; at < rows->starts[row + 1]; at++)
            if (domain->states[rows->indices[at]] != 0)
                tailor_program_add_term(&program, rows->indices[at], rows->weights[at]);
    }
    return program;
}
