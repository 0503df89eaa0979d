/* The dual simplex method with the bound-flipping ratio test (Maros 2003; Koberstein 2005), and
 * reduced-cost fixing.
 *
 * With duals y on the tight rows, the objective is the sum of d x over the variables plus that of
 * y r over the rows' sums, where d = c - A'y is zero for basic variables. A pivot takes a basic
 * variable or loose row that is out of bounds to its bound, and lowers the objective. Cycling needs
 * equal reduced costs, which the tie-breaking terms in the costs all but rule out; the limit on
 * work ends it otherwise. */
#include "assembly/simplex.h"

#include "design/theta_grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double FEASIBLE = 1e-9, LEAST_RATE = 1e-9, LEAST_PIVOT = 1e-6, LEAST_MOVE = 1e-13;
enum { PIVOTS_PER_INVERSE = 200 };

bool tailor_simplex_init(tailor_simplex *simplex, const tailor_sparse *sparse)
{
    size_t variables = sparse->variable_count + 1, rows = sparse->row_count + 1;
    *simplex = (tailor_simplex){
        .sparse = sparse,
        .costs = calloc(6 * variables + 5 * rows, sizeof *simplex->costs),
        .active = calloc(variables, sizeof *simplex->active),
        .breakpoints = calloc(variables + rows, sizeof *simplex->breakpoints),
        .entries = calloc(rows, sizeof *simplex->entries),
        .watched = calloc(rows, sizeof *simplex->watched),
        .wanted = calloc(rows, sizeof *simplex->wanted),
    };
    if (!tailor_basis_init(&simplex->basis, sparse) || !simplex->costs || !simplex->active ||
        !simplex->breakpoints || !simplex->entries || !simplex->watched || !simplex->wanted)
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
    free(simplex->wanted);
}

/* The bound from which a row's sum can rise (side 1) or fall (-1). */
static inline double row_bound(const tailor_simplex *simplex, uint32_t row, double side)
{
    const tailor_row_range *range = &simplex->domain->rows[row];
    return side > 0 ? tailor_max(range->lower, range->least)
                    : tailor_min(range->upper, range->most);
}

static void place_row(tailor_simplex *simplex, uint32_t row, double side)
{
    simplex->row_sides[row] = side;
    simplex->targets[row] = row_bound(simplex, row, side);
}

static inline void move(tailor_simplex *simplex, uint32_t variable, double to)
{
    double change = to - simplex->values[variable];
    simplex->values[variable] = to;
    simplex->objective += change * simplex->costs[variable];
    tailor_line_add(&simplex->sparse->by_column, variable, change, simplex->sums);
}

/* Moves the basic variables so that each tight row meets its target. */
static void settle(tailor_simplex *simplex)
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
            move(simplex, basis->variables[place],
                 simplex->values[basis->variables[place]] + changes[place]);
}

/* Sets rates to the active columns of: the loose row, if any, less the tight rows times these
 * factors. Goes by row or by column, whichever visits fewer weights. */
static void find_rates(tailor_simplex *simplex, const double *factors, uint32_t loose)
{
    const tailor_sparse *sparse = simplex->sparse;
    const tailor_basis *basis = &simplex->basis;
    const uint32_t *active = simplex->active;
    size_t count = simplex->active_count;
    size_t row_work = loose == TAILOR_NO_PLACE ? 0 : tailor_line_length(&sparse->by_row, loose);
    for (size_t place = 0; place < basis->size; place++)
        row_work +=
            factors[place] != 0 ? tailor_line_length(&sparse->by_row, basis->rows[place]) : 0;
    row_work += sparse->variable_count / 8;
    size_t column_work =
        count * (2 + sparse->by_row.starts[sparse->row_count] / (sparse->variable_count + 1));
    simplex->work += 2 * count + (row_work < column_work ? row_work : column_work);

    if (row_work < column_work) {
        if (loose != TAILOR_NO_PLACE)
            tailor_line_add(&sparse->by_row, loose, 1, simplex->by_variable);
        for (size_t place = 0; place < basis->size; place++)
            if (factors[place] != 0)
                tailor_line_add(&sparse->by_row, basis->rows[place], -factors[place],
                                simplex->by_variable);
        for (size_t i = 0; i < count; i++)
            simplex->rates[i] = simplex->by_variable[active[i]];
        memset(simplex->by_variable, 0, sparse->variable_count * sizeof *simplex->by_variable);
        return;
    }
    size_t own = loose == TAILOR_NO_PLACE ? sparse->row_count : loose;
    simplex->by_row[own] = 1;
    for (size_t place = 0; place < basis->size; place++)
        simplex->by_row[basis->rows[place]] = -factors[place];
    for (size_t i = 0; i < count; i++)
        simplex->rates[i] = tailor_line_dot(&sparse->by_column, active[i], simplex->by_row);
    for (size_t place = 0; place < basis->size; place++)
        simplex->by_row[basis->rows[place]] = 0;
    simplex->by_row[own] = 0;
}

/* Finds the duals and reduced costs afresh, and puts each unknown at the bound that they favour. */
static void price(tailor_simplex *simplex)
{
    const tailor_basis *basis = &simplex->basis;
    double *restrict duals = basis->pivot_row;
    memset(duals, 0, basis->size * sizeof *duals);
    for (size_t place = 0; place < basis->size; place++) {
        const double *line = basis->inverse + place * basis->stride;
        double cost = simplex->costs[basis->variables[place]];
        for (size_t column = 0; column < basis->size; column++)
            duals[column] += cost * line[column];
    }
    for (size_t place = 0; place < basis->size; place++) {
        simplex->duals[basis->rows[place]] = duals[place];
        place_row(simplex, basis->rows[place], duals[place] > 0 ? -1 : 1);
    }
    find_rates(simplex, duals, TAILOR_NO_PLACE);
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
            move(simplex, variable, value);
    }
    simplex->sifted_gap = INFINITY;
    simplex->work += basis->size * basis->size / 2;
    settle(simplex);
}

/* Makes the variable basic for the wanted row that changes most with it, if any does. */
static void enter_for_any(tailor_simplex *simplex, uint32_t variable, uint32_t *wanted,
                          size_t *count)
{
    tailor_basis *basis = &simplex->basis;
    const tailor_sparse_lines *columns = &simplex->sparse->by_column;
    /* The duals are not in use until the next pricing. */
    double *changes = simplex->duals, largest = LEAST_PIVOT;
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
            move(simplex, variable, domain->states[variable]);
        }
        simplex->sides[variable] = 0;
    }
    simplex->work += 10 * (domain->trail_count - trail_count);
    settle(simplex);
    return true;
}

void tailor_simplex_reopen(tailor_simplex *simplex, size_t active_count)
{
    simplex->active_count = active_count;
    price(simplex);
}

/* Rules out each variable whose move would cost more than the gap. */
static void sift(tailor_simplex *simplex, double gap)
{
    uint32_t *active = simplex->active;
    size_t kept = 0;
    for (size_t i = 0; i < simplex->active_count; i++) {
        uint32_t variable = active[i];
        bool movable = (simplex->sides[variable] != 0) & (fabs(simplex->reduced[variable]) <= gap);
        simplex->sides[variable] *= movable;
        active[i] = active[kept];
        active[kept] = variable;
        kept += movable | (simplex->basis.variable_places[variable] != TAILOR_NO_PLACE);
    }
    simplex->active_count = kept;
    simplex->sifted_gap = gap;
}

typedef struct {
    tailor_unknown unknown;
    double distance; /* to its nearest bound; 0 if nothing is out of bounds */
    double side;     /* 1 if it must rise, -1 if it must fall */
} violation;

static violation worst_violation(const tailor_simplex *simplex)
{
    const tailor_domain *domain = simplex->domain;
    const tailor_basis *basis = &simplex->basis;
    violation worst = {0};
    for (size_t place = 0; place < basis->size; place++) {
        uint32_t variable = basis->variables[place];
        uint8_t state = domain->states[variable];
        double below = (state == 1) - simplex->values[variable];
        double above = simplex->values[variable] - (state != 0);
        double distance = tailor_max(below, above);
        if (distance > worst.distance + FEASIBLE)
            worst = (violation){{variable, false}, distance, below > 0 ? 1 : -1};
    }
    for (size_t i = 0; i < simplex->watched_count; i++) {
        uint32_t row = simplex->watched[i];
        double below = domain->rows[row].lower - simplex->sums[row];
        double distance = tailor_max(below, simplex->sums[row] - domain->rows[row].upper);
        if (distance > worst.distance + LEAST_MOVE &&
            distance > simplex->sparse->rows[row].tolerance &&
            basis->row_places[row] == TAILOR_NO_PLACE)
            worst = (violation){{row, true}, distance, below > 0 ? 1 : -1};
    }
    return worst;
}

/* Lists the unknowns whose moves would take the leaving one towards its bound. For a variable the
 * index is its place among the active ones. */
static size_t list_breakpoints(tailor_simplex *simplex, double side)
{
    const tailor_basis *basis = &simplex->basis;
    tailor_breakpoint *points = simplex->breakpoints;
    size_t count = 0;
    for (uint32_t i = 0; i < simplex->active_count; i++) {
        double reach = side * simplex->rates[i] * simplex->sides[simplex->active[i]];
        points[count].reach = reach;
        points[count].unknown = (tailor_unknown){i, false};
        count += reach > LEAST_RATE;
    }
    for (size_t i = 0; i < count; i++)
        points[i].ratio =
            fabs(simplex->reduced[simplex->active[points[i].unknown.index]]) / points[i].reach;
    for (size_t place = 0; place < basis->size; place++) {
        uint32_t row = basis->rows[place];
        double rate = side * basis->pivot_row[place] * simplex->row_sides[row];
        if (rate <= LEAST_RATE)
            continue;
        double range = simplex->row_sides[row] *
                       (row_bound(simplex, row, -simplex->row_sides[row]) - simplex->targets[row]);
        if (range > 0)
            points[count++] =
                (tailor_breakpoint){fabs(simplex->duals[row]) / rate, rate * range, {row, true}};
    }
    return count;
}

static inline void swap(tailor_breakpoint *one, tailor_breakpoint *other)
{
    tailor_breakpoint kept = *one;
    *one = *other;
    *other = kept;
}

/* The place of the breakpoint at which, in order of ratio, the reaches add up to the distance;
 * those passed on the way are put before it. count if they all fall short. */
static size_t select_breakpoint(tailor_breakpoint *points, size_t count, double distance)
{
    /* Most pivots pass very few, so the first rounds take the least, and later ones partition. */
    enum { ROUNDS_OF_LEAST = 4 };
    size_t first = 0, end = count;
    for (; first < end && first < ROUNDS_OF_LEAST; first++) {
        size_t least = first;
        double ratio = points[first].ratio;
        for (size_t i = first + 1; i < end; i++) {
            least = points[i].ratio < ratio ? i : least;
            ratio = tailor_min(points[i].ratio, ratio);
        }
        swap(&points[first], &points[least]);
        distance -= points[first].reach;
        if (distance <= FEASIBLE)
            return first;
    }
    while (first < end) {
        swap(&points[first + (end - first) / 2], &points[end - 1]);
        size_t middle = first;
        double ratio = points[end - 1].ratio, passed = 0;
        for (size_t i = first; i + 1 < end; i++) {
            bool before = points[i].ratio < ratio;
            passed += points[i].reach * before;
            swap(&points[i], &points[middle]);
            middle += before;
        }
        swap(&points[middle], &points[end - 1]);
        if (middle > first && distance - passed <= FEASIBLE) {
            end = middle;
            continue;
        }
        distance -= passed + points[middle].reach;
        if (distance <= FEASIBLE)
            return middle;
        first = middle + 1;
    }
    return end;
}

static void flip(tailor_simplex *simplex, tailor_unknown unknown)
{
    if (unknown.is_row) {
        place_row(simplex, unknown.index, -simplex->row_sides[unknown.index]);
        return;
    }
    uint32_t variable = simplex->active[unknown.index];
    simplex->sides[variable] = -simplex->sides[variable];
    move(simplex, variable, simplex->sides[variable] < 0);
}

/* Puts the leaving one at its bound, with this reduced cost. */
static void retire(tailor_simplex *simplex, violation leaving, double reduced)
{
    uint32_t index = leaving.unknown.index;
    if (leaving.unknown.is_row) {
        simplex->duals[index] = reduced;
        place_row(simplex, index, leaving.side);
        return;
    }
    uint8_t state = simplex->domain->states[index];
    simplex->reduced[index] = reduced;
    simplex->sides[index] = state == TAILOR_FREE ? leaving.side : 0;
    move(simplex, index, state == TAILOR_FREE ? leaving.side < 0 : state);
}

/* OPTIMAL here means only that the pivot was made. */
static tailor_simplex_outcome pivot(tailor_simplex *simplex, violation leaving)
{
    tailor_basis *basis = &simplex->basis;
    tailor_basis_find_row(basis, leaving.unknown);
    find_rates(simplex, basis->pivot_row,
               leaving.unknown.is_row ? leaving.unknown.index : TAILOR_NO_PLACE);
    size_t count = list_breakpoints(simplex, leaving.side);
    size_t chosen = select_breakpoint(simplex->breakpoints, count, leaving.distance);
    if (chosen == count)
        return TAILOR_SIMPLEX_CUT_OFF;
    tailor_unknown entering = simplex->breakpoints[chosen].unknown;
    double rate = entering.is_row ? basis->pivot_row[basis->row_places[entering.index]]
                                  : simplex->rates[entering.index];
    if (fabs(rate) < LEAST_PIVOT || basis->size == basis->room)
        return TAILOR_SIMPLEX_GAVE_UP;
    if (!entering.is_row)
        entering.index = simplex->active[entering.index];

    double step = (entering.is_row ? simplex->duals : simplex->reduced)[entering.index] / rate;
    for (size_t i = 0; i < simplex->active_count; i++)
        simplex->reduced[simplex->active[i]] -= step * simplex->rates[i];
    for (size_t place = 0; place < basis->size; place++)
        simplex->duals[basis->rows[place]] -= step * basis->pivot_row[place];
    for (size_t i = 0; i < chosen; i++)
        flip(simplex, simplex->breakpoints[i].unknown);
    if (!entering.is_row)
        simplex->sides[entering.index] = 0;
    retire(simplex, leaving, step);
    tailor_basis_find_column(basis, entering);
    tailor_basis_exchange(basis, leaving.unknown, entering, rate);
    settle(simplex);
    simplex->pivots++;
    simplex->work += simplex->watched_count + basis->size * (8 + basis->size / 4);
    return TAILOR_SIMPLEX_OPTIMAL;
}

/* Sheds the rounding that pivots have added up. False if the kernel has become singular. */
static bool refresh(tailor_simplex *simplex)
{
    size_t count = tailor_simplex_save(simplex, simplex->entries);
    invert(simplex, simplex->entries, count);
    price(simplex);
    return simplex->basis.size == count;
}

tailor_simplex_outcome tailor_simplex_solve(tailor_simplex *simplex, double cutoff,
                                            uint64_t most_work)
{
    for (;;) {
        double gap = simplex->objective - cutoff;
        if (gap < 0)
            return TAILOR_SIMPLEX_CUT_OFF;
        violation leaving = worst_violation(simplex);
        if (gap < 0.7 * simplex->sifted_gap) /* never without a cutoff */
            sift(simplex, gap);
        if (leaving.distance == 0)
            return TAILOR_SIMPLEX_OPTIMAL;
        tailor_simplex_outcome outcome =
            simplex->work > most_work ? TAILOR_SIMPLEX_GAVE_UP : pivot(simplex, leaving);
        if (outcome != TAILOR_SIMPLEX_OPTIMAL)
            return outcome;
        if (simplex->pivots >= PIVOTS_PER_INVERSE && !refresh(simplex))
            return TAILOR_SIMPLEX_GAVE_UP;
    }
}
