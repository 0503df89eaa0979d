/* Which items stay fixed: those of --anchors, or the scored questions of an exam with pilots. */
#include "itembank/banks/bank_file.h"
#include "ui/cli/setup.h"
#include "ui/commands/calibrate/job.h"
#include "ui/report/text.h"

const tailor_questions *ui_calibration_anchor_bank(const ui_calibration_job *job)
{
    if (!job->anchors)
        return NULL;
    return job->anchor_bank ? job->anchor_bank : job->questions;
}

/* An exam file brings its scale constant. */
static tailor_status read_bank(const ui_calibration_job *job, const char *path, double *scale,
                               tailor_questions **out, tailor_error *err)
{
    if (g_str_equal(path, UI_DEMO_BANK))
        return tailor_questions_demo(out, err);
    if (!tailor_is_exam_file(path)) {
        tailor_read_options options = {.encoding = job->read_options.encoding,
                                       .note = job->read_options.note,
                                       .note_context = job->read_options.note_context};
        tailor_family family = job->spec.family;
        if (family == TAILOR_FAMILY_RASCH || family == TAILOR_FAMILY_GRM ||
            family == TAILOR_FAMILY_GPCM)
            options.model = tailor_family_name(family);
        return tailor_questions_read(&path, 1, &options, out, err);
    }
    tailor_exam *exam;
    tailor_status status = tailor_exam_open(path, TAILOR_EXAM_READ, &exam, err);
    if (status != TAILOR_OK)
        return status;
    status = ui_calibration_adopt_scale(scale, exam, path, err);
    if (status == TAILOR_OK)
        status = tailor_exam_questions(exam, out, err);
    tailor_exam_close(exam);
    return status;
}

tailor_status ui_calibration_read_drift_bank(ui_calibration_job *job, tailor_error *err)
{
    const char *path = ui_get_text(job->arguments, "drift");
    if (!path)
        return TAILOR_OK;
    /* As with anchors, a parameter file is on the scale of the answers' exam file. */
    double scale = tailor_is_exam_file(path) && !ui_given(job->arguments, "scale") ? 0 : job->scale;
    g_autoptr(tailor_questions) bank = NULL;
    tailor_status status = read_bank(job, path, &scale, &bank, err);
    if (status == TAILOR_OK)
        status = ui_calibration_check_bank(job, bank, err);
    if (status != TAILOR_OK)
        return status;
    status = tailor_questions_to_bank(bank, scale, &job->drift_bank, err);
    if (status != TAILOR_OK)
        tailor_error_locate(err, "%s", path);
    return status;
}

static tailor_status release_named(const ui_calibration_job *job, tailor_error *err)
{
    const char *list = ui_get_text(job->arguments, "free");
    g_auto(GStrv) ids = g_strsplit(list ? list : "", ",", -1);
    for (char **id = ids; *id; id++) {
        size_t i = 0;
        g_strstrip(*id);
        while (i < job->people.responses.items && !g_str_equal(job->people.item_ids[i], *id))
            i++;
        if (i == job->people.responses.items)
            return tailor_fail(err, TAILOR_ERR_DESIGN, "--free names '%s', which is no item of %s",
                               *id, job->path);
        const tailor_question *anchor = ui_calibration_find(ui_calibration_anchor_bank(job), *id);
        if (!anchor || anchor->pilot)
            return tailor_fail(err, TAILOR_ERR_DESIGN,
                               "--free names '%s', which is no anchor and is estimated anyway",
                               *id);
        job->anchors[i] = NULL;
    }
    return TAILOR_OK;
}

static tailor_status match(ui_calibration_job *job, const tailor_questions *bank, tailor_error *err)
{
    const tailor_responses *responses = &job->people.responses;
    job->anchor_items = g_new(tailor_item, responses->items);
    job->spec.anchors = job->anchors = g_new0(const tailor_item *, responses->items);
    for (size_t i = 0; i < responses->items; i++) {
        const tailor_question *anchor = ui_calibration_find(bank, job->people.item_ids[i]);
        if (!anchor || anchor->pilot || !tailor_question_has_parameters(anchor))
            continue;
        job->anchor_items[i] = tailor_item_scaled(&anchor->item, job->scale);
        job->anchors[i] = &job->anchor_items[i];
    }
    tailor_status status = ui_calibration_check_bank(job, bank, err);
    if (status == TAILOR_OK)
        status = release_named(job, err);
    if (status != TAILOR_OK)
        return status;
    for (size_t i = responses->starts[0]; i < responses->starts[responses->people]; i++)
        if (job->anchors[responses->answers[i].item])
            return TAILOR_OK;
    return tailor_fail(err, TAILOR_ERR_DATA,
                       "%s: no one answered an anchor, so nothing ties the items to the bank's "
                       "scale; anchors are matched by id",
                       job->path);
}

tailor_status ui_calibration_read_anchors(ui_calibration_job *job, tailor_error *err)
{
    const char *path = ui_get_text(job->arguments, "anchors");
    bool none = path && g_str_equal(path, "none"), freeing = ui_given(job->arguments, "free");
    tailor_status status =
        path && !none ? read_bank(job, path, &job->scale, &job->anchor_bank, err) : TAILOR_OK;
    if (job->scale == 0)
        job->scale = 1;
    if (status != TAILOR_OK)
        return status;
    if (job->anchor_bank)
        return match(job, job->anchor_bank, err);
    if (job->questions && !none) {
        if (freeing ||
            tailor_questions_bank_size(job->questions) < tailor_questions_count(job->questions))
            return match(job, job->questions, err);
        ui_note("%s has no pilot questions, so every item is estimated afresh, on the scale of its "
                "examinees. To keep the bank's scale, name the items to estimate in --free.",
                job->path);
    }
    if (freeing)
        return tailor_fail(err, TAILOR_ERR_DESIGN,
                           "--free releases anchors, so it needs --anchors");
    return TAILOR_OK;
}
