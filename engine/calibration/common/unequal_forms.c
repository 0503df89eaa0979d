/* Looks for a few fixed forms whose people differ in ability. One population would pull them
 * together, and so misplace every item that they do not share. Forms that follow from earlier
 * answers, as in an adaptive or multistage test, do no such harm. */
#include "calibration/common/arena.h"
#include "calibration/common/preparation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FORMS = 32, NO_FORM = MOST_FORMS, LEAST_PEOPLE = 30 };

/* One person's answers to the items that two forms share. */
typedef struct {
    double score; /* the mean residual */
    uint64_t pattern;
    int side;
} overlap;

typedef struct {
    const tailor_responses *responses;
    const tailor_calibration_spec *spec;
    size_t count, people[MOST_FORMS + 1], length[MOST_FORMS], founder[MOST_FORMS];
    uint8_t *form_of;  /* per person */
    uint32_t *forms;   /* per item: a bit for each form that has it */
    double *answered;  /* per item and form */
    double *sum, *own; /* of categories and of answers, per item and population */
    overlap *overlaps;
} design;

static size_t length_of(const design *self, size_t person)
{
    return self->responses->starts[person + 1] - self->responses->starts[person];
}

static const tailor_answer *answers_of(const design *self, size_t person)
{
    return self->responses->answers + self->responses->starts[person];
}

static size_t cell_of(const design *self, size_t person, tailor_item_id item)
{
    size_t count = self->spec->population_count;
    return count > 1 ? item * count + self->spec->population_of[person] : item;
}

/* Omissions make the match inexact. */
static size_t nearest_form(const design *self, size_t person)
{
    size_t shared[MOST_FORMS] = {0}, length = length_of(self, person), nearest = NO_FORM;
    for (size_t i = 0; i < length; i++)
        for (uint32_t in = self->forms[answers_of(self, person)[i].item]; in; in &= in - 1)
            shared[__builtin_ctz(in)]++;
    double best = 0.7;
    for (size_t form = 0; form < self->count; form++) {
        double likeness =
            (double)shared[form] / (double)(length + self->length[form] - shared[form]);
        if (likeness > best) {
            best = likeness;
            nearest = form;
        }
    }
    return nearest;
}

/* False if too many people fit none of a few forms. */
static bool sort_people(design *self)
{
    const tailor_responses *all = self->responses;
    size_t usual = (all->starts[all->people] - all->starts[0]) / all->people, strays = 0;
    for (size_t person = 0; person < all->people && 5 * strays <= all->people; person++) {
        size_t form = nearest_form(self, person), length = length_of(self, person);
        if (form == NO_FORM && self->count < MOST_FORMS && 2 * length > usual) {
            form = self->count++;
            self->length[form] = length;
            for (size_t i = 0; i < length; i++)
                self->forms[answers_of(self, person)[i].item] |= 1U << form;
        }
        self->form_of[person] = (uint8_t)form;
        strays += form == NO_FORM && length > 0;
        if (self->people[form]++ == 0 && form != NO_FORM)
            self->founder[form] = person;
    }
    return 5 * strays <= all->people;
}

/* A form's items are those that most of its people answered. Returns a bit for each form that is
 * fixed: it has enough people, and they answered hardly anything else. */
static uint32_t settle_forms(const design *self)
{
    for (size_t person = 0; person < self->responses->people; person++)
        for (size_t i = 0; i < length_of(self, person); i++) {
            tailor_answer answer = answers_of(self, person)[i];
            self->sum[cell_of(self, person, answer.item)] += answer.category;
            self->own[cell_of(self, person, answer.item)]++;
            if (self->form_of[person] != NO_FORM)
                self->answered[(size_t)answer.item * MOST_FORMS + self->form_of[person]]++;
        }
    memset(self->forms, 0, self->responses->items * sizeof *self->forms);
    uint32_t fixed = 0;
    for (size_t form = 0; form < self->count; form++) {
        double inside = 0, outside = 0;
        for (size_t item = 0; item < self->responses->items; item++) {
            double answers = self->answered[item * MOST_FORMS + form];
            bool has = 2 * answers > (double)self->people[form];
            self->forms[item] |= (uint32_t)has << form;
            *(has ? &inside : &outside) += answers;
        }
        if (self->people[form] >= LEAST_PEOPLE && outside < 0.02 * inside)
            fixed |= 1U << form;
    }
    return fixed;
}

static size_t gather(const design *self, size_t left, size_t right, double *sizes)
{
    uint32_t both = 1U << left | 1U << right;
    size_t count = 0;
    for (size_t person = 0; person < self->responses->people; person++) {
        if (self->form_of[person] != left && self->form_of[person] != right)
            continue;
        overlap own = {.side = self->form_of[person] == right};
        double shared = 0;
        for (size_t i = 0; i < length_of(self, person); i++) {
            tailor_answer answer = answers_of(self, person)[i];
            if ((self->forms[answer.item] & both) != both)
                continue;
            size_t cell = cell_of(self, person, answer.item);
            own.score += answer.category - self->sum[cell] / self->own[cell];
            uint64_t hash = ((uint64_t)answer.item * 64 + (uint64_t)answer.category + 1) *
                            UINT64_C(0x9E3779B97F4A7C15);
            own.pattern += (hash ^ hash >> 29) * hash;
            shared++;
        }
        if (shared == 0)
            continue;
        /* Rounded, so that equal totals tie. */
        own.score = round(own.score / shared * 1e9) / 1e9;
        self->overlaps[count++] = own;
        sizes[own.side]++;
    }
    return count;
}

static int by_score(const void *left, const void *right)
{
    const overlap *a = left, *b = right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    return (a->pattern > b->pattern) - (a->pattern < b->pattern);
}

/* Whether the shared answers tell the form: a cut on their score does, or patterns that recur do
 * so only within one form. */
static bool is_routed(overlap *people, size_t count, const double *sizes)
{
    qsort(people, count, sizeof *people, by_score);
    double gap = 0, widest = 0;
    size_t twins = 0, crossings = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        gap += people[i].side ? -1 / sizes[1] : 1 / sizes[0];
        if (people[i].score < people[i + 1].score)
            widest = fmax(widest, fabs(gap));
        if (people[i].pattern == people[i + 1].pattern) {
            twins++;
            crossings += people[i].side != people[i + 1].side;
        }
    }
    return widest > 0.86 || (crossings == 0 && 3 * twins > count);
}

/* In SDs of the shared score; 0 if it is small, may be chance, or comes from routing. */
static double difference(const design *self, size_t left, size_t right)
{
    double sizes[2] = {0}, means[2] = {0}, squares = 0;
    size_t count = gather(self, left, right, sizes);
    if (fmin(sizes[0], sizes[1]) < LEAST_PEOPLE)
        return 0;
    for (const overlap *own = self->overlaps; own < self->overlaps + count; own++)
        means[own->side] += own->score / sizes[own->side];
    for (const overlap *own = self->overlaps; own < self->overlaps + count; own++)
        squares += (own->score - means[own->side]) * (own->score - means[own->side]);
    double gap = fabs(means[1] - means[0]) / sqrt(squares / (double)count + 1e-12);
    bool clear = gap > fmax(0.15, 4 * sqrt(1 / sizes[0] + 1 / sizes[1]));
    return clear && !is_routed(self->overlaps, count, sizes) ? gap : 0;
}

/* Omissions can split one form in two. */
static bool are_distinct(const design *self, size_t left, size_t right)
{
    size_t either = 0, one = 0;
    for (size_t item = 0; item < self->responses->items; item++) {
        either += (self->forms[item] >> left | self->forms[item] >> right) & 1;
        one += (self->forms[item] >> left ^ self->forms[item] >> right) & 1;
    }
    return one > 0 && one < either;
}

static tailor_unequal_forms compare_forms(const design *self, uint32_t fixed)
{
    tailor_unequal_forms worst = {0};
    size_t covered = 0;
    for (size_t form = 0; form < self->count; form++)
        covered += fixed >> form & 1 ? self->people[form] : 0;
    if (10 * covered < 7 * (self->responses->people - self->people[NO_FORM]))
        return worst;
    for (size_t right = 0; right < self->count; right++)
        for (size_t left = 0; left < right; left++) {
            if (!(fixed >> left & fixed >> right & 1) || !are_distinct(self, left, right))
                continue;
            double gap = difference(self, left, right);
            if (gap > worst.gap)
                worst = (tailor_unequal_forms){gap, {self->founder[left], self->founder[right]}};
        }
    return worst;
}

tailor_status tailor_find_unequal_forms(const tailor_responses *responses,
                                        const tailor_calibration_spec *spec,
                                        tailor_unequal_forms *out, tailor_error *err)
{
    *out = (tailor_unequal_forms){0};
    tailor_status status = tailor_check_fit_arguments(responses, spec, err);
    if (status != TAILOR_OK)
        return status;
    size_t items = responses->items, people = responses->people;
    if (responses->starts[people] - responses->starts[0] == people * items)
        return TAILOR_OK;
    size_t cells = items * (spec->population_count > 1 ? spec->population_count : 1);
    tailor_arena arena = {0};
    design self = {.responses = responses, .spec = spec};
    TAILOR_TAKE(&arena, self.form_of, people);
    TAILOR_TAKE(&arena, self.forms, items);
    if (!arena.failed && sort_people(&self) && self.count > 1) {
        TAILOR_TAKE(&arena, self.answered, items * MOST_FORMS);
        TAILOR_TAKE(&arena, self.sum, cells);
        TAILOR_TAKE(&arena, self.own, cells);
        TAILOR_TAKE(&arena, self.overlaps, people);
        if (!arena.failed)
            *out = compare_forms(&self, settle_forms(&self));
    }
    bool failed = arena.failed;
    tailor_arena_release(&arena);
    return failed ? tailor_out_of_memory(err) : TAILOR_OK;
}
