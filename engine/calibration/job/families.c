/* Which family each item is fitted with, in a test of one format or of several. */
#include "calibration/job/job.h"
#include "model/model.h"
#include "tailor/numbers.h"

#include <string.h>

/* One mistyped answer must not make a right-or-wrong item a partial credit one. */
static tailor_status refuse_strays(const tailor_calibration_job *job, const bool *by_codes,
                                   tailor_error *err)
{
    enum { RARITY = 100, MOST_STRAYS = 2 };
    const tailor_responses *all = &job->data->responses;
    struct {
        size_t within, beyond;
    } * answers;
    if (!TAILOR_TAKE(job->arena, answers, all->items))
        return tailor_out_of_memory(err);
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++) {
        answers[all->answers[i].item].within += all->answers[i].category < 2;
        answers[all->answers[i].item].beyond += all->answers[i].category >= 2;
    }
    for (size_t i = 0; i < all->items; i++) {
        size_t beyond = answers[i].beyond;
        if (!by_codes[i] || beyond == 0 || beyond > MOST_STRAYS ||
            beyond * RARITY > answers[i].within)
            continue;
        tailor_error_set(
            err,
            "item %s looks right-or-wrong but for %zu of its %zu answers. Correct the code, add it "
            "to `missing` if it means no answer, or add %s=%s to `model` if it is an answer",
            job->spec.ids[i], beyond, beyond + answers[i].within, job->spec.ids[i],
            tailor_family_name(job->settings->polytomous_family));
        return tailor_job_locate(TAILOR_ERR_DATA, job->data->names.responses, err);
    }
    return TAILOR_OK;
}

static tailor_status name_items(const tailor_calibration_job *job, tailor_family *families,
                                bool *by_codes, tailor_error *err)
{
    const tailor_calibration_data *data = job->data;
    for (const tailor_item_family *named = job->settings->item_families; named && named->id;
         named++) {
        size_t i = 0;
        while (i < data->responses.items && strcmp(job->spec.ids[i], named->id) != 0)
            i++;
        if (i == data->responses.items)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "`model` names '%s', which is no item of %s",
                               named->id,
                               data->names.responses ? data->names.responses : "the responses");
        if ((unsigned)named->family >= TAILOR_FAMILIES)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "the model of '%s' is unknown", named->id);
        if (tailor_job_is_anchor(job, i))
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "`model` names '%s', which is an anchor and keeps its own; "
                               "name it in `free` to estimate it again",
                               named->id);
        families[i] = named->family;
        by_codes[i] = false;
    }
    return TAILOR_OK;
}

/* What the families of the items to estimate come to together. */
static tailor_status summarise(tailor_calibration_job *job, const tailor_family *families,
                               tailor_error *err)
{
    enum { LONGEST = 10 * TAILOR_FAMILIES };
    size_t items = job->data->responses.items, length = 0;
    unsigned used = 0;
    for (size_t i = 0; i < items; i++)
        used |= tailor_job_is_anchor(job, i) ? 0 : 1U << families[i];
    used = used ? used : 1U << job->settings->family;
    char *names;
    if (!TAILOR_TAKE(job->arena, names, LONGEST))
        return tailor_out_of_memory(err);
    job->result->family = job->spec.family = (tailor_family)__builtin_ctz(used);
    job->spec.families = used & (used - 1) ? families : NULL;
    job->family = *tailor_family_of(job->spec.family);
    job->result->model = job->family.name = names;
    for (tailor_family family = 0; family < TAILOR_FAMILIES; family++) {
        const tailor_family_properties *own = tailor_family_of(family);
        if (!(used >> family & 1))
            continue;
        tailor_format(names + length, LONGEST - length, "%s%s", length > 0 ? "," : "", own->name);
        length = strlen(names);
        job->family.lower |= own->lower;
        job->family.upper |= own->upper;
        if (own->slopes == TAILOR_SLOPES_OWN)
            job->family.slopes = own->slopes;
        if (tailor_family_is_polytomous(family))
            job->family.model = own->model;
    }
    return TAILOR_OK;
}

static bool is_nominal(const tailor_calibration_job *job, const tailor_family *families,
                       size_t item)
{
    tailor_model model = tailor_job_is_anchor(job, item) ? job->spec.anchors[item]->model
                                                         : tailor_family_of(families[item])->model;
    return tailor_model_properties_of(model)->unordered;
}

/* A copy of the data in which the marked answers to nominal items are the options chosen. */
typedef struct {
    tailor_calibration_data data;
    int first_option;
    bool *unmarked;        /* per item */
    int *categories;       /* per item */
    int *right_categories; /* per item, or -1 */
} options_chosen;

/* An answer that names no option, such as an omission, is left out. */
static bool unmark_answers(const tailor_calibration_job *job, options_chosen *out)
{
    const tailor_responses *all = &job->data->responses;
    size_t *starts, kept = 0;
    tailor_answer *answers;
    uint8_t *chosen;
    if (!TAILOR_TAKE(job->arena, starts, all->people + 1) ||
        !TAILOR_TAKE(job->arena, answers, all->starts[all->people]) ||
        !TAILOR_TAKE(job->arena, chosen, all->starts[all->people]))
        return false;
    for (size_t person = 0; person < all->people; starts[++person] = kept)
        for (size_t i = all->starts[person]; i < all->starts[person + 1]; i++) {
            tailor_answer answer = answers[kept] = all->answers[i];
            chosen[kept] = job->data->choices.chosen[i];
            if (out->unmarked[answer.item] && chosen[kept] == TAILOR_NO_CHOICE)
                continue;
            if (out->unmarked[answer.item])
                answers[kept].category = chosen[kept] - out->first_option;
            if (answers[kept].category >= out->categories[answer.item])
                out->categories[answer.item] = answers[kept].category + 1;
            kept++;
        }
    out->data.responses = (tailor_responses){all->people, all->items, starts, answers};
    out->data.choices.chosen = chosen;
    return true;
}

static int first_option(const tailor_calibration_data *data)
{
    const tailor_responses *all = &data->responses;
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++)
        if (data->choices.keys[all->answers[i].item] >= 0 &&
            (data->choices.chosen[i] == 0 || data->choices.keys[all->answers[i].item] == 0))
            return 0;
    return 1;
}

/* A nominal item needs the options behind its right and wrong answers. Its key then says which way
 * is up, and is reviewed. */
static tailor_status use_options_chosen(tailor_calibration_job *job, const tailor_family *families,
                                        tailor_error *err)
{
    const tailor_choices *choices = &job->data->choices;
    size_t items = job->data->responses.items, first = 0;
    while (choices->keys && first < items &&
           !(choices->keys[first] >= 0 && is_nominal(job, families, first)))
        first++;
    if (!choices->keys || !choices->chosen || first == items)
        return TAILOR_OK;
    options_chosen *out;
    if (!TAILOR_TAKE(job->arena, out, 1) || !TAILOR_TAKE(job->arena, out->unmarked, items) ||
        !TAILOR_TAKE(job->arena, out->categories, items) ||
        !TAILOR_TAKE(job->arena, out->right_categories, items))
        return tailor_out_of_memory(err);
    out->data = *job->data;
    out->first_option = first_option(job->data);
    for (size_t i = 0; i < items; i++) {
        bool keyed = choices->keys[i] >= 0 && is_nominal(job, families, i);
        out->unmarked[i] = keyed && job->used_categories[i] == 2;
        out->right_categories[i] = keyed ? choices->keys[i] - out->first_option : -1;
        int options = keyed && choices->counts ? choices->counts[i] : out->right_categories[i] + 1;
        out->categories[i] = options > job->used_categories[i] ? options : job->used_categories[i];
    }
    if (!unmark_answers(job, out))
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < items; i++)
        if (out->unmarked[i] && out->categories[i] > TAILOR_MAX_NOMINAL_CATEGORIES)
            return tailor_fail(err, TAILOR_ERR_DATA,
                               "item %s has %d options, but a nominal item takes up to %d",
                               job->spec.ids[i], out->categories[i], TAILOR_MAX_NOMINAL_CATEGORIES);
    job->result->first_option = out->first_option;
    job->data = &out->data;
    job->used_categories = out->categories;
    job->spec.keys = out->right_categories;
    return TAILOR_OK;
}

tailor_status tailor_job_settle_families(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_calibration_settings *settings = job->settings;
    size_t items = job->data->responses.items;
    bool paired = tailor_family_is_polytomous(settings->polytomous_family), *by_codes;
    tailor_family *families;
    if (!TAILOR_TAKE(job->arena, families, items) || !TAILOR_TAKE(job->arena, by_codes, items))
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < items; i++) {
        bool anchor = tailor_job_is_anchor(job, i);
        bool second =
            paired && (anchor ? job->spec.anchors[i]->categories : job->used_categories[i]) > 2;
        families[i] = second ? settings->polytomous_family : settings->family;
        by_codes[i] = second && !anchor;
    }
    tailor_status status = name_items(job, families, by_codes, err);
    if (status == TAILOR_OK && paired && !job->data->delivered)
        status = refuse_strays(job, by_codes, err);
    if (status == TAILOR_OK)
        status = use_options_chosen(job, families, err);
    return status == TAILOR_OK ? summarise(job, families, err) : status;
}
