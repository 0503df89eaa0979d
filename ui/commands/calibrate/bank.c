/* The bank that --out writes: the fitted items with whatever wording and labels are known, and the
 * anchors' bank around them. */
#include "itembank/banks/bank_file.h"
#include "tailor/factors.h"
#include "ui/commands/calibrate/results.h"
#include "ui/report/text.h"

#include <math.h>

tailor_item ui_calibration_published(const ui_calibration_result *result, size_t item)
{
    const ui_calibration_job *job = result->job;
    /* An anchor comes back to the last digit. */
    if (result->fit->items[item].status == TAILOR_ITEM_ANCHORED)
        return ui_calibration_find(ui_calibration_anchor_bank(job), job->people.item_ids[item])
            ->item;
    tailor_item published = tailor_item_scaled(&result->fit->items[item].item, 1 / job->scale);
    if (published.categories == 2)
        published.model = TAILOR_BINARY;
    return published;
}

/* A bank keeps its traits' correlations but not their variances, so these move into the slopes. */
static void standardise(const ui_calibration_result *result, tailor_item *item)
{
    int n = result->fit->dimensions;
    for (int m = 0; m < n && n > 1 && !result->job->anchors; m++)
        item->slopes[m] *= sqrt(result->fit->covariance[m * n + m]);
}

static tailor_status add_item(const ui_calibration_result *result, size_t index, bool force,
                              tailor_questions *bank, tailor_error *err)
{
    const ui_calibration_job *job = result->job;
    const tailor_calibrated_item *entry = &result->fit->items[index];
    const char *id = job->people.item_ids[index];
    const tailor_question *known = ui_calibration_find(job->questions, id);
    if (!known)
        known = ui_calibration_find(job->anchor_bank, id);
    tailor_question question = known ? *known : (tailor_question){.labels.id = id};
    if (!known && job->people.reversed)
        question.reversed = job->people.reversed[index];
    if (!question.labels.area && job->pattern && __builtin_popcount(job->pattern[index]) == 1)
        question.labels.area = ui_calibration_factor_name(job, __builtin_ctz(job->pattern[index]));
    if (tailor_calibrated_item_usable(entry) && (force || !tailor_calibrated_item_doubt(entry))) {
        question.item = ui_calibration_published(result, index);
        standardise(result, &question.item);
        question.pilot = false;
    } else {
        /* It is kept, to be piloted again. Old parameters may be on another scale. */
        if (!known)
            question.item = entry->item;
        question.pilot = true;
        for (int m = 0; m < TAILOR_MAX_DIMENSIONS; m++)
            question.item.slopes[m] = 0;
    }
    return tailor_questions_add(bank, &question, err);
}

static void set_correlation(const ui_calibration_result *result, tailor_questions *bank)
{
    const tailor_questions *anchors = ui_calibration_anchor_bank(result->job);
    if (anchors) {
        tailor_questions_set_correlation(bank, tailor_questions_correlation(anchors));
        return;
    }
    g_autoptr(GString) triangle = g_string_new(NULL);
    bool correlated = false;
    for (int row = 1; row < result->fit->dimensions; row++)
        for (int column = 0; column < row; column++) {
            double correlation = tailor_calibration_correlation(result->fit, row, column);
            g_string_append_printf(triangle, "%s%.6f", triangle->len > 0 ? "," : "", correlation);
            correlated |= correlation != 0;
        }
    if (correlated)
        tailor_questions_set_correlation(bank, triangle->str);
}

tailor_status ui_calibration_write_bank(const ui_calibration_result *result, bool force,
                                        FILE *stream, tailor_error *err)
{
    const tailor_questions *anchors = result->job->anchor_bank;
    tailor_questions *bank = tailor_questions_new(result->fit->dimensions);
    tailor_status status = TAILOR_OK;
    size_t doubtful = 0;
    for (size_t i = 0; i < result->fit->count && status == TAILOR_OK; i++) {
        status = add_item(result, i, force, bank, err);
        doubtful += !force && tailor_calibrated_item_doubt(&result->fit->items[i]);
    }
    for (size_t i = 0; anchors && i < tailor_questions_count(anchors) && status == TAILOR_OK; i++)
        if (!ui_calibration_find(bank, tailor_questions_at(anchors, i)->labels.id))
            status = tailor_questions_add(bank, tailor_questions_at(anchors, i), err);
    if (status == TAILOR_OK && tailor_questions_bank_size(bank) == 0)
        status = tailor_fail(err, TAILOR_ERR_DATA,
                             "the answers determine no item, so no bank was written; add people, a "
                             "prior on the slopes or --force");
    if (status == TAILOR_OK && doubtful > 0)
        ui_note("The bank has %zu doubtful %s, without parameters; --force writes them.", doubtful,
                doubtful > 1 ? "items as pilots" : "item as a pilot");
    set_correlation(result, bank);
    g_autoptr(GString) text = g_string_new(NULL);
    if (status == TAILOR_OK)
        status = tailor_questions_write(bank, TAILOR_FORM_TAILOR, 1, text, err);
    if (status == TAILOR_OK)
        (void)fwrite(text->str, 1, text->len, stream);
    tailor_questions_free(bank);
    return status;
}
