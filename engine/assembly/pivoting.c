/* The dual simplex method with the bound-flipping ratio test (Maros 2003; Koberstein 2005), and
 * reduced-cost fixing.
 *
 * With duals y on the tight rows, the objective is the sum of d x over the variables plus that of
 * y r over the rows' sums, where d = c - A'y is zero for basic variables. A pivot takes a basic
 * variable or loose row that is out of bounds to its bound, and lowers the objective. Cycling needs
 * equal reduced costs, which the tie-breaking terms in the costs all but rule out; the limit on
 * work ends it otherwise. */
#include "assembly/simplex_steps.h"

#include <math.h>

static const double FEASIBLE = 1e-9, LEAST_RATE = 1e-9;
enum { PIVOTS_PER_INVERSE = 200 };
/* A problem is wide if it has this many times the variables of its core. */
enum { WIDE = 4, LEAST_CORE = 64, PIVOTS_IN_FULL = 2 };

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

void tailor_simplex_narrow(tailor_simplex *simplex, double cutoff)
{
    /* Until the gap has shrunk by this much, another pass would find too few. */
    if (simplex->objective - cutoff < 0.7 * simplex->sifted_gap)
        sift(simplex, simplex->objective - cutoff);
}

typedef struct {
    tailor_unknown unknown;
    double distance; /* to its nearest bound; 0 if nothing is out of bounds */
    double side;     /* 1 if it must rise, -1 if it must fall */
    double steepness;
} violation;

/* Dual steepest edge (Forrest and Goldfarb 1992): the distance counts against the length of the
 * inverse's row, which is short enough here to be found afresh. */
static void compare_violation(tailor_simplex *simplex, violation found, violation *worst)
{
    tailor_basis *basis = &simplex->basis;
    double square = found.distance * found.distance;
    if (found.unknown.is_row && square <= worst->steepness)
        return;
    found.steepness = square / tailor_basis_square_length(basis, found.unknown);
    if (found.steepness > worst->steepness * (1 + FEASIBLE))
        *worst = found;
}

static violation worst_violation(tailor_simplex *simplex)
{
    const tailor_domain *domain = simplex->domain;
    const tailor_basis *basis = &simplex->basis;
    violation worst = {0};
    for (size_t place = 0; place < basis->size; place++) {
        uint32_t variable = basis->variables[place];
        uint8_t state = domain->states[variable];
        double below = (state == 1) - simplex->values[variable];
        double distance = tailor_max(below, simplex->values[variable] - (state != 0));
        if (distance > FEASIBLE)
            compare_violation(
                simplex, (violation){{variable, false}, distance, below > 0 ? 1 : -1, 0}, &worst);
    }
    for (size_t i = 0; i < simplex->watched_count; i++) {
        uint32_t row = simplex->watched[i];
        double below = domain->rows[row].lower - simplex->sums[row];
        double distance = tailor_max(below, simplex->sums[row] - domain->rows[row].upper);
        if (distance > simplex->sparse->rows[row].tolerance &&
            basis->row_places[row] == TAILOR_NO_PLACE)
            compare_violation(simplex, (violation){{row, true}, distance, below > 0 ? 1 : -1, 0},
                              &worst);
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
                       (tailor_simplex_row_bound(simplex, row, -simplex->row_sides[row]) -
                        simplex->targets[row]);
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
        tailor_simplex_place_row(simplex, unknown.index, -simplex->row_sides[unknown.index]);
        return;
    }
    uint32_t variable = simplex->active[unknown.index];
    simplex->sides[variable] = -simplex->sides[variable];
    tailor_simplex_move(simplex, variable, simplex->sides[variable] < 0);
}

/* Puts the leaving one at its bound, with this reduced cost. */
static void retire(tailor_simplex *simplex, violation leaving, double reduced)
{
    uint32_t index = leaving.unknown.index;
    if (leaving.unknown.is_row) {
        simplex->duals[index] = reduced;
        tailor_simplex_place_row(simplex, index, leaving.side);
        return;
    }
    uint8_t state = simplex->domain->states[index];
    simplex->reduced[index] = reduced;
    simplex->sides[index] = state == TAILOR_FREE ? leaving.side : 0;
    tailor_simplex_move(simplex, index, state == TAILOR_FREE ? leaving.side < 0 : state);
}

/* OPTIMAL here means only that the pivot was made. */
static tailor_simplex_outcome pivot(tailor_simplex *simplex, violation leaving)
{
    tailor_basis *basis = &simplex->basis;
    tailor_basis_find_row(basis, leaving.unknown);
    tailor_simplex_find_rates(simplex, basis->pivot_row,
                              leaving.unknown.is_row ? leaving.unknown.index : TAILOR_NO_PLACE);
    size_t count = list_breakpoints(simplex, leaving.side);
    size_t chosen = select_breakpoint(simplex->breakpoints, count, leaving.distance);
    if (chosen == count)
        return TAILOR_SIMPLEX_CUT_OFF;
    tailor_unknown entering = simplex->breakpoints[chosen].unknown;
    double rate = entering.is_row ? basis->pivot_row[basis->row_places[entering.index]]
                                  : simplex->rates[entering.index];
    if (fabs(rate) < TAILOR_LEAST_PIVOT || basis->size == basis->room)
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
    tailor_simplex_settle(simplex);
    simplex->pivots++;
    simplex->work += simplex->watched_count + basis->size * (8 + basis->size / 4);
    return TAILOR_SIMPLEX_OPTIMAL;
}

/* Also gives up, with nothing spoilt, after this many pivots. */
static tailor_simplex_outcome iterate(tailor_simplex *simplex, double cutoff, uint64_t most_work,
                                      size_t *pivots_left)
{
    for (;; --*pivots_left) {
        if (simplex->objective < cutoff)
            return TAILOR_SIMPLEX_CUT_OFF;
        violation leaving = worst_violation(simplex);
        if (leaving.distance == 0)
            return TAILOR_SIMPLEX_OPTIMAL;
        tailor_simplex_narrow(simplex, cutoff);
        tailor_simplex_outcome outcome = simplex->work > most_work || *pivots_left == 0
                                             ? TAILOR_SIMPLEX_GAVE_UP
                                             : pivot(simplex, leaving);
        if (outcome != TAILOR_SIMPLEX_OPTIMAL)
            return outcome;
        if (simplex->pivots >= PIVOTS_PER_INVERSE && !tailor_simplex_refresh(simplex))
            return TAILOR_SIMPLEX_GAVE_UP;
    }
}

/* About this many of the active variables have reduced costs no larger. */
static double core_limit(const tailor_simplex *simplex, size_t core)
{
    enum { SAMPLE = 16 };
    double least[SAMPLE];
    size_t kept = 0;
    for (size_t i = 0; i < simplex->active_count; i += core / SAMPLE) {
        double size = fabs(simplex->reduced[simplex->active[i]]);
        size_t place = kept < SAMPLE ? kept++ : SAMPLE;
        for (; place > 0 && least[place - 1] > size; place--)
            if (place < SAMPLE)
                least[place] = least[place - 1];
        if (place < SAMPLE)
            least[place] = size;
    }
    return kept ? least[kept - 1] : 0;
}

/* A pivot costs as much as there are active variables. Where a few pivots do not finish a wide
 * problem, it is solved on the core with the smallest reduced costs, and then priced in full. */
tailor_simplex_outcome tailor_simplex_solve(tailor_simplex *simplex, double cutoff,
                                            uint64_t most_work)
{
    for (size_t core = LEAST_CORE + 4 * simplex->basis.size;; core += core / 4) {
        size_t pivots_left = simplex->active_count > WIDE * core ? PIVOTS_IN_FULL : SIZE_MAX;
        tailor_simplex_outcome outcome = iterate(simplex, cutoff, most_work, &pivots_left);
        if (outcome != TAILOR_SIMPLEX_GAVE_UP || pivots_left > 0)
            return outcome;
        size_t count = simplex->active_count;
        if (count <= WIDE * core)
            continue;
        pivots_left = SIZE_MAX;
        sift(simplex, core_limit(simplex, core));
        if (iterate(simplex, -INFINITY, most_work, &pivots_left) == TAILOR_SIMPLEX_GAVE_UP)
            return TAILOR_SIMPLEX_GAVE_UP;
        tailor_simplex_reopen(simplex, count);
    }
}
