/* The state of the dual simplex method, and its start from an old basis. The pivots are in
 * pivoting.c. */
#include "assembly/simplex_steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A smaller move of a basic variable is only rounding. */
static const double LEAST_MOVE = 1e-13;

bool tailor_simplex_init(tailor_simplex *simplex, const tailor_sparse *sparse)
{
    size_t variables = tailor_dense_width(sparse->variable_count + 1), rows = sparse->row_count + 1;
    *simplex = (tailor_simplex){
        .sparse = sparse,
        .costs = calloc(6 * variables + 5 * rows, sizeof *simplex->costs),
        .active = calloc(variables, sizeof *simplex->active),
        .breakpoints = calloc(variables + rows, sizeof *simplex->breakpoints),
        .entries = calloc(rows, sizeof *simplex->entries),
        .watched = calloc(rows, sizeof *simplex->watched),
        .terms = calloc(rows + 1, sizeof *simplex->terms),
        .wanted = calloc(rows, sizeof *simplex->wanted),
    };
    if (!tailor_basis_init(&simplex->basis, sparse) || !simplex->costs || !simplex->active ||
        !simplex->breakpoints || !simplex->entries || !simplex->watched || !simplex->terms ||
        !simplex->wanted)
        return false;
    simplex->values = simplex->costs + variables;
    simplex->reduced = simplex->values + variables;
    simplex->sides = simplex->reduced + variables;
    simplex->rates = simplex->sides + variables;
    simplex->by_variable = simplex->rates + variables;
    simplex->sums = simplex->by_variable + variables;
    simplex->duals = simplex->sums + rows;
    simplex->targets = simplex->duals + rows;
    simplex->row_sides = simplex->targets + rows;
    simplex->by_row = simplex->row_sides + rows;
    return true;
}

void tailor_simplex_clear(tailor_simplex *simplex)
{
    tailor_basis_clear(&simplex->basis);
    free(simplex->costs);
    free(simplex->active);
    free(simplex->breakpoints);
    free(simplex->entries);
    free(simplex->watched);
    free(simplex->terms);
    free(simplex->wanted);
}

void tailor_simplex_settle(tailor_simplex *simplex)
{
    const tailor_basis *basis = &simplex->basis;
    double *restrict changes = basis->pivot_column;
    size_t size = basis->size, stride = basis->stride;
    memset(changes, 0, size * sizeof *changes);
    for (size_t column = 0; column < size; column++) {
        double gap = simplex->targets[basis->rows[column]] - simplex->sums[basis->rows[column]];
        if (fabs(gap) > LEAST_MOVE)
            for (size_t place = 0; place < size; place++)
                changes[place] += gap * basis->inverse[place * stride + column];
    }
    for (size_t place = 0; place < size; place++)
        if (fabs(changes[place]) > LEAST_MOVE)
            tailor_simplex_move(simplex, basis->variables[place],
                                simplex->values[basis->variables[place]] + changes[place]);
}

void tailor_simplex_find_rates(tailor_simplex *simplex, const double *factors, uint32_t loose)
{
    const tailor_sparse *sparse = simplex->sparse;
    const tailor_basis *basis = &simplex->basis;
    const uint32_t *active = simplex->active;
    tailor_term *terms = simplex->terms;
    size_t count = simplex->active_count, rows = 0;
    for (size_t place = 0; place < basis->size; place++) {
        terms[rows] = (tailor_term){basis->rows[place], -factors[place]};
        rows += factors[place] != 0;
    }
    terms[rows] = (tailor_term){loose, 1};
    rows += loose != TAILOR_NO_PLACE;
    size_t row_work = tailor_sparse_combine_work(sparse, terms, rows);
    size_t column_work =
        count * (2 + sparse->by_row.starts[sparse->row_count] / (sparse->variable_count + 1));
    simplex->work += 2 * count + (row_work < column_work ? row_work : column_work);

    if (row_work < column_work) {
        tailor_sparse_combine(sparse, terms, rows, basis->terms, simplex->by_variable);
        for (size_t i = 0; i < count; i++)
            simplex->rates[i] = simplex->by_variable[active[i]];
        return;
    }
    for (size_t i = 0; i < rows; i++)
        simplex->by_row[terms[i].variable] = terms[i].weight;
    for (size_t i = 0; i < count; i++)
        simplex->rates[i] = tailor_line_dot(&sparse->by_column, active[i], simplex->by_row);
    for (size_t i = 0; i < rows; i++)
        simplex->by_row[terms[i].variable] = 0;
}

/* Finds the duals and reduced costs afresh, and puts each unknown at the bound that they favour. */
static void price(tailor_simplex *simplex)
{
    const tailor_basis *basis = &simplex->basis;
    double *restrict duals = basis->pivot_row;
    for (uint32_t place = 0; place < basis->size; place++)
        simplex->terms[place] = (tailor_term){place, simplex->costs[basis->variables[place]]};
    simplex->sparse->kernels->combine(basis->inverse, basis->stride, simplex->terms, basis->size,
                                      basis->size, duals);
    for (size_t place = 0; place < basis->size; place++) {
        simplex->duals[basis->rows[place]] = duals[place];
        tailor_simplex_place_row(simplex, basis->rows[place], duals[place] > 0 ? -1 : 1);
    }
    tailor_simplex_find_rates(simplex, duals, TAILOR_NO_PLACE);
    for (size_t i = 0; i < simplex->active_count; i++) {
        uint32_t variable = simplex->active[i];
        double reduced = simplex->reduced[variable] = simplex->costs[variable] + simplex->rates[i];
        if (basis->variable_places[variable] != TAILOR_NO_PLACE ||
            simplex->domain->states[variable] != TAILOR_FREE) {
            simplex->sides[variable] = 0;
            continue;
        }
        double value = reduced > 0;
        simplex->sides[variable] = 1 - 2 * value;
        if (simplex->values[variable] != value)
            tailor_simplex_move(simplex, variable, value);
    }
    simplex->sifted_gap = INFINITY;
    simplex->work += basis->size * basis->size / 2;
    tailor_simplex_settle(simplex);
}

/* Makes the variable basic for the wanted row that changes most with it, if any does. */
static void enter_for_any(tailor_simplex *simplex, uint32_t variable, uint32_t *wanted,
                          size_t *count)
{
    tailor_basis *basis = &simplex->basis;
    const tailor_sparse_lines *columns = &simplex->sparse->by_column;
    /* The duals are not in use until the next pricing. */
    double *changes = simplex->duals, largest = TAILOR_LEAST_PIVOT;
    for (size_t i = 0; i < *count; i++)
        changes[wanted[i]] = 0;
    tailor_basis_find_column(basis, (tailor_unknown){variable, false});
    tailor_line_add(columns, variable, 1, changes);
    for (size_t place = 0; place < basis->size; place++)
        if (basis->pivot_column[place] != 0)
            tailor_line_add(columns, basis->variables[place], basis->pivot_column[place], changes);
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < *count; i++)
        if (fabs(changes[wanted[i]]) > largest) {
            largest = fabs(changes[wanted[i]]);
            best = i;
        }
    if (best == SIZE_MAX)
        return;
    tailor_unknown row = {wanted[best], true};
    tailor_basis_find_row(basis, row);
    tailor_basis_exchange(basis, row, (tailor_unknown){variable, false}, changes[row.index]);
    wanted[best] = wanted[--*count];
}

/* Builds the inverse a pivot at a time. Variables that have been fixed come last, so that they are
 * the ones left out where rows have ceased to bind. */
static void invert(tailor_simplex *simplex, const tailor_basis_entry *entries, size_t count)
{
    const tailor_domain *domain = simplex->domain;
    uint32_t *wanted = simplex->wanted;
    size_t rows = 0;
    tailor_basis_empty(&simplex->basis);
    for (size_t i = 0; i < count; i++)
        if (entries[i].row != TAILOR_NO_PLACE)
            wanted[rows++] = entries[i].row;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count && rows > 0; i++)
            if (entries[i].variable != TAILOR_NO_PLACE &&
                (domain->states[entries[i].variable] != TAILOR_FREE) == pass)
                enter_for_any(simplex, entries[i].variable, wanted, &rows);
    simplex->pivots = 0;
    simplex->work += 4 * count * count;
}

void tailor_simplex_start(tailor_simplex *simplex, const tailor_domain *domain,
                          const tailor_dormancy *dormancy, const tailor_basis_entry *entries,
                          size_t count)
{
    simplex->domain = domain;
    simplex->objective = 0;
    simplex->work = 0;
    size_t active = 0, watched = 0;
    for (size_t i = 0; i < domain->open_count; i++) {
        uint32_t variable = simplex->active[active] = domain->open[i];
        simplex->values[variable] = simplex->sides[variable] = 0;
        active += !dormancy->asleep[dormancy->of_variable[variable]];
    }
    for (size_t i = 0; i < domain->binding_count; i++) {
        uint32_t row = simplex->watched[watched] = domain->binding[i];
        simplex->sums[row] = domain->rows[row].fixed;
        watched += !dormancy->asleep[dormancy->of_row[row]];
    }
    simplex->active_count = active;
    simplex->watched_count = watched;
    for (size_t i = 0; i < count; i++) {
        tailor_basis_entry entry = simplex->entries[i] = entries[i];
        if (entry.row != TAILOR_NO_PLACE && (!tailor_domain_binds(domain, entry.row) ||
                                             dormancy->asleep[dormancy->of_row[entry.row]]))
            simplex->entries[i].row = TAILOR_NO_PLACE;
        if (entry.variable != TAILOR_NO_PLACE && domain->states[entry.variable] != TAILOR_FREE) {
            simplex->costs[entry.variable] = entry.cost;
            simplex->values[entry.variable] = domain->states[entry.variable];
        }
    }
    invert(simplex, simplex->entries, count);
    price(simplex);
}

size_t tailor_simplex_save(const tailor_simplex *simplex, tailor_basis_entry *entries)
{
    const tailor_basis *basis = &simplex->basis;
    for (size_t place = 0; place < basis->size; place++)
        entries[place] = (tailor_basis_entry){basis->variables[place], basis->rows[place],
                                              simplex->costs[basis->variables[place]]};
    return basis->size;
}

bool tailor_simplex_follow(tailor_simplex *simplex, size_t trail_count)
{
    const tailor_domain *domain = simplex->domain;
    for (size_t i = trail_count; i < domain->trail_count; i++) {
        uint32_t variable = domain->trail[i];
        if (simplex->basis.variable_places[variable] != TAILOR_NO_PLACE)
            continue;
        if (simplex->values[variable] != domain->states[variable]) {
            if (simplex->sides[variable] == 0)
                return false;
            tailor_simplex_move(simplex, variable, domain->states[variable]);
        }
        simplex->sides[variable] = 0;
    }
    simplex->work += 10 * (domain->trail_count - trail_count);
    tailor_simplex_settle(simplex);
    return true;
}

void tailor_simplex_reopen(tailor_simplex *simplex, size_t active_count)
{
    simplex->active_count = active_count;
    price(simplex);
}

bool tailor_simplex_refresh(tailor_simplex *simplex)
{
    size_t count = tailor_simplex_save(simplex, simplex->entries);
    invert(simplex, simplex->entries, count);
    price(simplex);
    return simplex->basis.size == count;
}
