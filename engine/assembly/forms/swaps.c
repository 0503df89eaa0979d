/* Threshold accepting (Dueck and Scheuer 1990) over forms that always meet every rule. A move
 * replaces one of a form's items with another; if that one is in use, the two change places. It is
 * accepted unless it adds more than a falling threshold to the forms' squared distances from a
 * goal. The goal is the target curve or, for the most information, a curve just above the forms. */
#include "assembly/forms/problem.h"

#include "tailor/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 12, LEVELS = 32, MOVES_PER_ITEM = 200, MOST_MOVES = 100000 /* at each level */ };
/* In units of a typical item's information, squared for the thresholds. Each round's falls from the
 * first by a factor at every level. A target needs a search that roams further. */
static const double GOAL_ABOVE = 0.5;
static const struct {
    double first, factor;
} FOR_THE_MOST = {0.3, 0.85}, FOR_A_TARGET = {1, 0.9};

typedef struct {
    uint32_t form, item;
} slot;

typedef struct {
    const tailor_forms_problem *problem;
    tailor_place *places, *best;
    double best_score;
    tailor_form_curve curves[TAILOR_MAX_FORMS], goal;
    double energies[TAILOR_MAX_FORMS];
    double near;     /* a form this close to a target at every point is left alone */
    double unit;     /* the mean information of the items in use */
    double *sums;    /* forms by rows by modules */
    int32_t *shared; /* forms by forms: optional items */
    slot *slots;     /* every use of an optional item */
    size_t slot_count;
    uint32_t *optional; /* the optional items */
    size_t optional_count;
    tailor_stream stream;
} swapper;

static tailor_place *place_of(const swapper *s, size_t form, size_t variable)
{
    return &s->places[form * s->problem->variables + variable];
}

static double *sums_of(const swapper *s, size_t form, size_t row)
{
    return &s->sums[(form * s->problem->sparse.row_count + row) * s->problem->modules];
}

static void add_to_rows(swapper *s, size_t form, size_t variable, double sign)
{
    const tailor_sparse_lines *columns = &s->problem->sparse.by_column;
    tailor_place place = *place_of(s, form, variable);
    for (uint32_t at = columns->starts[variable]; place && at < columns->starts[variable + 1]; at++)
        sums_of(s, form, columns->indices[at])[place - 1] += sign * columns->weights[at];
}

static void move(swapper *s, size_t form, size_t item, tailor_place to)
{
    size_t forms = s->problem->forms;
    int change = (to != 0) - (*place_of(s, form, item) != 0);
    add_to_rows(s, form, item, -1);
    *place_of(s, form, item) = to;
    add_to_rows(s, form, item, 1);
    for (size_t other = 0; change && other < forms; other++)
        if (other != form && *place_of(s, other, item)) {
            s->shared[form * forms + other] += change;
            s->shared[other * forms + form] += change;
        }
}

/* Doing it twice undoes it. */
static void exchange(swapper *s, size_t form, size_t one, size_t other)
{
    tailor_place first = *place_of(s, form, one), second = *place_of(s, form, other);
    move(s, form, one, second);
    move(s, form, other, first);
}

static bool row_holds(const swapper *s, size_t form, size_t index)
{
    const tailor_form_rules *shape = &s->problem->shape;
    const tailor_sparse_row *row = &s->problem->sparse.rows[index];
    const double *sums = sums_of(s, form, index);
    double least = 0, most = 0;
    for (size_t stage = 0; stage < shape->stage_count; stage++) {
        if (s->problem->within_module[index])
            least = most = 0;
        double low = INFINITY, high = -INFINITY;
        for (size_t m = shape->stage_starts[stage]; m < shape->stage_starts[stage + 1]; m++) {
            low = sums[m] < low ? sums[m] : low;
            high = tailor_max(high, sums[m]);
        }
        least += low;
        most += high;
        bool complete = s->problem->within_module[index] || stage + 1 == shape->stage_count;
        if (complete && (least < row->lower - row->tolerance || most > row->upper + row->tolerance))
            return false;
    }
    return true;
}

static bool rows_hold(const swapper *s, size_t form, size_t item)
{
    const tailor_sparse_lines *columns = &s->problem->sparse.by_column;
    for (uint32_t at = columns->starts[item]; at < columns->starts[item + 1]; at++)
        if (!row_holds(s, form, columns->indices[at]))
            return false;
    return true;
}

static bool form_holds(const swapper *s, size_t form, size_t one, size_t other)
{
    for (size_t i = 0; i < s->problem->forms; i++)
        if ((size_t)s->shared[form * s->problem->forms + i] > s->problem->overlap)
            return false;
    return rows_hold(s, form, one) && rows_hold(s, form, other);
}

static double energy_of(const swapper *s, const double *curve)
{
    double squares = 0, farthest = 0;
    for (size_t k = 0; k < s->problem->points; k++) {
        double gap = s->goal.at[k] - curve[k];
        gap = s->problem->has_target ? fabs(gap) : tailor_max(gap, 0);
        squares += gap * gap;
        farthest = tailor_max(farthest, gap);
    }
    return farthest <= s->near ? 0 : squares;
}

/* The form's curve after an exchange, and its energy. */
static double foresee(const swapper *s, size_t form, size_t one, size_t other, double *curve)
{
    static const double NONE[TAILOR_MAX_ASSEMBLY_POINTS];
    const tailor_forms_problem *problem = s->problem;
    tailor_place first = *place_of(s, form, one), second = *place_of(s, form, other);
    const double *from = first ? problem->shares[first - 1] : NONE;
    const double *to = second ? problem->shares[second - 1] : NONE;
    for (size_t k = 0; k < problem->points; k++)
        curve[k] = s->curves[form].at[k] +
                   (to[k] - from[k]) * (problem->information[one * problem->points + k] -
                                        problem->information[other * problem->points + k]);
    return energy_of(s, curve);
}

static void set_goal(swapper *s)
{
    const tailor_forms_problem *problem = s->problem;
    s->near = problem->has_target ? fmax(problem->tolerance, -0.9 * s->best_score) : 0;
    for (size_t k = 0; k < problem->points; k++) {
        double mean = 0;
        for (size_t form = 0; form < problem->forms; form++)
            mean += s->curves[form].at[k] / (double)problem->forms;
        s->goal.at[k] = problem->has_target ? problem->target[k] : mean + GOAL_ABOVE * s->unit;
    }
    for (size_t form = 0; form < problem->forms; form++)
        s->energies[form] = energy_of(s, s->curves[form].at);
}

static void keep_if_best(swapper *s)
{
    double score = tailor_forms_score(s->problem, s->curves, s->problem->forms);
    if (score <= s->best_score + TAILOR_ASSEMBLY_TIE)
        return;
    s->best_score = score;
    memcpy(s->best, s->places, s->problem->forms * s->problem->variables);
    set_goal(s);
}

/* Exchanges two items in one form or in two, if the rules and the threshold allow it. */
static bool try_exchange(swapper *s, const uint32_t *forms, size_t count, uint32_t one,
                         uint32_t other, double threshold)
{
    double curves[2][TAILOR_MAX_ASSEMBLY_POINTS], energies[2], rise = 0;
    for (size_t i = 0; i < count; i++) {
        energies[i] = foresee(s, forms[i], one, other, curves[i]);
        rise += energies[i] - s->energies[forms[i]];
    }
    if (rise > threshold)
        return false;
    for (size_t i = 0; i < count; i++)
        exchange(s, forms[i], one, other);
    bool holds =
        form_holds(s, forms[0], one, other) && (count == 1 || form_holds(s, forms[1], one, other));
    for (size_t i = 0; i < count; i++) {
        if (!holds) {
            exchange(s, forms[i], one, other);
            continue;
        }
        memcpy(s->curves[forms[i]].at, curves[i], s->problem->points * sizeof **curves);
        s->energies[forms[i]] = energies[i];
    }
    if (holds)
        keep_if_best(s);
    return holds;
}

static size_t below(uint64_t bits, size_t limit)
{
    return (size_t)((bits & UINT32_MAX) * limit >> 32);
}

/* The newcomer is any item on even turns, and one that is in use on odd ones. */
static void try_move(swapper *s, uint32_t turn, double threshold)
{
    uint64_t bits = tailor_random_bits(s->stream, turn);
    slot *leaving = &s->slots[below(bits, s->slot_count)];
    slot *partner = turn % 2 ? &s->slots[below(bits >> 32, s->slot_count)] : NULL;
    uint32_t form = leaving->form, item = leaving->item;
    uint32_t newcomer = partner ? partner->item : s->optional[below(bits >> 32, s->optional_count)];
    tailor_place there = *place_of(s, form, newcomer);
    if (s->energies[form] == 0 || there == *place_of(s, form, item))
        return;
    if (there) {
        try_exchange(s, &form, 1, item, newcomer, threshold);
    } else if (!partner) {
        if (try_exchange(s, &form, 1, item, newcomer, threshold))
            leaving->item = newcomer;
    } else if (!*place_of(s, partner->form, item) &&
               try_exchange(s, (uint32_t[]){form, partner->form}, 2, item, newcomer, threshold)) {
        leaving->item = newcomer;
        partner->item = item;
    }
}

static void take_stock(swapper *s)
{
    const tailor_forms_problem *problem = s->problem;
    for (uint32_t item = 0; item < problem->items; item++)
        if (tailor_forms_optional(problem, item))
            s->optional[s->optional_count++] = item;
    for (uint32_t form = 0; form < problem->forms; form++) {
        for (size_t variable = 0; variable < problem->variables; variable++)
            add_to_rows(s, form, variable, 1);
        for (size_t i = 0; i < s->optional_count; i++)
            if (*place_of(s, form, s->optional[i]))
                s->slots[s->slot_count++] = (slot){form, s->optional[i]};
        for (size_t other = 0; other < form; other++)
            s->shared[form * problem->forms + other] = s->shared[other * problem->forms + form] =
                (int32_t)tailor_forms_shared(problem, s->places, form, other);
        s->curves[form] = tailor_forms_curve(problem, s->places, form);
    }
    for (size_t i = 0; i < s->slot_count * problem->points; i++)
        s->unit += problem->information[s->slots[i / problem->points].item * problem->points +
                                        i % problem->points] /
                   (double)(s->slot_count * problem->points);
    s->best_score = tailor_forms_score(problem, s->curves, problem->forms);
}

static bool anneal(swapper *s)
{
    const tailor_forms_problem *problem = s->problem;
    size_t moves =
        s->slot_count * MOVES_PER_ITEM < MOST_MOVES ? s->slot_count * MOVES_PER_ITEM : MOST_MOVES;
    uint32_t levels = LEVELS * (uint32_t)ceil(ROUNDS * problem->effort);
    double first = (problem->has_target ? FOR_A_TARGET : FOR_THE_MOST).first;
    double factor = (problem->has_target ? FOR_A_TARGET : FOR_THE_MOST).factor, threshold = 0;
    for (uint32_t level = 0; level < levels && !tailor_forms_on_target(problem, s->best_score);
         level++) {
        if (!tailor_progress_report(problem->progress, "Swapping items", (double)level / levels))
            return false;
        threshold = level % LEVELS ? threshold * factor : first * s->unit * s->unit;
        s->stream = tailor_stream_for(0, level, TAILOR_RANDOM_SAMPLER);
        set_goal(s);
        for (uint32_t turn = 0; turn < moves; turn++)
            try_move(s, turn, threshold);
    }
    return true;
}

tailor_status tailor_forms_swap(const tailor_forms_problem *problem, tailor_place *places,
                                tailor_error *err)
{
    size_t size = problem->forms * problem->variables, used = 1;
    for (size_t i = 0; i < size; i++)
        used += places[i] != 0;
    swapper s = {
        .problem = problem,
        .best = places,
        .places = calloc(size + 1, 1),
        .sums = calloc(problem->forms * problem->modules * problem->sparse.row_count + 1,
                       sizeof *s.sums),
        .shared = calloc(problem->forms * problem->forms + 1, sizeof *s.shared),
        .slots = calloc(used, sizeof *s.slots),
        .optional = calloc(problem->items + 1, sizeof *s.optional),
    };
    tailor_status status = TAILOR_OK;
    if (s.places && s.sums && s.shared && s.slots && s.optional) {
        memcpy(s.places, places, size);
        take_stock(&s);
        if (!anneal(&s))
            status = tailor_fail(err, TAILOR_ERR_CANCELLED, "interrupted");
    } else {
        status = tailor_out_of_memory(err);
    }
    free(s.places);
    free(s.sums);
    free(s.shared);
    free(s.slots);
    free(s.optional);
    return status;
}
