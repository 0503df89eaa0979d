#include "calibration/common/preparation.h"

#include "algebra/matrix.h"
#include "calibration/common/rating_scale.h"
#include "model/model.h"
#include "model/responses.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const tailor_responses *responses;
    const tailor_calibration_spec *spec;
    tailor_calibration *result;
    bool *extreme;  /* per person */
    size_t *parent; /* per item: a forest whose trees are the connected groups */
} preparation;

static bool is_kept(const preparation *self, tailor_answer answer)
{
    return tailor_calibrated_item_usable(&self->result->items[answer.item]);
}

static tailor_status count_answers(const preparation *self, tailor_error *err)
{
    const tailor_responses *responses = self->responses;
    for (size_t person = 0; person < responses->people; person++)
        for (size_t i = responses->starts[person]; i < responses->starts[person + 1]; i++) {
            tailor_answer answer = responses->answers[i];
            if (answer.item >= responses->items || answer.category < 0 ||
                answer.category >= TAILOR_MAX_CATEGORIES)
                return tailor_fail(err, TAILOR_ERR_DATA,
                                   "person %zu: an item or a category is out of range", person + 1);
            self->result->items[answer.item].counts[answer.category]++;
        }
    return TAILOR_OK;
}

/* A refined item keeps its model, whichever the new items get. */
static tailor_family family_of_known(const tailor_item *item)
{
    bool own_slope = item->uncertainty[TAILOR_UNCERTAIN_SLOPE] > 0;
    tailor_family best = TAILOR_FAMILIES;
    for (tailor_family family = 0; family < TAILOR_FAMILIES; family++) {
        const tailor_family_properties *fits = tailor_family_of(family);
        if (fits->model != item->model || fits->shared_steps ||
            fits->slopes == TAILOR_SLOPES_COMMON)
            continue;
        if (best == TAILOR_FAMILIES ||
            ((fits->slopes == TAILOR_SLOPES_OWN) == own_slope && fits->lower == (item->lower > 0) &&
             fits->upper == (item->upper < 1)))
            best = family;
    }
    return best;
}

/* A nominal item of two categories is a 2PL item. */
static void take_polytomous_model(tailor_calibrated_item *entry, int declared, int used)
{
    entry->item.model = tailor_family_of(entry->family)->model;
    entry->item.categories = declared >= 2 ? declared : used;
    if (tailor_model_of(&entry->item)->unordered && entry->item.categories == 2) {
        entry->family = TAILOR_FAMILY_2PL;
        entry->item.model = TAILOR_BINARY;
    }
}

static tailor_status choose_model(const preparation *self, size_t index, tailor_error *err)
{
    const tailor_calibration_spec *spec = self->spec;
    tailor_calibrated_item *entry = &self->result->items[index];
    int used = TAILOR_MAX_CATEGORIES;
    while (used > 2 && entry->counts[used - 1] == 0)
        used--;
    entry->family = tailor_spec_family(spec, index);
    entry->item = (tailor_item){.link = spec->link, .categories = 2, .upper = 1, .slopes = {1}};
    if (spec->anchors && spec->anchors[index]) {
        entry->item = *spec->anchors[index];
        entry->status = TAILOR_ITEM_ANCHORED;
    } else if (tailor_family_is_polytomous(entry->family)) {
        take_polytomous_model(entry, spec->categories ? spec->categories[index] : 0, used);
    }
    tailor_status status = TAILOR_OK;
    if (entry->status == TAILOR_ITEM_ANCHORED)
        status = tailor_item_validate(&entry->item, self->result->dimensions, err);
    else if (entry->item.categories > tailor_model_of(&entry->item)->most_categories)
        status = tailor_fail(err, TAILOR_ERR_DATA, "over %d categories",
                             tailor_model_of(&entry->item)->most_categories);
    if (status == TAILOR_OK && used > entry->item.categories)
        status = tailor_fail(err, TAILOR_ERR_DATA,
                             "its answers have %d categories, but its model has %d; ratings need "
                             "the model grm or gpcm, and chosen options need a key",
                             used, entry->item.categories);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "item %s", tailor_name_item(spec, index).text);
    entry->refined = spec->refine_anchors && tailor_item_is_uncertain(&entry->item) &&
                     !tailor_model_of(&entry->item)->unordered &&
                     (used > 2 || entry->counts[0] + entry->counts[1] > 0);
    if (entry->refined) {
        entry->status = TAILOR_ITEM_ESTIMATED;
        entry->family = family_of_known(&entry->item);
        /* Its prior keeps the thresholds finite, though not in order. */
        for (int k = 1; k + 1 < entry->item.categories; k++)
            if (entry->counts[k] == 0 && tailor_model_of(&entry->item)->ordered_intercepts)
                entry->unused |= 1U << k;
    }
    return status;
}

static void set_aside_if_constant(tailor_calibrated_item *entry)
{
    int used = 0, last = 0;
    entry->answers = 0;
    for (int k = 0; k < entry->item.categories; k++)
        if (entry->counts[k] > 0) {
            entry->answers += entry->counts[k];
            used++;
            last = k;
        }
    if (entry->status != TAILOR_ITEM_ESTIMATED || used > 1 || entry->refined)
        return;
    if (used == 0)
        entry->status = TAILOR_ITEM_UNANSWERED;
    else if (last == 0)
        entry->status = TAILOR_ITEM_ALL_LOWEST;
    else if (last == entry->item.categories - 1)
        entry->status = TAILOR_ITEM_ALL_HIGHEST;
    else
        entry->status = TAILOR_ITEM_CONSTANT;
}

static bool set_aside_if_extreme(const preparation *self, size_t person)
{
    const tailor_answer *first = self->responses->answers + self->responses->starts[person];
    const tailor_answer *end = self->responses->answers + self->responses->starts[person + 1];
    tailor_calibrated_item *items = self->result->items;
    bool above_lowest = false, below_highest = false;
    for (const tailor_answer *answer = first; answer < end; answer++) {
        if (!is_kept(self, *answer))
            continue;
        above_lowest |= answer->category > 0;
        below_highest |= answer->category < items[answer->item].item.categories - 1;
        if (above_lowest && below_highest)
            return false;
    }
    if (!above_lowest && !below_highest)
        return false;
    for (const tailor_answer *answer = first; answer < end; answer++)
        if (is_kept(self, *answer))
            items[answer->item].counts[answer->category]--;
    self->extreme[person] = true;
    self->result->extreme_people++;
    return true;
}

static void set_aside(const preparation *self, unsigned rules)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < self->result->count; i++)
            set_aside_if_constant(&self->result->items[i]);
        if (rules & TAILOR_DROP_EXTREME_PEOPLE)
            for (size_t person = 0; person < self->responses->people; person++)
                changed |= !self->extreme[person] && set_aside_if_extreme(self, person);
    }
    for (size_t i = 0; i < self->result->count; i++)
        if (tailor_calibrated_item_usable(&self->result->items[i]))
            self->result->answers += self->result->items[i].answers;
}

static tailor_status keep_answers(const preparation *self, tailor_prepared *out, tailor_error *err)
{
    const tailor_responses *all = self->responses;
    out->responses = *all;
    if (self->result->answers < all->starts[all->people] - all->starts[0]) {
        out->own_starts = calloc(all->people + 1, sizeof *out->own_starts);
        out->own_answers = calloc(self->result->answers + 1, sizeof *out->own_answers);
        if (!out->own_starts || !out->own_answers)
            return tailor_out_of_memory(err);
        size_t kept = 0;
        for (size_t person = 0; person < all->people; person++) {
            for (size_t i = all->starts[person]; i < all->starts[person + 1]; i++)
                if (!self->extreme[person] && is_kept(self, all->answers[i]))
                    out->own_answers[kept++] = all->answers[i];
            out->own_starts[person + 1] = kept;
        }
        out->responses.starts = out->own_starts;
        out->responses.answers = out->own_answers;
    }
    for (size_t person = 0; person < all->people; person++)
        self->result->people += out->responses.starts[person + 1] > out->responses.starts[person];
    self->result->empty_people = all->people - self->result->people - self->result->extreme_people;
    return TAILOR_OK;
}

static size_t group_of(const preparation *self, size_t item)
{
    while (self->parent[item] != item)
        item = self->parent[item] = self->parent[self->parent[item]];
    return item;
}

static void join(const preparation *self, size_t left, size_t right)
{
    left = group_of(self, left);
    right = group_of(self, right);
    if (left == right)
        return;
    self->parent[left > right ? left : right] = left > right ? right : left;
    self->result->groups--;
}

/* Anchors are on one scale already, so they count as joined. */
static void find_groups(const preparation *self, const tailor_responses *kept)
{
    tailor_calibration *result = self->result;
    size_t anchor = SIZE_MAX;
    for (size_t i = 0; i < result->count; i++) {
        self->parent[i] = i;
        if (!tailor_calibrated_item_usable(&result->items[i]) || result->items[i].answers == 0)
            continue;
        result->groups++;
        if (result->items[i].status == TAILOR_ITEM_ANCHORED || result->items[i].refined) {
            join(self, i, anchor == SIZE_MAX ? i : anchor);
            anchor = i;
        }
    }
    for (size_t person = 0; person < kept->people && result->groups > 1; person++)
        for (size_t i = kept->starts[person] + 1; i < kept->starts[person + 1]; i++)
            join(self, kept->answers[i - 1].item, kept->answers[i].item);
}

static tailor_status check_connected(const preparation *self, tailor_error *err)
{
    tailor_calibration *result = self->result;
    if (result->groups < 2)
        return TAILOR_OK;
    tailor_item_name names[2] = {0};
    for (size_t i = 0, found = 0; i < result->count && found < 2; i++)
        if (tailor_calibrated_item_usable(&result->items[i]) && result->items[i].answers > 0 &&
            self->parent[i] == i)
            names[found++] = tailor_name_item(self->spec, i);
    if (!self->spec->equivalent_groups)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the design is disconnected: its items fall into %zu groups that no "
                           "person joins (%s is in one and %s in another), so the answers cannot "
                           "put them on one scale; add common items or anchors, calibrate each "
                           "group alone, or give `equivalent-groups` if people were assigned to "
                           "the forms at random",
                           result->groups, names[0].text, names[1].text);
    tailor_calibration_note(result,
                            "The design is disconnected: its %zu groups of items (%s is in one and "
                            "%s in another) share a scale only if their people are equally able.",
                            result->groups, names[0].text, names[1].text);
    return TAILOR_OK;
}

/* Half an answer is added to each category, so that an unused one has a finite start. */
static void start_intercepts(tailor_calibrated_item *entry)
{
    tailor_item *item = &entry->item;
    for (int k = 0; k < item->categories; k++)
        entry->unused |= (uint32_t)(entry->counts[k] == 0) << k;
    double total = (double)entry->answers + item->categories / 2.0, above = total;
    for (int k = 0; k + 1 < item->categories; k++) {
        double count = (double)entry->counts[k] + 0.5;
        above -= count;
        /* Averaging over a standard population flattens a curve of slope 1 by these factors. */
        if (tailor_model_of(item)->adjacent)
            item->intercepts[k] = log(((double)entry->counts[k + 1] + 0.5) / count);
        else if (item->link == TAILOR_PROBIT)
            item->intercepts[k] = M_SQRT2 * gsl_cdf_ugaussian_Pinv(above / total);
        else
            item->intercepts[k] = 1.18 * log(above / (total - above));
    }
}

static void fill_with_nan(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
}

static void start_estimates(tailor_calibration *result)
{
    for (size_t i = 0; i < result->count; i++) {
        tailor_item_errors *errors = &result->items[i].errors;
        fill_with_nan(errors->slopes, TAILOR_MAX_DIMENSIONS);
        fill_with_nan(errors->intercepts, TAILOR_MAX_CATEGORIES - 1);
        fill_with_nan(errors->thresholds, TAILOR_MAX_CATEGORIES - 1);
        fill_with_nan(errors->category_slopes, TAILOR_MAX_NOMINAL_CATEGORIES);
        fill_with_nan(errors->category_intercepts, TAILOR_MAX_NOMINAL_CATEGORIES);
        errors->lower = errors->upper = NAN;
        if (result->items[i].status == TAILOR_ITEM_ESTIMATED && !result->items[i].refined)
            start_intercepts(&result->items[i]);
    }
    tailor_rating_scale_start(result);
    size_t dimensions = (size_t)result->dimensions;
    tailor_matrix_identity(result->covariance, dimensions);
    fill_with_nan(result->mean_errors, dimensions);
    fill_with_nan(result->covariance_errors, dimensions * dimensions);
    result->g_squared = result->g_squared_df = NAN;
}

static bool is_unanswered(const tailor_calibrated_item *item)
{
    return item->status == TAILOR_ITEM_UNANSWERED;
}

static bool is_right_or_wrong(const tailor_calibrated_item *item)
{
    return tailor_model_of(&item->item)->most_categories == 2;
}

static bool is_all_wrong(const tailor_calibrated_item *item)
{
    return item->status == TAILOR_ITEM_ALL_LOWEST && is_right_or_wrong(item);
}

static bool is_all_right(const tailor_calibrated_item *item)
{
    return item->status == TAILOR_ITEM_ALL_HIGHEST && is_right_or_wrong(item);
}

static bool is_constant_rating(const tailor_calibrated_item *item)
{
    return !tailor_calibrated_item_usable(item) && !is_unanswered(item) && !is_right_or_wrong(item);
}

static void note_set_aside(tailor_calibration *result, const tailor_calibration_spec *spec)
{
    tailor_calibration_note_items(result, spec, is_unanswered, "Set aside, as no one answered");
    tailor_calibration_note_items(result, spec, is_all_wrong, "Set aside, as no one got it right");
    tailor_calibration_note_items(result, spec, is_all_right,
                                  "Set aside, as everyone got it right");
    tailor_calibration_note_items(result, spec, is_constant_rating,
                                  "Set aside, as everyone chose the same category");
    if (result->empty_people > 0)
        tailor_calibration_note(result, "Left out %zu empty %s, with no answers to use.",
                                result->empty_people, result->empty_people > 1 ? "rows" : "row");
    if (result->extreme_people > 0)
        tailor_calibration_note(
            result, "Left out %zu %s with the lowest or highest possible score.",
            result->extreme_people, result->extreme_people > 1 ? "people" : "person");
}

static tailor_status run(const preparation *self, unsigned rules, tailor_prepared *prepared,
                         tailor_error *err)
{
    tailor_status status = count_answers(self, err);
    for (size_t i = 0; status == TAILOR_OK && i < self->result->count; i++)
        status = choose_model(self, i, err);
    if (status != TAILOR_OK)
        return status;
    tailor_rating_scale_widen(self->result);
    set_aside(self, rules);
    if (self->result->answers == 0)
        return tailor_fail(
            err, TAILOR_ERR_DATA, "nothing to calibrate: no item has two different answers%s",
            self->result->extreme_people > 0 ? " once people with extreme scores are left out"
                                             : "");
    status = keep_answers(self, prepared, err);
    if (status != TAILOR_OK)
        return status;
    start_estimates(self->result);
    note_set_aside(self->result, self->spec);
    self->result->groups = rules & TAILOR_KNOWN_ABILITIES ? 1 : 0;
    if (self->result->groups == 0)
        find_groups(self, &prepared->responses);
    return check_connected(self, err);
}

static tailor_status check_families(const tailor_calibration_spec *spec, size_t items,
                                    tailor_error *err)
{
    unsigned slopes = 0;
    for (size_t i = 0; i < items; i++) {
        if ((unsigned)tailor_spec_family(spec, i) >= TAILOR_FAMILIES)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "the model is unknown");
        if (spec->anchors && spec->anchors[i])
            continue;
        const tailor_family_properties *family = tailor_family_of(tailor_spec_family(spec, i));
        if (spec->link == TAILOR_PROBIT && !tailor_model_properties_of(family->model)->probit)
            return tailor_fail(
                err, TAILOR_ERR_DESIGN,
                "the model %s has no probit form; use the logit link or the model grm",
                family->name);
        if (spec->dimensions > 1 && tailor_model_properties_of(family->model)->unordered)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "the model %s is fitted in one dimension",
                               family->name);
        slopes |= 1U << family->slopes;
    }
    if (slopes >> TAILOR_SLOPES_COMMON & 1 && slopes != 1U << TAILOR_SLOPES_COMMON)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "the model 1pl gives all items one slope, so it cannot be mixed "
                           "with others; rasch fits the same curves, and can");
    return TAILOR_OK;
}

tailor_status tailor_check_fit_arguments(const tailor_responses *responses,
                                         const tailor_calibration_spec *spec, tailor_error *err)
{
    if (!spec)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "calibration needs a specification");
    if ((unsigned)spec->family >= TAILOR_FAMILIES)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the model is unknown");
    return tailor_responses_check_shape(responses, err);
}

tailor_status tailor_prepare(const tailor_responses *responses, const tailor_calibration_spec *spec,
                             unsigned rules, tailor_prepared *prepared, tailor_calibration **out,
                             tailor_error *err)
{
    *prepared = (tailor_prepared){0};
    *out = NULL;
    if (spec->dimensions < 0 || spec->dimensions > TAILOR_MAX_DIMENSIONS)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "there can be 1 to %d dimensions",
                           TAILOR_MAX_DIMENSIONS);
    tailor_status status = check_families(spec, responses->items, err);
    if (status != TAILOR_OK)
        return status;
    tailor_calibration *result = calloc(1, sizeof *result);
    if (!result)
        return tailor_out_of_memory(err);
    result->count = responses->items;
    result->dimensions = spec->dimensions > 0 ? spec->dimensions : 1;
    result->items = calloc(responses->items + 1, sizeof *result->items);
    bool *extreme = calloc(responses->people + 1, sizeof *extreme);
    size_t *parent = calloc(responses->items + 1, sizeof *parent);
    preparation self = {responses, spec, result, extreme, parent};
    status = TAILOR_ERR_MEMORY;
    if (result->items && extreme && parent)
        status = run(&self, rules, prepared, err);
    else
        tailor_error_set(err, "out of memory");
    free(extreme);
    free(parent);
    if (status != TAILOR_OK) {
        tailor_prepared_release(prepared);
        tailor_calibration_free(result);
        return status;
    }
    *out = result;
    return TAILOR_OK;
}

void tailor_prepared_release(tailor_prepared *prepared)
{
    free(prepared->own_starts);
    free(prepared->own_answers);
    *prepared = (tailor_prepared){0};
}
