/* Refining a bank: what is known of each item is its prior, so the bank keeps its scale, and an
 * item moves as far as the new answers outweigh the old.
 *
 * An answer that the prior already holds must not count twice, but it still places its person, who
 * may have answered a new item. So for the fit it goes to a fixed twin of its item. */
#include "calibration/common/preparation.h"
#include "calibration/job/job.h"
#include "model/uncertainty.h"

#include <math.h>

/* About what a calibration on 250 people leaves unknown. */
static void assume_uncertainty(tailor_item *item, bool own_slope)
{
    const double logit = 0.15, asymptote = 0.04, furthest = 1;
    double *sd = item->uncertainty, difficulty = -tailor_item_level(item) / item->slopes[0];
    sd[TAILOR_UNCERTAIN_SLOPE] = own_slope ? logit * fmax(fabs(item->slopes[0]), 1) : 0;
    sd[TAILOR_UNCERTAIN_LEVEL] = logit;
    sd[TAILOR_UNCERTAIN_PIVOT] = fmax(-furthest, fmin(difficulty / 2, furthest));
    sd[TAILOR_UNCERTAIN_STEPS] = item->categories > 2 ? logit : 0;
    sd[TAILOR_UNCERTAIN_LOWER] = item->lower > 0 ? asymptote : 0;
    sd[TAILOR_UNCERTAIN_UPPER] = item->upper < 1 ? asymptote : 0;
}

/* Items 0 to count - 1 are the job's, and item count + i is the twin of item i. */
typedef struct {
    tailor_responses responses;
    tailor_calibration_spec spec;
} twinned;

static bool twin_items(const tailor_calibration_job *job, tailor_arena *arena, twinned *out)
{
    const tailor_calibration_spec *spec = &job->spec;
    size_t count = job->data->responses.items, known = 0;
    const char **ids = (const char **)tailor_arena_take(arena, 2 * count, sizeof(void *));
    const tailor_item **anchors =
        (const tailor_item **)tailor_arena_take(arena, 2 * count, sizeof(void *));
    tailor_item *items;
    tailor_family *families;
    int *categories;
    if (!ids || !anchors || !TAILOR_TAKE(arena, items, 2 * count) ||
        !TAILOR_TAKE(arena, families, 2 * count) || !TAILOR_TAKE(arena, categories, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++)
        known += spec->anchors[i] != NULL;
    for (size_t i = 0; i < 2 * count; i++) {
        const tailor_item *anchor = spec->anchors[i % count];
        ids[i] = spec->ids[i % count];
        families[i] = tailor_spec_family(spec, i % count);
        categories[i] = spec->categories ? spec->categories[i % count] : 0;
        if (!anchor && i < count)
            continue;
        items[i] = anchor ? *anchor : tailor_item_binary(1, 0, 0, 1);
        anchors[i] = &items[i];
        if (i >= count)
            items[i].uncertainty[TAILOR_UNCERTAIN_LEVEL] = 0;
        else if (known == count && !job->settings->keep_exact && !tailor_item_is_uncertain(anchor))
            assume_uncertainty(&items[i], job->family.slopes == TAILOR_SLOPES_OWN);
    }
    out->spec.ids = ids;
    out->spec.anchors = anchors;
    out->spec.families = spec->families ? families : NULL;
    out->spec.categories = categories;
    return true;
}

/* The twins' answers come last, so that a person's answers keep the order of their items. */
static bool twin_answers(const tailor_calibration_job *job, tailor_arena *arena, twinned *out)
{
    const tailor_responses *all = &job->data->responses;
    const size_t *counted = job->data->counted_people;
    tailor_answer *answers;
    if (!TAILOR_TAKE(arena, answers, all->starts[all->people]))
        return false;
    out->responses.items = 2 * all->items;
    out->responses.answers = answers;
    for (size_t person = 0; person < all->people; person++) {
        tailor_answer *next = answers + all->starts[person];
        for (int twins = 0; twins < 2; twins++)
            for (size_t i = all->starts[person]; i < all->starts[person + 1]; i++) {
                tailor_answer answer = all->answers[i];
                bool old = counted && person < counted[answer.item] &&
                           tailor_job_is_anchor(job, answer.item);
                if (old == twins)
                    *next++ = (tailor_answer){answer.item + (old ? (uint32_t)all->items : 0),
                                              answer.category};
            }
    }
    return true;
}

static void merge_twins(tailor_calibration *fit)
{
    fit->count /= 2;
    for (size_t i = 0; i < fit->count; i++) {
        const tailor_calibrated_item *twin = &fit->items[fit->count + i];
        fit->items[i].answers += twin->answers;
        for (int k = 0; k < TAILOR_MAX_CATEGORIES; k++)
            fit->items[i].counts[k] += twin->counts[k];
    }
}

tailor_status tailor_job_refine(const tailor_calibration_job *job, tailor_calibration **out,
                                tailor_error *err)
{
    tailor_arena arena = {0};
    twinned both = {job->data->responses, job->spec};
    tailor_status status = twin_items(job, &arena, &both) && twin_answers(job, &arena, &both)
                               ? tailor_calibrate_em(&both.responses, &both.spec, out, err)
                               : tailor_out_of_memory(err);
    tailor_arena_release(&arena);
    if (status == TAILOR_OK)
        merge_twins(*out);
    return status;
}

bool tailor_calibration_can_refine(const tailor_calibration_settings *settings, int dimensions)
{
    return settings->method == TAILOR_METHOD_EM && dimensions == 1 &&
           settings->fewest_dimensions <= 1 && settings->most_dimensions <= 1 &&
           (settings->priors == TAILOR_PRIORS_DEFAULT || settings->priors == TAILOR_PRIORS_LEARNED);
}
