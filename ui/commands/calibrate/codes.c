/* A response file is read without a bank, so its coding and its reversed items are checked here
 * against the banks of --anchors and --drift. */
#include "ui/commands/calibrate/job.h"

/* The answer's category before --reverse turned it. */
static int as_given(const tailor_people *people, tailor_answer answer)
{
    return people->reversed && people->reversed[answer.item]
               ? people->categories[answer.item] - 1 - answer.category
               : answer.category;
}

/* The reader takes a file without a 0 to count from 1. Only an answer in a top category shows that
 * it does not count from 0 with the lowest unused. */
static tailor_status check_coding(const ui_calibration_job *job, const int *categories,
                                  tailor_error *err)
{
    const tailor_responses *all = &job->people.responses;
    bool rated = false;
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++) {
        int known = categories[all->answers[i].item];
        if (known > 0 && as_given(&job->people, all->answers[i]) >= known - 1)
            return TAILOR_OK;
        rated |= known > 2;
    }
    if (!rated || job->read_options.coding)
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s: the codes do not span the categories of the bank's items, so they may "
                       "count from 0 or from 1; say which with --coding 0 or --coding 1",
                       job->path);
}

static tailor_status check_direction(const ui_calibration_job *job, size_t item,
                                     const tailor_question *known, tailor_error *err)
{
    bool turned = job->people.reversed && job->people.reversed[item];
    if (turned && job->people.categories[item] < known->item.categories)
        return tailor_fail(err, TAILOR_ERR_DATA,
                           "--reverse cannot turn %s, as no one chose its highest code; turn its "
                           "answers round in the file and give --answers scored",
                           known->labels.id);
    if (known->reversed == turned || tailor_read_option_is(job->read_options.answers, "scored"))
        return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DESIGN,
                       turned ? "--reverse names %s, but that item is not reversed in its bank"
                              : "the item %s is reversed in its bank; name it in --reverse, or "
                                "give --answers scored if the answers are already turned round",
                       known->labels.id);
}

/* A nominal item is fitted to the options behind its marks, whose key settles their coding. */
static bool takes_options(const ui_calibration_job *job, const tailor_questions *bank, size_t item,
                          const tailor_question *known)
{
    const int *keys = job->people.choices.keys;
    return keys && keys[item] >= 0 && tailor_model_properties_of(known->item.model)->unordered &&
           (bank == job->anchor_bank || job->settings.family == TAILOR_FAMILY_NOMINAL);
}

tailor_status ui_calibration_check_bank(const ui_calibration_job *job, const tailor_questions *bank,
                                        tailor_error *err)
{
    if (!job->file)
        return TAILOR_OK;
    g_autofree int *categories = g_new0(int, job->people.responses.items);
    for (size_t i = 0; i < job->people.responses.items; i++) {
        const tailor_question *known = ui_calibration_find(bank, job->people.item_ids[i]);
        if (known && !known->pilot && !takes_options(job, bank, i, known))
            categories[i] = known->item.categories;
    }
    tailor_status status = check_coding(job, categories, err);
    for (size_t i = 0; i < job->people.responses.items && status == TAILOR_OK; i++)
        if (categories[i] > 0)
            status =
                check_direction(job, i, ui_calibration_find(bank, job->people.item_ids[i]), err);
    return status;
}
