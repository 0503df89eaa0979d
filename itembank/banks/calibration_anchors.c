/* How a known bank enters a calibration: whether the answers are coded and turned as its items
 * need, and whether an exam's scored questions anchor the rest. */
#include "itembank/text/read_options.h"
#include "tailor/calibrated_bank.h"

#include <glib.h>

/* The answer's category before the option reverse turned it. */
static int as_given(const tailor_calibration_data *data, tailor_answer answer)
{
    return data->reversed && data->reversed[answer.item]
               ? data->categories[answer.item] - 1 - answer.category
               : answer.category;
}

/* The reader takes a file without a 0 to count from 1. Only an answer in a top category shows that
 * it does not count from 0 with the lowest unused. */
static tailor_status check_coding(const tailor_calibration_data *data, const int *categories,
                                  tailor_error *err)
{
    const tailor_responses *all = &data->responses;
    bool rated = false;
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++) {
        int known = categories[all->answers[i].item];
        if (known > 0 && as_given(data, all->answers[i]) >= known - 1)
            return TAILOR_OK;
        rated |= known > 2;
    }
    if (!rated || data->coding_known)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s: the codes do not span the categories of the bank's items, so they may "
                       "count from 0 or from 1; say which with `coding = 0` or `coding = 1`",
                       data->names.responses ? data->names.responses : "the answers");
}

static tailor_status check_direction(const tailor_calibration_data *data, bool scored, size_t item,
                                     const tailor_question *known, tailor_error *err)
{
    bool turned = data->reversed && data->reversed[item];
    if (turned && data->categories[item] < known->item.categories)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "`reverse` cannot turn %s, as no one chose its highest code; turn its "
                           "answers round in the file and give `answers = scored`",
                           known->labels.id);
    if (known->reversed == turned || scored)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       turned ? "`reverse` names %s, but that item is not reversed in its bank"
                              : "the item %s is reversed in its bank; name it in `reverse`, or "
                                "give `answers = scored` if the answers are already turned round",
                       known->labels.id);
}

/* A nominal item is fitted to the options behind its marks, whose key settles their coding. */
static bool takes_options(const tailor_calibration_data *data, size_t item,
                          const tailor_question *known)
{
    const int *keys = data->choices.keys;
    return keys && keys[item] >= 0 && tailor_model_properties_of(known->item.model)->unordered;
}

static const tailor_question *find_scored(const tailor_questions *bank, const char *id)
{
    tailor_item_id index = tailor_questions_find(bank, id);
    const tailor_question *known =
        index == TAILOR_NO_ITEM ? NULL : tailor_questions_at(bank, index);
    return known && !known->pilot ? known : NULL;
}

tailor_status tailor_calibration_check_bank(const tailor_calibration_data *data,
                                            const tailor_calibration_settings *settings,
                                            const tailor_read_options *options,
                                            const tailor_questions *bank, tailor_bank_role role,
                                            tailor_error *err)
{
    if (!data || !settings || !bank)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "the check needs data, settings and a bank");
    if (data->delivered)
        return TAILOR_OK;
    if (!data->item_ids || !data->categories || !data->responses.starts)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "the check needs answers that were read without a bank");
    bool nominal = role == TAILOR_BANK_OF_ANCHORS || settings->family == TAILOR_FAMILY_NOMINAL;
    bool scored = options && tailor_read_option_is(options->answers, "scored");
    size_t items = data->responses.items;
    g_autofree int *categories = g_new0(int, items);
    for (size_t i = 0; i < items; i++) {
        const tailor_question *known = find_scored(bank, data->item_ids[i]);
        if (known && !(nominal && takes_options(data, i, known)))
            categories[i] = known->item.categories;
    }
    tailor_status status = check_coding(data, categories, err);
    for (size_t i = 0; i < items && status == TAILOR_OK; i++)
        if (categories[i] > 0)
            status = check_direction(data, scored, i, find_scored(bank, data->item_ids[i]), err);
    return status;
}

tailor_exam_anchoring tailor_calibration_plan_exam(const tailor_questions *questions,
                                                   tailor_calibration_settings *settings)
{
    settings->refine =
        tailor_calibration_can_refine(settings, tailor_questions_dimensions(questions));
    if (settings->released ||
        tailor_questions_bank_size(questions) < tailor_questions_count(questions))
        return TAILOR_EXAM_ANCHORS_NEW_ITEMS;
    return settings->refine ? TAILOR_EXAM_ONLY_REFINED : TAILOR_EXAM_UNANCHORED;
}
