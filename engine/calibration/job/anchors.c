/* Fixed-item calibration (Kim 2006): which items stay as a bank has them, and so set the scale. */
#include "calibration/job/job.h"

#include <string.h>

static tailor_status release(const tailor_calibration_job *job, const char *id,
                             const tailor_item **anchors, tailor_error *err)
{
    const tailor_calibration_data *data = job->data;
    size_t i = 0;
    while (i < data->responses.items && strcmp(job->spec.ids[i], id) != 0)
        i++;
    if (i == data->responses.items)
        return tailor_fail(err, TAILOR_ERR_DESIGN, "`free` names '%s', which is no item of %s", id,
                           data->names.responses ? data->names.responses : "the responses");
    if (tailor_bank_find(data->anchors, id) == TAILOR_NO_ITEM)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "`free` names '%s', which is no anchor and is estimated anyway", id);
    anchors[i] = NULL;
    return TAILOR_OK;
}

static tailor_status require_answered(const tailor_calibration_job *job, tailor_error *err)
{
    const tailor_responses *all = &job->data->responses;
    for (size_t i = all->starts[0]; i < all->starts[all->people]; i++)
        if (job->spec.anchors[all->answers[i].item])
            return TAILOR_OK;
    tailor_error_set(err, "no one answered an anchor, so nothing ties the items to the bank's "
                          "scale; anchors are matched by id");
    return tailor_job_locate(TAILOR_ERR_DATA, job->data->names.responses, err);
}

tailor_status tailor_job_match_anchors(tailor_calibration_job *job, tailor_error *err)
{
    const tailor_bank *bank = job->data->anchors;
    const char *const *released = job->settings->released;
    job->result->scale = job->settings->scale;
    if (job->result->scale == 0)
        job->result->scale = bank ? tailor_bank_scale(bank) : 1;
    if (!bank)
        return released ? tailor_fail(err, TAILOR_ERR_DESIGN,
                                      "`free` releases anchors, so it needs `anchors`")
                        : TAILOR_OK;
    const tailor_item **anchors = (const tailor_item **)tailor_arena_take(
        job->arena, job->data->responses.items, sizeof(void *));
    if (!anchors)
        return tailor_out_of_memory(err);
    for (size_t i = 0; i < job->data->responses.items; i++) {
        tailor_item_id found = tailor_bank_find(bank, job->spec.ids[i]);
        anchors[i] = found == TAILOR_NO_ITEM ? NULL : tailor_bank_estimate(bank, found);
    }
    job->spec.anchors = anchors;
    job->result->anchored = true;
    tailor_status status = TAILOR_OK;
    for (; status == TAILOR_OK && released && *released; released++)
        status = release(job, *released, anchors, err);
    return status == TAILOR_OK ? require_answered(job, err) : status;
}
