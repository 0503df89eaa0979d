/* A response file is read without a bank, so its codes are checked here: against the model, against
 * the banks of --anchors and --drift, and for a stray one that would change every category. */
#include "ui/commands/calibrate/job.h"

/* The answer's category before --reverse turned it. */
static int as_given(const tailor_people *people, tailor_answer answer)
{
    return people->reversed && people->reversed[answer.item]
               ? people->categories[answer.item] - 1 - answer.category
               : answer.category;
}

/* Names the first answer from lowest to highest, to this item or to any (TAILOR_NO_ITEM). */
static void locate(const ui_calibration_job *job, tailor_item_id item, int lowest, int highest,
                   tailor_error *err)
{
    const tailor_people *people = &job->people;
    const tailor_responses *all = &people->responses;
    for (size_t person = 0; person < all->people; person++)
        for (size_t i = all->starts[person]; i < all->starts[person + 1]; i++) {
            tailor_answer answer = all->answers[i];
            int given = as_given(people, answer);
            if ((item != TAILOR_NO_ITEM && answer.item != item) || given < lowest ||
                given > highest)
                continue;
            g_autofree char *id =
                people->ids ? g_strdup_printf(" (%.60s)", people->ids[person]) : g_strdup("");
            tailor_error_locate(err, "%s: person %zu%s, item %.60s", job->path, person + 1, id,
                                people->item_ids[answer.item]);
            return;
        }
}

static bool is_rated(const ui_calibration_job *job)
{
    return job->spec.family == TAILOR_FAMILY_GRM || job->spec.family == TAILOR_FAMILY_GPCM;
}

static int categories_allowed(const ui_calibration_job *job, size_t item)
{
    if (job->anchors && job->anchors[item])
        return job->anchors[item]->categories;
    return is_rated(job) ? TAILOR_MAX_CATEGORIES : 2;
}

/* How many answers, to this item or to any, were given in each category. */
static void count_given(const ui_calibration_job *job, tailor_item_id item, size_t *counts)
{
    const tailor_responses *all = &job->people.responses;
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++)
        if (item == TAILOR_NO_ITEM || all->answers[i].item == item)
            counts[as_given(&job->people, all->answers[i])]++;
}

static tailor_status refuse_excess(const ui_calibration_job *job, tailor_item_id item, bool alone,
                                   tailor_error *err)
{
    size_t counts[TAILOR_MAX_CATEGORIES] = {0}, within = 0, beyond = 0;
    int allowed = categories_allowed(job, item);
    count_given(job, item, counts);
    for (int k = 0; k < TAILOR_MAX_CATEGORIES; k++)
        *(k < allowed ? &within : &beyond) += counts[k];
    bool anchored = job->anchors && job->anchors[item];
    const char *advice = "ratings need the model grm or gpcm, and chosen options need a key";
    if (anchored || 20 * beyond < within)
        advice = "correct it, or add its code to --missing if it means no answer";
    else if (alone)
        advice = "name a column that is not an item in --group or --ignore; ratings need the model "
                 "grm or gpcm";
    tailor_error_set(err, "the answer is beyond the %d categories of %s; %s", allowed,
                     anchored ? "the anchor" : "the model", advice);
    locate(job, item, allowed, TAILOR_MAX_CATEGORIES, err);
    return TAILOR_ERR_DATA;
}

/* A code at either end of the file's range that is far rarer than the next one in use. */
static tailor_status refuse_stray(const ui_calibration_job *job, int categories, tailor_error *err)
{
    enum { RARITY = 100, MOST_STRAYS = 5 };
    size_t counts[TAILOR_MAX_CATEGORIES] = {0};
    count_given(job, TAILOR_NO_ITEM, counts);
    for (int top = 0; top < 2; top++) {
        int end = top ? categories - 1 : 0, inward = top ? -1 : 1, next = end + inward;
        while (counts[next] == 0 && next > 0 && next < categories - 1)
            next += inward;
        if (counts[end] == 0 || counts[end] > MOST_STRAYS || counts[end] * RARITY > counts[next])
            continue;
        tailor_error_set(err,
                         "the %s code looks stray: the file has %zu of it, and %zu of the next. "
                         "Correct it, add it to --missing if it means no answer, or give --coding "
                         "if it is an answer",
                         top ? "highest" : "lowest", counts[end], counts[next]);
        locate(job, TAILOR_NO_ITEM, end, end, err);
        return TAILOR_ERR_DATA;
    }
    return TAILOR_OK;
}

tailor_status ui_calibration_check_codes(const ui_calibration_job *job, tailor_error *err)
{
    tailor_item_id first = TAILOR_NO_ITEM;
    size_t exceeding = 0;
    int most = 0;
    for (tailor_item_id i = 0; job->file && i < job->people.responses.items; i++) {
        most = MAX(most, job->people.categories[i]);
        if (job->people.categories[i] > categories_allowed(job, i) && exceeding++ == 0)
            first = i;
    }
    bool told = job->read_options.coding || ui_given(job->arguments, "categories");
    tailor_status status = most > 2 && !told && (is_rated(job) || exceeding > 1)
                               ? refuse_stray(job, most, err)
                               : TAILOR_OK;
    if (status == TAILOR_OK && exceeding > 0)
        return refuse_excess(job, first, exceeding == 1, err);
    return status;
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

tailor_status ui_calibration_check_bank(const ui_calibration_job *job, const tailor_questions *bank,
                                        tailor_error *err)
{
    if (!job->file)
        return TAILOR_OK;
    g_autofree int *categories = g_new0(int, job->people.responses.items);
    for (size_t i = 0; i < job->people.responses.items; i++) {
        const tailor_question *known = ui_calibration_find(bank, job->people.item_ids[i]);
        if (known && !known->pilot)
            categories[i] = known->item.categories;
    }
    tailor_status status = check_coding(job, categories, err);
    for (size_t i = 0; i < job->people.responses.items && status == TAILOR_OK; i++)
        if (categories[i] > 0)
            status =
                check_direction(job, i, ui_calibration_find(bank, job->people.item_ids[i]), err);
    return status;
}
