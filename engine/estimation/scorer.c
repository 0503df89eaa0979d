#include "estimation/peak.h"

#include <stdlib.h>

struct tailor_scorer {
    tailor_evidence evidence;
    tailor_estimate estimate;
    uint64_t calls;
    uint64_t *last_call; /* per item: the call that last saw it, to catch a repeat */
};

const char *tailor_flag_name(tailor_flag flag)
{
    static const char *const NAMES[] = {
        [TAILOR_FLAG_NONE] = "",
        [TAILOR_FLAG_LOWER_BOUND] = "lower_bound",
        [TAILOR_FLAG_UPPER_BOUND] = "upper_bound",
        [TAILOR_FLAG_EXTREME] = "extreme",
        [TAILOR_FLAG_NO_ANSWERS] = "no_answers",
        [TAILOR_FLAG_NOT_CONVERGED] = "not_converged",
    };
    return NAMES[flag];
}

tailor_status tailor_scorer_new(const tailor_design *design, tailor_scorer **out, tailor_error *err)
{
    *out = NULL;
    tailor_scorer *scorer = calloc(1, sizeof *scorer);
    if (!scorer)
        return tailor_out_of_memory(err);
    size_t items = design->bank->count;
    scorer->last_call = calloc(items, sizeof *scorer->last_call);
    if (!tailor_evidence_init(&scorer->evidence, design, items, false) || !scorer->last_call) {
        tailor_scorer_free(scorer);
        return tailor_out_of_memory(err);
    }
    *out = scorer;
    return TAILOR_OK;
}

void tailor_scorer_free(tailor_scorer *scorer)
{
    if (!scorer)
        return;
    tailor_evidence_clear(&scorer->evidence);
    free(scorer->last_call);
    free(scorer);
}

tailor_status tailor_score(tailor_scorer *scorer, const tailor_answer *answers, size_t count,
                           tailor_estimate *out, tailor_error *err)
{
    const tailor_design *design = scorer->evidence.design;
    tailor_evidence_reset(&scorer->evidence, design->scoring.prior_mean, design->scoring.prior_sd);
    scorer->calls++;
    for (size_t i = 0; i < count; i++) {
        if (tailor_check_answer(design->bank, answers[i], err) != TAILOR_OK)
            return TAILOR_ERR_DATA;
        if (scorer->last_call[answers[i].item] == scorer->calls)
            return tailor_fail(err, TAILOR_ERR_DATA, "item %s is answered twice",
                               design->bank->labels[answers[i].item].id);
        scorer->last_call[answers[i].item] = scorer->calls;
        if (answers[i].category != TAILOR_UNSCORED)
            tailor_evidence_add(&scorer->evidence, answers[i]);
    }
    tailor_evidence_estimate(&scorer->evidence, &scorer->estimate);
    *out = scorer->estimate;
    return TAILOR_OK;
}

void tailor_scorer_profile(tailor_scorer *scorer, tailor_profile *out)
{
    tailor_evidence_profile(&scorer->evidence, scorer->estimate, out);
}

size_t tailor_scorer_iterations(tailor_scorer *scorer, double start, tailor_iteration *out)
{
    const tailor_design *design = scorer->evidence.design;
    if (design->bank->dimensions > 1 || design->scoring.estimator == TAILOR_EAP ||
        scorer->evidence.count == 0)
        return 0;
    return tailor_peak_iterations(&scorer->evidence, start, out);
}
