/* The fitted items as a bank holds them, and which of them it should not yet use. */
#include "calibration/job/job.h"
#include "diagnostics/miskeys.h"

#include <math.h>

tailor_item tailor_calibration_published(const tailor_calibration_result *result, size_t item)
{
    const tailor_calibrated_item *entry = &result->fit->items[item];
    tailor_item published = tailor_item_scaled(&entry->item, 1 / result->scale);
    bool has_own_model = entry->status == TAILOR_ITEM_ANCHORED || entry->refined;
    return has_own_model ? published : tailor_item_simplest(&published);
}

tailor_status tailor_job_fill_bank(tailor_calibration_job *job, tailor_error *err)
{
    tailor_calibration_result *result = job->result;
    const tailor_calibration *fit = result->fit;
    int n = fit->dimensions;
    tailor_bank_entry *bank;
    if (!TAILOR_TAKE(job->arena, bank, fit->count))
        return tailor_out_of_memory(err);
    result->bank = bank;
    double direction[TAILOR_MAX_DIMENSIONS];
    tailor_ability_direction(fit, direction);
    for (size_t i = 0; i < fit->count; i++) {
        const tailor_calibrated_item *entry = &fit->items[i];
        bool doubtful =
            !job->settings->keep_doubtful && !entry->refined && tailor_calibrated_item_doubt(entry);
        result->doubtful_held_back += doubtful;
        bank[i].achievement = job->achievement[i];
        bank[i].held_back = doubtful || !tailor_calibrated_item_usable(entry);
        if (bank[i].held_back) {
            bank[i].item = tailor_item_scaled(&entry->item, 0);
            continue;
        }
        bank[i].item = tailor_calibration_published(result, i);
        bank[i].falling = tailor_item_predictor(&entry->item, n, direction) < 0;
        /* A bank keeps its traits' correlations but not their variances. */
        for (int m = 0; m < n && n > 1 && !result->anchored; m++)
            bank[i].item.slopes[m] *= sqrt(fit->covariance[m * n + m]);
    }
    return TAILOR_OK;
}
